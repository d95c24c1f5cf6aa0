"""Analyse whatever tasks the files hold, and write the result tables and the report."""

from collections.abc import Iterator
from dataclasses import fields
from importlib import import_module
from os import PathLike
from pathlib import Path
from types import ModuleType
from typing import Any

import pandas as pd

from belieflab.analysis.reading import Paths, read_tables
from belieflab.analysis.report import render
from belieflab.analysis.sample import demo_notices, sample_findings
from belieflab.errors import InputError
from belieflab.spreadsheet import write_rows

# Each table's analysis is a module with `analyze(tables)` and `chapter(results)`.
ANALYSES = {
    "urn_task": "belieflab.analysis.urn",
    "optimal_stopping": "belieflab.analysis.stopping",
    "law_small_numbers": "belieflab.analysis.small_numbers",
}


def analyze(paths: Paths, conventions: str = "corrected") -> dict[str, pd.DataFrame]:
    """Every result table for these files or folders, by the name of its CSV file.

    `conventions` applies to the stopping models alone.
    """
    results = {name: result for name, _, result in _results(read_tables(paths), conventions)}
    return _frames(results)


def analyze_to_folder(
    paths: Paths, out: str | PathLike[str], conventions: str = "corrected"
) -> Path:
    """Write the result tables and report.html into `out`, and return the report's path."""
    tables, folder = read_tables(paths), Path(out)
    done = list(_results(tables, conventions))
    people = tables.get("participants", pd.DataFrame())
    page = render(
        [module.chapter(result) for _, module, result in done],
        sample_findings(people) if len(people) else [],
        demo_notices(people),
    )
    report = folder / "report.html"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, frame in _frames({name: result for name, _, result in done}).items():
            cells = frame.astype(object).where(frame.notna(), None)
            write_rows(folder / f"{name}.csv", list(frame), cells.itertuples(False, None))
        report.write_text(page, "utf-8")
    except OSError as error:
        raise InputError(f"Cannot write {error.filename}: {error.strerror}.") from error
    return report


def _results(
    tables: dict[str, pd.DataFrame], conventions: str
) -> Iterator[tuple[str, ModuleType, Any]]:
    answered = [name for name in ANALYSES if len(tables.get(name, ()))]
    if not answered:
        raise InputError(
            f"There are no answers to analyse: none of the tables {', '.join(ANALYSES)} has a row."
        )
    for name in answered:
        module = import_module(ANALYSES[name])
        options = [conventions] if name == "optimal_stopping" else []
        yield name, module, module.analyze(tables, *options)


def _frames(results: dict[str, Any]) -> dict[str, pd.DataFrame]:
    frames = {
        field.name: frame
        for result in results.values()
        for field in fields(result)
        if isinstance(frame := getattr(result, field.name), pd.DataFrame)
    }
    left_out = [result.left_out.assign(table=name) for name, result in results.items()]
    return frames | {"left_out": pd.concat(left_out, ignore_index=True)}
