"""From people and their records to the exported tables. Real and simulated exports share it."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from belieflab import __version__, tables
from belieflab.spreadsheet import write_rows
from belieflab.tables import Row, Table
from belieflab.tasks.people import Person, SessionInfo
from belieflab.tasks.steps import Record
from belieflab.tasks.study import TASKS

CODEBOOK_HEADER = ["table", "one_row_per", "column", "type", "unit", "meaning"]


@dataclass(frozen=True)
class Dataset:
    """`records(participant, task)` gives that person's records in order."""

    sessions: list[SessionInfo]
    people: list[Person]
    records: Callable[[str, str], list[Record]]


def write_export(data: Dataset, folder: Path) -> None:
    """Write every table and the codebook."""
    folder.mkdir(parents=True, exist_ok=True)
    for table in all_tables():
        write_rows(folder / f"{table.name}.csv", table.header, cells(data, table))
    write_rows(folder / "codebook.csv", CODEBOOK_HEADER, codebook())


def all_tables() -> list[Table]:
    return list(
        dict.fromkeys([*tables.TABLES, *(t for task in TASKS.values() for t in task.tables)])
    )


def codebook() -> Iterator[list[str]]:
    for table in all_tables():
        for column in table.columns:
            yield [table.name, table.row, column.name, column.type, column.unit, column.meaning]


def cells(data: Dataset, table: Table) -> Iterator[Iterable[Any]]:
    """A table's rows in its columns' order."""
    header = table.header
    return (map(row.get, header) for row in rows(data, table))


def participant_row(person: Person) -> Row:
    tallies = person.tallies
    earnings = {f"earnings_{task}": a.tally.earnings for task, a in person.attempts.items()}
    other = person.other_apps + sum(
        amount for name, amount in earnings.items() if name not in tables.PARTICIPANTS.header
    )
    return {
        **_who(person),
        "config": person.session.config,
        "demo": person.session.demo,
        "status": person.status,
        "condition": " ".join(a.condition for a in person.attempts.values() if a.condition),
        "arrived_at": _iso(person.arrived),
        "last_seen_at": _iso(person.last_seen),
        "minutes": round((person.last_seen - person.arrived) / 60, 2),
        "quiz_failures": sum(tally.quiz_failures for tally in tallies),
        "attention_failures": sum(tally.attention_failures for tally in tallies),
        "too_fast": any(tally.too_fast for tally in tallies),
        "constant_answers": any(tally.constant_answers for tally in tallies),
        **{name: float(amount) for name, amount in earnings.items()},
        "earnings_other": float(other),
        "bonus": person.bonus,
    }


def payment_row(person: Person) -> Row:
    study = person.session.study
    return {
        **_who(person),
        "label": person.label,
        "prolific_study": person.prolific_study,
        "prolific_submission": person.prolific_submission,
        "status": person.status,
        "completion_code": "" if person.session.demo else study.completion_code(person.status),
        "currency": study.currency,
        "participation_fee": person.fee,
        "bonus": person.bonus,
        "round_up_to": study.round_up_to,
        "total": person.total,
    }


def rows(data: Dataset, table: Table) -> Iterable[Row]:
    match table:
        case tables.PARTICIPANTS:
            return map(participant_row, data.people)
        case tables.PAYMENTS:
            return map(payment_row, data.people)
        case tables.DESIGNS:
            return _design_rows(data.sessions)
        case tables.STOPPING_PRICES:
            return (
                {"session": session.code, "price": price}
                for session in data.sessions
                for price in session.designs.get("optimal_stopping", {}).get("prices", ())
            )
    return _task_rows(data, table)


def _task_rows(data: Dataset, table: Table) -> Iterator[Row]:
    task = next(task for task in TASKS.values() if table in task.tables)
    for person in data.people:
        if attempt := person.attempts.get(task.name):
            who = _who(person) | {"finished": attempt.status == "finished"}
            records = [r for r in data.records(person.code, task.name) if not r.get("practice")]
            for row in task.tables[table](records):
                yield row | who


def _design_rows(sessions: list[SessionInfo]) -> Iterator[Row]:
    for session in sessions:
        made_with = {"belieflab_version": __version__, "format_version": tables.FORMAT_VERSION}
        designs = session.designs | {"study": made_with | session.designs["study"]}
        for app, design in designs.items():
            for setting, value in design.items():
                text = json.dumps(value, ensure_ascii=False)
                yield {"session": session.code, "app": app, "setting": setting, "value": text}


def _who(person: Person) -> Row:
    return {"session": person.session.code, "participant": person.code}


def _iso(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
