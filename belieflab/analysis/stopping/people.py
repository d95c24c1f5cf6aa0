"""From the tables to one checked record for each participant."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from belieflab.analysis.settings import treatments_in
from belieflab.analysis.validation import number_list, place
from belieflab.errors import InputError
from belieflab.tables import Row, Table
from belieflab.tasks.stopping.tables import OPTIMAL_STOPPING, STOPPING_PRICES, STOPPING_RATINGS
from belieflab.theory.stopping_worth import LONGEST

PAPER_REWARDS = {"money": (0.12, 0.08, 0.04), "stars": (5.0, 3.0, 1.0), "value": None}
PRICE_DECIMALS = 6
LIST_MARGIN = 0.01  # how far outside its range a rounded list may leave a price, as a share
READ = ["participant", "session", "treatment", "condition", "payoff_scheme", "rewards", "sequence"]
READ += ["position", "price", "action", "rating", "source", "row"]


@dataclass(frozen=True)
class Search:
    """One sequence: all its prices, and 0 (pass) or 1 (take) for each one decided on."""

    number: int
    prices: np.ndarray
    choices: np.ndarray

    @property
    def finished(self) -> bool:
        return bool(self.choices.any())

    @cached_property
    def ranks(self) -> np.ndarray:
        """1 for the lowest price. Equal prices share the better rank."""
        return np.sort(self.prices).searchsorted(self.prices) + 1


@dataclass(frozen=True)
class SearchHistory:
    participant: str
    condition: str
    scheme: str
    rewards: tuple[float, ...] | None
    price_list: np.ndarray
    searches: list[Search]
    ratings: dict[float, list[float]]  # by price, in the order given

    @property
    def choices(self) -> list[np.ndarray]:
        return [search.choices for search in self.searches]

    @property
    def longest(self) -> int:
        return max(len(search.prices) for search in self.searches)


def read_people(tables: dict[str, pd.DataFrame]) -> list[SearchHistory]:
    """Everyone with a row in optimal_stopping, or `InputError` for the first thing wrong."""
    options = _rows(tables, OPTIMAL_STOPPING)
    if not options:
        raise InputError("The table optimal_stopping is missing or has no rows.")
    treatments, ratings = treatments_in(tables), _ratings(tables)
    lists = {name: _price_lists(tables, name) for name in {"", *treatments.values()}}
    by_person = defaultdict(list)
    for row in options:
        by_person[str(row["participant"])].append(row)
    people = [
        _person(name, rows, lists[treatments.get(name, "")], ratings.get(name, {}))
        for name, rows in by_person.items()
    ]
    _check_unseen_are_listed(people)
    return _split_mixed_conditions(people)


def by_condition(people: list[SearchHistory]) -> dict[str, list[SearchHistory]]:
    groups = defaultdict(list)
    for person in people:
        groups[person.condition].append(person)
    return groups


def _rows(tables: dict[str, pd.DataFrame], table: Table) -> list[Row]:
    frame = tables.get(table.name)
    if frame is None or frame.empty:
        return []
    for column in (column for column in table.columns if column.needed):
        if column.name not in frame:
            raise InputError(f"The table {table.name} has no column named {column.name}.")
        if column.type != "text":
            numbers = pd.to_numeric(frame[column.name], errors="coerce").astype(float)
            for row in frame[~np.isfinite(numbers)].head(1).to_dict("records"):
                raise _error(row, f"{column.name} in {table.name} must be a number.")
            frame = frame.assign(**{column.name: numbers})
    frame = frame.filter(READ)
    names, filled = list(frame), frame.astype(object).where(frame.notna(), "")
    return [dict(zip(names, row, strict=True)) for row in filled.to_numpy().tolist()]


def _price_lists(tables: dict[str, pd.DataFrame], treatment: str) -> dict[str, np.ndarray]:
    """By session, for the people in this treatment."""
    lists = defaultdict(list)
    for row in _rows(tables, STOPPING_PRICES):
        lists[str(row.get("session", "")), row.get("treatment", "")].append(row["price"])
    if not lists:
        raise InputError(
            "The price task needs stopping_prices.csv too: the list that the sequences were drawn"
            " from, in one column headed price."
        )
    if any(len(set(prices)) < 2 for prices in lists.values()):
        raise InputError("Each list in stopping_prices needs at least two different prices.")
    return {
        session: np.sort(lists.get((session, treatment), prices))
        for (session, owner), prices in lists.items()
        if not owner
    }


def _ratings(tables: dict[str, pd.DataFrame]) -> dict[str, dict[float, list[float]]]:
    ratings: dict[str, dict[float, list[float]]] = defaultdict(dict)
    for row in sorted(_rows(tables, STOPPING_RATINGS), key=lambda row: row.get("position") or 0):
        if not 0 <= row["rating"] <= 100:
            raise _error(row, f"the rating {row['rating']:g} is not from 0 to 100.")
        price = float(np.round(row["price"], PRICE_DECIMALS))
        ratings[str(row["participant"])].setdefault(price, []).append(row["rating"])
    return ratings


def _person(
    name: str, rows: list[Row], lists: dict[str, np.ndarray], ratings: dict[float, list[float]]
) -> SearchHistory:
    first = rows[0]
    condition, scheme, rewards, session = (
        _the_one(rows, column) for column in ("condition", "payoff_scheme", "rewards", "session")
    )
    if scheme not in PAPER_REWARDS:
        raise _error(first, f"payoff_scheme is “{scheme}”, but must be money, stars or value.")
    price_list = _list_of(first, session, lists)
    margin = LIST_MARGIN * np.ptp(price_list)
    low, high = price_list[0], price_list[-1]
    for row in rows:
        if row["action"] != "unseen" and not low - margin <= row["price"] <= high + margin:
            raise _error(
                row,
                f"the price {row['price']:g} is outside the list in stopping_prices, which runs"
                f" from {low:g} to {high:g}. Is it this study's list, in the same unit?",
            )
    rows = sorted(rows, key=lambda row: (row["sequence"], row["position"]))
    searches = [_search(list(group)) for _, group in groupby(rows, lambda row: row["sequence"])]
    by_rank = _rewards(first, scheme, rewards)
    return SearchHistory(name, condition or "all", scheme, by_rank, price_list, searches, ratings)


def _the_one(rows: list[Row], column: str) -> str:
    """The one value that a person has in a column, or "" for none."""
    found = {str(row[column]): row for row in rows if row.get(column, "") != ""}
    if len(found) > 1:
        raise _error(
            list(found.values())[1],
            f"this participant has more than one {column} ({', '.join(found)}). Give each part"
            " a participant id of its own.",
        )
    return next(iter(found), "")


def _list_of(row: Row, session: str, lists: dict[str, np.ndarray]) -> np.ndarray:
    if session in lists or "" in lists:
        return lists.get(session, lists.get("", np.empty(0)))
    first, *others = lists.values()
    if session:
        raise _error(row, f"stopping_prices has no list for the session {session}.")
    if not all(np.array_equal(first, other) for other in others):
        raise _error(row, "a session is needed here, since stopping_prices has different lists.")
    return first


def _rewards(row: Row, scheme: str, text: str) -> tuple[float, ...] | None:
    if scheme == "value" or not text:
        return PAPER_REWARDS[scheme]
    rewards = number_list(text)
    if not any(rewards) or min(rewards) < 0 or rewards != sorted(rewards, reverse=True):
        raise _error(row, f"rewards is “{text}”, but must fall from rank 1 on, as in 5 3 1.")
    return tuple(rewards)


def _search(rows: list[Row]) -> Search:
    number = int(rows[0]["sequence"])
    allowed = ["pass", "take", "unseen"]
    for position, row in enumerate(rows, 1):
        if row["position"] != position:
            raise _error(
                row, f"sequence {number} must have one row for each position, counting from 1."
            )
        if row["action"] not in allowed:
            raise _error(row, f"action is “{row['action']}”, but must be {' or '.join(allowed)}.")
        if row["action"] != "pass":
            allowed = ["unseen"]
    if rows[-1]["action"] == "pass":
        raise _error(
            rows[-1],
            f"sequence {number} ends with a pass, but a last price is taken by default. Mark it"
            " take, or add the rest of the sequence as unseen.",
        )
    if len(rows) > LONGEST:
        raise _error(rows[-1], f"the models handle sequences of up to {LONGEST} prices.")
    choices = [row["action"] == "take" for row in rows if row["action"] != "unseen"]
    return Search(number, np.array([row["price"] for row in rows]), np.array(choices, int))


def _check_unseen_are_listed(people: list[SearchHistory]) -> None:
    """Sequences cut off at the price taken would pass for short ones, searched to the end."""
    searches = [search for person in people for search in person.searches]
    cut_off = all(len(search.choices) == len(search.prices) for search in searches)
    if cut_off and any(len({len(s.prices) for s in person.searches}) > 1 for person in people):
        raise InputError(
            "In optimal_stopping, every sequence ends at the price that was taken. Add a row for"
            " each later price, with the action unseen: the models need the sequence's length."
        )


def _split_mixed_conditions(people: list[SearchHistory]) -> list[SearchHistory]:
    """Payoffs in different units cannot be averaged, so a condition has one scheme."""
    schemes = defaultdict(set)
    for person in people:
        schemes[person.condition].add(person.scheme)
    return [
        replace(p, condition=f"{p.condition} ({p.scheme})") if len(schemes[p.condition]) > 1 else p
        for p in people
    ]


def _error(row: dict[Any, Any], problem: str) -> InputError:
    if "source" in row and "row" in row:
        return InputError(f"{place(row)}: {problem}")
    return InputError(
        f"Participant {row['participant']}: {problem}" if "participant" in row else problem
    )
