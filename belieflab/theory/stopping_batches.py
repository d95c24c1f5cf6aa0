"""Many people's decisions through the backward induction at once, each distinct one only once."""

import os
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from belieflab.theory.stopping_grid import EXACT, Precision
from belieflab.theory.stopping_recursion import advantage
from belieflab.theory.stopping_worth import Decisions

NO_BIAS: np.ndarray = np.zeros((1, 1))  # as shifts or costs: one window of one candidate
_BATCH = 4096  # decisions times beliefs or candidates: 1.6 MB an array, which caches can hold
_THREADS = min(os.cpu_count() or 1, 4)  # more would queue for Python's lock


class Decision(NamedTuple):
    """All that one choice depends on. It is a row of `Decisions`."""

    seen: tuple[float, ...]
    length: int
    prior_mean: float
    prior_sd: float
    rewards: tuple[float, ...] | None
    take_on_grid: bool


_Question = tuple[Decision, int]  # and the person at whose parameters to work it out


def advantages(
    people: Sequence[Sequence[Decision]],
    shifts: np.ndarray = NO_BIAS,
    costs: np.ndarray = NO_BIAS,
    precision: Precision = EXACT,
) -> list[np.ndarray]:
    """`stopping_recursion.advantage` for each person, as (decision, window, candidate).

    `shifts` and `costs` are (window, candidate), with a first axis if they differ by person.
    """
    # Once it has freed a block this large, glibc keeps smaller ones for reuse. Otherwise a third
    # of the time goes on getting the same memory from the system again and again.
    np.empty(2**24, np.uint8)
    shifts, costs = (np.broadcast_to(x, (len(people), *x.shape[-2:])) for x in (shifts, costs))
    windows, candidates = np.broadcast_shapes(shifts.shape[1:], costs.shape[1:])
    first_to_ask: dict[bytes, int] = {}
    rows: dict[_Question, int] = {}
    own_rows = []
    for person, decisions in enumerate(people):
        asker = first_to_ask.setdefault(shifts[person].tobytes() + costs[person].tobytes(), person)
        own_rows.append([rows.setdefault((one, asker), len(rows)) for one in decisions])
    questions, answers = list(rows), np.empty((len(rows), windows, candidates), precision.real)

    def answer(batch: list[int]) -> None:
        decisions, askers = zip(*(questions[row] for row in batch), strict=True)
        own_shifts, own_costs = (x.take(askers, axis=0) for x in (shifts, costs))
        answers[batch] = advantage(_stacked(decisions), own_shifts, own_costs, precision)

    width = max(candidates // precision.stride, precision.points)
    with ThreadPoolExecutor(_THREADS) as threads:
        list(threads.map(answer, _batches(questions, max(1, _BATCH // (windows * width)))))
    return [answers[own] for own in own_rows]


def _batches(questions: list[_Question], size: int) -> list[list[int]]:
    """The questions' places, in groups that can be stacked."""
    alike = defaultdict(list)
    for row, (one, _) in enumerate(questions):
        alike[len(one.seen), one.length, len(one.rewards or ()), one.take_on_grid].append(row)
    return [same[at : at + size] for same in alike.values() for at in range(0, len(same), size)]


def _stacked(batch: Sequence[Decision]) -> Decisions:
    seen, lengths, means, sds, rewards, on_grid = zip(*batch, strict=True)
    mean, sd = (np.reshape(x, (-1, 1, 1)) for x in (means, sds))
    by_rank = None if rewards[0] is None else np.array(rewards)
    return Decisions(np.array(seen), lengths[0], mean, sd, by_rank, on_grid[0])
