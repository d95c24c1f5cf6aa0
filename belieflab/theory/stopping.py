"""The ideal observer and the three choice models of van de Wouw, McKay and Furl (2024).

Values run from about 1 to 100, higher being better. The `published` conventions reproduce the
authors' numbers; under `corrected`, a choice depends on no value that comes after it.
docs/stopping-models.md lists the differences.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from belieflab.theory import stopping_batches
from belieflab.theory.stopping_batches import NO_BIAS, Decision
from belieflab.theory.stopping_grid import EXACT, Precision

CONVENTIONS = ("corrected", "published")
MODELS = ("cutoff", "cost_to_sample", "biased_prior")
LARGEST_COST = 1.0
LARGEST_SHIFT = 100.0
LARGEST_BETA = 100.0
SMALLEST_CUTOFF = 2


@dataclass(frozen=True)
class SearchProblem:
    """What one person faced, as values."""

    pool: np.ndarray  # its mean and variance are the prior's
    sequences: Sequence[np.ndarray]  # whole; NaN may stand for a value that is not needed
    rewards: Sequence[float] | None  # by rank, best first; None if the value itself pays
    conventions: str = "corrected"

    @property
    def published(self) -> bool:
        return self.conventions == "published"


@dataclass(frozen=True)
class Stretch:
    """The first `counts` positions of each of a person's sequences in turn."""

    task: SearchProblem
    counts: Sequence[int]
    fitted: bool = True  # rewards are on the scale from 0 to 1, and the prior SD is at least 1

    @property
    def prior_sd(self) -> float:
        sd = float(self.task.pool.std(ddof=1))
        return max(sd, 1.0) if self.fitted else sd

    @cached_property
    def decisions(self) -> list[Decision]:
        task, prior = self.task, (float(self.task.pool.mean()), self.prior_sd)
        found: list[Decision] = []
        for values, count in zip(task.sequences, self.counts, strict=True):
            by_rank, whole = _rewards(task, values, self.fitted), tuple(values.tolist())
            rewards = None if by_rank is None else tuple(by_rank.tolist())
            for seen in range(1, count + 1):
                found.append(Decision(whole[:seen], len(whole), *prior, rewards, task.published))
        return found

    def by_sequence(self, flat: np.ndarray) -> list[np.ndarray]:
        return np.split(flat, np.cumsum(self.counts)[:-1])


def take_chances(
    model: str,
    parameter: float,
    beta: float,
    *,
    price_list: ArrayLike,
    prices: ArrayLike,
    length: int,
    rewards: Sequence[float] | None,
) -> np.ndarray:
    """P(take) at each of `prices`, for a person who gets that far (corrected conventions).

    `prices` is the start, or the whole, of a sequence of `length` options, or one such row for
    each sequence; the result has its shape. `rewards` go by rank; None is the value scheme.
    """
    seen = objective_values(np.atleast_2d(np.asarray(prices, float)), price_list)
    count = seen.shape[1]
    whole = np.pad(seen, ((0, 0), (0, length - count)), constant_values=np.nan)
    task = SearchProblem(objective_values(price_list, price_list), list(whole), rewards)
    free = min(count, length - 1)
    [gaps] = advantages([Stretch(task, [free] * len(whole))], model, [[parameter]])
    chances = np.ones(seen.shape)  # the last option must be taken
    chances[:, :free] = expit(beta * gaps).reshape(len(whole), free)
    return chances.reshape(np.shape(prices))


def objective_values(
    prices: ArrayLike, price_list: ArrayLike, conventions: str = "corrected"
) -> np.ndarray:
    """Prices reflected and rescaled so that the list runs from 1 (dearest) to 100 (cheapest)."""
    listed = np.asarray(price_list, float)
    saving = listed.max() - np.asarray(prices, float)
    if conventions == "published":
        return 99 * saving / (listed.max() - 1)
    return 1 + 99 * saving / np.ptp(listed)


def observer_stops(tasks: Sequence[SearchProblem]) -> list[list[int]]:
    """The position, from 1, at which the ideal observer stops in each sequence of each task."""
    stretches = [_as_observed(task) for task in tasks]
    found = stopping_batches.advantages([stretch.decisions for stretch in stretches])
    return [
        [int(np.argmax(np.append(own > 0, True))) + 1 for own in stretch.by_sequence(gaps.ravel())]
        for stretch, gaps in zip(stretches, found, strict=True)
    ]


def free_choices(task: SearchProblem, counts: Sequence[int]) -> list[int]:
    """`counts` without the forced choice at the end of a sequence."""
    return [min(n, len(values) - 1) for values, n in zip(task.sequences, counts, strict=True)]


def advantages(
    people: Sequence[Stretch],
    model: str,
    parameters: Sequence[ArrayLike] | np.ndarray,
    precision: Precision = EXACT,
) -> list[np.ndarray]:
    """Take less go on, for each person at each of their own `parameters`: (choice, parameter).

    A person's parameters may come in windows: rows of evenly spaced values, close together.
    """
    if model not in MODELS:
        raise ValueError(f"unknown model {model!r}")
    if model == "cutoff":
        return [_cutoff_advantages(*one) for one in zip(people, parameters, strict=True)]
    decisions, own = [stretch.decisions for stretch in people], np.asarray(parameters, float)
    # Of a plain row, each shift needs a window to itself, and the costs can share one.
    if model == "biased_prior":
        shifts, costs = own.reshape(*own.shape[:2], -1), NO_BIAS
    else:
        shifts, costs = NO_BIAS, own.reshape(len(own), -1, own.shape[-1])
    found = stopping_batches.advantages(decisions, shifts, costs, precision)
    return [gaps.reshape(-1, own[0].size) for gaps in found]


def _as_observed(task: SearchProblem) -> Stretch:
    """Every free choice, on the observer's scale."""
    if task.published:
        task = replace(task, pool=_log(task.pool), sequences=[_log(s) for s in task.sequences])
    return Stretch(task, [len(values) - 1 for values in task.sequences], fitted=not task.published)


def _rewards(task: SearchProblem, values: np.ndarray, fitted: bool) -> np.ndarray | None:
    if not task.published:
        return None if task.rewards is None else np.divide(task.rewards, max(task.rewards))
    rewards = np.sort(values)[::-1] if task.rewards is None else np.array(task.rewards, float)
    if not fitted:
        return rewards
    spread = np.ptp(rewards)
    return (rewards - rewards.min()) / spread if spread else rewards / 100


def _cutoff_advantages(stretch: Stretch, cutoffs: ArrayLike) -> np.ndarray:
    rows = []
    for values, count in zip(stretch.task.sequences, stretch.counts, strict=True):
        best = np.maximum.accumulate(values)
        takes = values[:, None] > best[np.minimum(cutoffs, len(values)).astype(int) - 1]
        if not stretch.task.published:
            takes &= (values == best)[:, None]
        takes[-1] = True
        rows.append(takes[:count])
    return 2.0 * np.concatenate(rows) - 1


def _log(values: np.ndarray) -> np.ndarray:
    return np.log(np.where(values == 0, 1, values))
