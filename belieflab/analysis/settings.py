"""What designs.csv says that each person's settings were."""

import json
from collections.abc import Mapping
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

from belieflab.analysis.validation import number_list, place
from belieflab.errors import InputError

Stored = dict[tuple[str, str], dict[str, Any]]  # rows of designs.csv, by session and setting


def treatments_in(tables: Mapping[str, pd.DataFrame]) -> dict[str, str]:
    """By participant."""
    people = tables.get("participants")
    if people is None or "treatment" not in people:
        return {}
    return dict(zip(people["participant"], people["treatment"], strict=True))


def setting_of(
    frame: pd.DataFrame, designs: pd.DataFrame, treatments: Mapping[str, str], app: str, name: str
) -> pd.Series:
    """A setting for each row of a table with `session` and `participant`, or else NaN."""
    stored = stored_rows(designs[designs["setting"].str.endswith(name)], app)
    value_in = cache(partial(in_force, stored, name))
    people = zip(frame["session"].tolist(), frame["participant"].tolist(), strict=True)
    values = [value_in(session, treatments.get(person, "")) for session, person in people]
    return pd.Series(values, frame.index)


def stored_rows(designs: pd.DataFrame, app: str) -> Stored:
    rows = designs[designs["app"] == app].to_dict("records")
    return {(row.get("session"), row["setting"]): row for row in rows}


def in_force(stored: Stored, name: str, session: str, treatment: str) -> Any:
    """The treatment's value of a setting, or else the session's, or else NaN."""
    row = stored.get((session, f"{treatment}:{name}")) or stored.get((session, name))
    return _value(row) if row else np.nan


def _value(row: dict[str, Any]) -> Any:
    text = row["value"]
    if numbers := number_list(text.replace(",", ".")):
        return numbers[0]
    try:
        return json.loads(text)
    except ValueError:
        raise InputError(
            f"{place(row)}: the value of {row['setting']} is not JSON. Use the original export."
        ) from None
