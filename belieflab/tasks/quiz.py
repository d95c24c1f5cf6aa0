"""The comprehension quiz. Its questions are worded in each app's quiz.html."""

from collections.abc import Mapping
from functools import partial
from typing import Literal

from belieflab.tasks.steps import Answer, Record, Script, Step

# Where failing does not end the study, a person goes on after this many attempts.
MOST_ATTEMPTS = 30


class QuizFailed(Exception):
    """The participant has used up their attempts."""


class QuizAnswer(Answer):
    choices: dict[str, Literal["a", "b", "c", "d"]]


def quiz(key: Mapping[str, str], attempts: int, topic: str = "main", progress: float = 0) -> Script:
    """Ask until each question of `key` has its right option, or `attempts` (if not 0) run out."""
    record: Record = {"wrong": [], "choices": {}}
    for used in range(attempts or MOST_ATTEMPTS):
        view = {
            "questions": list(key),
            "wrong": record["wrong"],
            "choices": record["choices"],
            "attempts_left": attempts - used if attempts else None,
        }
        mark = partial(_mark, key)
        record = yield Step("quiz", view, QuizAnswer, settle=mark, topic=topic, progress=progress)
        if not record["wrong"]:
            return
    if attempts:
        raise QuizFailed


def _mark(key: Mapping[str, str], record: Record) -> Record:
    if record["choices"].keys() != key.keys():
        raise ValueError("every question needs one answer")
    return {"wrong": [name for name, right in key.items() if record["choices"][name] != right]}
