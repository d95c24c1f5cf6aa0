"""From each task's measures to the tables that compare groups and people."""

from dataclasses import dataclass

import pandas as pd

from belieflab.analysis.comparing import contrasts, reliability
from belieflab.analysis.comparing.correlations import correlations
from belieflab.analysis.comparing.groups import DESIGNED, Factor, Measured
from belieflab.analysis.comparing.people import people_table
from belieflab.analysis.comparing.primary import primary_rows
from belieflab.analysis.measures import EFFECTS, effects
from belieflab.analysis.plan import AnalysisPlan
from belieflab.analysis.roster import LEFT_OUT
from belieflab.progress import progress

WITH, WITHOUT = "with exclusions", "without exclusions"


@dataclass(frozen=True)
class Compared:
    """Each frame is written to the CSV file of its name; docs/analysis.md lists the columns."""

    effects: pd.DataFrame
    contrasts: pd.DataFrame
    primary: pd.DataFrame
    people: pd.DataFrame
    reliability: pd.DataFrame
    correlations: pd.DataFrame


def compare_all(
    tasks: list[Measured], people: pd.DataFrame, factors: dict[str, Factor], plan: AnalysisPlan
) -> Compared:
    """`people` is the roster of the study, with those whom the plan leaves out or excludes."""
    kept = people.index[people["fell_to"] == ""]
    everyone = people.index[people["fell_to"] != LEFT_OUT]
    factors = {name: factor.among(everyone) for name, factor in factors.items()}
    planned = primary_rows(plan, tasks, factors, kept)
    others: list[tuple] = []
    means, each, reliable, values, sources = [], [], [], {}, {}
    for number, task in enumerate(progress(tasks, "Groups and reliabilities")):
        splits, cells = task.splits(list(factors.values()), kept), task.cells(kept)
        means += _effects(task, kept, splits + [cells] * ("," in cells.name))
        for factor in splits:
            others += contrasts.between(task, factor, [one.name for one in task.measures])
        rows = task.overall(kept)
        each.append(_each_participant(task, rows, everyone, kept))
        reliable.append(reliability.reliabilities(task, rows))
        first = reliability.visit(rows, people, 0)
        for measure in task.measures:
            values[measure.name] = reliability.by_person(first, measure.name)
            sources[measure.name] = measure.name if measure.scale else str(number)
    primary = [contrasts.corrected(planned, []).assign(sample=WITH)]
    if plan.exclude:
        unexcluded = primary_rows(plan, tasks, factors, everyone)
        primary.append(contrasts.corrected(unexcluded, []).assign(sample=WITHOUT))
    table = _joined(reliable, reliability.RELIABILITY)
    values |= {k: v for k, v in _numbers(people.loc[kept], factors).items() if k not in values}
    return Compared(
        _joined(means, [*EFFECTS, "by"]),
        contrasts.corrected(planned, others),
        _joined(primary, ["sample", *contrasts.CONTRASTS[:-1]]),
        people_table(people, each),
        table,
        correlations(values, sources, reliability.of_one_sitting(table)),
    )


def _effects(task: Measured, kept: pd.Index, factors: list[Factor]) -> list[pd.DataFrame]:
    found = [effects(task.measures, task.overall(kept)).assign(by="")]
    for factor in factors:
        rows = task.by_cell(factor, kept)
        for group in factor.groups:
            own = effects(task.measures, rows[rows["cell"] == group], group, len(factor.groups))
            found.append(own.assign(by=factor.name))
    return found


def _each_participant(
    task: Measured, by_cell: pd.DataFrame, everyone: pd.Index, kept: pd.Index
) -> pd.DataFrame:
    """Estimates are shrunken towards the whole sample, so that an arm does not set them apart."""
    rest = task.of(everyone).query("participant not in @kept")
    own = by_cell[["participant", "measure", "own"]].rename(columns={"own": "unshrunken"})
    rows = _joined([task.of(kept).merge(own, how="left"), rest.assign(unshrunken=rest["own"])])
    return rows[rows["measure"].isin([measure.name for measure in task.measures])]


def _numbers(people: pd.DataFrame, factors: dict[str, Factor]) -> dict[str, pd.DataFrame]:
    """The columns of numbers that groups were made from, as `correlations` takes them."""
    first = people.sort_values("wave", kind="stable").groupby("person").first()
    return {
        name: pd.DataFrame({"own": first[name], "cell": ""})
        for name in factors
        if name not in DESIGNED and name in first.select_dtypes("number")
    }


def _joined(frames: list[pd.DataFrame], columns: list[str] | None = None) -> pd.DataFrame:
    filled = [frame for frame in frames if len(frame)] or frames[:1] or [pd.DataFrame()]
    return pd.concat(filled, ignore_index=True).reindex(columns=columns)
