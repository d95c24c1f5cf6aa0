"""The trial loop, over a real websocket."""

import asyncio
import json

import pytest
import requests
import websockets

from benchmarks.harness.people import lost_answers
from benchmarks.harness.servers import Server
from tests.support import SHORT, edit, exported, run, take_part

REPORT = 7  # the first paid report of the urn task
GOOD = {"mean": 60, "sd": 10}


def at_first_report(server):
    session = server.create_session("urn_task", 1, **SHORT)
    return session, take_part(server, session["link"], leave_after=REPORT)


def exchange(server, person, *messages, task="urn_task"):
    """What the server says on connecting, then its reply to each message."""

    async def talk():
        url = f"ws://127.0.0.1:{server.port}/trials/{person.code}/{task}"
        async with websockets.connect(url) as socket:
            replies = [json.loads(await socket.recv())]
            for message in messages:
                await socket.send(json.dumps(message) if isinstance(message, dict) else message)
                replies.append(json.loads(await socket.recv()))
            return replies

    return run(talk())


def own(server, person):
    return {key: record for key, record in server.stored_answers().items() if key[0] == person.code}


def test_bad_answers_are_refused_and_change_nothing(server):
    _, person = at_first_report(server)
    before = own(server, person)
    answers = [
        *(
            {"mean": mean, "sd": 1}
            for mean in (0, 100, float("nan"), float("inf"), "60", True, None, [60])
        ),
        *({"mean": 50, "sd": sd} for sd in (0.4, 29, -5, float("nan"))),
        {"mean": 60},
        {},
        GOOD | {"earned": {"reports": "1000"}},
    ]
    messages = [
        *({"step": REPORT, "answer": answer} for answer in answers),
        {"step": str(REPORT), "answer": GOOD},
        {"step": REPORT, "answer": GOOD, "response_ms": -1},
        *("", "{", "null", "[" * 2000, b"\xff"),
        json.dumps({"step": REPORT, "answer": GOOD}) + " " * 5000,
    ]
    current, *replies = exchange(server, person, *messages)
    assert current["screen"] == "report"
    for reply in replies:
        assert (reply["refused"], reply["step"], reply["view"]) == (
            "invalid",
            REPORT,
            current["view"],
        )
    assert own(server, person) == before


def test_a_first_answer_is_final_and_no_step_can_be_skipped(server):
    _, person = at_first_report(server)
    other = {"mean": 20, "sd": 5}
    messages = [(REPORT + 1, other), (REPORT, GOOD), (REPORT, GOOD), (REPORT, other)]
    _, *replies = exchange(server, person, *({"step": s, "answer": a} for s, a in messages))
    assert [reply.get("refused") for reply in replies] == ["stale", None, "stale", "stale"]
    stored = own(server, person)
    assert len(stored) == REPORT + 1
    assert stored[person.code, "urn_task", REPORT]["mean"] == 60


def test_of_two_racing_tabs_one_wins(server):
    _, person = at_first_report(server)

    async def race():
        tabs = [
            asyncio.to_thread(
                exchange, server, person, {"step": REPORT, "answer": GOOD | {"mean": m}}
            )
            for m in (30, 70)
        ]
        return [replies[1] for replies in await asyncio.gather(*tabs)]

    [winner] = [m for m, reply in zip((30, 70), run(race()), strict=True) if "refused" not in reply]
    assert own(server, person)[person.code, "urn_task", REPORT]["mean"] == winner


def test_a_task_cannot_be_seen_before_its_page_or_left_before_its_end(server):
    session = server.create_session("all_tasks", 1)
    person = take_part(server, session["link"], leave_after=1)
    assert exchange(server, person, task="optimal_stopping") == [{"error": "not_started"}]
    assert requests.post(server.url + person.page.path).url.endswith(person.page.path)
    assert requests.get(f"{server.url}/p/{person.code}/payment/Payment/5").url.endswith(
        person.page.path
    )


def test_a_failed_write_stores_nothing_and_the_answer_can_be_sent_again(server):
    _, person = at_first_report(server)
    message = {"step": REPORT, "answer": GOOD}
    server.sql(
        "CREATE TRIGGER fault BEFORE UPDATE ON belieflab_run BEGIN SELECT RAISE(ABORT, 'full'); END"
    )
    try:
        assert exchange(server, person, message)[1] == {"error": "server"}
    finally:
        server.sql("DROP TRIGGER fault")
    assert len(own(server, person)) == REPORT
    assert exchange(server, person, message)[1]["step"] == REPORT + 1


@pytest.mark.parametrize("kill", [True, False])
def test_a_restart_with_edited_settings_loses_and_redraws_nothing(study, kill):
    with Server(study) as server:
        session, person = at_first_report(server)
        _, before = exchange(server, person, {"step": REPORT, "answer": GOOD})
        server.stop(kill)
        edit(study / "settings.py", "urn_seed=6", "urn_seed=7")
        edit(study / "belieflab/tasks/urn/design.py", "seed: int = 6", "seed: int = 7")
        server.start()
        assert exchange(server, person) == [before]
        assert lost_answers([person], server.stored_answers()) == 0
        take_part(server, person.page.path)
        assert [row["status"] for row in exported(server, session)["participants"]] == ["finished"]


def test_a_huge_message_is_cut_off_unread(server):
    _, person = at_first_report(server)
    with pytest.raises(websockets.ConnectionClosed, match="1009"):
        exchange(server, person, "x" * 20_000)
    assert exchange(server, person)[0]["step"] == REPORT
