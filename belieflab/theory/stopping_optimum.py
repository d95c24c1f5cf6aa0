"""The best rule for someone who knows the price list and takes its draws to be independent.

With K paid ranks, its state is the K lowest prices so far. Where a list has too many prices for
that, neighbouring ones count as one, unless the answer must be `exact`.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from belieflab.theory.stopping_worth import expected_reward

MOST_STATES = 10_000_000  # counted in every order
QUICK_STATES = 1_000_000
MOST_GROUPED_RANKS = 5
FEWEST_LEVELS = 14  # that fit in QUICK_STATES with so many ranks
TIE = 1e-12

# At one position: the worth of taking, by [cheaper prices seen, level], and of going on, by state.
Worths = tuple[np.ndarray, np.ndarray]


class _Slot(NamedTuple):
    """One place among the lowest prices, for each state."""

    level: np.ndarray  # of the price that is there
    chance: np.ndarray  # of drawing that price into it; one that ties goes to the earlier place
    others: np.ndarray  # the prices in the other places, as one number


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

    A state is the lowest prices so far, in rising order. One more level, past the dearest, is
    "none yet".
    """
    chance = np.append(np.divide(counts, sum(counts)), 0)
    unbeaten = chance[::-1].cumsum()[::-1]
    cheaper = np.arange(len(rewards) + 1)[None, :, None]
    slots = _slots(chance, len(rewards))
    dearer = (unbeaten - chance)[slots[-1].level]
    go_on = np.zeros(len(dearer))
    take = expected_reward(np.array([rewards]), cheaper, unbeaten, 0)[0]
    for to_come in range(1, length):
        go_on = dearer * go_on + _from_a_lower_draw(go_on, take, slots)
        take = expected_reward(np.array([rewards]), cheaper, unbeaten, to_come)[0]
        yield take, go_on


def _slots(chance: np.ndarray, paid: int) -> list[_Slot]:
    lowest = np.stack(np.unravel_index(_rising_states(len(chance), paid), (len(chance),) * paid))
    digits = len(chance) ** np.arange(paid - 1)[::-1]
    entering = chance[lowest] * (np.diff(lowest, axis=0, prepend=-1) > 0)
    return [
        _Slot(lowest[slot], entering[slot], digits @ np.delete(lowest, slot, axis=0))
        for slot in range(paid)
    ]


def _from_a_lower_draw(go_on: np.ndarray, take: np.ndarray, slots: list[_Slot]) -> np.ndarray:
    """Each state's expected worth from the draws that enter it, pushing out its dearest price.

    `go_on` and `take[better, level]` are the worths after the draw.
    """
    *earlier, into_last = (
        slot.chance * np.maximum(take[better][slot.level], go_on)
        for better, slot in enumerate(slots)
    )
    total = _running_sums(into_last, slots[-1].level)  # it takes any draw up to its own price
    for slot, worth in zip(slots[:-1], earlier, strict=True):
        total += np.bincount(slot.others, worth)[slots[-1].others]
    return total


def _running_sums(values: np.ndarray, level: np.ndarray) -> np.ndarray:
    """Along each run of states that differ only in their last `level`, which ends at the top."""
    top = level[-1]
    first = level[np.roll(level == top, 1)]
    in_run = np.arange(top + 1) >= first[:, None]
    runs = np.zeros(in_run.shape)
    runs[in_run] = values
    return runs.cumsum(axis=1, out=runs)[in_run]
