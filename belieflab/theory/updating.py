"""Biased updating of a beta belief, after Gonzalez-Fernandez, *Belief Bias Identification*.

Equation numbers are the paper's. Means and standard deviations are fractions.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import betainc

from belieflab.theory import beta

STREAK = 3  # equal draws at the end of the second set that make a streak
TERMS = ("signal", "prior", "signal_x_dollar", "signal_x_streak", "confirmation")
RANK_TOLERANCE = 1e-9


@dataclass(frozen=True)
class Evidence:
    """The second draws of some urns, as arrays of one shape. Flags are 0 or 1."""

    reds: np.ndarray
    blues: np.ndarray
    dollar: np.ndarray
    red_streak: np.ndarray
    blue_streak: np.ndarray


def evidence(dollar: Sequence[bool], second_draws: Sequence[str]) -> Evidence:
    """Count draws such as "RBBB", one string for each urn."""
    return Evidence(
        reds=np.array([draws.count("R") for draws in second_draws], float),
        blues=np.array([draws.count("B") for draws in second_draws], float),
        dollar=np.array(dollar, float),
        red_streak=np.array([draws.endswith("R" * STREAK) for draws in second_draws], float),
        blue_streak=np.array([draws.endswith("B" * STREAK) for draws in second_draws], float),
    )


def bayesian_priors(first_draws: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """The shapes (a0, b0) that a Bayesian holds after each urn's first draws."""
    a0, b0 = np.array([beta.posterior(draws) for draws in first_draws], float).reshape(-1, 2).T
    return a0, b0


def confirmation(a0: np.ndarray, b0: np.ndarray, seen: Evidence) -> np.ndarray:
    """Equation 8: c = |F(a0/(a0 + b0)) - F(k/n)|, with F the prior's CDF. Larger confirms less."""
    share = seen.reds / (seen.reds + seen.blues)
    return np.abs(betainc(a0, b0, a0 / (a0 + b0)) - betainc(a0, b0, share))


def regressors(a0: np.ndarray, b0: np.ndarray, seen: Evidence) -> tuple[np.ndarray, np.ndarray]:
    """The right-hand sides of equations 14 (for a - 1) and 15 (for b - 1); last axis `TERMS`."""
    c = confirmation(a0, b0, seen)

    def side(count: np.ndarray, prior: np.ndarray, streak: np.ndarray) -> np.ndarray:
        return np.stack([count, prior - 1, count * seen.dollar, count * streak, c], axis=-1)

    return side(seen.reds, a0, seen.red_streak), side(seen.blues, b0, seen.blue_streak)


def identified(x: np.ndarray) -> np.ndarray:
    """Which columns of x (..., rows, columns) are no linear combination of the others."""
    size = np.linalg.norm(x, axis=-2, keepdims=True)
    unit = np.divide(x, size, out=np.zeros_like(x), where=size > RANK_TOLERANCE)
    projection = np.linalg.pinv(unit, rtol=RANK_TOLERANCE) @ unit
    return np.diagonal(projection, axis1=-2, axis2=-1) > 1 - RANK_TOLERANCE


def unidentified(
    dollar: Sequence[bool], first_draws: Sequence[str], second_draws: Sequence[str]
) -> list[str]:
    """The terms that this design cannot identify from a Bayesian's first reports.

    Each reads like "signal_x_streak (equation 15)". Empty if both equations have full rank.
    """
    sides = regressors(*bayesian_priors(first_draws), evidence(dollar, second_draws))
    return [
        f"{term} (equation {equation})"
        for equation, x in zip((14, 15), sides, strict=True)
        for term, known in zip(TERMS, identified(x), strict=True)
        if not known
    ]
