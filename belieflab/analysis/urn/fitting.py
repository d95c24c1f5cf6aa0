"""Maximise the likelihood for many people at once.

SciPy's optimisers take one problem at a time, and a study has 64 models for each person.
"""

from dataclasses import dataclass

import numpy as np

from belieflab.analysis.urn import likelihood
from belieflab.analysis.urn.likelihood import (
    CARRY,
    LOG_FIRMNESS,
    LOG_NOISE,
    LOG_VARIANCE,
    START,
    Data,
)

LOW, HIGH = np.full(len(START), -1e6), np.full(len(START), 1e6)
LOW[CARRY], HIGH[CARRY] = 0, 1
LOW[[LOG_VARIANCE, LOG_FIRMNESS]], HIGH[[LOG_VARIANCE, LOG_FIRMNESS]] = -14, 14
LOW[LOG_NOISE], HIGH[LOG_NOISE] = np.log(likelihood.LEAST_NOISE), np.log(20)
TOLERANCE = 0.005  # of log likelihood; a label takes about 4.5
MOST_STEPS = 60


@dataclass(frozen=True)
class Fit:
    theta: np.ndarray  # (people, parameters)
    loss: np.ndarray  # minus the log likelihood


def fit(data: Data, start: np.ndarray, free: list[int]) -> Fit:
    """Levenberg-Marquardt within bounds. Each person stops alone, whoever else is in the batch."""
    theta, low, high = start.copy(), LOW[free], HIGH[free]
    loss, gradient, curvature = likelihood.evaluate(data, theta, free)
    damping = np.full(len(theta), 1e-3)
    busy = np.arange(len(theta))
    for _ in range(MOST_STEPS):
        now, slope = theta[busy][:, free], gradient[busy]
        movable = ~(((now <= low) & (slope > 0)) | ((now >= high) & (slope < 0)))
        step = _step(slope * movable, curvature[busy], movable, damping[busy])
        promising = -(slope * step).sum(axis=1) > TOLERANCE
        busy = busy[promising]
        if not len(busy):
            break
        trial = theta[busy]
        trial[:, free] = (now + step)[promising].clip(low, high)
        tried = likelihood.evaluate(likelihood.rows(data, busy), trial, free)
        better = tried[0] < loss[busy]
        for kept, new in zip((theta, loss, gradient, curvature), (trial, *tried), strict=True):
            kept[busy[better]] = new[better]
        damping[busy] = np.where(better, damping[busy] / 5, np.maximum(damping[busy] * 8, 0.05))
    return Fit(theta, loss)


def best_of(fits: list[Fit]) -> Fit:
    """For each person, the fit with the highest likelihood."""
    losses = np.array([each.loss for each in fits])
    best = losses.argmin(axis=0), np.arange(losses.shape[1])
    return Fit(np.array([each.theta for each in fits])[best], losses[best])


def _step(
    gradient: np.ndarray, curvature: np.ndarray, movable: np.ndarray, damping: np.ndarray
) -> np.ndarray:
    system = curvature * movable[:, :, None] * movable[:, None, :]
    at = np.arange(system.shape[-1])
    system[:, at, at] += (damping[:, None] + 1e-8) * (curvature[:, at, at] + 1e-6)
    return -np.linalg.solve(system, gradient[..., None])[..., 0]
