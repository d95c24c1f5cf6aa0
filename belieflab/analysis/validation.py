"""Values that no participant could have produced, refused with their file and row."""

import math
import re
from typing import Any

import pandas as pd

from belieflab.errors import InputError
from belieflab.tables import Table
from belieflab.theory.rabin import history_chance

MAY_BE_EMPTY = {"condition", "second_draws", "posterior_mean", "posterior_sd", "draws"}
CHOICES = {
    "action": ["pass", "take", "unseen"],
    "payoff_scheme": ["money", "stars", "value"],
    "block": ["known", "unknown", "market"],
    "question": ["next_red", "top_rate"],
    "status": ["finished", "unfinished", "no_consent", "failed_quiz"],
}
EXCEL_EXPONENT = re.compile(r"\d([.,]\d+)?E\+\d+")


def check_values(table: Table, frame: pd.DataFrame) -> None:
    """Raise `InputError` for the first impossible value in one file's rows."""
    for column in table.columns:
        name = column.name
        if name not in frame:
            continue
        values = frame[name]
        if column.needed and name not in MAY_BE_EMPTY:
            refuse(frame, is_empty(values), name, "filled in")
        if name in CHOICES:
            refuse(frame, ~values.isin(CHOICES[name]), name, "one of " + ", ".join(CHOICES[name]))
        if name.endswith("draws"):
            wrong = [draws for draws in values.unique() if draws.strip("RB")]
            refuse(frame, values.isin(wrong), name, "made of the letters R and B")
        if name in ("participant", "label"):
            wrong = [code for code in values.unique() if EXCEL_EXPONENT.fullmatch(code)]
            expected = "an id, which Excel has turned into a number here. Use the original export"
            refuse(frame, values.isin(wrong), name, expected)
        if name in ("report", "rating"):
            refuse(frame, ~values.between(0, 100), name, "from 0 to 100")
        if name in ("report", "prior_mean", "posterior_mean") and values.max() <= 1:
            refuse(frame, values % 1 > 0, name, "in percent: the whole column looks like fractions")
        if name == "price":
            refuse(frame, values <= 0, name, "above zero")
    if table.name == "urn_task":
        _check_beta_reports(frame)
    if table.name == "law_small_numbers":
        _check_rates(frame)
    if table.name == "optimal_stopping":
        _check_choices(frame)


def refuse(frame: pd.DataFrame, wrong: pd.Series, column: str, expected: str) -> None:
    """Raise `InputError` for the first row that is `wrong`, if there is one."""
    if wrong.any():
        first, others = frame[wrong].iloc[0], int(wrong.sum()) - 1
        raise InputError(
            f"{place(first)}: {column} is {shown(first[column])}, but must be {expected}."
            + (f" Further rows like it: {others:,}." if others else "")
        )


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


def _check_beta_reports(frame: pd.DataFrame) -> None:
    undrawn = frame["posterior_mean"].notna() & (frame["second_draws"] == "")
    refuse(frame, undrawn, "second_draws", "filled in, since there is a second report")
    for stage in ("prior", "posterior"):
        mean, sd = frame[f"{stage}_mean"], frame[f"{stage}_sd"]
        refuse(frame, mean.isna() & sd.notna(), f"{stage}_mean", "filled in")
        refuse(frame, sd.isna() & mean.notna(), f"{stage}_sd", "filled in")
        refuse(frame, (mean <= 0) | (mean >= 100), f"{stage}_mean", "above 0 and below 100")
        limit = "above 0 and below the square root of mean x (100 - mean)"
        refuse(frame, (sd <= 0) | (sd**2 >= mean * (100 - mean)), f"{stage}_sd", limit)


def _check_rates(frame: pd.DataFrame) -> None:
    for row in frame.drop_duplicates(["rates", "weights", "draws"]).to_dict("records"):
        rates, weights = number_list(row["rates"]), number_list(row["weights"])
        if not rates or not all(0 <= rate <= 1 for rate in rates):
            column, expected = "rates", "numbers from 0 to 1, separated by spaces"
        elif len(weights) != len(rates) or min(weights) < 0 or max(weights) == 0:
            column, expected = "weights", "one number for each rate, none below 0 and not all 0"
        elif history_chance(rates, weights, row["draws"]) == 0:
            column, expected = "draws", f"possible with the rates {row['rates']}"
        else:
            continue
        raise InputError(f"{place(row)}: {column} is {shown(row[column])}, but must be {expected}.")


def _check_choices(frame: pd.DataFrame) -> None:
    condition = frame.groupby(["participant", "sequence"])["condition"].transform("first")
    refuse(frame, frame["condition"] != condition, "condition", "the same in all of a sequence")
    taken = frame["position"].where(frame["action"] == "take")
    first_taken = taken.groupby([frame["participant"], frame["sequence"]]).transform("min")
    later = (frame["position"] > first_taken) & (frame["action"] != "unseen")
    refuse(frame, later, "action", "unseen, since an earlier price of the sequence was taken")
