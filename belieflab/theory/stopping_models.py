"""The stopping models that the default analysis compares, each on a grid of its parameters.

A model says how far taking beats going on. The chance of taking is logistic in beta times that,
and one choice in a hundred is a lapse, made at random.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from belieflab.theory import stopping
from belieflab.theory.stopping import LARGEST_COST, LARGEST_SHIFT, SMALLEST_CUTOFF, SearchProblem
from belieflab.theory.stopping_grid import ROUGH, closest_near_zero
from belieflab.theory.stopping_optimum import optimal_advantages

LAPSE = 0.01


@dataclass(frozen=True)
class Sequences:
    """Equally long sequences from one list. Values run from 1 to 100, higher being better."""

    values: np.ndarray  # (sequence, position)
    pool: np.ndarray  # the values of the whole list
    rewards: Sequence[float] | None  # by rank, best first; None if the value itself pays

    @property
    def length(self) -> int:
        return self.values.shape[1]

    @property
    def position(self) -> np.ndarray:
        return np.arange(1, self.length + 1)

    @property
    def rank(self) -> np.ndarray:
        """1 for the best so far, 2 for the second best so far, and so on."""
        return 1 + np.tril(self.values[:, None, :] > self.values[:, :, None]).sum(axis=2)

    @property
    def score(self) -> np.ndarray:
        """The normal score of each value's place in the list: 0 for the median, 1 for the 84th."""
        ranked = np.sort(self.pool)
        place = ranked.searchsorted(self.values) + ranked.searchsorted(self.values, "right")
        return ndtri((place + 1) / 2 / (len(ranked) + 1))


@dataclass(frozen=True)
class Model:
    """`advantage(sequences, **parameters)` is positive where taking looks better than going on.

    Each parameter comes as an array that broadcasts against `sequences.values`, so the function
    can treat it as a number. `grid` has each parameter's rising values. People are taken to be
    normal across a grid's steps, so geometric steps make a parameter log-normal.
    """

    name: str
    advantage: Callable[..., np.ndarray]
    grid: Mapping[str, ArrayLike]
    betas: ArrayLike = field(default_factory=lambda: np.geomspace(1, 256, 13))

    @property
    def axes(self) -> dict[str, np.ndarray]:
        named = {"beta": self.betas, **self.grid}
        return {name: np.asarray(steps, float) for name, steps in named.items()}

    def advantages(self, sequences: Sequences) -> np.ndarray:
        """As (sequence, free choice, combination of parameters)."""
        _, *steps = self.axes.values()
        mesh = [axis.reshape(-1, 1, 1) for axis in np.meshgrid(*steps, indexing="ij")]
        found = self.advantage(sequences, **dict(zip(self.grid, mesh, strict=True)))
        shape = (len(mesh[0]) if mesh else 1, *sequences.values.shape)
        free = np.broadcast_to(found, shape)[..., :-1]
        return np.ascontiguousarray(np.moveaxis(free, 0, -1), np.float32)


def chance_of_taking(evidence: np.ndarray) -> np.ndarray:
    """From beta times the advantage. The logistic is a tanh, which NumPy does far quicker."""
    return 0.5 + (1 - LAPSE) / 2 * np.tanh(evidence / 2)


def _optimum(sequences: Sequences) -> np.ndarray:
    """On the observer's scale, where a value of 100 or the top reward is worth 1."""
    return optimal_advantages(-sequences.pool / 100, -sequences.values / 100, sequences.rewards)


def _threshold(sequences: Sequences, height: np.ndarray, fall: np.ndarray) -> np.ndarray:
    """A bar that moves in a line, after Baumann, Singmann, Gershman and von Helversen (2020).

    It stands at `height` a third of the way through, about where choices are most often made.
    """
    progress = (sequences.position - 1) / max(sequences.length - 1, 1)
    return sequences.score - (height - fall * (progress - 1 / 3))


def _cutoff(sequences: Sequences, cutoff: np.ndarray) -> np.ndarray:
    return _of_the_paper(sequences, "cutoff", cutoff.ravel())


def _cost_to_sample(sequences: Sequences, cost: np.ndarray) -> np.ndarray:
    return _of_the_paper(sequences, "cost_to_sample", cost.ravel())


def _biased_prior(sequences: Sequences, shift: np.ndarray) -> np.ndarray:
    return _of_the_paper(sequences, "biased_prior", shift.ravel())


def _of_the_paper(sequences: Sequences, model: str, steps: np.ndarray) -> np.ndarray:
    count, free = len(sequences.values), sequences.length - 1
    task = SearchProblem(sequences.pool, list(sequences.values), sequences.rewards)
    stretch = stopping.Stretch(task, [free] * count)
    [found] = stopping.advantages([stretch], model, steps[None], ROUGH)
    return np.pad(found.T.reshape(len(steps), count, free), ((0, 0), (0, 0), (0, 1)))


OPTIMUM = Model("optimum", _optimum, {})
THRESHOLD = Model(
    "threshold",
    _threshold,
    {"height": np.linspace(-2, 3, 41), "fall": np.linspace(-1.5, 4.5, 11)},
    np.geomspace(0.5, 32, 8),
)
COST_TO_SAMPLE = Model(
    "cost_to_sample", _cost_to_sample, {"cost": closest_near_zero(LARGEST_COST, 0.02, 41)}
)
BIASED_PRIOR = Model(
    "biased_prior", _biased_prior, {"shift": closest_near_zero(LARGEST_SHIFT, 25, 25)}
)


def cutoff_model(longest: int) -> Model:
    cutoffs = np.arange(SMALLEST_CUTOFF, longest)
    return Model("cutoff", _cutoff, {"cutoff": cutoffs}, np.geomspace(0.25, 8, 11))
