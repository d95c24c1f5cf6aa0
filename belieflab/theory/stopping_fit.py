"""Maximum likelihood for each person, as in the paper, but over each parameter's whole range.

Action values do not depend on beta, and the likelihood is log-concave in beta, so each candidate
parameter gets its own best beta at little cost and the search is in one dimension. People go
through its rounds side by side, which changes nobody's result.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from belieflab.theory import stopping
from belieflab.theory.stopping import (
    LARGEST_BETA,
    LARGEST_COST,
    LARGEST_SHIFT,
    SearchProblem,
    Stretch,
)
from belieflab.theory.stopping_grid import DOUBLE, ROUGH, SINGLE, Precision, closest_near_zero

FREE_PARAMETERS = 2


@dataclass(frozen=True)
class Fit:
    parameter: float
    beta: float
    nll: float
    choices: int

    @property
    def bic(self) -> float:
        return float(FREE_PARAMETERS * np.log(self.choices) + 2 * self.nll)


class Case(NamedTuple):
    """One person on one kind of values."""

    task: SearchProblem
    choices: Sequence[np.ndarray]  # for each sequence, 1 (take) or 0 (pass) at each position seen


class _Round(NamedTuple):
    """One round of a search, which puts a window round each of the best places so far."""

    look_aheads: int  # in each window; the precision's stride puts more candidates between them
    precision: Precision
    keep: int = 1  # places, for the next round
    reach: float = 1  # either side of each, in this round's steps


_FIRST_WINDOWS = 8  # which cover the range
# Windows stay small enough that BLAS does not start threads of its own, which stall under load.
_COST_ROUNDS = [
    _Round(16, Precision(SINGLE, points=8), keep=2),
    _Round(16, Precision(SINGLE, points=12)),
    _Round(24, Precision(SINGLE, points=16)),
]
_COST_FINALISTS = 16  # which share their beliefs, so that they cost little more than one
# The likelihood is jagged in the shift: ranks change as the grid slides past the values seen.
_SHIFT_ROUNDS = [
    _Round(32, Precision(SINGLE, points=6, stride=6), keep=4, reach=3),
    _Round(8, Precision(SINGLE, points=6, anchors=2, stride=6), keep=2, reach=2),
    _Round(8, Precision(SINGLE, points=8, anchors=1), reach=0),
]
_FINAL = Precision(DOUBLE, points=32)  # the nll is then within about 1e-7
_USUAL_COST, _USUAL_SHIFT_IN_SDS = 0.03, 1.5  # the first round looks most closely within these
_FAR_SHIFT_IN_SDS = 18


def fit(cases: Sequence[Case], model: str) -> list[Fit]:
    """Each person's best parameter and beta."""
    people, signs = zip(*(counted(case, model) for case in cases), strict=True)
    if model == "cutoff":
        finalists = [np.array(cutoffs(case.task)) for case in cases]
    else:
        finalists = list(_search(people, signs, model))
    fits = []
    exact = stopping.advantages(people, model, finalists, _FINAL)
    for parameters, gaps, own in zip(finalists, exact, signs, strict=True):
        betas, nlls = _best_betas(gaps.T * own)
        best = np.argmin(nlls.round(12))
        fits.append(Fit(float(parameters.flat[best]), betas.item(best), nlls.item(best), len(own)))
    return fits


def reaching(cases: Sequence[Case], model: str, fits: Sequence[Fit]) -> list[dict[int, np.ndarray]]:
    """Each fit's chance of getting to each position, by the place of the sequence.

    It is not worked out for a sequence that is unfinished, or has a value that is not known.
    """
    people = []
    for task, choices in cases:
        counts = [
            len(values) - 1 if made.any() and not np.isnan(values).any() else 0
            for values, made in zip(task.sequences, choices, strict=True)
        ]
        people.append(Stretch(task, counts))
    found = []
    rough = stopping.advantages(people, model, [[best.parameter] for best in fits], ROUGH)
    for stretch, best, gaps in zip(people, fits, rough, strict=True):
        passing = stretch.by_sequence(expit(-best.beta * gaps.ravel()))
        found.append({place: np.append(1, own.cumprod()) for place, own in enumerate(passing)})
    return found


