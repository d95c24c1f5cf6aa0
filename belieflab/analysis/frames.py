"""One sheet as a data frame, with the types and checks that its table declares."""

import unicodedata
from functools import partial

import numpy as np
import pandas as pd

from belieflab.analysis.plain import plain_cells
from belieflab.analysis.validation import NUMERIC, check_type, check_values
from belieflab.files.spreadsheet import NO_VALUE, Sheet, from_text
from belieflab.progress import progress
from belieflab.tables import PARTICIPANT, Column, Table

TRUE = {"true", "yes", "y", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar"}
FALSE = {"false", "no", "n", "falsch", "faux", "falso", "onwaar"}
FLAG_WORDS = dict.fromkeys(TRUE, 1.0) | dict.fromkeys(FALSE, 0.0)
NO_TEXT = ("NA", "N/A", "#N/A", "NaN", "NULL", "null", "nan")


def typed_frame(sheet: Sheet, table: Table) -> pd.DataFrame:
    """With `source` and `row` for messages. Raises `InputError` for an impossible value."""
    columns = [c for c in table.expanded(sheet.header).columns if c.name in sheet.header]
    with progress(columns, f"Reading {sheet.path.name}") as shown:
        plain = plain_cells(sheet, [column.name for column in columns if column.type in NUMERIC])
        values = {
            c.name: _interpreted(sheet, c) if plain is None else _converted(plain[c.name], c)
            for c in shown
        }
    frame = pd.DataFrame(values, copy=False)
    frame["source"] = pd.Series(str(sheet.path), frame.index, dtype=str)
    frame["row"] = np.array(sheet.row_numbers if plain is None else plain.index, "int64")
    for column in columns:
        check_type(column, frame)
    check_values(table, frame)
    return frame


def _converted(cells: pd.Series, column: Column) -> pd.Series:
    if column.type in NUMERIC:
        return cells.astype(float).reset_index(drop=True)
    places, distinct = pd.factorize(cells.to_numpy(object))
    tidied = _texts([_tidy(column, from_text(cell)) for cell in distinct], column)
    return tidied.take(places).reset_index(drop=True)


def _interpreted(sheet: Sheet, column: Column) -> np.ndarray | pd.Series:
    if column.type == "flag":
        return _flags(sheet, column.name)
    if column.type in NUMERIC:
        return _numbers(sheet, column.name)
    return _texts(sheet.texts(column.name, partial(_tidy, column)), column)


def _texts(cells: list[str], column: Column) -> pd.Series:
    texts = pd.Series(cells, dtype=str)
    if column.type == "time":  # no estimate uses times, so one that Excel respelled is dropped
        return pd.to_datetime(texts, format="ISO8601", utc=True, errors="coerce")
    return texts


def _numbers(sheet: Sheet, name: str) -> np.ndarray:
    return np.fromiter(sheet.numbers(name, exported=True), float)


def _flags(sheet: Sheet, name: str) -> np.ndarray:
    if FLAG_WORDS.keys().isdisjoint(sheet.texts(name, str.lower)):
        return _numbers(sheet, name)
    values = FLAG_WORDS | {"1": 1.0, "0": 0.0} | dict.fromkeys(NO_VALUE, np.nan)
    cells = sheet.texts(name)
    for row, cell in zip(sheet.row_numbers, cells, strict=True):
        if cell.lower() not in values:
            raise sheet.error(row, f"{name} is “{cell}”, but must be 0 or 1.")
    return np.array([values[cell.lower()] for cell in cells])


def _tidy(column: Column, cell: str) -> str:
    """Text in its standard spelling, after Excel, R or a person has had a hand in it."""
    cell = unicodedata.normalize("NFKC", cell)
    if column.holds == "json":
        return "true" if cell.lower() in TRUE else "false" if cell.lower() in FALSE else cell
    if cell in NO_TEXT and column != PARTICIPANT:
        return ""
    if column.choices:
        return "_".join(cell.lower().split())
    if column.holds == "draws":
        return "".join(cell.upper().split())
    if column.holds == "numbers":
        return " ".join(cell.replace(", ", " ").replace(",", ".").split())
    return cell
