"""The stored study as tables: for oTree's Data page, the zip download and `belieflab export`."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from otree.api import BasePlayer
from pydantic_core import from_json
from sqlalchemy import select

from belieflab.errors import InputError
from belieflab.experiment import wording
from belieflab.experiment.internals import Participant, Session, connection, db, engine
from belieflab.experiment.other_apps import other_apps
from belieflab.experiment.schema import allocations, answers, runs, setups, wordings
from belieflab.experiment.sessions import session_info
from belieflab.experiment.visits import people_in
from belieflab.files.spreadsheet import as_text
from belieflab.files.zipped import zipped_folder
from belieflab.study.export import (
    CODEBOOK_HEADER,
    Dataset,
    cells,
    codebook,
    contents,
    rows,
    write_export,
)
from belieflab.study.registry import tasks
from belieflab.study.withdrawals import ERASED, withdrawn
from belieflab.tables import Table
from belieflab.tasks.steps import Record

STATIC = Path("_static", "belieflab")
RUNS_AT_ONCE = 50


def data_page_export(table: Table) -> Callable[[list[BasePlayer]], Iterator[list[Any]]]:
    """A table as one of an app's `custom_export` functions."""

    def custom_export(players: list[BasePlayer]) -> Iterator[list[Any]]:
        sessions = sorted({player.session for player in players}, key=lambda session: session.id)
        exported, table_rows = rows(dataset(sessions), table.name)
        yield exported.header
        for row in cells(exported, table_rows):
            yield list(map(as_text, row))

    return custom_export


def custom_export_codebook(players: list[BasePlayer]) -> list[list[str]]:
    return [CODEBOOK_HEADER, *codebook(contents(dataset([])))]


def export_zip(file: IO[bytes], codes: Collection[str]) -> None:
    with zipped_folder(file) as folder:
        export_study(folder, codes)


def export_study(folder: Path, codes: Collection[str]) -> None:
    """Write all tables, the codebook and the instructions as shown, for these sessions or all.

    It needs a new transaction, and shows one moment even while people answer.
    """
    sqlite = engine.name == "sqlite"
    connection().execute("BEGIN" if sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
    sessions = chosen_sessions(codes)
    ours = {session_id for [session_id] in connection().execute(select([setups.c.session_id]))}
    data = dataset([session for session in sessions if session.id in ours])
    used = {task for person in data.people for task in person.attempts}
    others = other_apps({*tasks(), *used}, codes)
    write_export(replace(data, other_apps=others), folder)
    query = select([wordings, Session.code]).select_from(wordings.join(Session))
    query = query.where(Session.id.in_([session.id for session in sessions]))
    versions: Counter[tuple[str, str]] = Counter()  # a wording may be edited during a session
    for row in connection().execute(query.order_by(wordings.c.first_shown)):
        versions[row.code, row.name] += 1
        version = versions[row.code, row.name]
        own = folder / "instructions" / row.code
        own.mkdir(parents=True, exist_ok=True)
        name = f"{row.name}_version{version}" if version > 1 else row.name
        with (own / f"{name}.html").open("w", encoding="utf-8") as file:
            file.write(_standalone(row.name, row.html))


def chosen_sessions(codes: Collection[str]) -> list[Session]:
    """All of them, if no code is given."""
    sessions = db.query(Session).order_by(Session.id).all()
    if unknown := set(codes) - {session.code for session in sessions}:
        raise InputError(f"There is no session {min(unknown)[:40]!r}. See the Sessions page.")
    return [session for session in sessions if session.code in codes or not codes]


def dataset(sessions: list[Session]) -> Dataset:
    erased = db.query(Participant.code).filter(Participant.status == ERASED)
    allocated = select([Participant.code]).select_from(allocations.join(Participant))
    return Dataset(
        [session_info(session) for session in sessions],
        [person for session in sessions for person in people_in(session)],
        _Records(sessions),
        withdrawn={*withdrawn(Path()), *(code for [code] in erased)},
        allocated={code for [code] in connection().execute(allocated)},
    )


class _Records:
    """A person's records in a task. Those of the next people are fetched in the same trip."""

    def __init__(self, sessions: list[Session]) -> None:
        query = select(
            [Participant.code, runs.c.task, runs.c.id],
            runs.c.session_id.in_([session.id for session in sessions]),
        )
        query = query.select_from(runs.join(Participant))
        self._runs: dict[str, list[int]] = defaultdict(list)  # by task, in the export's order
        self._places: dict[tuple[str, str], int] = {}
        self._fetched: dict[int, list[str]] = {}
        for code, task, run_id in connection().execute(
            query.order_by(runs.c.session_id, Participant.id)
        ):
            self._places[code, task] = len(self._runs[task])
            self._runs[task].append(run_id)

    def __call__(self, code: str, task: str) -> list[Record]:
        place = self._places[code, task]
        ahead = self._runs[task][place : place + RUNS_AT_ONCE]
        if ahead[0] not in self._fetched:
            self._fetched = {run_id: [] for run_id in ahead}
            query = select([answers.c.run_id, answers.c.record], answers.c.run_id.in_(ahead))
            found = connection().execute(query.order_by(answers.c.run_id, answers.c.step))
            for run_id, record in found.fetchall():
                self._fetched[run_id].append(record)
        return list(map(from_json, self._fetched[ahead[0]]))


def _standalone(name: str, text: str) -> str:
    style, script = (
        (STATIC / file).read_text(encoding="utf-8") for file in ("style.css", "pictures.js")
    )
    return wording.render("belieflab/kept.html", name=name, text=text, style=style, script=script)