def cutoffs(task: SearchProblem) -> range:
    return range(stopping.SMALLEST_CUTOFF, max(len(values) for values in task.sequences))


def counted(case: Case, model: str) -> tuple[Stretch, np.ndarray]:
    """The choices that enter the likelihood, and +1 or -1 for each."""
    counts = [len(made) for made in case.choices]
    if not (case.task.published and model == "cutoff"):
        counts = stopping.free_choices(case.task, counts)
    made = np.concatenate([made[:n] for made, n in zip(case.choices, counts, strict=True)])
    return Stretch(case.task, counts), 2 * made.astype(np.int8) - 1


def _search(people: Sequence[Stretch], signs: Sequence[np.ndarray], model: str) -> np.ndarray:
    """Each person's finalists, in one window. The rounds look ever closer, and more exactly."""
    if model == "biased_prior":
        bound, rounds, finalists = LARGEST_SHIFT, _SHIFT_ROUNDS, 1
        edges = np.array([_shift_edges(stretch.prior_sd) for stretch in people])
    else:
        bound, rounds, finalists = LARGEST_COST, _COST_ROUNDS, _COST_FINALISTS
        edges = np.tile(closest_near_zero(bound, _USUAL_COST, _FIRST_WINDOWS + 1), (len(people), 1))
    edges[:, [0, -1]] = -bound, bound
    lows, highs = edges[:, :-1], edges[:, 1:]
    for look_aheads, precision, keep, reach in rounds:
        count = (look_aheads - 1) * precision.stride + 1
        windows, steps = np.linspace(lows, highs, count, axis=-1, retstep=True)
        places, radii = windows.reshape(len(people), -1), reach * np.repeat(steps, count, axis=1)
        found = stopping.advantages(people, model, windows, precision)
        nlls = [_best_betas(gaps.T * own)[1] for gaps, own in zip(found, signs, strict=True)]
        each = zip(places, nlls, radii, strict=True)
        kept = np.array([np.resize(_best_apart(*own, keep), keep) for own in each])
        places, radii = (np.take_along_axis(x, kept, axis=1) for x in (places, radii))
        lows, highs = ((places + side * radii).clip(-bound, bound) for side in (-1, 1))
    return np.linspace(lows, highs, finalists, axis=-1)


def _shift_edges(sd: float) -> np.ndarray:
    """A shift that puts all values off the grid changes little more, so it gets few windows."""
    far = min(LARGEST_SHIFT, _FAR_SHIFT_IN_SDS * sd)
    return closest_near_zero(far, _USUAL_SHIFT_IN_SDS * sd, _FIRST_WINDOWS + 1)


def _best_apart(places: np.ndarray, scores: np.ndarray, radii: np.ndarray, most: int) -> list[int]:
    """The lowest scores, none within the radius of a better one. Ties go to the smaller bias."""
    kept: list[int] = []
    for index in np.lexsort((np.abs(places), scores)):
        if all(abs(places[index] - places[other]) > radii[other] for other in kept):
            kept.append(index)
            if len(kept) == most:
                break
    return kept


def _best_betas(support: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The best beta and its nll for each row of advantages of the actions that were chosen.

    The nll's slope is rising and concave in beta, so Newton's method from 0 never overshoots.
    """
    above_chance = support.sum(axis=1) > 0
    still_falling = above_chance & (_pulls(support, LARGEST_BETA).sum(axis=1) >= 0)
    betas = np.where(still_falling, LARGEST_BETA, 0).astype(support.dtype)
    rows = np.flatnonzero(above_chance & ~still_falling)
    while len(rows):
        gaps = support[rows]
        pulls = _pulls(gaps, betas[rows, None])
        steps = np.einsum("rc->r", pulls) / np.vecdot(pulls, gaps - pulls)
        betas[rows] += steps
        rows = rows[steps > 1e-4 * betas[rows]]  # the next would be about the square of this
    evidence = betas[:, None] * support
    return betas, (np.log1p(np.exp(-abs(evidence))) - np.minimum(evidence, 0)).sum(axis=1)


@np.errstate(over="ignore")
def _pulls(support: np.ndarray, beta: float | np.ndarray) -> np.ndarray:
    """Each choice's slope of the log likelihood in beta. SciPy's logistic is far slower."""
    return support / (1 + np.exp(beta * support))
