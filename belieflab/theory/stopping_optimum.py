"""The best rule for someone who knows the price list and takes its draws to be independent.

With K paid ranks, its state is the K lowest prices so far. Where a list has too many prices for
that, neighbouring ones count as one, unless the answer must be `exact`.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from belieflab.theory.stopping_worth import expected_reward

MOST_STATES = 10_000_000  # 80 MB an array
QUICK_STATES = 1_000_000
MOST_GROUPED_RANKS = 5
FEWEST_LEVELS = 14  # that fit in QUICK_STATES with so many ranks
TIE = 1e-12

# At one position: the worth of taking, by [cheaper prices seen, level], and of going on, by state.
Worths = tuple[np.ndarray, np.ndarray]


def optimal_stops(
    price_list: np.ndarray,
    sequences: np.ndarray,
    rewards: Sequence[float] | None,
    exact: bool = False,
) -> np.ndarray:
    """Where the optimum stops, from 1, in each row of prices. A tie goes to stopping.

    With `rewards` by rank it maximises the expected reward; with None, it minimises the price.
    """
    return (optimal_advantages(price_list, sequences, rewards, exact) >= 0).argmax(axis=1) + 1


def optimal_advantages(
    price_list: np.ndarray,
    sequences: np.ndarray,
    rewards: Sequence[float] | None,
    exact: bool = False,
) -> np.ndarray:
    """Taking less going on, at each price: the money saved, or a share of the top reward."""
    if rewards is None:
        return price_thresholds(price_list, sequences.shape[1]) - sequences
    shares = np.trim_zeros(np.divide(rewards, max(rewards)), "b")
    quick = max(int(QUICK_STATES ** (1 / len(shares)) + 1e-6) - 1, FEWEST_LEVELS)
    edges, counts = _levels(price_list, len(price_list) if exact else quick)
    solve = _worths if len(counts) > quick else _remembered_worths
    worths = solve(tuple(counts.tolist()), tuple(shares.tolist()), sequences.shape[1])

    paid, none_yet = len(shares), len(counts)
    met = np.searchsorted(edges, sequences)
    padded = np.pad(met, ((0, 0), (paid, 0)), constant_values=none_yet)
    states = _rising_states(none_yet + 1, paid)
    advantages = np.full(sequences.shape, np.inf)
    for position, (take, go_on) in zip(range(met.shape[1] - 1, 0, -1), worths, strict=True):
        now = met[:, position - 1]
        lowest = np.sort(padded[:, : paid + position], axis=1)[:, :paid]
        state = states.searchsorted(np.ravel_multi_index(tuple(lowest.T), (none_yet + 1,) * paid))
        cheaper = (lowest < now[:, None]).sum(axis=1)
        advantages[:, position - 1] = take[cheaper, now] - go_on[state] + TIE
    return advantages


def price_thresholds(price_list: np.ndarray, length: int) -> np.ndarray:
    """The highest price worth taking at each position: the expected price of going on."""
    thresholds = [np.inf]
    for _ in range(length - 1):
        thresholds.append(np.minimum(price_list, thresholds[-1]).mean())
    return np.array(thresholds[::-1])


def is_solvable(
    price_list: np.ndarray, rewards: Sequence[float] | None, exact: bool = False
) -> bool:
    paid = 0 if rewards is None else int(np.count_nonzero(rewards))
    fits = (len(np.unique(price_list)) + 1) ** paid <= MOST_STATES
    return fits or (paid <= MOST_GROUPED_RANKS and not exact)


def _levels(price_list: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    """The edges between at most `most` levels of price, and how many of the list are in each.

    A price counts as the nearest in the list. Groups are smallest among the cheap prices, where
    the choices are hard.
    """
    prices, counts = np.unique(price_list, return_counts=True)
    starts = np.arange(len(prices))
    if len(prices) > most:
        cheaper = (counts.cumsum() - counts) / counts.sum()
        starts = np.unique((most * np.sqrt(cheaper)).astype(int), return_index=True)[1]
    return (prices[starts[1:]] + prices[starts[1:] - 1]) / 2, np.add.reduceat(counts, starts)


@lru_cache(maxsize=4)
def _rising_states(levels: int, paid: int) -> np.ndarray:
    """The places, in a flattened array with an axis for each paid rank, that can be a state."""
    rising = np.ones((levels,) * paid, bool)
    level = np.indices(rising.shape, sparse=True)
    for slot in range(1, paid):
        rising &= level[slot - 1] <= level[slot]
    return np.flatnonzero(rising)


@lru_cache(maxsize=4)
def _remembered_worths(
    counts: tuple[int, ...], rewards: tuple[float, ...], length: int
) -> list[Worths]:
    return list(_worths(counts, rewards, length))


def _worths(counts: tuple[int, ...], rewards: tuple[float, ...], length: int) -> Iterator[Worths]:
    """Backward induction, from the last free choice to the first.

    The lowest prices so far, in rising order, have an axis each. One more level, past the
    dearest, is "none yet".
    """
    chance = np.append(np.divide(counts, sum(counts)), 0)
    unbeaten = chance[::-1].cumsum()[::-1]
    cheaper = np.arange(len(rewards) + 1)[None, :, None]
    go_on = np.zeros((len(chance),) * len(rewards))
    take = expected_reward(np.array([rewards]), cheaper, unbeaten, 0)[0]
    for to_come in range(1, length):
        go_on = _before_a_draw(go_on, take, chance, unbeaten)
        take = expected_reward(np.array([rewards]), cheaper, unbeaten, to_come)[0]
        yield take, go_on.take(_rising_states(len(chance), len(rewards)))


def _before_a_draw(
    go_on: np.ndarray, take: np.ndarray, chance: np.ndarray, unbeaten: np.ndarray
) -> np.ndarray:
    """The worth of each state before a draw, given `go_on` and `take[better, level]` after it."""
    level: tuple[np.ndarray, ...] = np.indices(go_on.shape, sparse=True)
    last = go_on.ndim - 1
    total = (unbeaten - chance)[level[last]] * go_on  # the draw is not among the lowest
    worth = np.empty_like(go_on)
    for slot, drawn in enumerate(level):  # or it enters this slot, and the dearest drops out
        np.maximum(take[slot, drawn], go_on, out=worth)
        worth *= chance[drawn] * (drawn > level[slot - 1] if slot else 1)
        if slot < last:
            fits_in = 1.0 * (drawn <= level[slot + 1])
            total += np.vecdot(*(np.moveaxis(x, slot, -1) for x in (worth, fits_in)))[..., None]
        else:
            total += worth.cumsum(axis=slot, out=worth)
    return total
