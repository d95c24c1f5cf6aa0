"""Recompute every lottery, rank and payment in an export, and name each row that differs.

Each step builds on recomputed values, never on exported ones, so a wrong win shows in the task's
row and in the payment that followed from it. Sums and rounding share no code with the server.
"""

import numpy as np
import pandas as pd

from belieflab.analysis.auditor import Auditor
from belieflab.analysis.merging import ABSOLUTE_TOLERANCE
from belieflab.analysis.settings import treatments_in
from belieflab.errors import InputError
from belieflab.progress import progress
from belieflab.study.registry import known_tables, tasks

SHARED_COLUMNS = {
    "participants": ["earnings_other", "bonus"],
    "payments": ["participation_fee", "round_up_to", "total"],
}
DEFAULT_DECIMALS = 2
RELATIVE_SLACK = 1e-9


def audit(tables: dict[str, pd.DataFrame]) -> list[str]:
    """One line for each row that differs, and for each table that a full check lacks."""
    audited = [task for task in tasks().values() if task.has("audit")]
    columns = {task.answers.name: task.part("audit").columns for task in audited} | SHARED_COLUMNS
    present = {name: tables[name] for name in columns if len(tables.get(name, ()))}
    _check_auditable(present, columns)
    designs = tables.get("designs", pd.DataFrame(columns=["app", "setting", "value"]))
    auditor = Auditor(designs, treatments_in(tables))
    present = {name: _once(auditor, name, frame) for name, frame in present.items()}
    earned = {task.name: pd.Series(dtype=float) for task in audited}
    for task in progress(audited, "Auditing"):
        if (rows := present.get(task.answers.name)) is not None:
            by_row = task.part("audit").earnings(auditor, rows)
            earned[task.name] = by_row.groupby(rows["participant"]).sum()
    if "participants" in present:
        people = present["participants"]
        for frame in present.values():
            strangers = frame[~frame["participant"].isin(people["participant"])]
            problem = "{participant} is missing from participants.csv"
            auditor.note(strangers.drop_duplicates("participant"), problem)
        bonus = _bonuses(auditor, people, earned)
        if "payments" in present:
            _check_payments(auditor, present["payments"], people.assign(bonus=bonus))
    lacking = [
        f"{name}.csv is missing or has no rows, so the payments could not be checked."
        for name in ("participants", "payments")
        if name not in present
    ]
    return lacking + [
        f"{source}, row {row}: {'; '.join(problems)}."
        for (source, row), problems in sorted(auditor.found.items())
    ]


def unaudited(tables: dict[str, pd.DataFrame]) -> list[str]:
    """The export's tasks that have no audit rule here. Their earnings are taken as exported."""
    apps = tables["designs"]["app"].unique() if "designs" in tables else ()
    checked = {"study", *(name for name, task in tasks().items() if task.has("audit"))}
    return [app for app in apps if app not in checked]


def _check_auditable(present: dict[str, pd.DataFrame], columns: dict[str, list[str]]) -> None:
    if not present:
        raise InputError("There is nothing to audit: no table of answers or payments has a row.")
    for name, frame in present.items():
        if missing := [column for column in ["session", *columns[name]] if column not in frame]:
            raise InputError(
                f"{frame['source'].iloc[0]} cannot be audited without the columns"
                f" {', '.join(missing)}. Use the files that `belieflab export` writes."
            )


def _once(auditor: Auditor, name: str, frame: pd.DataFrame) -> pd.DataFrame:
    if "repeated_at" in frame:
        auditor.note(frame[frame["repeated_at"].notna()], "the row is repeated at {repeated_at}")
    keys = next(table.keys for table in known_tables() if table.name == name)
    repeats = frame.duplicated(list(keys or ("source", "row")))
    auditor.note(frame[repeats], "the row repeats an earlier one")
    return frame[~repeats].reset_index(drop=True)


def _bonuses(auditor: Auditor, people: pd.DataFrame, earned: dict[str, pd.Series]) -> pd.Series:
    exported = people.filter(regex="^earnings_").fillna(0)
    total = exported["earnings_other"]
    for column in exported.columns.drop("earnings_other"):
        amounts = exported[column]
        if (task := column.removeprefix("earnings_")) in earned:
            amounts = people["participant"].map(earned[task]).astype(float).fillna(0)
            auditor.compare(people.fillna({column: 0}), column, amounts)
        total = total + amounts
    units = 10 ** auditor.setting(people, "study", "decimals").fillna(DEFAULT_DECIMALS)
    bonus = np.floor((total + _slack(total)) * units + 0.5) / units
    auditor.compare(people, "bonus", bonus)
    return bonus


def _check_payments(auditor: Auditor, payments: pd.DataFrame, people: pd.DataFrame) -> None:
    unpaid = people[~people["participant"].isin(payments["participant"])]
    auditor.note(unpaid, "{participant} is missing from payments.csv")
    payments = payments[payments["participant"].isin(people["participant"])]
    due = people.set_index("participant").loc[payments["participant"]].set_axis(payments.index)
    auditor.compare(payments, "status", due["status"])
    auditor.compare(payments, "bonus", due["bonus"])
    total, coin = payments["participation_fee"] + due["bonus"], payments["round_up_to"]
    in_coins = np.ceil((total - _slack(total)) / coin.where(coin > 0)) * coin
    auditor.compare(payments, "total", in_coins.fillna(total))


def _slack(amount: pd.Series) -> pd.Series:
    """What lost digits can take from a sum. An exact half must still round up, and a coin stay."""
    return ABSOLUTE_TOLERANCE + RELATIVE_SLACK * amount.abs()
