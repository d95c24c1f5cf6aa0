"""The best rule for someone who knows the price list and takes its draws to be independent."""

from collections.abc import Sequence

import numpy as np

from belieflab.theory.stopping_recursion import expected_reward

MOST_STATES = 10_000_000  # 80 MB an array


def optimal_stops(
    price_list: np.ndarray, sequences: np.ndarray, rewards: Sequence[float] | None
) -> np.ndarray:
    """Where the optimum stops, from 1, in each row of prices. A tie goes to stopping.

    With `rewards` by rank it maximises the expected reward; with None, it minimises the price.
    """
    if rewards is None:
        takes = sequences <= price_thresholds(price_list, sequences.shape[1])
    else:
        takes = _rank_takes(price_list, sequences, np.trim_zeros(np.array(rewards, float), "b"))
    return takes.argmax(axis=1) + 1


def price_thresholds(price_list: np.ndarray, length: int) -> np.ndarray:
    """The highest price worth taking at each position: the expected price of going on."""
    thresholds = [np.inf]
    for _ in range(length - 1):
        thresholds.append(np.minimum(price_list, thresholds[-1]).mean())
    return np.array(thresholds[::-1])


def is_solvable(price_list: np.ndarray, rewards: Sequence[float] | None) -> bool:
    """With K paid ranks, the state is the K lowest prices so far, and must fit in memory."""
    paid = 0 if rewards is None else int(np.count_nonzero(rewards))
    return (len(np.unique(price_list)) + 1) ** paid <= MOST_STATES


def _rank_takes(price_list: np.ndarray, sequences: np.ndarray, rewards: np.ndarray) -> np.ndarray:
    """Backward induction over the lowest prices so far, in rising order, one axis for each.

    A price counts as the nearest one in the list. One more level, past the dearest, is "none yet".
    """
    levels, counts = np.unique(price_list, return_counts=True)
    chance = np.append(counts / counts.sum(), 0)
    unbeaten = chance[::-1].cumsum()[::-1]
    met = np.searchsorted((levels[1:] + levels[:-1]) / 2, sequences)
    paid, length = len(rewards), sequences.shape[1]
    padded = np.pad(met, ((0, 0), (paid, 0)), constant_values=len(levels))
    takes = np.ones(sequences.shape, bool)
    go_on = np.zeros((len(chance),) * paid)
    for position in range(length, 0, -1):
        better = np.arange(paid + 1)[None, :, None]
        take = expected_reward(rewards[None], better, unbeaten, length - position)[0]
        if position < length:
            now = met[:, position - 1]
            lowest = np.sort(padded[:, : paid + position], axis=1)[:, :paid]
            worth = take[(lowest < now[:, None]).sum(axis=1), now]
            takes[:, position - 1] = worth >= go_on[tuple(lowest.T)] - 1e-12
        go_on = _before_a_draw(go_on, take, chance, unbeaten)
    return takes


def _before_a_draw(
    go_on: np.ndarray, take: np.ndarray, chance: np.ndarray, unbeaten: np.ndarray
) -> np.ndarray:
    """The worth of each state before a draw, given `go_on` and `take[better, level]` after it."""
    level: tuple[np.ndarray, ...] = np.indices(go_on.shape, sparse=True)
    last = go_on.ndim - 1
    total = (unbeaten - chance)[level[last]] * go_on  # the draw is not among the lowest
    for slot, drawn in enumerate(level):  # or it enters this slot, and the dearest drops out
        worth = np.maximum(take[slot, drawn], go_on)
        worth *= chance[drawn] * (drawn > level[slot - 1] if slot else 1)
        if slot < last:
            total += np.sum(worth, axis=slot, where=drawn <= level[slot + 1])[..., None]
        else:
            total += worth.cumsum(axis=slot)
    return total
