"""One person's model fits and ideal observers, on prices and on their own ratings."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import numpy as np
from tqdm import tqdm

from belieflab.analysis.stopping.people import PRICE_DECIMALS, Person
from belieflab.errors import InputError
from belieflab.tables import Row
from belieflab.theory import stopping, stopping_fit
from belieflab.theory.stopping import Task
from belieflab.theory.stopping_fit import Fit

FEWEST_CHOICES = stopping_fit.FREE_PARAMETERS + 1
MOST_THREADS = 4  # more would only queue for Python's interpreter lock


@dataclass(frozen=True)
class Estimates:
    fits: list[Row] = field(default_factory=list)
    observer: dict[str, list[int]] = field(default_factory=dict)  # stops, by kind of values
    reasons: list[str] = field(default_factory=list)  # why something is missing


def estimate_all(people: list[Person], conventions: str, predict: bool) -> list[Estimates]:
    """`predict` adds what needs whole sequences: the observers, and each fit's mean samples."""
    if conventions not in stopping.CONVENTIONS:
        raise InputError(f"conventions is “{conventions}”, but must be corrected or published.")
    if conventions == "published" and any(person.price_list.max() <= 1 for person in people):
        raise InputError("The published conventions need prices above 1. Use the corrected ones.")
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)) as pool:
        work = pool.map(lambda person: _estimate(person, conventions, predict), people)
        return list(tqdm(work, "Fitting stopping models", len(people), False, disable=None))


def tasks(person: Person, conventions: str) -> dict[str, Task]:
    """The person's sequences as objective values and, if they gave ratings, as subjective ones."""
    pool, *sequences = (
        stopping.objective_values(prices, person.price_list, conventions)
        for prices in (person.price_list, *(search.prices for search in person.searches))
    )
    found = {"objective": Task(pool, sequences, person.rewards, conventions)}
    if person.ratings:
        means = {price: np.mean(ratings) for price, ratings in sorted(person.ratings.items())}
        sequences = [
            np.array([means.get(price, np.nan) for price in search.prices.round(PRICE_DECIMALS)])
            for search in person.searches
        ]
        pool = np.array(list(means.values()))
        found["subjective"] = Task(pool, sequences, person.rewards, conventions)
    return found


def _estimate(person: Person, conventions: str, predict: bool) -> Estimates:
    result = Estimates()
    choices = [search.choices for search in person.searches]
    if not any(search.finished for search in person.searches):
        result.reasons.append("Finished no sequence.")
        return result
    for values, task in tasks(person, conventions).items():
        if reason := _why_unusable(task, choices):
            result.reasons.append(f"No {values} models or observer: {reason}.")
            continue
        for model in stopping.MODELS:
            if reason := _why_no_fit(task, choices, model):
                result.reasons.append(reason)
                continue
            fit = stopping_fit.fit(task, choices, model)
            row = {"values": values, "model": model, **vars(fit), "bic": fit.bic}
            row["note"] = _caution(model, fit)
            if predict:
                row["fitted_samples"] = _fitted_samples(person, task, model, fit)
            result.fits.append(row)
        if predict and (reason := _why_no_observer(task)):
            result.reasons.append(f"No {values} observer or fitted samples: {reason}.")
        elif predict:
            result.observer[values] = stopping.observer_stops(task)
    return result


def _why_unusable(task: Task, choices: list[np.ndarray]) -> str:
    if np.ptp(task.pool) < 1e-9:
        return "every price has the same mean rating"
    needs_unseen = task.published and task.rewards is None
    for values, made in zip(task.sequences, choices, strict=True):
        if np.isnan(values if needs_unseen else values[: len(made)]).any():
            return "a price in their sequences has no rating"
    return ""


def _why_no_fit(task: Task, choices: list[np.ndarray], model: str) -> str:
    if sum(stopping.free_choices(task, [len(made) for made in choices])) < FEWEST_CHOICES:
        return f"No model fits: fewer than {FEWEST_CHOICES} free choices."
    if model == "cutoff" and not stopping_fit.cutoffs(task):
        return "No cutoff fit: the sequences are too short to have a cutoff."
    return ""


def _why_no_observer(task: Task) -> str:
    if not _all_rated(task):
        return "an unseen price has no rating"
    if task.published and min(values.min() for values in task.sequences) < 0:
        return "a price above the whole list has a negative value, which has no logarithm"
    if task.published and np.isin(task.pool, (0, 1)).all():
        return "ratings of only 0 and 1 do not differ on the published logarithmic scale"
    return ""


def _all_rated(task: Task) -> bool:
    return not np.isnan(np.concatenate(task.sequences)).any()


def _fitted_samples(person: Person, task: Task, model: str, fit: Fit) -> float:
    """The model's expected samples, averaged over the sequences that the person finished."""
    if not _all_rated(task):
        return np.nan
    counts = [len(search.prices) * search.finished for search in person.searches]
    chances = stopping.choice_chances(task, model, fit.parameter, fit.beta, counts)
    return float(np.mean([stopping.expected_samples(each) for each in chances if len(each)]))


def _caution(model: str, fit: Fit) -> str:
    if fit.beta == 0:
        return "no better than chance, so the parameter means nothing"
    limit = {"cost_to_sample": stopping.LARGEST_COST, "biased_prior": stopping.LARGEST_SHIFT}
    at_limit = {
        "parameter": abs(fit.parameter) >= 0.999 * limit.get(model, np.inf),
        "beta": fit.beta == stopping.LARGEST_BETA,
    }
    return "; ".join(f"{name} at its limit" for name, reached in at_limit.items() if reached)
