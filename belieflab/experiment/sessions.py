"""A session's designs and secret seed: checked and stored at creation, then only read."""

import json
import secrets
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Any

from sqlalchemy import select
from sqlalchemy.engine import Connection

from belieflab.errors import InputError
from belieflab.experiment.internals import Session, connection, settings
from belieflab.experiment.schema import setups
from belieflab.hosting import rehearsing
from belieflab.tasks.people import SessionInfo
from belieflab.tasks.study import TASKS, StudyDesign, dump_designs, is_ours, read_designs


@dataclass(frozen=True)
class Setup:
    seed: str
    stored: dict[str, dict[str, Any]]
    study: StudyDesign
    designs: dict[str, Any]  # by task


def store_setup(session: Session, transaction: Connection) -> None:
    """Raises InputError if the new session's settings are wrong."""
    if not is_ours(session.config):
        return
    designs = read_designs(session.config, settings)
    problems = designs["study"].code_problems()
    if problems and not (session.is_demo or rehearsing()):
        raise InputError(" ".join(problems))
    transaction.execute(
        setups.insert(),
        session_id=session.id,
        seed=secrets.token_hex(16),
        designs=json.dumps(dump_designs(designs)),
    )


@lru_cache(maxsize=64)
def setup_of(session_code: str) -> Setup:
    query = select([setups]).select_from(setups.join(Session)).where(Session.code == session_code)
    row = connection().execute(query).first()
    stored = json.loads(row.designs)
    designs = {app: TASKS[app].design(**stored[app]) for app in stored if app in TASKS}
    return Setup(row.seed, stored, StudyDesign(**stored["study"]), designs)


def session_info(session: Session) -> SessionInfo:
    # The fee is read each time, since oTree's "Edit" tab can change it.
    fee = Decimal(session.config["participation_fee"])
    stored = setup_of(session.code).stored
    return SessionInfo(session.code, session.config["name"], stored, fee, session.is_demo)
