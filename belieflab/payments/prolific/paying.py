"""`belieflab prolific pay`: approving finishers, and paying each bonus at most once.

A batch is in the record, as in doubt, before the call that pays it. That call is made once. Only
a refusal takes the batch out again; after anything else, Prolific's own records must settle it.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path

from belieflab.errors import InputError
from belieflab.payments.claims import Claim, read_claims
from belieflab.payments.prolific import connection, settling
from belieflab.payments.prolific.api import Prolific, Quote, Wallet, money
from belieflab.payments.prolific.connection import Busy, Refused, Unanswered
from belieflab.payments.prolific.status import Comparison, compare
from belieflab.payments.record import Entry, Record, batches, open_record
from belieflab.payments.submissions import SUBMITTED, Submission
from belieflab.payments.text import describe, section
from belieflab.progress import progress


@dataclass(frozen=True)
class Batch:
    entries: list[Entry]
    lines: list[tuple[str, Decimal]]
    quote: Quote

    @property
    def study(self) -> str:
        return self.entries[0].study


def pay(
    folder: Path,
    export: Sequence[Path],
    confirm: Callable[[], bool],
    studies: Sequence[str] = (),
    release: Sequence[str] = (),
    resend: bool = False,
) -> None:
    """Prints as it goes, so that a command that is cut short has said what it did."""
    claims = read_claims(export)
    with open_record(folder) as record:
        api = Prolific()
        found = compare(api, record, claims, studies, release, resend)
        print("\n".join(found.lines))
        approvals, prepared = _approvals(found), _prepare(api, found)
        if approvals or prepared:
            print("\n".join(_bill(api, found, approvals, prepared)), flush=True)
            if not confirm():
                raise InputError("Nothing was approved or paid.")
            _approve_and_send(api, record, approvals, prepared)
        else:
            print("Nobody new is to be approved or paid.")
        if doubtful := sum(entry.state == "in_doubt" for entry in record.entries):
            raise InputError(f"{doubtful} of the bonuses are still in doubt, as said above.")


def _approvals(found: Comparison) -> list[Submission]:
    own = (_submission(found, claim) for claim in found.plan.cleared)
    return [*dict.fromkeys(s for s in own if s and s.status == "AWAITING REVIEW")]


def _submission(found: Comparison, claim: Claim) -> Submission | None:
    """The one submission that a claim is paid on: an approved one, else one that awaits review."""
    own = found.submissions.of(claim)
    if len({submission.study for submission in own}) != 1:
        return None
    return min(own, key=lambda s: (s.status not in SUBMITTED, s.status == "AWAITING REVIEW"))


def _prepare(api: Prolific, found: Comparison) -> list[Batch]:
    payee = {}
    for claim, entry in found.plan.owed.items():
        if not (submission := _submission(found, claim)):
            raise InputError(
                f"{claim.who} has no one submission to pay a bonus on. Name their study with"
                " --study ID, or list them with `belieflab bonus --release`."
            )
        several = len(found.submissions.of_person(claim.prolific_id, submission.study)) > 1
        who = submission.id if several else claim.prolific_id
        payee[replace(entry, study=submission.study)] = who
    prepared = []
    for entries in progress(batches(payee), "Asking for the cost"):
        lines = [(payee[entry], entry.money) for entry in entries]
        prepared.append(Batch(entries, lines, api.prepare(entries[0].study, lines)))
    return prepared


def _bill(
    api: Prolific, found: Comparison, approvals: list[Submission], prepared: list[Batch]
) -> Iterator[str]:
    wallets = {id: api.wallet(found.studies[id]) for id in {batch.study for batch in prepared}}
    _check_funds(wallets, prepared)
    rewards = {id: money(study.get("reward") or 0) for id, study in found.studies.items()}
    currency = found.plan.cleared[0].currency
    yield from section(
        "To approve", [f"{s.prolific_id}  {rewards[s.study]:.2f}" for s in approvals]
    )
    entries = [entry for batch in prepared for entry in batch.entries]
    yield from section("Bonuses to pay", [f"{e.prolific_id}  {e.amount}" for e in entries])
    if approvals:
        yield (
            f"Approvals: {len(approvals)}, for {sum(rewards[s.study] for s in approvals):.2f}"
            f" {currency}. Prolific set that and its fee aside when you published."
        )
    if prepared:
        bonuses, total = sum(e.money for e in entries), sum(b.quote.total for b in prepared)
        yield (
            f"Bonuses: {len(entries)}, for {bonuses:.2f} {currency}. With {total - bonuses:.2f} in"
            f" fees and VAT, {total:.2f} {currency} leaves your wallet."
        )
    if None in wallets.values():
        yield f"Prolific did not show the wallet. Make sure that it holds this much, in {currency}."


def _check_funds(wallets: dict[str, Wallet | None], prepared: list[Batch]) -> None:
    needed: dict[Wallet, Decimal] = {}
    for batch in prepared:
        if wallet := wallets[batch.study]:
            if wallet.currency != (currency := batch.entries[0].currency):
                raise InputError(
                    f"People earned {currency}, but study {batch.study} pays in {wallet.currency}."
                    " Nothing was approved or paid. Convert the amounts, and pay them by hand."
                )
            needed[wallet] = needed.get(wallet, 0) + batch.quote.total
    for wallet, total in needed.items():
        if total > wallet.available:
            raise InputError(
                f"The bonuses cost {total:.2f} {wallet.currency} with fees, but the wallet has only"
                f" {wallet.available:.2f}. Nothing was approved or paid. Top it up on Prolific."
            )


def _approve_and_send(
    api: Prolific, record: Record, approvals: list[Submission], prepared: list[Batch]
) -> None:
    refusal = None
    try:
        api.approve([submission.id for submission in approvals])
    except Refused as error:  # as when an earlier approval has only now taken effect
        refusal = error
    if approvals and not refusal:
        print(f"Prolific is approving the submissions ({len(approvals)}).", flush=True)
    for batch in prepared:
        _send_when_free(api, record, batch)
        print(f"Prolific accepted {describe(batch.entries)}.", flush=True)
    if prepared:
        print("Run `belieflab prolific status` in ten minutes, to see that all has arrived.")
    if refusal:
        raise InputError(f"The approvals were refused. Run the command again. {refusal}")


def _send_when_free(api: Prolific, record: Record, batch: Batch) -> None:
    """Payments must not overlap. After that refusal, a new batch is prepared for the next try."""
    for seconds in connection.WAITS:
        try:
            return _send(api, record, batch)
        except Busy as error:
            connection.wait(error, seconds)
            batch = replace(batch, quote=api.prepare(batch.study, batch.lines))
    return _send(api, record, batch)


def _send(api: Prolific, record: Record, batch: Batch) -> None:
    entries = [settling.sending(entry, batch.quote.id) for entry in batch.entries]
    record.entries += entries
    record.save()
    try:
        api.pay(batch.quote)
    except Refused as error:
        record.remove(entries)
        record.save()
        error.args = (f"Not paid, and still owed: {describe(entries)}. {error}",)
        raise
    except Unanswered as error:
        raise InputError(
            f"{error} So {describe(entries)} is in doubt: do not pay these people another way."
            " Run the command again in ten minutes. It will ask Prolific whether they were paid,"
            " and pay the others."
        ) from None
    record.change((entry, replace(entry, state="accepted")) for entry in entries)
    record.save()
