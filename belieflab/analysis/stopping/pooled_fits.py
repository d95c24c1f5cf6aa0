"""The default fits: each model partially pooled within a condition, and the models compared."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np
import pandas as pd

from belieflab.analysis.measures import mean_interval
from belieflab.analysis.stopping import estimates, selection
from belieflab.analysis.stopping.adequacy import adequacy
from belieflab.analysis.stopping.estimates import Estimates
from belieflab.analysis.stopping.likelihoods import Choices, Visit, arrange
from belieflab.analysis.stopping.own_models import own_models
from belieflab.analysis.stopping.people import SearchHistory, by_condition
from belieflab.analysis.stopping.pooled import PooledFit
from belieflab.progress import progress
from belieflab.tables import Row
from belieflab.theory import stopping, stopping_models
from belieflab.theory.stopping import SearchProblem
from belieflab.theory.stopping_models import Model
from belieflab.theory.stopping_optimum import is_solvable

T = TypeVar("T")

PREDICTIONS = ["condition", "values", "model", "people", "choices", "held_out_loss", "loss_se"]
PREDICTIONS += ["blind_loss", "misfit", "share", "exceedance"]
PREDICTIONS += ["parameter", "estimate", "low", "high", "reliability"]
PARAMETERS = ["participant", "condition", "values", "model", "parameter", "estimate", "low", "high"]


@dataclass(frozen=True)
class Group:
    """The people of one condition who can be fitted on one kind of values."""

    condition: str
    values: str
    people: list[SearchHistory]
    tasks: list[SearchProblem]
    choices: Choices

    @property
    def names(self) -> list[str]:
        return [person.participant for person in self.people]


@dataclass(frozen=True)
class Comparison:
    estimates: dict[str, Estimates]  # by participant
    rows: list[Row] = field(default_factory=list)  # of stopping_predictions
    parameters: list[Row] = field(default_factory=list)

    @property
    def shares(self) -> pd.DataFrame:
        fits = [{"participant": name, **f} for name, e in self.estimates.items() for f in e.fits]
        return selection.by_condition(pd.DataFrame(fits, columns=selection.NEEDED))

    @property
    def predictions(self) -> pd.DataFrame:
        table = pd.DataFrame(self.rows, columns=PREDICTIONS).drop(columns=["share", "exceedance"])
        return table.merge(self.shares, on=["condition", "values", "model"])[PREDICTIONS]


def compare(people: list[SearchHistory], predict: bool) -> Comparison:
    """`predict` adds each fit's outcomes, and how well it does on sequences left out."""
    found, own = Comparison({person.participant: Estimates() for person in people}), own_models()
    work = []
    for members in by_condition(people).values():
        tasks = {
            p.participant: estimates.usable_tasks(
                p, "corrected", found.estimates[p.participant].reasons
            )
            for p in members
        }
        in_reach = max(map(estimates.look_ahead, members)) <= estimates.MOST_LOOK_AHEAD["corrected"]
        if not in_reach:
            for person in members:
                found.estimates[person.participant].reasons.append(estimates.TOO_LONG)
        for values in ("objective", "subjective"):
            having = [
                (p, tasks[p.participant][values]) for p in members if values in tasks[p.participant]
            ]
            if in_reach:
                _add_observer(having, values, found.estimates)
            if group := fitted_group(having, values):
                work += [(group, model) for model in [*_models(group, in_reach), *own]]
    for group, model in progress(work, "Models"):
        _add_fit(group, PooledFit(model, group.choices), predict, found)
    return found


def fitted_group(
    having: Sequence[tuple[SearchHistory, SearchProblem]], values: str
) -> Group | None:
    """Those with enough choices, if there are any."""
    people = [person for person, _ in having if estimates.has_enough_choices(person)]
    tasks = [task for person, task in having if estimates.has_enough_choices(person)]
    if not people:
        return None
    choices = arrange(tasks, [person.choices for person in people])
    return Group(people[0].condition, values, people, tasks, choices)


