"""From files and folders to one typed, checked data frame for each table."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from belieflab.analysis.merging import merge_copies
from belieflab.analysis.validation import check_values, refuse
from belieflab.errors import InputError
from belieflab.spreadsheet import NO_VALUE, Sheet, read_sheet
from belieflab.tables import STOPPING_PRICES, TABLES, Column, Table

Paths = str | PathLike[str] | Iterable[str | PathLike[str]]

SUFFIXES = {".csv", ".tsv", ".txt"}
WORKBOOKS = {".xlsx", ".xls", ".ods"}
COMPANIONS = {"codebook", "true_parameters", "paid"}
RESULT_WITH_ANSWERS = "urn_reports.csv"  # from an earlier analysis: its people may since be deleted
OWN_COLUMNS = {
    "participants": ["participant", "status"],
    "payments": ["participant", "label", "status", "bonus"],
    "designs": ["app", "setting", "value"],
}
TRUE = {"true", "yes", "y", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar"}
FALSE = {"false", "no", "n", "falsch", "faux", "falso", "onwaar"}
LOWER_CASE = {"action", "payoff_scheme", "block", "question", "status"}
DRAWS = {"first_draws", "second_draws", "draws", "next_draw"}
NUMBER_LISTS = {"rates", "weights", "rewards"}


def read_tables(paths: Paths) -> dict[str, pd.DataFrame]:
    """The tables among these files and folders (not their subfolders), by their names in `tables`.

    A table that no file holds is absent; one with only a header is an empty frame. A frame has
    those of its table's columns that the files have, and `source` and `row` for messages. Empty
    text is "", an empty number NaN; whole numbers and flags are int64 unless a cell is empty.
    A row found in several files is kept once, in its latest state.
    """
    given = [Path(paths)] if isinstance(paths, str | PathLike) else [Path(path) for path in paths]
    names = {name for table in TABLES for name in table.header}
    copies = defaultdict(list)
    for path in _files(given):
        sheet = read_sheet(path, names)
        if table := _recognise(sheet, asked_for=path in given):
            copies[table].append(_frame(sheet, table))
    if not copies:
        raise InputError(
            f"No table was found in {', '.join(map(str, given))}. Name the folder that holds"
            " urn_task.csv, optimal_stopping.csv, law_small_numbers.csv or payments.csv."
        )
    return {table.name: merge_copies(table, frames) for table, frames in copies.items()}


def _files(given: list[Path]) -> list[Path]:
    files = []
    for path in given:
        if not path.exists():
            raise InputError(f"{path} does not exist.")
        if not path.is_dir():
            files.append(path)
            continue
        for file in sorted(path.iterdir()):
            suffix = file.suffix.lower()
            skipped = file.name.startswith((".", "~$")) or file.name == RESULT_WITH_ANSWERS
            if suffix in SUFFIXES and file.is_file() and not skipped:
                files.append(file)
            is_table = file.stem in {table.name for table in TABLES}
            if suffix in WORKBOOKS and is_table and not file.with_suffix(".csv").exists():
                raise InputError(f"{file} is a workbook. In Excel, save it as “CSV UTF-8”.")
    return list({file.resolve(): file for file in files}.values())


def _recognise(sheet: Sheet, asked_for: bool) -> Table | None:
    """The table that a file holds, None for some other file, or an error for a near miss."""
    header, stem = set(sheet.header) - {""}, sheet.path.stem.lower()

    def missing(table: Table) -> list[str]:
        return [name for name in _required(table) if name not in header]

    def shared(table: Table) -> int:
        return len(header.intersection(table.header))

    table = max(TABLES, key=lambda t: (shared(t), t.name == stem, -len(missing(t))))
    meant = asked_for or table.name in stem
    own_share = shared(table) / max(len(header), 1)
    if table is STOPPING_PRICES:  # many files have a price, result tables among them
        recognised = meant or own_share == 1
    else:
        recognised = meant or own_share > 0.5 or table.name not in OWN_COLUMNS
    if recognised and not missing(table):
        return table
    named = next((t for t in TABLES if t.name == stem and t.name not in OWN_COLUMNS), None)
    mostly_there = 2 * len(missing(table)) <= len(_required(table))
    if named or (mostly_there and (meant or own_share > 0.7)):
        table = named or table
        raise InputError(
            f"{sheet.path} looks like the table {table.name}, but has no column named"
            f" {', '.join(missing(table))}. Restore the heading, or take the file out."
        )
    if asked_for and stem not in COMPANIONS:
        raise InputError(
            f"{sheet.path} is none of belieflab's tables. Its header must name the columns that"
            " docs/analysis.md lists, such as participant."
        )
    return None


def _required(table: Table) -> list[str]:
    return OWN_COLUMNS.get(table.name) or [column.name for column in table.columns if column.needed]


def _frame(sheet: Sheet, table: Table) -> pd.DataFrame:
    columns = [column for column in table.columns if column.name in sheet.header]
    frame = pd.DataFrame({column.name: _values(sheet, column) for column in columns})
    frame["source"] = pd.Series(str(sheet.path), frame.index, dtype=str)
    frame["row"] = np.array(list(sheet.rows), "int64")
    for column in columns:
        values = frame[column.name]
        if column.type in ("number", "integer", "flag"):
            refuse(frame, np.isinf(values), column.name, "a finite number")
        if column.type == "integer":
            refuse(frame, values % 1 > 0, column.name, "a whole number")
        if column.type == "flag":
            refuse(frame, values.notna() & ~values.isin([0, 1]), column.name, "0 or 1")
    check_values(table, frame)
    return frame


def _values(sheet: Sheet, column: Column) -> pd.Series:
    name = column.name
    if column.type in ("number", "integer"):
        return pd.Series(np.array(sheet.numbers(name, exported=True), float))
    cells = sheet.texts(name)
    if column.type == "time":  # no estimate uses times, so one that Excel respelled is dropped
        return pd.to_datetime(pd.Series(cells), format="ISO8601", utc=True, errors="coerce")
    if column.type == "flag":
        words = dict.fromkeys(TRUE, 1.0) | dict.fromkeys(FALSE, 0.0)
        if words.keys().isdisjoint(cell.lower() for cell in set(cells)):
            return pd.Series(np.array(sheet.numbers(name, exported=True), float))
        words |= {"1": 1.0, "0": 0.0} | dict.fromkeys(NO_VALUE, np.nan)
        for row, cell in zip(sheet.rows, cells, strict=True):
            if cell.lower() not in words:
                raise sheet.error(row, f"{name} is “{cell}”, but must be 0 or 1.")
        return pd.Series([words[cell.lower()] for cell in cells], dtype=float)
    tidy = {cell: _tidy(name, unicodedata.normalize("NFKC", cell)) for cell in set(cells)}
    return pd.Series([tidy[cell] for cell in cells], dtype=str)


def _tidy(name: str, cell: str) -> str:
    """Text in its standard spelling, after Excel, R or a person has had a hand in it."""
    if name == "value":
        return "true" if cell.lower() in TRUE else "false" if cell.lower() in FALSE else cell
    if name != "participant" and cell in ("NA", "N/A", "#N/A", "NaN", "NULL", "null", "nan"):
        return ""
    if name in LOWER_CASE:
        return "_".join(cell.lower().split())
    if name in DRAWS:
        return "".join(cell.upper().split())
    if name in NUMBER_LISTS:
        return " ".join(cell.replace(", ", " ").replace(",", ".").split())
    return cell
