"""Recompute every lottery, rank and payment in an export, and name each row that differs.

Each step builds on recomputed values, never on exported ones, so a wrong win shows in the task's
row and in the payment that followed from it. Sums and rounding share no code with the server.
"""

import numpy as np
import pandas as pd

from belieflab.analysis import audit_tasks
from belieflab.analysis.audit_tasks import Auditor
from belieflab.analysis.merging import ABSOLUTE_TOLERANCE, KEYS
from belieflab.errors import InputError

_SCORED = ("d", "d1", "d2", "mean_chance", "mean_uniform", "mean_won")
_SCORED_VARIANCE = ("var_chance", "var_uniform", "var_won")
EARNINGS = {
    "urn_task": audit_tasks.urn_earnings,
    "optimal_stopping": audit_tasks.stopping_earnings,
    "law_small_numbers": audit_tasks.prediction_earnings,
}
COLUMNS = {
    "urn_task": [
        *("finished", "position", "red_balls", "prize", "red_ball_pay", "earnings"),
        *(f"{stage}_{n}" for stage in ("prior", "posterior") for n in _SCORED + _SCORED_VARIANCE),
    ],
    "optimal_stopping": ["finished", "rewards", "rank", "stars", "earnings"],
    "law_small_numbers": [
        *("finished", "true_rate", "next_draw", "outcome"),
        *("chance", "uniform", "won", "prize", "earnings"),
    ],
    "participants": [*(f"earnings_{task}" for task in EARNINGS), "earnings_other", "bonus"],
    "payments": ["participation_fee", "round_up_to", "total"],
}
DEFAULT_DECIMALS = 2


def audit(tables: dict[str, pd.DataFrame]) -> list[str]:
    """One line for each row that differs, and for each table that a full check lacks."""
    present = {name: tables[name] for name in COLUMNS if len(tables.get(name, ()))}
    _check_auditable(present)
    auditor = Auditor(tables.get("designs", pd.DataFrame(columns=["app", "setting", "value"])))
    present = {name: _once(auditor, name, frame) for name, frame in present.items()}
    earned = {
        task: recompute(auditor, present[task]).groupby(present[task]["participant"]).sum()
        for task, recompute in EARNINGS.items()
        if task in present
    }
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


def _check_auditable(present: dict[str, pd.DataFrame]) -> None:
    if not present:
        raise InputError("There is nothing to audit: no table of answers or payments has a row.")
    for name, frame in present.items():
        if missing := [column for column in ["session", *COLUMNS[name]] if column not in frame]:
            raise InputError(
                f"{frame['source'].iloc[0]} cannot be audited without the columns"
                f" {', '.join(missing)}. Use the files that `belieflab export` writes."
            )


def _once(auditor: Auditor, name: str, frame: pd.DataFrame) -> pd.DataFrame:
    if "repeated_at" in frame:
        auditor.note(frame[frame["repeated_at"].notna()], "the row is repeated at {repeated_at}")
    auditor.note(frame[frame.duplicated(KEYS[name])], "the row repeats an earlier one")
    return frame.drop_duplicates(KEYS[name]).reset_index(drop=True)


def _bonuses(auditor: Auditor, people: pd.DataFrame, earned: dict[str, pd.Series]) -> pd.Series:
    total = people["earnings_other"].fillna(0)
    for task in EARNINGS:
        amounts = people["participant"].map(earned.get(task, {})).astype(float).fillna(0)
        auditor.compare(people.fillna({f"earnings_{task}": 0}), f"earnings_{task}", amounts)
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
    return ABSOLUTE_TOLERANCE + 1e-9 * amount.abs()
