"""The backward induction of the Bayesian stopping models (van de Wouw, McKay and Furl, 2024).

The agent takes values to be normal, with a normal-inverse-chi-squared prior (kappa = 2, nu = 1),
and looks ahead on a grid of 100 points. Everything here is in standard units, (value - prior
mean) / prior SD, in which the grid is the same for every prior. Arrays have the axes
(decision, window, candidate, grid point): a window is a row of candidate parameters.
"""

from dataclasses import dataclass
from functools import cache
from math import comb

import numpy as np
from numpy.polynomial import chebyshev
from numpy.typing import DTypeLike

STEP = 0.16
GRID = -8 + STEP * np.arange(1, 101)
PRIOR_KAPPA = 2
PRIOR_NU = 1
LONGEST = 100  # binomial coefficients of longer sequences outgrow single precision


@dataclass(frozen=True)
class Decisions:
    """Choices at the same position, before the last, of equally long sequences."""

    seen: np.ndarray  # (decision, position): the values so far, the current one last
    length: int
    prior_mean: float
    prior_sd: float
    rewards: np.ndarray | None  # (decision, rank), best first; None if the value itself pays
    take_on_grid: bool  # value the current option at the grid point above the nearest


def advantage(
    decisions: Decisions, shifts: np.ndarray, costs: np.ndarray, rough: bool = False
) -> np.ndarray:
    """The value of taking less that of going on, as (decision, window, candidate).

    `shifts` (added to the prior mean) and `costs` (added for each further sample) broadcast to
    (window, candidate). `rough` is for screening candidates: it works in single precision and
    interpolates the look-ahead, which is smooth, across the grid and across each window's shifts.
    These must then be evenly spaced. What is jagged, the worth of stopping, is not interpolated.
    """
    real = np.float32 if rough else np.float64
    seen = _standardise(decisions, shifts)
    kappa, nu = PRIOR_KAPPA + seen.shape[-1], PRIOR_NU + seen.shape[-1]
    chances, totals = _density(_quadratic(*_posterior(seen), kappa, nu, real), nu)
    chances /= totals
    take, stop = _stopping_values(decisions, shifts, seen, chances)
    utility = _first_utility(decisions, shifts, costs.astype(real), stop, rough)
    return take - costs - np.vecdot(chances, utility)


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
    index = better + padded.shape[1] * np.arange(rows).reshape(-1, *[1] * (better.ndim - 1))
    index, unbeaten = np.broadcast_arrays(index, unbeaten)
    beaten = 1 - unbeaten
    total = padded.ravel().take(index)
    beaten_power = beaten.copy()
    for i in range(1, terms):  # Horner's rule
        term = (float(comb(draws, i)) * padded.ravel()[i:]).take(index)
        term *= beaten_power
        total *= unbeaten
        total += term
        beaten_power *= beaten
    if terms <= draws:
        total *= _power(unbeaten.copy(), draws + 1 - terms)
    return total


def _first_utility(
    decisions: Decisions, shifts: np.ndarray, costs: np.ndarray, stop: np.ndarray, rough: bool
) -> np.ndarray:
    """The worth of meeting each grid value next, worked back from the end of the sequence."""
    points, to_grid = _rough_points() if rough else (GRID, None)
    blend: np.ndarray | int = 1
    if shifts.shape[1] > 1:
        if not rough:
            raise ValueError("exact values need a window for each shift")
        anchors, weights = _rough_anchors(shifts.shape[1])
        shifts = shifts[:, :1] + anchors * (shifts[:, -1:] - shifts[:, :1])
        blend, to_grid = (
            weights.repeat(len(points), axis=1),
            np.tile(_rough_points()[1], (len(anchors), 1)),
        )

    # The agent's beliefs after one more, imagined, value: one for each later position and point.
    position = decisions.seen.shape[1]
    later = np.arange(decisions.length - 1, position, -1)
    kappa, nu = PRIOR_KAPPA + position, later.reshape(-1, 1, 1, 1, 1)
    mean, variance = (each[..., None] for each in _posterior(_standardise(decisions, shifts)))
    surprise = points - mean
    variance = ((nu - 1) * variance + kappa / (kappa + 1) * surprise**2) / nu
    quadratics = _quadratic(mean + surprise / (kappa + 1), variance, kappa + 1, nu, stop.dtype)

    utility = stop
    for quadratic, degrees in zip(quadratics, later.tolist(), strict=True):
        moves, totals = _density(quadratic.reshape(*mean.shape[:2], -1, 3), degrees)
        go_on = utility @ moves.mT
        go_on *= blend / totals.mT
        if to_grid is not None:
            go_on = go_on @ to_grid
        if costs.any():
            go_on = go_on + costs[..., None]
        utility = np.maximum(stop, go_on, out=go_on)
    return utility


