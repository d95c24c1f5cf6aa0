"""Analyse whatever tasks the files hold, and write the result tables and the report."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path

import pandas as pd
from plotly.io import templates

from belieflab.analysis.comparing import chapters as across
from belieflab.analysis.comparing.groups import DESIGNED
from belieflab.analysis.findings import Chapter, Finding, Summary
from belieflab.analysis.flow import flow_findings
from belieflab.analysis.investigation import Investigation, investigate
from belieflab.analysis.measures import FEWEST_PEOPLE, lower
from belieflab.analysis.outcome import Outcome
from belieflab.analysis.output import REPORT, replacing
from belieflab.analysis.overview import summary
from belieflab.analysis.paper import write_paper
from belieflab.analysis.reading import Data
from belieflab.analysis.report import render
from belieflab.analysis.roster import INELIGIBLE, LEFT_OUT, Covariates
from belieflab.analysis.sample import sample_findings
from belieflab.files.spreadsheet import write_rows
from belieflab.progress import stage
from belieflab.study.registry import tasks


def analyze(
    paths: Data,
    conventions: str = "corrected",
    *,
    plan: str | PathLike[str] | None = None,
    by: str | Iterable[str] = (),
    covariates: Covariates | None = None,
) -> dict[str, pd.DataFrame]:
    """Every result table for these files, folders or data frames, by the name of its CSV file.

    `conventions` is "published" for the numbers that a task's authors report, where ours differ.
    The rest are the options of `belieflab analyze`.
    """
    return investigate(paths, conventions, plan, by, covariates).frames


def analyze_to_folder(
    paths: Data,
    out: str | PathLike[str],
    conventions: str = "corrected",
    *,
    plan: str | PathLike[str] | None = None,
    by: str | Iterable[str] = (),
    covariates: Covariates | None = None,
) -> Path:
    """Write the result tables and report.html into `out`, and return the report's path."""
    found = investigate(paths, conventions, plan, by, covariates)
    with stage("Drawing the report"), _plain_figures():
        outcome = _outcome(found, conventions)
        page = render(outcome.chapters, outcome.sample, outcome.notices, outcome.summaries)
    with stage("Writing the results"), replacing(Path(out)) as folder:
        for name, frame in outcome.frames.items():
            cells = frame.astype(object).where(frame.notna(), None)
            write_rows(folder / f"{name}.csv", list(frame), cells.itertuples(False, None))
        (folder / REPORT).write_text(page, "utf-8")
        write_paper(outcome, folder / "paper")
    return Path(out) / REPORT


@contextmanager
def _plain_figures() -> Iterator[None]:
    """The report has its own look, and plotly's is slow to copy into every figure."""
    usual, templates.default = templates.default, None
    try:
        yield
    finally:
        templates.default = usual


def _outcome(found: Investigation, conventions: str) -> Outcome:
    measures = {task: own.measures for task, own in found.measured.items()}
    labels = {measure.name: measure.label for own in measures.values() for measure in own}
    own = {task: _chapter(task, found) for task in found.results}
    comparisons, summaries = across.comparisons(found.compared, labels)
    for task in measures:
        summaries += _summaries(task, own[task].title, found)
    plan, fell_to = found.plan, found.people["fell_to"]
    return Outcome(
        tables=found.tables,
        frames=found.frames,
        measures={task: measures.get(task, ()) for task in own},
        conventions=conventions,
        notices=found.notices,
        summaries=summaries,
        chapters=[*comparisons, *own.values(), *across.correlations(found.compared, labels)],
        sample=_sample(found),
        plan=plan.path.name,
        exclusions={rule.words: int((fell_to == rule.words).sum()) for rule in plan.exclude},
        primary=[
            f"{lower(labels[test.measure])} "
            + (f"by {test.by}" if test.by else f"against {test.against:g}")
            for test in plan.primary
        ],
    )


def _chapter(task: str, found: Investigation) -> Chapter:
    """The task's own, with what it pools and the reliability of its measures."""
    chapter = tasks()[task].part("analysis").chapter(found.results[task])
    if task not in found.measured:
        return chapter
    measures = found.measured[task].measures
    source, cells = chapter.source, _cells(task, found)["by"].iloc[0]
    if "treatment" in cells:
        source += " This chapter describes all treatments together."
    if "wave" in cells:
        source += " It and its tables hold each person's first wave. people.csv has every wave."
    reliable = across.reliability_findings(found.compared.reliability, measures)
    return replace(chapter, source=source, findings=[*chapter.findings, *reliable])


def _cells(task: str, found: Investigation) -> pd.DataFrame:
    """The task's rows of effects.csv for the design's finest groups, or else for `all`."""
    rows = found.compared.effects
    rows = rows[rows["measure"].isin([measure.name for measure in found.measured[task].measures])]
    designed = [by for by in rows["by"].unique() if set(by.split(", ")) <= set(DESIGNED)]
    return rows[rows["by"] == max(designed, key=lambda by: by.count(","), default="")]


def _summaries(task: str, title: str, found: Investigation) -> list[Summary]:
    """One for each group of the design, if any is large enough: a mean of all may fit none."""
    measures, rows = found.measured[task].measures, _cells(task, found)
    if rows["reference"].isna().all():
        return []
    everyone = found.compared.effects.query("by == ''")
    everyone = everyone[everyone["measure"].isin(rows["measure"])]
    lines = summary(title, measures, everyone, found.results[task].cannot_tell).lines
    biases = tuple(measure for measure in measures if not measure.habit)
    if weak := across.too_unreliable(found.compared.reliability, biases):
        lines["Too unreliable to rank people"] = f"{weak[0].upper()}{weak[1:]}."
    if not (by := rows["by"].iloc[0]):
        return [Summary(title, lines)]
    each = []
    for group, own in rows.groupby("group", sort=False):
        named = map(" ".join, zip(by.split(", "), group.split(", "), strict=False))
        each.append(summary(f"{title}: {', '.join(named)}", measures, own, []))
    if (rows["people"] < FEWEST_PEOPLE).all():
        return [Summary(f"{title}: all groups together", lines)]
    mean = {"Found on average": lines["Found"]} if everyone["finding"].any() else {}
    rest = mean | {key: lines[key] for key in lines if key.startswith(("Cannot", "Too"))}
    return [*each, Summary(f"{title}: all groups together", rest)] if rest else each


def _sample(found: Investigation) -> list[Finding]:
    findings = flow_findings(found.frames["sample_flow"], found.frames["attrition"], found.plan)
    if len(people := found.everyone.get("participants", pd.DataFrame())):
        apart = people["participant"].map(found.people["fell_to"]).isin([INELIGIBLE, LEFT_OUT])
        findings += sample_findings(people[~apart]) if not apart.all() else []
    return findings
