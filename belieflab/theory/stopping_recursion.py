"""The backward induction of the Bayesian stopping models (van de Wouw, McKay and Furl, 2024).

It has three pieces: what the agent expects next (`stopping_belief`), what stopping on a value is
worth (`stopping_worth`), and the look-ahead here, on a grid of 100 values (`stopping_grid`).
Arrays have the axes (decision, window, candidate, grid point). A candidate is one choice of
parameters, and a window is a row of candidates that lie close together.
"""

import numpy as np

from belieflab.theory import stopping_belief as beliefs
from belieflab.theory import stopping_worth as worth
from belieflab.theory.stopping_grid import (
    DOUBLE,
    Precision,
    Sketch,
    anchored,
    between_strides,
    sketch,
)
from belieflab.theory.stopping_worth import Decisions


def advantage(
    decisions: Decisions, shifts: np.ndarray, costs: np.ndarray, precision: Precision
) -> np.ndarray:
    """The value of taking less that of going on, as (decision, window, candidate).

    `shifts` (added to the prior mean) and `costs` (added for each further sample) broadcast to
    that shape. The look-ahead is smooth, so it is interpolated across the grid and across each
    window's shifts. These must be evenly spaced, and an exact value needs a window to itself.
    What is jagged, the worth of stopping, is not. A stride also interpolates the whole worth of
    going on, whose jumps are far smaller than those of taking the current option.
    """
    if shifts.shape[-1] > 1 and precision.real == DOUBLE:
        raise ValueError("exact values need a window for each shift")
    real, stride = precision.real, precision.stride
    # The next value's chances are cheap and count for most, so they get twice the anchors.
    anchors, weights = anchored(shifts, 2 * precision.anchors, real)
    next_value = beliefs.next_value(beliefs.after_seeing(decisions.standardised(anchors)), real)
    unbeaten = next_value.cumsum(axis=-1)
    take = worth.now(decisions, shifts, unbeaten, weights)

    shifts, costs, weights = shifts[..., ::stride], costs[..., ::stride], weights[::stride]
    stop = worth.later(decisions, shifts, unbeaten, weights)
    meeting = _look_ahead(decisions, sketch(shifts, precision), costs.astype(real), stop)
    go_on = costs + np.vecdot(weights @ next_value, meeting)
    return take - go_on @ between_strides(go_on.shape[-1], stride, real)


def _look_ahead(
    decisions: Decisions, sketch: Sketch, costs: np.ndarray, stop: np.ndarray
) -> np.ndarray:
    """The worth of meeting each grid value next, worked back from the end of the sequence.

    At the last position it is `stop`. At each earlier one it is the better of `stop` and of going
    on, which is the expected worth at the position after.
    """
    positions = np.arange(decisions.length - 1, decisions.position, -1)
    belief = beliefs.after_seeing(decisions.standardised(sketch.shifts))
    imagined = beliefs.after_imagining(belief, sketch.points, positions)
    meeting, costly = stop, costs.any()
    for position, quadratic in zip(positions, beliefs.quadratic(imagined, stop.dtype), strict=True):
        go_on = _expected(meeting, quadratic, int(position))
        if costly:
            go_on = go_on + costs[..., None]
        go_on *= sketch.to_candidates
        on_grid = go_on @ sketch.to_grid
        meeting = np.maximum(stop, on_grid, out=on_grid)
    return meeting


def _expected(meeting: np.ndarray, quadratic: np.ndarray, nu: int) -> np.ndarray:
    """The expected worth of the next value, for someone who has just passed one.

    `quadratic` has their belief at each of the sketch's shifts and points.
    """
    decisions, windows, *_, coefficients = quadratic.shape
    heights, totals = beliefs.density(quadratic.reshape(decisions, windows, -1, coefficients), nu)
    expected = meeting @ heights.mT
    expected /= totals.mT
    return expected
