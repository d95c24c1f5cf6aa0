"""What the Bayesian stopping models believe about the next value.

The agent takes values to be normal, with a normal-inverse-chi-squared prior on their mean and
variance. Everything is in standard units, (value - prior mean) / prior SD, so that prior has mean
0 and variance 1, and the grid is the same for every prior.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from belieflab.theory.stopping_grid import GRID

PRIOR_KAPPA = 2
PRIOR_NU = 1


class Belief(NamedTuple):
    """A posterior. It predicts the next value by Student's t with `nu` degrees of freedom."""

    mean: np.ndarray
    variance: np.ndarray
    kappa: int  # how many values the mean rests on
    nu: int | np.ndarray  # and the variance


def after_seeing(seen: np.ndarray) -> Belief:
    """The values seen lie along the last axis."""
    count = seen.shape[-1]
    kappa, nu, average = PRIOR_KAPPA + count, PRIOR_NU + count, seen.sum(axis=-1) / count
    deviations = seen - average[..., None]
    spread = np.vecdot(deviations, deviations) + PRIOR_KAPPA * count / kappa * average**2
    return Belief(count * average / kappa, (PRIOR_NU + spread) / nu, kappa, nu)


def after_imagining(belief: Belief, points: np.ndarray, positions: np.ndarray) -> Belief:
    """After meeting each of `points` (a new last axis) at each of `positions` (a new first one).

    As in the authors' code, only that one value is learnt from, and nu is its position.
    """
    mean, variance, kappa = belief.mean[..., None], belief.variance[..., None], belief.kappa
    nu = positions.reshape(-1, *[1] * mean.ndim)
    surprise = points - mean
    variance = ((nu - 1) * variance + kappa / (kappa + 1) * surprise**2) / nu
    return Belief(mean + surprise / (kappa + 1), variance, kappa + 1, nu)


def next_value(belief: Belief, real: np.dtype) -> np.ndarray:
    """The chance that the next value is each of the grid's, along a new last axis."""
    chances, totals = density(quadratic(belief, real), int(belief.nu))
    chances /= totals
    return chances


def quadratic(belief: Belief, real: np.dtype) -> np.ndarray:
    """The coefficients in x of 1 + (x - mean)^2 / (nu variance (1 + kappa) / kappa).

    Student's t is a power of this. As coefficients, one matrix product puts it on the grid.
    """
    weight = belief.kappa / (belief.nu * (1 + belief.kappa)) / belief.variance
    slope = weight * belief.mean
    return np.stack([1 + slope * belief.mean, -2 * slope, weight], axis=-1, dtype=real)


def density(coefficients: np.ndarray, nu: int) -> tuple[np.ndarray, np.ndarray]:
    """A `quadratic` on the grid to the power -(nu + 1) / 2, and the sum of that over the grid."""
    ones, *_ = monomials = _monomials(coefficients.dtype)
    base = coefficients @ monomials
    np.divide(1, base, out=base)
    if nu % 2:
        heights = whole_power(base, (nu + 1) // 2)
    else:
        heights = np.sqrt(base)
        heights *= whole_power(base, nu // 2)
    return heights, (heights @ ones)[..., None]


def whole_power(base: np.ndarray, exponent: int) -> np.ndarray:
    """By repeated squaring, which is far quicker than `**`. Overwrites `base`."""
    while exponent % 2 == 0:
        base *= base
        exponent //= 2
    if exponent > 1:
        base *= whole_power(base * base, exponent // 2)
    return base


@cache
def _monomials(real: np.dtype) -> np.ndarray:
    return np.stack([GRID**0, GRID, GRID**2]).astype(real)
