import json
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from belieflab.simulation.casual import casual_answer
from belieflab.tasks import money, prediction, stopping, urn
from belieflab.tasks.quiz import MOST_ATTEMPTS
from belieflab.tasks.walk import Walk
from tests.support import wrong_in_quiz
from tests.tasks.playing import CONTEXT, play

DESIGNS = {
    "urn": (urn.TASK, {"urn_count": 12}),
    "stopping": (stopping.TASK, {"stopping_conditions": "full attention_checks=2 sequences=2"}),
    "prediction": (prediction.TASK, {}),
}
DESIGNS = {name: (task, task.design.from_config(c)) for name, (task, c) in DESIGNS.items()}


@given(st.sampled_from(list(DESIGNS)), st.integers(0, 99), st.floats(0, 0.99))
def test_resuming_anywhere_shows_the_same_step(name, seed, share):
    task, design = DESIGNS[name]
    whole, shown, records = play(task, design, seed=seed)
    cut = int(share * len(records))
    resumed = Walk(task.script(design, CONTEXT), records[:cut])
    assert json.loads(json.dumps(resumed.shown())) == shown[cut]
    assert Walk(task.script(design, CONTEXT), records).tally == whole.tally


@pytest.mark.parametrize("name", DESIGNS)
def test_draws_depend_on_the_secret_seed_and_the_person(name):
    contexts = [CONTEXT, CONTEXT, replace(CONTEXT, seed="x"), replace(CONTEXT, participant="y")]
    first, again, *others = (play(*DESIGNS[name], context)[2] for context in contexts)
    assert first == again
    assert first not in others


def test_records_from_another_script_are_not_resumed():
    _, _, records = play(*DESIGNS["urn"])
    task, design = DESIGNS["prediction"]
    with pytest.raises(RuntimeError, match="steps have changed"):
        Walk(task.script(design, CONTEXT), records)


def test_a_quiz_ends_the_task_after_its_attempts():
    walk, shown, _ = play(*DESIGNS["urn"], replace(CONTEXT, quiz_attempts=2), wrong_in_quiz)
    assert (walk.status, walk.tally.quiz_failures, walk.tally.earnings) == ("failed_quiz", 2, 0)
    assert [s["view"]["attempts_left"] for s in shown[-2:]] == [2, 1]


def test_without_a_limit_nobody_is_stuck_in_the_quiz():
    walk, _, _ = play(*DESIGNS["urn"], answer=wrong_in_quiz)
    assert (walk.status, walk.tally.quiz_failures) == ("finished", MOST_ATTEMPTS)


def test_a_later_blocks_quiz_never_ends_the_study():
    def answer(shown, rng):
        return (casual_answer if shown["topic"] == "known" else wrong_in_quiz)(shown, rng)

    walk, _, _ = play(*DESIGNS["prediction"], replace(CONTEXT, quiz_attempts=2), answer)
    assert walk.status == "finished"


@pytest.mark.parametrize("name", DESIGNS)
def test_a_script_is_too_fast_whatever_time_it_claims(name):
    assert play(*DESIGNS[name], gap=0.01)[0].tally.too_fast
    tally = play(*DESIGNS[name])[0].tally
    assert not tally.too_fast and not tally.constant_answers


def test_constant_answers_are_flagged_and_few_slider_moves_are_not():
    def reporting(mean):
        def answer(shown, rng):
            report = {"mean": mean(rng), "sd": 5, "moves": 2}
            return report if shown["screen"] == "report" else casual_answer(shown, rng)

        return play(*DESIGNS["urn"], answer=answer)[0].tally

    assert reporting(lambda rng: 50).constant_answers
    typist = reporting(lambda rng: rng.randint(20, 80))
    assert not typist.constant_answers and not typist.too_fast


@given(st.integers(0, 10**6), st.integers(1, 1200))
def test_rounding_is_to_the_nearest_cent_with_halves_up(numerator, denominator):
    amount = Fraction(numerator, denominator)
    assert -Fraction(1, 200) < Fraction(money.rounded(amount, 2)) - amount <= Fraction(1, 200)


def test_rounding_up_to_a_coin():
    totals = [money.rounded_up(Decimal(x), Decimal("0.5")) for x in ("7.00", "7.01", "7.50")]
    assert totals == [7, Decimal("7.5"), Decimal("7.5")]
