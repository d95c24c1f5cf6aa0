"""From people and their records to the exported tables. Real and simulated exports share it."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from belieflab import tables
from belieflab.files.spreadsheet import write_rows
from belieflab.progress import progress
from belieflab.study.people import Person, SessionInfo
from belieflab.study.registry import tasks
from belieflab.tables import Column, Row, Table
from belieflab.tasks.design import under
from belieflab.tasks.steps import Record

CODEBOOK_HEADER = ["table", "one_row_per", "column", "type", "unit", "meaning"]
STORED_TYPES: dict[type, Any] = {bool: "flag", int: "number", float: "number"}


@dataclass(frozen=True)
class Dataset:
    """`records(participant, task)` gives that person's records in order."""

    sessions: list[SessionInfo]
    people: list[Person]
    records: Callable[[str, str], list[Record]]
    withdrawn: Collection[str] = ()  # participant codes
    other_apps: dict[Table, list[Row]] = field(default_factory=dict)  # ordinary oTree apps' fields
    allocated: Collection[str] = ()  # codes of those who were given an arm, as consent does

    def has_consented(self, person: Person) -> bool:
        """Whoever came before there were arms has shown it by reaching a task, or the end."""
        return person.code in self.allocated or bool(person.attempts) or person.status == "finished"


def write_export(data: Dataset, folder: Path) -> None:
    """Write every table and the codebook."""
    folder.mkdir(parents=True, exist_ok=True)
    found = contents(data)
    for table, table_rows in progress(found.items(), "Writing"):
        write_rows(folder / f"{table.name}.csv", table.header, cells(table, table_rows))
    write_rows(folder / "codebook.csv", CODEBOOK_HEADER, codebook(found))


def contents(data: Dataset) -> dict[Table, Iterable[Row]]:
    """Each table with its rows, which are made only when they are read."""
    known = tasks()
    found: dict[Table, Iterable[Row]] = {}
    for task in known.values():
        designed = task.designed_tables(list(_stored_designs(data.sessions, task.name)))
        for table, of_records in {**task.tables, **designed}.items():
            found[table] = _task_rows(data, task.name, of_records)
        for table, of_design in task.session_tables.items():
            found[table] = _session_rows(data, task.name, of_design)
    stored = {name for person in data.people for name in person.attempts}
    for name in sorted(stored - known.keys()):
        plain = list(_task_rows(data, name, list))
        found[_table_of_records(name, plain)] = plain
    audited = [name for name, task in known.items() if task.has("audit")]
    participants = tables.PARTICIPANTS.expanded(f"earnings_{name}" for name in audited)
    return found | {
        **data.other_apps,
        participants: _participant_rows(data, audited),
        tables.PAYMENTS: map(payment_row, data.people),
        tables.DESIGNS: _design_rows(data.sessions),
    }


def rows(data: Dataset, name: str) -> tuple[Table, Iterable[Row]]:
    """The table of this name as it is exported, and its rows."""
    return next(entry for entry in contents(data).items() if entry[0].name == name)


def codebook(exported: Iterable[Table]) -> Iterator[list[str]]:
    for table in exported:
        for column in table.columns:
            yield [table.name, table.row, column.name, column.type, column.unit, column.meaning]


def cells(table: Table, table_rows: Iterable[Row]) -> Iterator[Iterable[Any]]:
    """Rows in the order of the table's columns."""
    header = table.header
    return (map(row.get, header) for row in table_rows)


def participant_row(person: Person, audited: Collection[str] = ()) -> Row:
    """Each task that the audit can recompute has its own column of earnings."""
    tallies = person.tallies
    earnings = {task: attempt.tally.earnings for task, attempt in person.attempts.items()}
    other = person.other_apps + sum(earnings[task] for task in earnings if task not in audited)
    away_ms = _of_known(sum, (tally.away_ms for tally in tallies))
    return {
        **_who(person),
        "config": person.session.config,
        "demo": person.session.demo,
        "status": person.status,
        "condition": " ".join(a.condition for a in person.attempts.values() if a.condition),
        "treatment": person.treatment,
        "task_order": " ".join(person.task_order),
        "wave": person.session.study.wave,
        "person": person.pseudonym,
        "arrived_at": _iso(person.arrived),
        "last_seen_at": _iso(person.last_seen),
        "minutes": round((person.last_seen - person.arrived) / 60, 2),
        "quiz_failures": sum(tally.quiz_failures for tally in tallies),
        "attention_failures": sum(tally.attention_failures for tally in tallies),
        "too_fast": any(tally.too_fast for tally in tallies),
        "constant_answers": any(tally.constant_answers for tally in tallies),
        "unresponsive": _of_known(any, (tally.unresponsive for tally in tallies)),
        "device": " ".join(dict.fromkeys(kind for tally in tallies for kind in tally.devices)),
        "interruptions": _of_known(sum, (tally.interruptions for tally in tallies)),
        "away_seconds": None if away_ms is None else round(away_ms / 1000, 1),
        "translated": _of_known(any, (tally.translated for tally in tallies)),
        **{f"earnings_{task}": float(amount) for task, amount in earnings.items()},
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


def _participant_rows(data: Dataset, audited: Collection[str]) -> Iterator[Row]:
    for person in data.people:
        yield participant_row(person, audited) | {
            "consented": data.has_consented(person),
            "withdrawn": person.code in data.withdrawn,
        }


def _task_rows(
    data: Dataset, task: str, of_records: Callable[[list[Record]], Iterable[Row]]
) -> Iterator[Row]:
    for person in data.people:
        if attempt := person.attempts.get(task):
            who = _who(person) | {"finished": attempt.status == "finished"}
            records = [r for r in data.records(person.code, task) if not r.get("practice")]
            for row in of_records(records):
                yield row | who


def _session_rows(
    data: Dataset, task: str, of_design: Callable[[Record], Iterable[Row]]
) -> Iterator[Row]:
    for session in data.sessions:
        if task in session.designs:
            yield from (row | {"session": session.code} for row in of_design(session.designs[task]))


def _stored_designs(sessions: list[SessionInfo], task: str) -> Iterator[Record]:
    """As each treatment ran it."""
    for session in sessions:
        if task in session.designs:
            for treatment in session.study.treatments or [""]:
                yield under(treatment, session.designs[task])


def _table_of_records(task: str, records: list[Row]) -> Table:
    """For a task whose code has left the study: a column for everything that was stored."""
    examples = {name: value for row in records for name, value in row.items() if value is not None}
    columns = {column.name: column for column in tables.WHO}
    for name, value in examples.items():
        kind: Any = "time" if name == "at" else STORED_TYPES.get(type(value), "text")
        columns.setdefault(name, Column(name, kind, "As stored with the answer"))
    return Table(task, "answer, as stored", tuple(columns.values()))


def _design_rows(sessions: list[SessionInfo]) -> Iterator[Row]:
    for session in sessions:
        study = session.study.formerly | session.designs["study"]
        designs = session.designs | {"study": {"format_version": tables.FORMAT_VERSION} | study}
        for app, design in designs.items():
            for setting, value in design.items():
                text = json.dumps(value, ensure_ascii=False)
                yield {"session": session.code, "app": app, "setting": setting, "value": text}


def _of_known(combine: Callable[[list[Any]], Any], values: Iterable[Any]) -> Any:
    known = [value for value in values if value is not None]
    return combine(known) if known else None


def _who(person: Person) -> Row:
    return {"session": person.session.code, "participant": person.code}


def _iso(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
