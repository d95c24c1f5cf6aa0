"""What a study can expect to pay in bonuses."""

import math
from statistics import fmean
from typing import Any

from belieflab.errors import InputError
from belieflab.simulation.players import KINDS
from belieflab.simulation.playing import play
from belieflab.tasks.steps import Context

FEWEST_PEOPLE = 12


def expected_bonus(designs: dict[str, Any]) -> float:
    """The mean bonus of simulated Bayesians who report with noise, for `read_designs`' designs.

    A task that they cannot answer counts at its `max_earnings()`.
    """
    return sum(_mean_earnings(task, design) for task, design in designs.items())


def _mean_earnings(task: str, design: Any) -> float:
    most = float(design.max_earnings())
    if task not in KINDS or not most:
        return most
    conditions = len(getattr(design, "conditions", [None]))
    people = range(conditions * math.ceil(FEWEST_PEOPLE / conditions))  # each one equally often
    try:
        walks = [
            play(task, design, KINDS[task]["bayesian"], Context("cost", str(n), n))[0]
            for n in people
        ]
    except InputError:
        return most
    return fmean(float(walk.tally.earnings) for walk in walks)
