"""The paper's fits: maximum likelihood for each person alone, under its conventions."""

from itertools import product
from math import ceil
from typing import NamedTuple

import numpy as np

from belieflab.analysis.stopping import estimates
from belieflab.analysis.stopping.estimates import Estimates
from belieflab.analysis.stopping.people import SearchHistory
from belieflab.errors import InputError
from belieflab.progress import progress
from belieflab.tables import Row
from belieflab.theory import stopping, stopping_fit
from belieflab.theory.stopping import SearchProblem
from belieflab.theory.stopping_fit import Case, Fit

JOB = 30_000  # steps of look-ahead that are done side by side: 60 people with 7 sequences of 12
AT_LIMIT = 0.98  # of a parameter's; a jagged likelihood that rises all the way peaks just short


class _Work(NamedTuple):
    """One person on one kind of values, and what is found for them."""

    person: SearchHistory
    values: str
    task: SearchProblem
    fits: list[Row]
    observer: list[int]

    @property
    def case(self) -> Case:
        return Case(self.task, self.person.choices)

    @property
    def is_whole(self) -> bool:
        return not estimates.why_no_observer(self.task)

    @property
    def has_observer(self) -> bool:
        return self.is_whole and _in_reach(self.person)


def estimate_all(people: list[SearchHistory], predict: bool) -> list[Estimates]:
    """`predict` adds what needs whole sequences: the observers, and each fit's outcomes."""
    if any(person.price_list.max() <= 1 for person in people):
        raise InputError("The published conventions need prices above 1. Use the corrected ones.")
    found, work = {person.participant: Estimates() for person in people}, []
    for person in people:
        reasons = found[person.participant].reasons
        tasks = estimates.usable_tasks(person, "published", reasons)
        if tasks and not _in_reach(person):
            reasons.append(estimates.TOO_LONG)
        work += [_Work(person, values, task, [], []) for values, task in tasks.items()]
    for job, model in progress(list(product(_jobs(work), stopping.MODELS)), "Fits"):
        if fitted := [one for one in job if _can_fit(one.person, model)]:
            _add_fits(fitted, model, predict)
    for job in progress(_jobs([one for one in work if predict and one.has_observer]), "Observers"):
        for one, stops in zip(job, stopping.observer_stops([one.task for one in job]), strict=True):
            one.observer.extend(stops)
    for one in work:
        found[one.person.participant].fits.extend(one.fits)
        if one.observer:
            found[one.person.participant].observer[one.values] = one.observer
    return list(found.values())


def _jobs(work: list[_Work]) -> list[list[_Work]]:
    """Parts that fit in memory. Those who met the same sequences go together, to share work."""
    ordered = sorted(work, key=lambda one: sorted(row.tobytes() for row in one.task.sequences))
    steps = sum(estimates.look_ahead(one.person) for one in work if _in_reach(one.person))
    parts = np.array_split(range(len(work)), max(1, ceil(steps / JOB)))
    return [[ordered[place] for place in part] for part in parts if len(part)]


def _add_fits(work: list[_Work], model: str, predict: bool) -> None:
    cases = [one.case for one in work]
    fits = stopping_fit.fit(cases, model)
    reaching = stopping_fit.reaching(cases, model, fits) if predict else [{}] * len(work)
    for one, fit, own in zip(work, fits, reaching, strict=True):
        row = {"values": one.values, "model": model, **vars(fit), "bic": fit.bic}
        if predict and one.is_whole:
            row |= estimates.fitted_outcomes(one.person, own)
        one.fits.append(row | {"note": _caution(model, fit)})


def _in_reach(person: SearchHistory) -> bool:
    return estimates.look_ahead(person) <= estimates.MOST_LOOK_AHEAD["published"]


def _can_fit(person: SearchHistory, model: str) -> bool:
    possible = person.longest > stopping.SMALLEST_CUTOFF if model == "cutoff" else _in_reach(person)
    return possible and estimates.has_enough_choices(person)


def _caution(model: str, fit: Fit) -> str:
    if fit.beta == 0:
        return "no better than chance, so the parameter means nothing"
    limit = {"cost_to_sample": stopping.LARGEST_COST, "biased_prior": stopping.LARGEST_SHIFT}
    at_limit = {
        "parameter": abs(fit.parameter) >= AT_LIMIT * limit.get(model, np.inf),
        "beta": fit.beta == stopping.LARGEST_BETA,
    }
    return "; ".join(f"{name} at its limit" for name, reached in at_limit.items() if reached)
