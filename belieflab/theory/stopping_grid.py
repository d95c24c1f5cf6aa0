"""The grid that the observer looks ahead on, and a few points that can stand in for all of it."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.polynomial import chebyshev

STEP = 0.16
GRID = -8 + STEP * np.arange(1, 101)  # in prior SDs from the prior mean


class Precision(NamedTuple):
    real: np.dtype
    points: int  # that stand in for the grid
    anchors: int = 3  # shifts that stand in for a window
    stride: int = 1  # the look-ahead is for every so many candidates, the first and last included


SINGLE, DOUBLE = np.dtype(np.float32), np.dtype(np.float64)
ROUGH = Precision(SINGLE, points=16)  # advantages within about 1e-4
EXACT = Precision(DOUBLE, points=48)  # and 1e-11


class Sketch(NamedTuple):
    """Where the look-ahead is worked out, and how it is spread from there over the whole grid."""

    shifts: np.ndarray  # (decision, window, anchor)
    points: np.ndarray
    to_candidates: np.ndarray  # weights, as (candidate, anchor and point)
    to_grid: np.ndarray  # as (anchor and point, grid point)


def sketch(shifts: np.ndarray, precision: Precision) -> Sketch:
    """For `shifts` as (decision, window, candidate), evenly spaced within each window."""
    points, to_grid = _points(precision)
    anchors, to_candidates = anchored(shifts, precision.anchors, precision.real)
    return Sketch(
        anchors,
        points,
        to_candidates.repeat(len(points), axis=1),
        np.tile(to_grid, (anchors.shape[-1], 1)),
    )


def anchored(shifts: np.ndarray, most: int, real: np.dtype) -> tuple[np.ndarray, np.ndarray]:
    """A few shifts for each window, and their weights on its candidates: (candidate, anchor)."""
    candidates, first, last = shifts.shape[-1], shifts[..., :1], shifts[..., -1:]
    places, weights = _anchors(candidates, min(most, candidates), real)
    return first + places * (last - first), weights


@cache
def between_strides(count: int, stride: int, real: np.dtype) -> np.ndarray:
    """Weights that draw straight lines between `count` candidates, over those passed by."""
    distance = np.arange((count - 1) * stride + 1) / stride - np.arange(count)[:, None]
    return (1 - np.abs(distance)).clip(0).astype(real)


def closest_near_zero(largest: float, scale: float, steps: int) -> np.ndarray:
    """From -`largest` to `largest`: about even within +-`scale`, and geometric beyond."""
    return scale * np.sinh(np.linspace(-1, 1, steps) * np.arcsinh(largest / scale))


@cache
def _points(precision: Precision) -> tuple[np.ndarray, np.ndarray]:
    """Values that are closest together near the prior mean, and their weights on the grid."""
    reach = np.arcsinh(GRID[-1])
    nodes, weights = _interpolation(precision.points, np.arcsinh(GRID) / reach)
    return np.sinh(reach * nodes), np.ascontiguousarray(weights.T, precision.real)


@cache
def _anchors(candidates: int, count: int, real: np.dtype) -> tuple[np.ndarray, np.ndarray]:
    """Places from 0 to 1 across a window, and their weights on its candidates."""
    nodes, weights = _interpolation(count, np.linspace(-1, 1, candidates))
    return (nodes + 1) / 2, weights.astype(real)


def _interpolation(count: int, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    nodes = chebyshev.chebpts1(count)
    at_nodes, at_targets = (chebyshev.chebvander(x, count - 1) for x in (nodes, targets))
    return nodes, at_targets @ np.linalg.inv(at_nodes)
