"""What stopping is worth to the Bayesian models: now, and later on each value of the grid.

Arrays have the axes (decision, window, candidate, grid point), as in `stopping_recursion`.
"""

from dataclasses import dataclass
from math import comb
from typing import NamedTuple

import numpy as np

from belieflab.theory.stopping_belief import whole_power
from belieflab.theory.stopping_grid import GRID, STEP

LONGEST = 100  # binomial coefficients of longer sequences outgrow single precision
WORST_VALUE, BEST_VALUE = 1, 100


@dataclass(frozen=True)
class Decisions:
    """Choices at the same position, before the last, of equally long sequences."""

    seen: np.ndarray  # (decision, position): the values so far, the current one last
    length: int
    prior_mean: np.ndarray  # by decision, with three more axes of one
    prior_sd: np.ndarray
    rewards: np.ndarray | None  # (decision, rank), best first; None if the value itself pays
    take_on_grid: bool  # value the current option at the grid point above the nearest

    @property
    def position(self) -> int:
        return self.seen.shape[1]

    def standardised(self, shifts: np.ndarray) -> np.ndarray:
        """`seen` in the standard units of each shifted prior, with the positions last."""
        centred = self.seen[:, None, None, :] - (self.prior_mean + shifts[..., None])
        return centred / self.prior_sd


class Worth(NamedTuple):
    now: np.ndarray  # of taking the current option; it has no axis for the grid
    later: np.ndarray  # of stopping on each grid value, wherever that comes


def by_value(decisions: Decisions, shifts: np.ndarray, real: np.dtype) -> Worth:
    """Where the value taken is the reward, on a scale on which the best is 1."""
    values = decisions.prior_mean + shifts[..., None] + decisions.prior_sd * GRID
    later = values.clip(WORST_VALUE, BEST_VALUE) / BEST_VALUE
    return Worth(decisions.seen[:, -1, None, None] / BEST_VALUE, later.astype(real))


def by_rank(
    decisions: Decisions, rewards: np.ndarray, shifts: np.ndarray, unbeaten: np.ndarray
) -> Worth:
    """Where the reward depends on how many options, seen or still to come, are better.

    `unbeaten` is the chance that the next value is no higher than each of the grid's.
    """
    seen, to_come = decisions.standardised(shifts), decisions.length - decisions.position
    better = _seen_above_each_point(seen)
    place = ((seen[..., -1:] - GRID[0]) / STEP).clip(0, len(GRID) - 1)  # of the current value
    if decisions.take_on_grid:
        nearest = np.ceil(place - 0.5).astype(int)
        above = np.minimum(nearest + 1, len(GRID) - 1)
        better_now, unbeaten_now = (np.take_along_axis(x, above, -1) for x in (better, unbeaten))
    else:
        better_now = (decisions.seen > decisions.seen[:, -1:]).sum(axis=1).reshape(-1, 1, 1, 1)
        unbeaten_now = _between_points(unbeaten, place)
    return Worth(
        now=expected_reward(rewards, better_now, unbeaten_now, to_come)[..., 0],
        # Wherever a later stop comes, all the other unseen options count as draws against it.
        later=expected_reward(rewards, better, unbeaten, to_come - 1),
    )


def expected_reward(
    rewards: np.ndarray, better: np.ndarray, unbeaten: np.ndarray, draws: int
) -> np.ndarray:
    """The sum over i of Binomial(i; draws, 1 - unbeaten) rewards[better + i].

    That is the worth of an option which `better` earlier ones beat, and which each of `draws`
    further ones fails to beat with chance `unbeaten`. `rewards` is (row, rank) and is 0 past its
    end; the first axis of `better` is the row.
    """
    rows, ranks = rewards.shape
    terms = min(draws + 1, ranks)
    padded = np.zeros((rows, int(better.max()) + ranks), unbeaten.dtype)
    padded[:, :ranks] = rewards
    row_starts = padded.shape[1] * np.arange(rows).reshape(-1, *[1] * (better.ndim - 1))
    index, unbeaten = np.broadcast_arrays(better + row_starts, unbeaten)
    beaten = 1 - unbeaten
    total = padded.ravel().take(index)
    beaten_power = beaten.copy()
    for i in range(1, terms):  # Horner's rule
        total *= unbeaten
        if padded[:, i:].any():
            term = (float(comb(draws, i)) * padded.ravel()[i:]).take(index)
            term *= beaten_power
            total += term
            beaten_power *= beaten
    if terms <= draws:
        total *= whole_power(unbeaten.copy(), draws + 1 - terms)
    return total


def _seen_above_each_point(seen: np.ndarray) -> np.ndarray:
    """From values along the last axis, to how many of them beat each grid value."""
    beats = np.tri(len(GRID) + 1, len(GRID), -1, np.int8)  # row n beats the first n points
    points_beaten = np.moveaxis(GRID.searchsorted(seen), -1, 0)
    return beats.take(points_beaten, axis=0).sum(axis=0, dtype=np.int8)


def _between_points(on_grid: np.ndarray, place: np.ndarray) -> np.ndarray:
    left = np.minimum(place.astype(int), len(GRID) - 2)
    low, high = (np.take_along_axis(on_grid, left + step, -1) for step in (0, 1))
    return low + (place - left) * (high - low)
