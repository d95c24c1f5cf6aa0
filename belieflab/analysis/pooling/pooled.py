"""What a pooled fit says about the population and about each person."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtri

Z = ndtri(0.975)
VAGUENESS = 5  # the mean lies within about this many guessed spreads of its guess
STEP = 1e-5  # of a numerical slope


@dataclass(frozen=True)
class Pooled:
    """With n people and k parameters. The population's interval is `measures.mean_interval`."""

    mean: np.ndarray  # (k,), of the population
    covariance: np.ndarray  # (k, k), of the population
    estimate: np.ndarray  # (n, k), each person's, shrunken towards the mean
    uncertainty: np.ndarray  # (n, k, k), the posterior covariance, were the population known
    log_evidence: np.ndarray  # (n,), each person's marginal log likelihood
    vagueness: np.ndarray  # (k,), the standard deviation of the mean before any data

    @cached_property
    def own(self) -> np.ndarray:
        """(n, k) unshrunken values: the mean plus each person's score over the mean information.

        They average to the population's mean and their spread gives its sandwich error, so they
        can be treated as independent data. One of them can lie outside the parameter's range.
        """
        return self.mean + (self.estimate - self.mean) @ self._precision @ self._gain

    @cached_property
    def carried(self) -> np.ndarray:
        """(n, k, k): how far each person's estimate follows a change in the population's mean."""
        return self.uncertainty @ self._precision

    def measure(
        self,
        participants: ArrayLike,
        name: str,
        of: Callable[[np.ndarray], np.ndarray],
        widen: float = 1,
    ) -> pd.DataFrame:
        """A task's `measures` rows for a smooth function of the parameters, (..., k) to (...).

        For example `lambda theta: np.exp(theta[..., 2])`. The unshrunken values follow the
        function's tangent at the mean, so they average to the typical person's value.
        `widen` stretches each person's interval, for a model whose fit is known to be too sure.
        """
        information, people = self._information, len(self.estimate)
        variance = self.uncertainty + self.carried @ self._gain @ self.carried.mT / people
        slope = _slope(of, self.estimate)
        towards = (variance @ slope[..., None])[..., 0]
        towards /= np.sqrt((towards * slope).sum(axis=1, keepdims=True).clip(1e-300))
        ends = np.array([of(self.estimate + widen * z * towards) for z in (-Z, 0, Z)])

        tangent = _slope(of, self.mean)
        noise = information - information @ self.covariance @ information + self._ridge
        lever = self._gain @ tangent
        return pd.DataFrame(
            {
                "participant": pd.Series(np.asarray(participants), dtype=str),
                "measure": name,
                "estimate": ends[1],
                "low": ends.min(axis=0),
                "high": ends.max(axis=0),
                "own": of(self.mean) + (self.own - self.mean) @ tangent,
                "own_se": np.sqrt((noise @ lever @ lever).clip(0)),
            }
        )

    def shared_error(self, of: Callable[[np.ndarray], np.ndarray], scores: np.ndarray) -> float:
        """The error in a measure's mean from misfit on items that everyone answers.

        `scores` (n, k, items) are the slopes of each item's log likelihood at `estimate`. This is
        what clustering by item adds to clustering by person.
        """
        lever = self.carried @ self._gain @ _slope(of, self.mean)
        influence = (lever[:, None] @ scores)[:, 0] / len(scores)
        return np.sqrt(max((influence.sum(axis=0) ** 2).sum() - (influence**2).sum(), 0))

    @cached_property
    def _precision(self) -> np.ndarray:
        return np.linalg.inv(self.covariance)

    @cached_property
    def _information(self) -> np.ndarray:
        """What each person's data say about the mean. A posterior with two peaks counts as none."""
        root = np.linalg.inv(np.linalg.cholesky(self.covariance))
        left, axes = np.linalg.eigh(root @ self.uncertainty @ root.T)
        return root.T @ (axes * (1 - left).clip(0)[:, None]) @ axes.mT @ root

    @cached_property
    def _ridge(self) -> np.ndarray:
        """Gives a parameter on which the data are silent a large error, where it would get none."""
        return np.diag(self.vagueness**-2.0) / len(self.estimate)

    @cached_property
    def _gain(self) -> np.ndarray:
        return np.linalg.inv(self._information.mean(axis=0) + self._ridge)


def _slope(of: Callable[[np.ndarray], np.ndarray], at: np.ndarray) -> np.ndarray:
    nudges = STEP * np.eye(at.shape[-1])
    return (of(at[..., None, :] + nudges) - of(at[..., None, :] - nudges)) / (2 * STEP)
