"""Each call that we make to Prolific. Its amounts are in cents, but for the lines of a batch."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from belieflab.errors import InputError
from belieflab.payments.prolific.connection import Connection, Refused, having
from belieflab.payments.submissions import Submission, spelt
from belieflab.progress import progress

APPROVALS_PER_REQUEST = 1000


@dataclass(frozen=True)
class Wallet:
    workspace: str
    currency: str
    available: Decimal


@dataclass(frozen=True)
class Quote:
    """A batch of bonuses that is prepared. No money has moved."""

    id: str
    total: Decimal  # with fees and VAT


class Prolific:
    def __init__(self) -> None:
        self._connection = Connection()

    def studies(self) -> list[dict[str, Any]]:
        return self._connection.rows("studies/")

    def study(self, study: str) -> dict[str, Any]:
        return having(self._connection.get(f"studies/{study}/"), "id")

    def create_draft(self, fields: dict[str, Any]) -> dict[str, Any]:
        """Not repeated on a failure: twice makes two."""
        return having(self._connection.once("POST", "studies/", fields), "id")

    def update_draft(self, study: str, fields: dict[str, Any]) -> dict[str, Any]:
        return having(self._connection.patiently("PATCH", f"studies/{study}/", fields), "id")

    def wallet(self, study: dict[str, Any]) -> Wallet | None:
        """None if Prolific does not show it to this token."""
        if not study.get("project"):
            return None
        try:
            workspace = self._connection.get(f"projects/{study['project']}/").get("workspace")
            balance = self._connection.get(f"workspaces/{workspace}/balance/") if workspace else {}
        except Refused:
            return None
        currency, cents = balance.get("currency_code"), balance.get("available_balance")
        known = currency and cents is not None
        return Wallet(str(workspace), str(currency), money(cents)) if known else None

    def submissions(self, study: str, unsettled: Collection[str]) -> list[Submission]:
        """Only a single submission is documented to show its bonuses. Where the list has none,
        they are fetched for the people in `unsettled`."""
        rows = self._connection.rows(f"studies/{study}/submissions/", ordering="started_at")
        found = []
        for row in progress(rows, "Reading submissions"):
            who = having(row, "participant_id")["participant_id"].lower()
            if "bonus_payments" not in row and who in unsettled:
                row |= self._connection.get(f"submissions/{row['id']}/")
            bonuses = tuple(f"{money(cents):.2f}" for cents in row.get("bonus_payments") or ())
            found.append(
                Submission(
                    row["id"].lower(),
                    who,
                    spelt(row.get("status") or ""),
                    row.get("study_code"),
                    study,
                    bonuses if "bonus_payments" in row else None,
                )
            )
        return found

    def approve(self, submissions: Sequence[str]) -> None:
        """A submission is approved only once, however often it is asked for."""
        for start in range(0, len(submissions), APPROVALS_PER_REQUEST):
            body = {"submission_ids": submissions[start : start + APPROVALS_PER_REQUEST]}
            self._connection.patiently("POST", "submissions/bulk-approve/", body)

    def prepare(self, study: str, lines: Sequence[tuple[str, Decimal]]) -> Quote:
        text = "\n".join(f"{who},{amount:.2f}" for who, amount in lines)
        body = {"study_id": study, "csv_bonuses": text}
        reply = self._connection.patiently("POST", "submissions/bonus-payments/", body)
        quote = Quote(having(reply, "id", "total_amount")["id"], money(reply["total_amount"]))
        ours = sum(amount for _, amount in lines)
        theirs = ours if reply.get("amount") is None else round(money(reply["amount"]), 2)
        most = 2 * ours + money(len(lines))  # with fees and VAT, and a cent a line for rounding
        if theirs != ours or not ours <= quote.total <= most:
            raise InputError(
                f"These bonuses come to {ours:.2f}, but Prolific makes them {theirs:.2f}, and"
                f" {quote.total:.2f} with fees. They were not paid."
            )
        return quote

    def pay(self, quote: Quote) -> None:
        """Each call pays again."""
        self._connection.once("POST", f"bulk-bonus-payments/{quote.id}/pay/")


def money(cents: Any) -> Decimal:
    return Decimal(str(cents)) / 100
