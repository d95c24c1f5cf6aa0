"""Edits to a study's wording that would break a page, or leave a gap in it."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from belieflab.errors import InputError
from belieflab.launch.rehearsal import Rehearsal, TaskRehearsal
from belieflab.progress import progress

# `say` leaves a name that it does not know for the browser. Outside `say`, braces stay as typed.
UNFILLED = re.compile(r'data-slot="(\w+)"|(?<![{$])\{(\w+)\}')
TREATMENT = re.compile(r"""words\.treatment\s*[!=]=\s*["']([^"']+)""")
UNSEEN = re.compile(r"<(script|style)\b.*?</\1>", re.DOTALL)


def wording_problems(rehearsals: list[Rehearsal]) -> list[str]:
    try:
        with progress(rehearsals, "Rehearsing") as each:
            return list(dict.fromkeys(problem for one in each for problem in _problems(one)))
    except InputError as error:
        return [str(error)]


def unknown_treatments(configs: list[dict[str, Any]]) -> Iterator[str]:
    """Wording for a misspelt treatment would silently be shown to nobody."""
    given = (config.get("study_treatments") for config in configs)
    known = {name for own in given if isinstance(own, dict) for name in own}
    for path in sorted(Path().glob("*/*.html")):
        for name in TREATMENT.findall(path.read_text(encoding="utf-8", errors="replace")):
            if name not in known:
                yield f"{path.as_posix()}: no treatment is called {name!r}."


def _problems(rehearsal: Rehearsal) -> Iterator[str]:
    yield from _gaps("welcome/consent.html", rehearsal.consent)
    done = rehearsal.tasks()
    for task in done:
        for part in ("instructions", "quiz"):
            yield from _gaps(f"{task.app}/{part}.html", task.variables[part])
        yield from _in_screens(task)
        yield from _in_quiz(task)
    for _, page in rehearsal.endings(done):
        yield from _gaps("payment/page.html", page)


def _in_screens(task: TaskRehearsal) -> Iterator[str]:
    page, file = task.page, task.variables["screens"]
    for screen in {step["screen"] for step in task.steps}:
        if f'id="{screen}-screen"' not in page:
            yield f'{file} has no <template id="{screen}-screen">, which the task shows.'
    for topic in {step["topic"] for step in task.steps if step["screen"] == "instructions"}:
        if f'data-topic="{topic}"' not in task.variables["instructions"]:
            yield f'{task.app}/instructions.html has no page with data-topic="{topic}".'
    # The browser fills in what a step's view holds, and the keys in the app's own script.
    known = {name for step in task.steps for name in step["view"]}
    for script in Path(task.app, "static", task.app).glob("*.js"):
        known.update(re.findall(r"[{,]\s*(\w+)(?=\s*[:,}])", script.read_text(encoding="utf-8")))
    for screen in {step["screen"] for step in task.steps}:
        own = re.search(rf'id="{screen}-screen".*?</template>', task.screens, re.DOTALL)
        yield from _gaps(file, own[0] if own else "", known)


def _in_quiz(task: TaskRehearsal) -> Iterator[str]:
    quizzes = {step["topic"]: step["view"] for step in task.steps if step["screen"] == "quiz"}
    asked = {name for view in quizzes.values() for name in view["questions"]}
    written = Counter(re.findall(r'data-question="([^"]*)"', task.variables["quiz"]))
    for name, count in written.items():
        if count > 1:
            yield f"{task.app}/quiz.html: two questions are called {name}."
        elif quizzes and name not in asked:
            yield (
                f"{task.app}/quiz.html: question {name} would never be asked. Give it a "
                f'data-topic="..." of these: {", ".join(quizzes)}.'
            )


def _gaps(file: str, page: str, known: set[str] | None = None) -> Iterator[str]:
    for slot, typed in UNFILLED.findall(UNSEEN.sub("", page)):
        if typed:
            yield f'{file}: {{{typed}}} would be shown as it is. Put it inside {{{{ say "..." }}}}.'
        elif slot not in (known or ()):
            yield f"{file}: {{{slot}}} is not a name that this page knows, and would print nothing."