def _standardise(decisions: Decisions, shifts: np.ndarray) -> np.ndarray:
    centred = decisions.seen[:, None, None, :] - (decisions.prior_mean + shifts[..., None])
    return centred / decisions.prior_sd


def _posterior(seen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    count = seen.shape[-1]
    kappa, average = PRIOR_KAPPA + count, seen.sum(axis=-1) / count
    deviations = seen - average[..., None]
    spread = np.vecdot(deviations, deviations) + PRIOR_KAPPA * count / kappa * average**2
    return count * average / kappa, (PRIOR_NU + spread) / (PRIOR_NU + count)


def _quadratic(
    mean: np.ndarray, variance: np.ndarray, kappa: int, nu: int | np.ndarray, real: DTypeLike
) -> np.ndarray:
    """Coefficients in x of 1 + (x - mean)^2 / (nu variance (1 + kappa)/kappa)."""
    weight = kappa / (nu * (1 + kappa)) / variance
    slope = weight * mean
    return np.stack([1 + slope * mean, -2 * slope, weight], axis=-1, dtype=real)


def _density(quadratic: np.ndarray, nu: int) -> tuple[np.ndarray, np.ndarray]:
    """Student's t on the grid, up to a factor, and its sum over the grid."""
    monomials = _monomials(quadratic.dtype)
    base = quadratic @ monomials
    np.divide(1, base, out=base)
    if nu % 2:
        density = _power(base, (nu + 1) // 2)
    else:
        density = np.sqrt(base)
        density *= _power(base, nu // 2)
    return density, (density @ monomials[0])[..., None]


def _stopping_values(
    decisions: Decisions, shifts: np.ndarray, seen: np.ndarray, chances: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The worth of taking the current option, and of stopping later on each grid value."""
    rewards, real = decisions.rewards, chances.dtype
    if rewards is None:
        values = decisions.prior_mean + shifts[None, ..., None] + decisions.prior_sd * GRID
        return decisions.seen[:, -1, None, None] / 100, (values.clip(1, 100) / 100).astype(real)

    remaining = decisions.length - seen.shape[-1]
    below = chances.cumsum(axis=-1)
    better = np.zeros(below.shape, np.int8)
    for points_beaten in np.moveaxis(GRID.searchsorted(seen).astype(np.int8), -1, 0):
        better += points_beaten[..., None] > np.arange(len(GRID), dtype=np.int8)

    place = ((seen[..., -1:] - GRID[0]) / STEP).clip(0, len(GRID) - 1)
    if decisions.take_on_grid:
        above = np.minimum(np.ceil(place - 0.5).astype(int) + 1, len(GRID) - 1)
        better_now, below_now = (np.take_along_axis(each, above, -1) for each in (better, below))
    else:
        left = np.minimum(place.astype(int), len(GRID) - 2)
        low, high = (np.take_along_axis(below, left + step, -1) for step in (0, 1))
        below_now = low + (place - left) * (high - low)
        better_now = (decisions.seen > decisions.seen[:, -1:]).sum(axis=1).reshape(-1, 1, 1, 1)
    take = expected_reward(rewards, better_now, below_now, remaining)[..., 0]
    # Wherever a later stop comes, all the other unseen options count as draws against it.
    return take, expected_reward(rewards, better, below, remaining - 1)


def _power(base: np.ndarray, exponent: int) -> np.ndarray:
    """A whole power by repeated squaring, far quicker than `**`. Overwrites `base`."""
    while exponent % 2 == 0:
        base *= base
        exponent //= 2
    if exponent > 1:
        base *= _power(base * base, exponent // 2)
    return base


@cache
def _monomials(real: np.dtype) -> np.ndarray:
    return np.stack([GRID**0, GRID, GRID**2]).astype(real)


@cache
def _rough_points(count: int = 12) -> tuple[np.ndarray, np.ndarray]:
    """A few values, closest together near the prior mean, and their weights on the grid."""
    reach = np.arcsinh(GRID[-1] / 2)
    nodes, weights = _interpolation(count, np.arcsinh(GRID / 2) / reach)
    return 2 * np.sinh(reach * nodes), np.ascontiguousarray(weights.T)


@cache
def _rough_anchors(candidates: int, count: int = 3) -> tuple[np.ndarray, np.ndarray]:
    """A few places from 0 to 1 across a window, and their weights on its candidates."""
    nodes, weights = _interpolation(count, np.linspace(-1, 1, candidates))
    return (nodes + 1) / 2, weights


def _interpolation(count: int, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    nodes = chebyshev.chebpts1(count)
    at_nodes, at_targets = (chebyshev.chebvander(x, count - 1) for x in (nodes, targets))
    return nodes, (at_targets @ np.linalg.inv(at_nodes)).astype(np.float32)
