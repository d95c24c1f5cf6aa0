"""Values that no participant could have produced, refused with their file and row."""

import math
import re
from typing import Any

import numpy as np
import pandas as pd

from belieflab.errors import InputError
from belieflab.study.registry import tasks
from belieflab.tables import Column, Table

NUMERIC = ("number", "integer", "flag")
EXCEL_EXPONENT = re.compile(r"\d([.,]\d+)?E\+\d+")


class RowsError(InputError):
    """Some rows of a file are unusable. `rows` has the reason for each, by its number."""

    def __init__(self, message: str, rows: dict[int, str] | None = None) -> None:
        super().__init__(message)
        self.rows = rows or {}


def check_type(column: Column, frame: pd.DataFrame) -> None:
    if column.type not in NUMERIC:
        return
    name, values = column.name, frame[column.name].to_numpy()
    refuse(frame, np.isinf(values), name, "a finite number")
    if column.type == "integer":
        refuse(frame, values > np.floor(values), name, "a whole number")
    if column.type == "flag":
        refuse(frame, ~np.isnan(values) & (values != 0) & (values != 1), name, "0 or 1")


def check_values(table: Table, frame: pd.DataFrame) -> None:
    """Raise `InputError` for the first impossible value in one file's rows."""
    for column in table.columns:
        name = column.name
        if name not in frame:
            continue
        values = frame[name]
        if column.needed and not column.may_be_empty:
            refuse(frame, is_empty(values), name, "filled in")
        if column.choices:
            refuse(frame, ~values.isin(column.choices), name, "one of " + ", ".join(column.choices))
        if column.holds == "draws":
            wrong = [draws for draws in values.unique() if draws.strip("RB")]
            refuse(frame, values.isin(wrong), name, "made of the letters R and B")
        if column.holds == "id":
            wrong = [code for code in values.unique() if EXCEL_EXPONENT.fullmatch(code)]
            expected = "an id, which Excel has turned into a number here. Use the original export"
            refuse(frame, values.isin(wrong), name, expected)
    for task in tasks().values():
        if table in {*task.tables, *task.session_tables} and task.has("checks"):
            for check in task.part("checks").get(table, ()):
                check(frame)


def refuse_fractions(frame: pd.DataFrame, column: str) -> None:
    if frame[column].max() <= 1:
        expected = "in percent: the whole column looks like fractions"
        refuse(frame, frame[column] % 1 > 0, column, expected)


def refuse(frame: pd.DataFrame, wrong: pd.Series | np.ndarray, column: str, expected: str) -> None:
    """Raise `InputError` for the first row that is `wrong`, if there is one."""
    if wrong.any():
        cells = zip(frame.loc[wrong, "row"].tolist(), frame.loc[wrong, column], strict=True)
        rows = {row: f"{column} is {shown(cell)}, but must be {expected}." for row, cell in cells}
        first, others = frame[wrong].iloc[0], int(wrong.sum()) - 1
        further = f" Further rows like it: {others:,}." if others else ""
        raise RowsError(f"{place(first)}: {rows[first['row']]}{further}", rows)


def place(row: Any) -> str:
    return f"{row['source']}, row {row['row']}"


def shown(value: Any) -> str:
    if pd.isna(value) or value == "":
        return "empty"
    return f"“{value}”" if isinstance(value, str) else f"{value:.12g}"


def is_empty(values: pd.Series) -> pd.Series:
    return values.isna() | values.isin([""])


def number_list(text: str) -> list[float]:
    """The numbers in a cell such as "0 0.5 1", or none if anything else is in it."""
    try:
        numbers = [float(word) for word in text.split()]
    except ValueError:
        return []
    return numbers if all(map(math.isfinite, numbers)) else []
