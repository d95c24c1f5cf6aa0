"""Try out each of a config's tasks, and count the evidence up into tables."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from belieflab.analysis.measures import share_interval
from belieflab.files.spreadsheet import write_rows
from belieflab.progress import stage
from belieflab.simulation.kinds import kinds_by_task, simulated
from belieflab.simulation.options import Population, Trial
from belieflab.simulation.planned import Planned
from belieflab.simulation.power.evidence import Rate, Recovered
from belieflab.study.registry import tasks


@dataclass(frozen=True)
class Results:
    """Each frame is written to the CSV file of its name; docs/simulation.md lists the columns."""

    power_rates: pd.DataFrame
    power_recovery: pd.DataFrame
    power_confusion: pd.DataFrame
    power_estimates: pd.DataFrame
    power_left_out: pd.DataFrame


def estimate_power(planned: Planned, population: Population, trial: Trial) -> Results:
    """The tasks share the effort. The unbiased kind is always tried, for false findings."""
    # Where no task has the part, asking for it gives the message.
    tried = [task for task in planned.tasks if tasks()[task].has("power")] or planned.tasks
    each = replace(trial, effort=max(trial.effort / len(tried), 0.01))
    found = {}
    for task, kinds in kinds_by_task(population, planned.tasks).items():
        if task in tried:
            power = tasks()[task].part("power")
            with_unbiased = list(dict.fromkeys([simulated(task).unbiased, *kinds]))
            with stage(f"Trying {task}"):
                found[task] = power.evidence(planned, with_unbiased, population, each)

    def table(part: str, columns: tuple[str, ...]) -> pd.DataFrame:
        rows = [(app, *row) for app, own in found.items() for row in getattr(own, part)]
        return pd.DataFrame(rows, columns=["app", *columns])

    estimates = table("estimates", Recovered._fields)
    confusion = table("confusion", ("kind", "best_model", "people", "of"))
    left_out = [
        (app, reason, people)
        for app, own in found.items()
        for reason, people in own.left_out["reason"].value_counts().items()
    ]
    return Results(
        power_rates=_with_rate(table("rates", Rate._fields), "hits"),
        power_recovery=_recovery(estimates),
        power_confusion=_with_rate(confusion, "people"),
        power_estimates=estimates,
        power_left_out=pd.DataFrame(left_out, columns=["app", "reason", "people"]),
    )


def write_tables(tables: dict[str, pd.DataFrame], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, frame in tables.items():
        write_rows(folder / f"{name}.csv", list(frame), frame.itertuples(False, None))


def _with_rate(table: pd.DataFrame, hits: str) -> pd.DataFrame:
    """The share, with its 95% Clopper-Pearson interval or the table's own where that is wider."""
    low, high = share_interval(table[hits].to_numpy(float).round(), table["of"].to_numpy(float))
    return table.drop(columns=["low", "high"], errors="ignore").assign(
        rate=table[hits] / table["of"],
        low=np.fmin(low, table.get("low", np.nan)),
        high=np.fmax(high, table.get("high", np.nan)),
    )


def _recovery(estimates: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for key, group in estimates.groupby(["app", "kind", "parameter"], sort=False):
        known = group[["true", "estimate"]].dropna().astype(float)
        errors = (known["estimate"] - known["true"]).quantile([0.05, 0.5, 0.95])
        varies = len(known) > 2 and known.nunique().min() > 1
        correlation = known.corr("spearman").iloc[0, 1] if varies else np.nan
        middle = group["true"].median(), known["estimate"].median()
        rows.append((*key, len(group), len(known), *middle, *errors, correlation))
    columns = ["app", "kind", "parameter", "people", "estimated", "true", "estimate"]
    columns += ["error_low", "error_median", "error_high", "correlation"]
    return pd.DataFrame(rows, columns=columns)
