"""What trying out one task gives, before it is counted up."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from belieflab.simulation.options import Trial
from belieflab.tasks.steps import seeded

Outcome = Literal["found", "false"]


class Rate(NamedTuple):
    """How often a test fired: rightly (`found`), or for an effect that was not there (`false`)."""

    level: Literal["person", "study"]
    test: str
    kind: str
    outcome: Outcome
    hits: int
    of: int
    low: float = np.nan  # these widen the interval, where more than the count is uncertain
    high: float = np.nan


class Estimate(NamedTuple):
    """One person's parameter. The estimate is NaN where the analysis gives none."""

    kind: str
    parameter: str
    true: float
    estimate: float


@dataclass(frozen=True)
class Evidence:
    rates: list[Rate]
    estimates: list[Estimate]
    left_out: pd.DataFrame  # as the analysis gives it
    confusion: list[tuple[str, str, float, int]] = field(default_factory=list)


def generator(trial: Trial, purpose: str) -> np.random.Generator:
    return np.random.default_rng(seeded(trial.seed, "power", purpose).getrandbits(128))
