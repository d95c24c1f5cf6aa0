"""Several exports of one table as one: each row once, in its latest state."""

import numpy as np
import pandas as pd

from belieflab.analysis.validation import is_empty, number_list, place, shown
from belieflab.errors import InputError
from belieflab.tables import Table

KEYS = {
    "urn_task": ["participant", "task"],
    "optimal_stopping": ["participant", "sequence", "position"],
    "stopping_ratings": ["participant", "position"],
    "law_small_numbers": ["participant", "block", "trial", "draws", "question"],
    "participants": ["participant"],
    "payments": ["participant"],
    "designs": ["session", "app", "setting"],
}
# Excel saves about nine digits of a number, and six of a very large one such as a seed.
ABSOLUTE_TOLERANCE, RELATIVE_TOLERANCE, SETTING_TOLERANCE = 1e-6, 1e-8, 1e-5

# A value that an export shows while the person is at work, and a later export may replace.
PROVISIONAL = {"finished": 0, "action": "unseen", "status": "unfinished"}
GROWING = ("earnings", "bonus", "total", "quiz_failures", "attention_failures")
NOT_COMPARED = {"minutes", "too_fast", "constant_answers", "shown_ms", "tab_hidden"}


def merge_copies(table: Table, copies: list[pd.DataFrame]) -> pd.DataFrame:
    """Join the files of one table, or raise `InputError` where two of them disagree.

    If a file holds a row twice, the result has the second row's place in `repeated_at`.
    """
    frame = pd.concat([copy for copy in copies if len(copy)] or copies, ignore_index=True)
    columns = [column for column in table.columns if column.name in frame]
    texts = [column.name for column in columns if column.type == "text"]
    frame[texts] = frame[texts].fillna("")
    _check_one_session_each(frame)
    identity = _identity(table, frame)
    if identity.duplicated().any():
        frame = _latest(table, frame, identity)
    for column in columns:
        if column.type in ("integer", "flag") and frame[column.name].notna().all():
            frame[column.name] = frame[column.name].astype("int64")
    return frame


def agree(found: pd.Series, expected: pd.Series) -> pd.Series:
    """Whether numbers are equal but for the digits that Excel drops. Two blanks agree."""
    close = np.isclose(found, expected, RELATIVE_TOLERANCE, ABSOLUTE_TOLERANCE, equal_nan=True)
    return pd.Series(close, found.index)


def _identity(table: Table, frame: pd.DataFrame) -> pd.Series:
    """A number for each row, equal for copies of the same row."""
    keys = [frame[name] for name in KEYS.get(table.name, ["session"]) if name in frame]
    if table.name == "stopping_prices":  # a list may repeat a price, and a file may be sorted
        keys.append(frame.groupby([frame["source"], *keys])["price"].rank(method="first"))
    if table.name == "stopping_ratings" and (len(keys) == 1 or keys[1].isna().any()):
        keys = [frame["participant"], frame["price"]]
        keys.append(frame.groupby([frame["source"], *keys])["rating"].rank(method="first"))
    return frame.groupby(keys, sort=False, dropna=False).ngroup()


def _latest(table: Table, frame: pd.DataFrame, identity: pd.Series) -> pd.DataFrame:
    names = [name for name in frame if name in table.header]
    filled = frame.mask(frame.apply(is_empty))
    numbers = frame.select_dtypes(float)
    progress = pd.DataFrame(
        {
            **{name: frame[name] != value for name, value in PROVISIONAL.items() if name in frame},
            **{name: frame[name].round(5) for name in names if name.startswith(GROWING)},
            "minutes": frame.get("minutes", 0),
            "cells": filled.notna().sum(axis=1),
            "digits": (numbers - numbers.round(10)).abs().gt(0).sum(axis=1),
        }
    )
    order = progress.sort_values(list(progress), ascending=False, kind="stable").index
    merged = filled.loc[order].groupby(identity).first()
    latest = merged.loc[identity].set_axis(frame.index)
    for column in table.columns:
        if column.name in frame and column.type != "time" and column.name not in NOT_COMPARED:
            differs = _differs(column.name, filled, latest)
            if differs.any():
                first = differs.idxmax()
                raise _conflict(column.name, frame.loc[first], latest.loc[first])
    texts = [c.name for c in table.columns if c.type == "text" and c.name in frame]
    merged[texts] = merged[texts].fillna("").astype(str)
    again = frame[frame.assign(identity=identity).duplicated(["identity", "source"])]
    if len(again):
        places = again["source"] + ", row " + again["row"].astype(str)
        merged["repeated_at"] = places.groupby(identity).first()
    return merged.reset_index(drop=True)


def _differs(name: str, copies: pd.DataFrame, latest: pd.DataFrame) -> pd.Series:
    """Where a copy's cell is neither the latest value nor an earlier state of it."""
    cells, last = copies[name], latest[name]
    differs = cells.notna() & (cells != last)
    if cells.dtype == float:
        differs &= ~agree(cells, last)
    elif name in ("rates", "weights", "rewards", "value"):
        pairs = zip(cells[differs], last[differs], strict=True)
        differs.loc[differs] = np.array([not _same_numbers(*pair) for pair in pairs], bool)
    if name in PROVISIONAL:
        differs &= cells != PROVISIONAL[name]
    if name.startswith(GROWING):
        differs &= ~(_at_work(copies) & (cells < last))
    return differs


def _at_work(frame: pd.DataFrame) -> pd.Series:
    signs = [frame[name] == value for name, value in PROVISIONAL.items() if name in frame]
    if "posterior_mean" in frame:
        signs.append(frame["posterior_mean"].isna())
    return pd.Series(np.any(signs, axis=0) if signs else False, frame.index)


def _same_numbers(first: str, second: str) -> bool:
    a, b = (number_list(text.replace(",", ".")) for text in (first, second))
    return len(a) == len(b) > 0 and np.allclose(a, b, rtol=SETTING_TOLERANCE)


def _check_one_session_each(frame: pd.DataFrame) -> None:
    if "session" in frame and "participant" in frame:
        pairs = frame[frame["session"] != ""].drop_duplicates(["participant", "session"])
        for _, second in pairs[pairs.duplicated("participant")].iterrows():
            first = pairs[pairs["participant"] == second["participant"]].iloc[0]
            raise _conflict("session", second, first)


def _conflict(name: str, one: pd.Series, other: pd.Series) -> InputError:
    fix = "Keep only the right file or row."
    if "participant" in one:
        fix += f" If “{one['participant']}” stands for two people, give each an id of their own."
    return InputError(
        f"{place(one)} conflicts with {place(other)}: {name} is {shown(one[name])} in the first"
        f" and {shown(other[name])} in the second. {fix}"
    )
