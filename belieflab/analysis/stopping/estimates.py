"""What can be estimated for one person, on prices and on their own ratings, and why not."""

from dataclasses import dataclass, field

import numpy as np

from belieflab.analysis.stopping.people import PRICE_DECIMALS, SearchHistory
from belieflab.tables import Row
from belieflab.theory import stopping
from belieflab.theory.stopping import SearchProblem

FEWEST_CHOICES = 3
# Steps for one person. Corrected: 7 sequences of 100, or 200 of 19. Published, whose search costs
# several times as much: 3 of 100, or 200 of 12.
MOST_LOOK_AHEAD = {"corrected": 36_000, "published": 15_000}
TOO_LONG = "No observer, Cost to Sample or Biased Prior: too many sequences this long."


@dataclass(frozen=True)
class Estimates:
    fits: list[Row] = field(default_factory=list)
    observer: dict[str, list[int]] = field(default_factory=dict)  # stops, by kind of values
    reasons: list[str] = field(default_factory=list)  # why something is missing


def usable_tasks(
    person: SearchHistory, conventions: str, reasons: list[str]
) -> dict[str, SearchProblem]:
    """Those of `tasks` that a model can be run on. Adds to `reasons` for what is missing."""
    if not any(search.finished for search in person.searches):
        reasons.append("Finished no sequence.")
        return {}
    usable = {}
    for values, task in tasks(person, conventions).items():
        if unusable := _why_unusable(task, person.choices):
            reasons.append(f"No {values} models or observer: {unusable}.")
            continue
        usable[values] = task
        if not has_enough_choices(person):
            reasons.append(f"No model fits: fewer than {FEWEST_CHOICES} free choices.")
        elif person.longest <= stopping.SMALLEST_CUTOFF:
            reasons.append("No cutoff fit: the sequences are too short to have a cutoff.")
        if no_observer := why_no_observer(task):
            reasons.append(f"No {values} observer or fitted samples: {no_observer}.")
    return usable


def objective_task(person: SearchHistory, conventions: str) -> SearchProblem:
    pool, *sequences = (
        stopping.objective_values(prices, person.price_list, conventions)
        for prices in (person.price_list, *(search.prices for search in person.searches))
    )
    return SearchProblem(pool, sequences, person.rewards, conventions)


def tasks(person: SearchHistory, conventions: str) -> dict[str, SearchProblem]:
    """The person's sequences as objective values and, if they gave ratings, as subjective ones."""
    found = {"objective": objective_task(person, conventions)}
    if person.ratings:
        means = {price: np.mean(ratings) for price, ratings in sorted(person.ratings.items())}
        sequences = [
            np.array([means.get(price, np.nan) for price in search.prices.round(PRICE_DECIMALS)])
            for search in person.searches
        ]
        pool = np.array(list(means.values()))
        found["subjective"] = SearchProblem(pool, sequences, person.rewards, conventions)
    return found


def has_enough_choices(person: SearchHistory) -> bool:
    return sum(min(len(s.choices), len(s.prices) - 1) for s in person.searches) >= FEWEST_CHOICES


def look_ahead(person: SearchHistory) -> int:
    """About how many steps of backward induction the observer takes on their sequences."""
    return sum(len(search.prices) ** 2 // 2 for search in person.searches)


def fitted_outcomes(person: SearchHistory, reaching: dict[int, np.ndarray]) -> Row:
    """A model's expected samples and rank over the finished sequences.

    `reaching` has its chance of getting to each position, by the sequence's place among theirs.
    """
    samples, ranks = [], []
    for place, search in enumerate(person.searches):
        if search.finished:
            samples.append(1 + reaching[place][1:].sum())
            ranks.append(search.ranks[0] + reaching[place][1:] @ np.diff(search.ranks))
    return {"fitted_samples": np.mean(samples), "fitted_rank": np.mean(ranks)}


def why_no_observer(task: SearchProblem) -> str:
    if np.isnan(np.concatenate(task.sequences)).any():
        return "an unseen price has no rating"
    if task.published and min(values.min() for values in task.sequences) < 0:
        return "a price above the whole list has a negative value, which has no logarithm"
    if task.published and np.isin(task.pool, (0, 1)).all():
        return "ratings of only 0 and 1 do not differ on the published logarithmic scale"
    return ""


def _why_unusable(task: SearchProblem, choices: list[np.ndarray]) -> str:
    if np.ptp(task.pool) < 1e-9:
        return "every price has the same mean rating"
    needs_unseen = task.published and task.rewards is None
    for values, made in zip(task.sequences, choices, strict=True):
        if np.isnan(values if needs_unseen else values[: len(made)]).any():
            return "a price in their sequences has no rating"
    return ""
