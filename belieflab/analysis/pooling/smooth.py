"""Pooling where each person's likelihood is a smooth function, by Laplace's approximation.

SciPy's optimisers take one problem at a time, so everyone's Newton steps are taken together here.
"""

from collections.abc import Callable, Container

import numpy as np
from numpy.typing import ArrayLike

from belieflab.analysis.pooling.pooled import VAGUENESS, Pooled
from belieflab.progress import progress

# From parameters (people, k) and whose they are (people,), to minus the log likelihood (people,),
# its gradient (people, k) and a positive semi-definite curvature (people, k, k), such as the
# Fisher information.
Likelihood = Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray, np.ndarray]]

FIRST_STEPS, MOST_STEPS = 3, 40  # under the guessed population, and then while it is fitted
FULL_STEPS = 10  # later ones shrink: a likelihood with corners could be circled for ever
TOLERANCE = 0.01  # of a person's log posterior
SLIGHT = 0.001  # a step that promises less waits for the last one
SETTLED = 0.02  # of the mean's standard error, and of the log spread


def pool_smooth(
    likelihood: Likelihood,
    start: np.ndarray,
    centre: ArrayLike,
    spread: ArrayLike,
    restarts: Container[int] = (),
) -> Pooled:
    """Fit a population of independent normal parameters, searching from `start` (people, k).

    Parameters must be unbounded: take logs or logits. `centre` and `spread` (k,) guess the
    population's mean and standard deviation. The spread's guess counts for one person and the
    centre's for a 25th of one, which keeps the fit finite where the data say little. If there can
    be several peaks, name the steps at which everyone also searches from the mean.
    """
    centre, spread = np.asarray(centre, float), np.asarray(spread, float)
    people = _Search(likelihood, start)
    mean, variance, vagueness = centre, spread**2, VAGUENESS * spread
    for _ in range(FIRST_STEPS):
        people.step(mean, variance)
    for step in progress(range(MOST_STEPS), "Pooling"):
        new_mean, new_variance, error = _population(people, variance, centre, spread)
        move, widen = new_mean - mean, np.log(new_variance / variance)
        share = min(1, FULL_STEPS / (step + 1))
        mean = mean + share * move.clip(-spread, spread)
        variance = np.minimum(variance * np.exp(share * widen), (2 * vagueness) ** 2)
        if step in restarts:
            people.restart(mean, variance)
        gain = people.step(mean, variance)
        if max(np.abs(move / error).max(), np.abs(widen).max() / 2) < SETTLED and gain < TOLERANCE:
            break
    people.settle(mean, variance, MOST_STEPS - step)
    uncertainty = people.uncertainty(variance)
    volume = np.linalg.slogdet(uncertainty)[1] - np.log(variance).sum()
    evidence = volume / 2 - people.depth(mean, variance)
    return Pooled(mean, np.diag(variance), people.theta, uncertainty, evidence, vagueness)


def modes(
    likelihood: Likelihood,
    start: np.ndarray,
    mean: ArrayLike,
    spread: ArrayLike,
    steps: int = MOST_STEPS,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Under a given population: each person's mode, covariance and minus log posterior there."""
    mean, variance = np.asarray(mean, float), np.asarray(spread, float) ** 2
    people = _Search(likelihood, start)
    people.settle(mean, variance, steps)
    return people.theta, people.uncertainty(variance), people.depth(mean, variance)


class _Search:
    """Everyone's way to their posterior mode. A step that fails is tried again, shorter."""

    def __init__(self, likelihood: Likelihood, start: np.ndarray) -> None:
        self.likelihood, self.theta = likelihood, np.array(start, float)
        self.loss, self.gradient, self.curvature = likelihood(self.theta, np.arange(len(start)))
        self.reach = np.ones(len(start))

    def uncertainty(self, variance: np.ndarray) -> np.ndarray:
        return np.linalg.inv(self._precision(variance))

    def depth(self, mean: np.ndarray, variance: np.ndarray) -> np.ndarray:
        """Minus the log posterior."""
        return self.loss + _penalty(self.theta, mean, variance)

    def restart(self, mean: np.ndarray, variance: np.ndarray) -> None:
        """Whoever finds a higher peak from the mean moves there."""
        other = _Search(self.likelihood, np.broadcast_to(mean, self.theta.shape))
        for _ in range(FIRST_STEPS):
            other.step(mean, variance)
        moved = other.depth(mean, variance) < self.depth(mean, variance)
        for name in ("theta", "loss", "gradient", "curvature", "reach"):
            getattr(self, name)[moved] = getattr(other, name)[moved]

    def step(self, mean: np.ndarray, variance: np.ndarray, least: float = SLIGHT) -> float:
        """Move those who hope to gain at least `least`. Returns the most that anyone hoped for."""
        slope = self.gradient + (self.theta - mean) / variance
        newton = np.linalg.solve(self._precision(variance), -slope[..., None])[..., 0]
        step = self.reach[:, None] * newton
        hoped, trial = np.abs(np.vecdot(slope, step)), self.theta + step
        who = np.flatnonzero(hoped >= least)
        with np.errstate(all="ignore"):  # a step too far is simply not taken
            loss, gradient, curvature = self.likelihood(trial[who], who)
        dearer = _penalty(trial, mean, variance) - _penalty(self.theta, mean, variance)
        better = loss + dearer[who] <= self.loss[who] + 1e-9
        better &= np.isfinite(curvature).all(axis=(1, 2))
        moved = who[better]
        self.theta[moved], self.loss[moved] = trial[moved], loss[better]
        self.gradient[moved], self.curvature[moved] = gradient[better], curvature[better]
        self.reach[who] = (self.reach[who] * np.where(better, 2, 1 / 3)).clip(1e-6, 1)
        return hoped.max(initial=0)

    def settle(self, mean: np.ndarray, variance: np.ndarray, steps: int) -> None:
        """Everyone takes the last step: a slight lag that many share would move their mean."""
        for _ in range(steps - 1):
            if self.step(mean, variance) < TOLERANCE:
                break
        self.step(mean, variance, least=0)

    def _precision(self, variance: np.ndarray) -> np.ndarray:
        return self.curvature + np.eye(variance.shape[-1]) / variance[..., None]


def _population(
    people: _Search, variance: np.ndarray, centre: np.ndarray, spread: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The mean, variance and mean's error, were each likelihood as quadratic as it looks now.

    The mean is solved for, and the variance takes MacKay's fixed-point step: EM's would crawl.
    """
    uncertainty, ridge = people.uncertainty(variance), (VAGUENESS * spread) ** -2.0
    pull = people.curvature @ people.theta[..., None] - people.gradient[..., None]
    alone, carried = (uncertainty @ pull)[..., 0], uncertainty / variance
    information = (np.eye(len(centre)) - carried) / variance[:, None]
    of_mean = np.linalg.inv(information.sum(axis=0) + np.diag(ridge))
    mean = of_mean @ (alone.sum(axis=0) / variance + ridge * centre)
    away = alone + carried @ mean - mean
    of_each = np.vecdot(information @ of_mean, information)  # the mean's error uses this much up
    known = (information.diagonal(axis1=1, axis2=2) - of_each).sum(axis=0) * variance
    return mean, ((away**2).sum(axis=0) + spread**2) / (known + 1), np.sqrt(of_mean.diagonal())


def _penalty(theta: np.ndarray, mean: np.ndarray, variance: np.ndarray) -> np.ndarray:
    return ((theta - mean) ** 2 / variance).sum(axis=-1) / 2
