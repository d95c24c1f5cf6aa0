"""Study links: who gets a slot, who gets their old one back, and who gets a page instead."""

import re
from urllib.parse import urlencode

from starlette.datastructures import QueryParams
from starlette.responses import RedirectResponse, Response
from starlette.types import Scope

from belieflab.experiment.internals import ROOM_DICT, Participant, Session, db, session_by_link
from belieflab.experiment.schema import visits
from belieflab.experiment.sessions import setup_of
from belieflab.experiment.visits import begin_visit
from belieflab.experiment.wording import notice
from belieflab.tasks.study import is_ours

LINK = re.compile(r"/(room|join|InitializeParticipant)/([\w-]+)", re.ASCII)
# oTree's admin pages and exports show labels as they are, so these must be harmless there.
LABEL = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,63}")


def admit(scope: Scope) -> Response | None:
    """The page for a request to a study link, or None to let oTree go on with `scope`."""
    link = LINK.fullmatch(scope["path"])
    if link is None or scope["method"] == "POST":
        return None
    kind, name = link.groups()
    given = QueryParams(scope["query_string"]).multi_items()
    query = {key.lower(): value.strip() for key, value in given if value.strip()}
    label = query.get("participant_label") or query.get("prolific_pid", "")

    room = ROOM_DICT.get(name) if kind == "room" else None
    if room and room.has_participant_labels:
        seats = {seat.lower(): seat for seat in room.get_participant_labels()}
        if label.lower() not in seats:
            return notice("seat", 404 if label else 200, unknown_seat=bool(label))
        label = seats[label.lower()]
    elif "{" in label or "%" in label:
        return notice("placeholder", 400)
    elif label and not LABEL.fullmatch(label):
        return notice("malformed", 400)

    if kind == "InitializeParticipant":
        return _keep_labels_unique(scope, name, label)
    session = room.get_session() if room else session_by_link(name)
    ours = session is not None and is_ours(session.config)
    prolific = ours and setup_of(session.code).study.prolific
    if session is None and (room is None or "prolific_pid" in query):
        return notice("closed", 404)
    if not label:
        return notice("missing_id", 400) if prolific else _go_on(scope, query, "")
    if (room and room.use_secure_urls) or not ours:
        return _go_on(scope, query, label)

    ids = _prolific_ids(query) if prolific else {}
    label = label.lower() if prolific else label
    known = _holder(session, label) or (prolific and _in_same_study(session, label, ids))
    if known:
        return _start(known)
    slot = session.pp_set.filter_by(visited=False).order_by(Participant.id).first()
    if slot is None:
        return session_full()
    slot.visited, slot.label = True, label
    begin_visit(slot, **ids)
    return _go_on(scope, query, label)


def session_full() -> Response:
    return notice("full", 404)


def _go_on(scope: Scope, query: dict[str, str], label: str) -> None:
    """Hand oTree the checked label and no other. A label needs no welcome page before it."""
    kept = {key: query[key] for key in ("hash", "welcome_page_ok") if key in query}
    if label:
        kept |= {"participant_label": label, "welcome_page_ok": "1"}
    scope["query_string"] = urlencode(kept).encode()


def _keep_labels_unique(scope: Scope, code: str, label: str) -> Response | None:
    """With one label on two participants, oTree would turn that label away for good."""
    participant = db.query(Participant).filter_by(code=code).first() if label else None
    if participant and is_ours(participant.session.config):
        prolific = setup_of(participant.session.code).study.prolific
        label = label.lower() if prolific else label
        holder = _holder(participant.session, label)
        if holder not in (None, participant):
            return _start(holder)
    return _go_on(scope, {}, label)


def _holder(session: Session, label: str) -> Participant | None:
    return session.pp_set.filter_by(label=label).order_by(Participant.id).first()


def _in_same_study(session: Session, label: str, ids: dict[str, str]) -> Participant | None:
    """Real Prolific sessions are one study if they share a session config or a Prolific study."""
    query = db.query(Participant, visits.c.prolific_study).join(visits)
    for earlier, study_id in query.filter(Participant.label == label).order_by(Participant.id):
        other = earlier.session
        real = setup_of(other.code).study.prolific and not (other.is_demo or session.is_demo)
        same_study = study_id and study_id == ids.get("prolific_study")
        if real and (same_study or other.config["name"] == session.config["name"]):
            return earlier
    return None


def _prolific_ids(query: dict[str, str]) -> dict[str, str]:
    ids = {"prolific_study": query.get("study_id"), "prolific_submission": query.get("session_id")}
    return {name: value.lower() for name, value in ids.items() if value and LABEL.fullmatch(value)}


def _start(participant: Participant) -> Response:
    return RedirectResponse(f"/InitializeParticipant/{participant.code}", 302)
