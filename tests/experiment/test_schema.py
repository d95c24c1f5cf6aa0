import sqlite3
from pathlib import Path

import pytest

from benchmarks.harness.servers import Server
from tests.support import edit, exported, rows_of, take_part

FORMAT_1 = Path(__file__).with_name("format_1.sql")
CONSENT = "    consent = models.BooleanField()\n"


@pytest.fixture(params=["sqlite", "postgres"])
def used(request, study):
    """A stopped server whose database holds one finished and one unfinished person."""
    database = {}
    if request.param == "postgres":
        database["DATABASE_URL"] = request.getfixturevalue("postgres").new_database()
    with Server(study, **database) as server:
        session = server.create_session("demo", 3)
        take_part(server, session["link"])
        leaver = take_part(server, session["link"], leave_after=6)
        server.stop()
        yield server, session, leaver


def test_an_added_field_is_migrated_and_a_removed_one_kept(used):
    server, session, leaver = used
    app = server.folder / "welcome/__init__.py"
    edit(app, CONSENT, CONSENT + "    user = models.IntegerField(initial=7)\n")
    server.start()
    assert 'id="total"' in take_part(server, leaver.page.path).page.text
    table = rows_of(server.api("GET", "/api/export_app?app=welcome").text)
    assert [row["player.user"] for row in table] == ["7"] * 3

    server.stop()
    edit(app, "    user = models.IntegerField(initial=7)\n", "")
    server.start()
    assert 'id="total"' in take_part(server, session["link"]).page.text
    assert server.sql('SELECT sum("user") FROM welcome_player') == [(21,)]


def test_a_changed_field_or_a_newer_format_is_refused(used):
    server, _, _ = used
    app = server.folder / "welcome/__init__.py"
    edit(app, "BooleanField", "StringField")
    with pytest.raises(RuntimeError, match="field consent of welcome_player"):
        server.start()
    edit(app, "StringField", "BooleanField")
    server.sql("UPDATE belieflab_format SET version = 99")
    with pytest.raises(RuntimeError, match="format 99"):
        server.start()
    assert "delete" not in server.log.read_text().lower()


def test_a_format_1_database_opens_whole_and_its_participant_goes_on(study):
    with sqlite3.connect(study / "study-db.sqlite3") as database:
        database.executescript(FORMAT_1.read_text(encoding="utf-8"))
    database.close()
    with Server(study) as server:
        [[code]] = server.sql("SELECT code FROM otree_session")
        before = exported(server, {"code": code})
        finished, unfinished = before["participants"]
        assert [len(before[t]) for t in ("urn_task", "optimal_stopping", "law_small_numbers")] == [
            3,
            6,
            4,
        ]
        take_part(server, f"/InitializeParticipant/{unfinished['participant']}")
        after = exported(server, {"code": code})["participants"]
        assert after[0] == finished and after[1]["status"] == "finished"
        server.belieflab("export").check_returncode()
        assert server.belieflab("audit", "export").returncode == 0


def test_another_currency_never_changes_earlier_payments(used):
    server, session, _ = used
    edit(server.folder / "settings.py", 'CODE = "USD"', 'CODE = "JPY"')
    with pytest.raises(RuntimeError, match="sessions paid in USD"):
        server.start()
    edit(server.folder / "settings.py", 'CODE = "JPY"', 'CODE = "EUR"')
    server.start()
    assert {row["currency"] for row in exported(server, session)["payments"]} == {"USD"}
