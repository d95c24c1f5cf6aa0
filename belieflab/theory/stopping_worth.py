"""What stopping is worth to the Bayesian models: now, and later on each value of the grid.

Arrays have the axes (decision, window, candidate, grid point), as in `stopping_recursion`.
"""

from dataclasses import dataclass
from math import comb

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
    prior_mean: np.ndarray  # by decision, with two more axes of one
    prior_sd: np.ndarray
    rewards: np.ndarray | None  # (decision, rank), best first; None if the value itself pays
    take_on_grid: bool  # value the current option at the grid point above the nearest

    @property
    def position(self) -> int:
        return self.seen.shape[1]

    @property
    def to_come(self) -> int:
        return self.length - self.position

    def standardised(self, shifts: np.ndarray) -> np.ndarray:
        """`seen` in the standard units of each shifted prior, with the positions last."""
        centred = self.seen[:, None, None, :] - (self.prior_mean + shifts)[..., None]
        return centred / self.prior_sd[..., None]


def now(
    decisions: Decisions, shifts: np.ndarray, unbeaten: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """The worth of taking the current option. It has no axis for the grid.

    `unbeaten` is the chance that the next value is no higher than each of the grid's, at a few
    shifts in each window, and `weights` spread those over the candidates.
    """
    current = decisions.seen[:, -1, None, None]
    if decisions.rewards is None:
        return current / BEST_VALUE
    centre, sd = decisions.prior_mean + shifts, decisions.prior_sd
    place = (((current - centre) / sd - GRID[0]) / STEP).clip(0, len(GRID) - 1)
    if decisions.take_on_grid:
        above = np.minimum(np.ceil(place - 0.5).astype(int) + 1, len(GRID) - 1)
        current, chance = centre + sd * GRID[above], _at_point(unbeaten, weights, above)
    else:
        left = np.minimum(place.astype(int), len(GRID) - 2)
        low, high = (_at_point(unbeaten, weights, left + step) for step in (0, 1))
        chance = low + (place - left) * (high - low)
    better = (decisions.seen.T[..., None, None] > current).sum(axis=0)
    return expected_reward(decisions.rewards, better, chance, decisions.to_come)


def later(
    decisions: Decisions, shifts: np.ndarray, unbeaten: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """The worth of stopping on each grid value, wherever that comes. The arguments are `now`'s."""
    if decisions.rewards is None:
        values = (decisions.prior_mean + shifts)[..., None] + decisions.prior_sd[..., None] * GRID
        return (values.clip(WORST_VALUE, BEST_VALUE) / BEST_VALUE).astype(unbeaten.dtype)
    better = _seen_above_each_point(decisions.standardised(shifts))
    # All the other unseen options count as draws against it, even those that came before.
    return expected_reward(decisions.rewards, better, weights @ unbeaten, decisions.to_come - 1)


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


def _at_point(on_grid: np.ndarray, weights: np.ndarray, point: np.ndarray) -> np.ndarray:
    """Each candidate's own point of `weights @ on_grid`, without working out the others."""
    decisions, windows, anchors, points = on_grid.shape
    starts = points * np.arange(decisions * windows).reshape(decisions, windows, 1)
    at_anchors = on_grid.mT.reshape(-1, anchors).take(starts + point, axis=0)
    return np.einsum("dwca,ca->dwc", at_anchors, weights)
