"""One analysis, from the files and the plan to every result table."""

from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from typing import Any

import pandas as pd

from belieflab.analysis import flow
from belieflab.analysis.comparing.groups import DESIGNED, Factor, Measured, factor
from belieflab.analysis.comparing.primary import check_groups
from belieflab.analysis.comparing.results import Compared, compare_all
from belieflab.analysis.eligible import eligible
from belieflab.analysis.findings import Tables
from belieflab.analysis.plan import AnalysisPlan, read_plan
from belieflab.analysis.reading import Data, read_planned
from belieflab.analysis.roster import INELIGIBLE, Covariates, fell_to, only, read_covariates, roster
from belieflab.analysis.sample import config_notices, demo_notices
from belieflab.errors import InputError
from belieflab.progress import stage
from belieflab.study.registry import tasks


@dataclass(frozen=True)
class Investigation:
    plan: AnalysisPlan
    everyone: Tables  # as read
    tables: Tables  # as analysed
    people: pd.DataFrame  # the roster of everyone
    results: dict[str, Any]  # by task
    measured: dict[str, Measured]  # by task, for those that declare measures
    compared: Compared
    frames: Tables  # by the name of their CSV file
    notices: list[str]


def investigate(
    data: Data,
    conventions: str,
    plan_file: str | PathLike[str] | None,
    by: str | Iterable[str],
    covariates: Covariates | None,
) -> Investigation:
    plan = read_plan(plan_file)
    everyone, skipped, notices = read_planned(data, plan)
    _answered(everyone)
    allowed, left_out = eligible(everyone)
    people = roster(everyone)
    if covariates is None and plan.covariates:
        covariates = plan.path.parent / plan.covariates
        if not covariates.is_file():
            raise plan.error(("covariates",), f"there is no file {covariates}.")
    if covariates is not None:
        columns, unmatched = read_covariates(covariates, people)
        people, notices = people.join(columns), notices + unmatched
    who = [frame["participant"] for frame in allowed.values() if "participant" in frame]
    people["fell_to"] = fell_to(people, pd.Index(pd.concat(who).unique()), plan)
    kept = people.index[people["fell_to"] == ""]
    if not people.loc[kept, "answered"].any() and (
        plan.exclude or any(dict(plan.leave_out).values())
    ):
        place = "exclude" if plan.exclude else "leave_out"
        raise plan.error((place,), "the plan leaves nobody to analyse.")
    factors = _factors(people, everyone, plan, [by] if isinstance(by, str) else list(by))
    tables = only(allowed, kept)
    answered = _answered(tables)
    # Where no task has the part, asking for it gives the message.
    analysed = [name for name in answered if tasks()[name].has("analysis")] or answered
    results, measured = {}, {}
    for name in analysed:
        analysis, answers = tasks()[name].part("analysis"), tasks()[name].answers.name
        first = _first_waves(people.loc[kept], tables[answers])
        with stage(f"Analysing {name}"):
            results[name] = analysis.analyze(only(tables, first), conventions)
        if analysis.measures:
            own = measured[name] = Measured(analysis, answers, allowed, people)
            own.adopt(first, results[name].measures)
            own.adopt(kept, own.of(kept))
            if len(own.cells(first).groups) > 1:  # so that the chapter agrees with effects.csv
                vars(results[name])["measures"] = own.overall(first)
    measured = {name: own for name, own in measured.items() if own.measures}
    compared = compare_all(
        list(measured.values()), people[people["fell_to"] != INELIGIBLE], factors, plan
    )
    arms: list[Factor] = []
    for name in DESIGNED:
        if len(factors[name].groups) > 1 and not any(map(factors[name].splits_like, arms)):
            arms.append(factors[name])
    steps = flow.sample_flow(people, arms, plan)
    frames = _task_frames(results) | vars(compared)
    frames |= {"sample_flow": steps, "attrition": flow.attrition(steps), "skipped_rows": skipped}
    notices += left_out + demo_notices(allowed.get("participants", pd.DataFrame()))
    notices += config_notices(tables.get("participants", pd.DataFrame()))
    notices += [
        f"{t} is not analysed: it has no analysis.py." for t in answered if t not in results
    ]
    notices += [
        f"Nothing is compared by {name}: it makes no new groups among those analysed."
        for name in factors
        if name not in (*DESIGNED, *compared.contrasts["by"])
    ]
    return Investigation(
        plan, everyone, tables, people, results, measured, compared, frames, notices
    )


def _first_waves(people: pd.DataFrame, answers: pd.DataFrame) -> pd.Index:
    """Less the later waves of whoever did this task again: its own tests count each row as new."""
    doers = people[people.index.isin(answers["participant"])]
    again = doers["wave"] > doers.groupby("person")["wave"].transform("min")
    return people.index.difference(doers.index[again], sort=False)


def _answered(tables: Tables) -> list[str]:
    if found := [name for name, t in tasks().items() if len(tables.get(t.answers.name, ()))]:
        return found
    names = ", ".join(task.answers.name for task in tasks().values())
    raise InputError(f"There are no answers to analyse: none of the tables {names} has a row.")


def _factors(
    people: pd.DataFrame, tables: Tables, plan: AnalysisPlan, by: list[str]
) -> dict[str, Factor]:
    """The design's, and those that were asked for. A median is that of the study's people."""
    found = {name: factor(people, name, tables) for name in DESIGNED}
    study = people[people["fell_to"].isin(["", *(rule.words for rule in plan.exclude)])]
    places: dict[str, Any] = dict.fromkeys(by) | dict.fromkeys(plan.by, ("by",))
    places |= {test.by: ("primary", n, "by") for n, test in enumerate(plan.primary) if test.by}
    for name, place in places.items():
        try:
            found.setdefault(name, factor(study, name, tables))
        except InputError as error:
            raise (
                plan.error(place, str(error)) if place else InputError(f"--by: {error}")
            ) from None
    check_groups(plan, {name: own.among(study.index) for name, own in found.items()})
    return found


def _task_frames(results: dict[str, Any]) -> Tables:
    frames: Tables = {}
    left_out = [pd.DataFrame(columns=["participant", "reason", "table"])]
    for task, result in results.items():
        frames |= {name: t for name, t in vars(result).items() if isinstance(t, pd.DataFrame)}
        if "left_out" in frames:
            left_out.append(frames.pop("left_out").assign(table=task))
    frames.pop("measures", None)
    return frames | {"left_out": pd.concat(left_out, ignore_index=True)}
