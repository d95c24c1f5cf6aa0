"""The comprehension quiz. An app's quiz.html holds its questions and marks their right options."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache, partial
from html.parser import HTMLParser
from typing import Annotated

from pydantic import Field

from belieflab.errors import InputError
from belieflab.tasks.steps import Answer, Context, Record, Script, Step

# Where failing does not end the study, a person goes on after this many attempts.
MOST_ATTEMPTS = 30
NAME = r"[\w-]{1,40}"
RIGHT_MARK = re.compile(r"""\s+data-right(\s*=\s*("[^"]*"|'[^']*'|\w+))?""", re.IGNORECASE)


class QuizFailed(Exception):
    """The participant has used up their attempts."""


class QuizAnswer(Answer):
    choices: dict[str, Annotated[str, Field(pattern=re.compile(rf"^{NAME}\Z"))]]


@dataclass
class Question:
    name: str
    topic: str
    options: list[str] = field(default_factory=list)
    right: list[str] = field(default_factory=list)


def quiz(context: Context, topic: str = "main", progress: float = 0, early: bool = True) -> Script:
    """Ask this topic's questions until all are right. Only an `early` quiz can end the study."""
    key = {one.name: one.right[0] for one in questions_in(context.quiz) if one.topic == topic}
    attempts = context.quiz_attempts if early else 0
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


@lru_cache(maxsize=256)
def questions_in(page: str) -> list[Question]:
    """Raises InputError for a question that nobody could get right."""
    reader = _Reader()
    reader.feed(re.sub(r"(?s)\{#.*?#\}", "", page))
    for one in reader.questions:
        if not re.fullmatch(NAME, one.name):
            raise InputError('each <fieldset> needs a name of one word, as data-question="name".')
        if len(set(one.options)) < len(one.options) or not all(
            re.fullmatch(NAME, value) for value in one.options
        ):
            raise InputError(f'question {one.name} needs a value="..." of its own for each option.')
        if len(one.right) != 1:
            raise InputError(
                f"question {one.name} must have exactly one right option, marked as in "
                '<input type="radio" value="b" data-right>.'
            )
    return reader.questions


def without_key(page: str) -> str:
    """The quiz as a browser gets it."""
    return RIGHT_MARK.sub("", page)


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.questions: list[Question] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        if tag == "fieldset":
            name, topic = given.get("data-question", ""), given.get("data-topic", "main")
            self.questions.append(Question(name, topic))
        if tag == "input" and self.questions:
            self.questions[-1].options.append(value := given.get("value", ""))
            self.questions[-1].right += [value] * ("data-right" in given)


def _mark(key: Mapping[str, str], record: Record) -> Record:
    if record["choices"].keys() != key.keys():
        raise ValueError("every question needs one answer")
    return {"wrong": [name for name, right in key.items() if record["choices"][name] != right]}
