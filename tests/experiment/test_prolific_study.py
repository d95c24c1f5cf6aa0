"""A whole Prolific study on Postgres, as Heroku would run it, down to the bonus list."""

import shlex
import sys
from decimal import Decimal
from fractions import Fraction

import pytest

from benchmarks.harness.servers import Server
from tests.support import PROLIFIC_CODES, rows_of, take_part, wrong_in_quiz

ANNA, BEN, CLEO, DROPOUT, FAILER, RETURNER = (letter * 24 for letter in "abcdef")


def procfile_command(study):
    """The Procfile's command, kept off the network."""
    _, python, *arguments = shlex.split((study / "Procfile").read_text())
    assert python == "python" and arguments[-2:] == ["--host", "0.0.0.0"]
    return [sys.executable, *arguments[:-1], "127.0.0.1"]


def owed(urns, participant):
    """In cents, from the answers and draws alone."""
    total = Fraction()
    for row in (row for row in urns if row["participant"] == participant):
        for stage in ("prior", "posterior"):
            x = {
                name.removeprefix(f"{stage}_"): float(v)
                for name, v in row.items()
                if name.startswith(stage)
            }
            mean_won = x["mean_uniform"] < 1 - (x["mean"] / 100 - x["d"]) ** 2
            miss = (x["sd"] / 100) ** 2 - (x["d1"] - x["d2"]) ** 2 / 2
            total += Fraction(1000, 120) * (mean_won + (x["var_uniform"] < 1 - 4 * miss**2))
        total += int(row["red_balls"]) * int(row["dollar_urn"])
    return int(total + Fraction(1, 2))


def test_from_arrival_to_a_bonus_list_that_is_right_to_the_cent(study, postgres):
    dyno = {"DYNO": "web.1", "DATABASE_URL": postgres.new_database()}
    with Server(study, procfile_command(study), **dyno) as server:

        def arrive(who, **behaviour):
            link = f"/room/prolific?PROLIFIC_PID={who}&STUDY_ID={'5' * 24}&SESSION_ID=9{who[1:]}"
            return take_part(server, link, seed=ord(who[0]), **behaviour)

        server.create_session("prolific", 4, "prolific", **PROLIFIC_CODES)
        codes = {ANNA: arrive(ANNA).code}
        arrive(BEN, leave_after=30)
        arrive(DROPOUT, leave_after=20)
        arrive(FAILER, answer=wrong_in_quiz)
        server.stop(kill=True)
        postgres.control("restart")
        server.start()
        server.create_session("prolific", 4, "prolific", **PROLIFIC_CODES)
        codes |= {who: arrive(who).code for who in (BEN, CLEO)}
        assert arrive(ANNA).code == codes[ANNA]
        last = arrive(RETURNER)
        server.stop(kill=True)  # the completion link has appeared, so all must be stored
        assert "cc=CDONE1" in last.page.text
        server.start()
        server.belieflab("export", "--url", server.url).check_returncode()

    statuses = dict.fromkeys([ANNA, BEN, CLEO], "AWAITING REVIEW")
    statuses |= {DROPOUT: "TIMED-OUT", FAILER: "RETURNED", RETURNER: "RETURNED"}
    (study / "demographics.csv").write_text(
        "Submission id,Participant id,Status,Completion code\n"
        + "".join(f"9{who[1:]},{who},{status},CDONE1\n" for who, status in statuses.items())
    )
    result = server.belieflab("bonus", "export", "--prolific", "demographics.csv")
    urns = rows_of((study / "export/urn_task.csv").read_text(encoding="utf-8"))
    listed = dict(line.split(",") for line in (study / "bonus-001.txt").read_text().split())
    assert {who: 100 * Decimal(amount) for who, amount in listed.items()} == {
        who: owed(urns, code) for who, code in codes.items()
    }
    assert RETURNER in result.stdout.partition("Left out")[0]

    server.belieflab("bonus", "--mark-paid").check_returncode()
    again = server.belieflab("bonus", "export", "--prolific", "demographics.csv")
    assert "Nobody new" in again.stdout and not list(study.glob("bonus-*"))


@pytest.mark.parametrize(
    ("settings", "says"),
    [
        ({}, "needs Postgres"),
        (
            {"DATABASE_URL": "postgres://x@127.0.0.1:1/x", "OTREE_SECRET_KEY": ""},
            "OTREE_SECRET_KEY",
        ),
        ({"DATABASE_URL": "postgres://x@127.0.0.1:1/x"}, "database cannot be opened"),
    ],
)
def test_a_dyno_refuses_to_start_without_postgres_or_secrets(study, settings, says):
    with pytest.raises(RuntimeError, match=says) as error:
        Server(study, procfile_command(study), DYNO="web.1", **settings).start()
    assert "Traceback" not in str(error.value)
