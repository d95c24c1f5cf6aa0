"""For each person alone, the few biases and habits that explain their reports best.

One person's urns cannot tell all parameters apart at once. So a group of parameters stays at Bayes'
values unless freeing it raises the likelihood by more than a price.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.special import fdtri

from belieflab.analysis.pooling import modes
from belieflab.analysis.urn import model
from belieflab.analysis.urn.model import CENTRE, NAMES, SPREAD
from belieflab.analysis.urn.observed import Observed, of_people
from belieflab.progress import progress

FAMILIES = {
    "inference": ["signal"],
    "base_rate": ["prior"],
    "confirmation": ["confirmation"],
    "preference": ["tilt", "dollar"],
    "sequence": ["streak"],
    "confidence": ["width"],
}
HABITS = [["first_signal"], ["first_tilt", "first_dollar"], ["first_streak"], ["first_width"]]
HABITS += [["start"], ["shading"], ["logit_shading"], ["lean"]]
GROUPS = np.array([np.isin(NAMES, group) for group in [*FAMILIES.values(), *HABITS]])
LEVELS = np.array([0.005] * len(FAMILIES) + [0.03] * len(HABITS))  # of the F tests that set prices
# A step of the search changes up to two groups, so that one can take another's place.
MOVES = np.array(
    [
        np.isin(range(len(GROUPS)), changed)
        for size in range(3)
        for changed in combinations(range(len(GROUPS)), size)
    ]
)
OPTIONAL = GROUPS.any(axis=0)
FREE_SPREAD, HELD_SPREAD = SPREAD * np.where(OPTIONAL, 8, 2), 1e-5
STRONG_CONFIRMATION = -4
MOST_ROUNDS, STEPS = 6, 6
URNS_PER_BATCH = 4500


@dataclass(frozen=True)
class Selected:
    """The first axis is people."""

    theta: np.ndarray
    covariance: np.ndarray
    free: np.ndarray  # for each parameter
    lead: np.ndarray  # for each family: twice the log likelihood that it gains, less its price
    cost: np.ndarray  # twice the loss, and the prices paid


def select(seen: Observed) -> Selected:
    people = np.arange(len(seen.present))
    batches = np.array_split(people, 1 + len(people) * seen.present.shape[1] // URNS_PER_BATCH)
    parts = [
        vars(_select(of_people(seen, batch))).values() for batch in progress(batches, "People")
    ]
    return Selected(*map(np.concatenate, zip(*parts, strict=True)))


def _select(seen: Observed) -> Selected:
    """Search from Bayes' rule. Strong confirmation is a second peak, with shapes on the floor."""
    centre = np.tile(CENTRE, (len(seen.present), 1))
    best = _search(seen, centre, np.zeros((len(centre), len(GROUPS)), bool))
    if not len(centre):
        return best
    group = np.arange(len(GROUPS)) == list(FAMILIES).index("confirmation")
    low = np.where(group @ GROUPS, STRONG_CONFIRMATION, centre)
    theta, _, loss = _modes(seen, low, _free(group))
    better = np.flatnonzero(2 * loss + _prices(seen) @ group < best.cost)
    other = _search(of_people(seen, better), theta[better], np.tile(group, (len(better), 1)))
    for name, values in vars(other).items():
        getattr(best, name)[better] = values
    return best


def _search(seen: Observed, theta: np.ndarray, proposed: np.ndarray) -> Selected:
    """Fit the proposed groups, and move on to the best neighbour for as long as there is one."""
    count, prices = len(theta), _prices(seen)
    covariance, free = np.zeros((*theta.shape, len(NAMES))), np.zeros(theta.shape, bool)
    theta, lead, cost = theta.copy(), np.zeros((count, len(FAMILIES))), np.zeros(count)
    busy = np.arange(count)
    for _ in range(MOST_ROUNDS):
        if not len(busy):
            break
        own, free[busy] = of_people(seen, busy), _free(proposed)
        theta[busy], covariance[busy], loss = _modes(own, theta[busy], free[busy])
        options = proposed[:, None] ^ MOVES
        paid = (options * prices[busy, None]).sum(axis=-1)
        cost[busy] = 2 * loss + paid[:, 0]
        _, gradient, curvature = model.likelihood(own)(theta[busy], np.arange(len(busy)))
        hoped = _changes(gradient, curvature, theta[busy], free[busy]) + paid
        has = options[..., : len(FAMILIES)]
        without, within = (np.where(one, hoped[..., None], np.inf).min(1) for one in (~has, has))
        lead[busy], move = without - within, hoped.argmin(axis=1)
        busy, proposed = busy[move > 0], (proposed ^ MOVES[move])[move > 0]
    return Selected(theta, covariance, free, lead, cost)


def _prices(seen: Observed) -> np.ndarray:
    """What twice the log likelihood must gain. The F form allows for noise measured on few urns."""
    urns, sizes = seen.present.sum(axis=1, keepdims=True), GROUPS.sum(axis=1)
    spare = urns - 1 - sizes
    return urns * np.log1p(sizes * fdtri(sizes, spare, 1 - LEVELS) / spare)


def _free(chosen: np.ndarray) -> np.ndarray:
    """From groups to parameters."""
    return chosen @ GROUPS | ~OPTIONAL


def _modes(
    seen: Observed, start: np.ndarray, free: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    start, spread = np.where(free, start, CENTRE), np.where(free, FREE_SPREAD, HELD_SPREAD)
    return modes(model.likelihood(seen, free=free), start, CENTRE, spread, STEPS)


def _changes(
    gradient: np.ndarray, curvature: np.ndarray, theta: np.ndarray, free: np.ndarray
) -> np.ndarray:
    """By how much each of `MOVES` would change twice the loss, were the likelihood quadratic.

    This is stepwise regression. With the free parameters swept out of the normal equations, a
    move is a system in only the parameters that it frees or holds (Goodnight, 1979).
    """
    pull = np.vecdot(curvature, (theta - CENTRE)[:, None]) - gradient
    system = curvature + np.diag(FREE_SPREAD**-2.0)
    among_free, identity = free[:, :, None] & free[:, None], np.eye(len(NAMES))
    inverse = np.linalg.inv(np.where(among_free, system, identity)) * among_free
    # A row for each parameter: if it is free, its estimate from the pull; if held, the pull left.
    sweep = np.where(free[..., None], inverse, identity - system @ inverse)
    swept = sweep @ (system * ~free[:, None] - identity * free[:, None])
    left = np.vecdot(sweep, pull[:, None])

    changed, sizes = MOVES @ GROUPS, (MOVES @ GROUPS).sum(axis=1)
    changes = np.zeros((len(theta), len(MOVES)))
    for size in range(1, sizes.max() + 1):
        at = changed[sizes == size].nonzero()[1].reshape(-1, size)
        solved = np.linalg.solve(swept[:, at[:, :, None], at[:, None]], left[:, at, None])
        changes[:, sizes == size] = -np.vecdot(left[:, at], solved[..., 0])
    return changes
