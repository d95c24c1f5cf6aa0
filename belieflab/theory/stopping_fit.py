"""Maximum likelihood for each person, as in the paper, but over each parameter's whole range.

Action values do not depend on beta, and the likelihood is log-concave in beta, so each candidate
parameter gets its own best beta at little cost and the search is in one dimension. People go
through its rounds side by side, which changes nobody's result.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit, log_expit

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

    candidates: int  # in each window
    precision: Precision
    keep: int = 1  # places, for the next round
    reach: float = 1  # either side of each, in this round's steps


_FIRST_WINDOWS = 8  # which cover the range
# Windows stay small enough that BLAS does not start threads of its own, which stall under load.
_COST_ROUNDS = [
    _Round(16, ROUGH, keep=2),
    _Round(32, ROUGH),
    _Round(32, ROUGH, reach=1.5),
    _Round(32, Precision(DOUBLE, points=24)),
]
# The likelihood is jagged in the shift: ranks change as the grid slides past the values seen.
_SHIFT_ROUNDS = [
    _Round(48, Precision(SINGLE, points=8), keep=5, reach=3),
    _Round(48, Precision(SINGLE, points=8, anchors=2), keep=2, reach=1.5),
    _Round(48, Precision(SINGLE, points=12, anchors=2)),
]
_USUAL_COST, _USUAL_SHIFT_IN_SDS = 0.03, 1.5  # the first round looks most closely within these


def fit(cases: Sequence[Case], model: str) -> list[Fit]:
    """Each person's best parameter and beta."""
    people, signs = zip(*(counted(case, model) for case in cases), strict=True)
    if model == "cutoff":
        finalists = [list(cutoffs(case.task)) for case in cases]
    else:
        finalists = _search(people, signs, model).tolist()
    fits = []
    exact = stopping.advantages(people, model, finalists)
    for parameters, gaps, own in zip(finalists, exact, signs, strict=True):
        betas, nlls = _best_betas(gaps.T * own)
        best = np.argmin(nlls.round(12))
        fits.append(Fit(float(parameters[best]), float(betas[best]), float(nlls[best]), len(own)))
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
    return Stretch(case.task, counts), 2.0 * made - 1


def _search(people: Sequence[Stretch], signs: Sequence[np.ndarray], model: str) -> np.ndarray:
    """Each person's best parameter, as a column. The rounds look ever closer, and more exactly."""
    if model == "biased_prior":
        usual = _USUAL_SHIFT_IN_SDS * np.array([[stretch.prior_sd] for stretch in people])
        bound, rounds = LARGEST_SHIFT, _SHIFT_ROUNDS
    else:
        usual, bound, rounds = np.full((len(people), 1), _USUAL_COST), LARGEST_COST, _COST_ROUNDS
    edges = closest_near_zero(bound, usual, _FIRST_WINDOWS + 1)
    edges[:, [0, -1]] = -bound, bound
    lows, highs = edges[:, :-1], edges[:, 1:]
    for count, precision, keep, reach in rounds:
        windows, steps = np.linspace(lows, highs, count, axis=-1, retstep=True)
        places, radii = windows.reshape(len(people), -1), reach * np.repeat(steps, count, axis=1)
        found = stopping.advantages(people, model, windows, precision)
        nlls = [_best_betas(gaps.T * own)[1] for gaps, own in zip(found, signs, strict=True)]
        each = zip(places, nlls, radii, strict=True)
        kept = np.array([np.resize(_best_apart(*own, keep), keep) for own in each])
        places, radii = (np.take_along_axis(x, kept, axis=1) for x in (places, radii))
        lows, highs = ((places + side * radii).clip(-bound, bound) for side in (-1, 1))
    return places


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
    still_falling = np.vecdot(support, expit(-LARGEST_BETA * support)) > 0
    betas = np.where(still_falling, LARGEST_BETA, 0.0)
    rows = np.flatnonzero(~still_falling & (support.sum(axis=1) > 0))
    while len(rows):
        gaps = support[rows]
        miss = expit(-betas[rows, None] * gaps)
        steps = np.vecdot(gaps, miss) / np.vecdot(gaps**2, miss * (1 - miss))
        betas[rows] += steps
        rows = rows[steps > 1e-6]
    return betas, -log_expit(betas[:, None] * support).sum(axis=-1)