def _models(group: Group, observers: bool) -> list[Model]:
    """The optimum is defined on prices alone."""
    models = [stopping_models.THRESHOLD]
    solvable = all(is_solvable(person.price_list, person.rewards) for person in group.people)
    if group.values == "objective" and solvable:
        models.insert(0, stopping_models.OPTIMUM)
    if (longest := max(person.longest for person in group.people)) > stopping.SMALLEST_CUTOFF:
        models.append(stopping_models.cutoff_model(longest))
    return models + [stopping_models.COST_TO_SAMPLE, stopping_models.BIASED_PRIOR] * observers


def _add_observer(
    having: list[tuple[SearchHistory, SearchProblem]], values: str, found: dict[str, Estimates]
) -> None:
    whole = [(person, task) for person, task in having if not estimates.why_no_observer(task)]
    if not whole:
        return
    choices = arrange([task for _, task in whole], [person.choices for person, _ in whole])
    tasks = [SearchProblem(b.pool, list(b.values), b.rewards) for b in choices.batches]
    stops = [stop for own in stopping.observer_stops(tasks) for stop in own]
    by_visit = {v: stop for stop, own in zip(stops, choices.visits, strict=True) for v in own}
    for (person, _), own in zip(whole, _by_person(by_visit, len(whole)), strict=True):
        found[person.participant].observer[values] = [own[place] for place in sorted(own)]


def _add_fit(group: Group, fit: PooledFit, predict: bool, found: Comparison) -> None:
    label = {"condition": group.condition, "values": group.values, "model": fit.model.name}
    first = next(iter(fit.model.grid), "")
    parameters = {name: _parameter(fit, group.names, name) for name in fit.model.axes}
    for name, table in parameters.items():
        found.parameters.extend(table.assign(**label, parameter=name).to_dict("records"))
    choices = group.choices.counts.sum(axis=0)
    rows = pd.DataFrame(
        {
            **label,
            "parameter": parameters[first]["estimate"] if first else np.nan,
            "beta": parameters["beta"]["estimate"],
            "nll": fit.least_nll,
            "bic": len(parameters) * np.log(choices) + 2 * fit.least_nll,
            "choices": choices,
            "log_evidence": fit.pooled.log_evidence,
            "note": "" if first else "no parameter but beta",
        }
    ).to_dict("records")
    if predict:
        reaching = _by_person(fit.reaching(), len(rows))
        for row, person, task, own in zip(rows, group.people, group.tasks, reaching, strict=True):
            if not estimates.why_no_observer(task):
                row |= estimates.fitted_outcomes(person, own)
        found.rows.append(label | _prediction(group, fit) | _typical(group, fit, first))
    for name, row in zip(group.names, rows, strict=True):
        found.estimates[name].fits.append(row)


def _parameter(fit: PooledFit, participants: list[str], name: str) -> pd.DataFrame:
    """A parameter whose grid counts in ones, such as a cutoff, is a whole number."""
    table = fit.measure(participants, name)[["participant", "estimate", "low", "high"]]
    steps = fit.model.axes[name]
    return (
        table.round()
        if np.array_equal(steps, np.arange(steps[0].round(), steps[-1] + 1))
        else table
    )


def _prediction(group: Group, fit: PooledFit) -> Row:
    held_out = fit.held_out()
    judged = adequacy(group.choices, held_out.reaching)
    loss, counts = held_out.nll.sum() / judged.choices, group.choices.counts.sum(axis=0)
    error = np.sqrt(len(counts)) * pd.Series(held_out.nll - loss * counts).std() / judged.choices
    return {
        "people": len(group.people),
        "choices": judged.choices,
        "held_out_loss": loss,
        "loss_se": error,
        "blind_loss": judged.blind_loss,
        "misfit": judged.fault,
    }


def _typical(group: Group, fit: PooledFit, parameter: str) -> Row:
    """The typical person's value of a parameter, and how well one person's can be told."""
    if not parameter:
        return {"parameter": ""}
    estimate, _, low, high = mean_interval(fit.measure(group.names, parameter))
    row = {"parameter": parameter, "estimate": estimate, "low": low, "high": high}
    return row | {"reliability": fit.reliability(parameter)}


def _by_person(by_visit: dict[Visit, T], people: int) -> list[dict[int, T]]:
    """For each person, by the place of the sequence among theirs."""
    found: list[dict[int, T]] = [{} for _ in range(people)]
    for visit, value in by_visit.items():
        found[visit.person][visit.search] = value
    return found
