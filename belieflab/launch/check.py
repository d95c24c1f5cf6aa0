"""`belieflab check`: what would go wrong at launch, and what the study would cost."""

import os
from collections.abc import Iterator, Sequence
from decimal import Decimal
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from belieflab.errors import InputError
from belieflab.experiment import internals
from belieflab.experiment.internals import settings
from belieflab.launch.budget import Forecasts, budget
from belieflab.launch.rehearsal import rehearsals
from belieflab.launch.wording import unknown_treatments, wording_problems
from belieflab.progress import progress
from belieflab.study.arms import Plan
from belieflab.study.design import PLACEHOLDER, StudyDesign, dump_designs, is_ours, read_designs
from belieflab.study.personal_data import personal_data_problems
from belieflab.study.registry import tasks
from belieflab.study.translation import untranslated
from belieflab.study.workspace import session_config
from belieflab.tasks.design import Design

USUAL_SIZE = 100
SHORTEST_SECRET = 12
NEAR_MISS = 0.85  # difflib's similarity of two names


def check_launch(names: Sequence[str], participants: int | None) -> tuple[list[str], int]:
    """The lines to print, and how many of them are problems."""
    if participants is not None and participants < 1:
        raise InputError("--participants must be 1 or more.")
    internals.check_templates()
    names = names or [config["name"] for config in settings.SESSION_CONFIGS if is_ours(config)]
    database = "Postgres" if internals.engine.name != "sqlite" else internals.sqlite_file()
    sections = {"Server": ([f"The database is ready: {database}."], list(_server_problems()))}
    forecasts = Forecasts()
    for name in progress(names, "Checking"):
        sections[name] = _check_config(session_config(settings, name), participants, forecasts)
    lines = []
    for title, (facts, problems) in sections.items():
        lines += [title, *(f"  {fact}" for fact in facts), *(f"  PROBLEM: {p}" for p in problems)]
    return lines, sum(len(problems) for _, problems in sections.values())


def _server_problems() -> Iterator[str]:
    yield from internals.missing_app_problems()
    yield from unknown_treatments([settings.SESSION_CONFIG_DEFAULTS, *settings.SESSION_CONFIGS])
    yield from personal_data_problems(Path())
    if settings.AUTH_LEVEL != "STUDY":
        yield f"AUTH_LEVEL is {settings.AUTH_LEVEL!r}, so data is open to anyone. Use 'STUDY'."
    if settings.DEBUG:
        yield "DEBUG is on, so participants can see the server's internals."
    secrets = {
        "The admin password": settings.ADMIN_PASSWORD,
        "SECRET_KEY": settings.SECRET_KEY,
        "OTREE_REST_KEY": os.getenv("OTREE_REST_KEY", ""),
    }
    source = Path("settings.py").read_text(encoding="utf-8")
    for name, secret in secrets.items():
        if len(secret) < SHORTEST_SECRET:
            yield f"{name} is shorter than {SHORTEST_SECRET} characters."
        elif secret in source:
            yield f"{name} is written in settings.py, where git will keep it. Move it to .env."
    if PLACEHOLDER in Path("welcome/consent.html").read_text(encoding="utf-8"):
        yield "welcome/consent.html still holds the placeholder paragraph."
    language = settings.LANGUAGE_CODE
    if not language.startswith("en") and (missing := untranslated(Path(), language)):
        yield (
            f"{len(missing)} texts would appear in English, such as {missing[0][:60]!r}. "
            f"Run `belieflab translate {language}` and fill them in."
        )
    for room in internals.ROOM_DICT.values():
        try:
            if room.has_participant_labels:
                room.get_participant_labels()
        except InputError as error:
            yield f"The seat labels of room {room.name} cannot be used: {error}"


def _check_config(
    config: dict[str, Any], participants: int | None, forecasts: Forecasts
) -> tuple[list[str], list[str]]:
    try:
        designs = read_designs(config, settings)
    except InputError as error:
        return [], [str(error)]
    plan, fee = Plan(dump_designs(designs)), Decimal(str(config["participation_fee"]))
    study = plan.study
    facts, problems = budget(plan, fee, participants or study.target or USUAL_SIZE, forecasts)
    every = (design for own in plan.treatments.values() for design in own.values())
    facts += dict.fromkeys(fact for design in every for fact in design.facts())
    problems += wording_problems(rehearsals(plan, fee))
    if others := [app for app in config["app_sequence"][1:-1] if app not in designs]:
        facts.append(f"Payoffs from {', '.join(others)} are not in these figures.")
    return facts, [*study.code_problems(), *_misspelt(config), *problems]


def _misspelt(config: dict[str, Any]) -> Iterator[str]:
    """Other apps may have settings of any name, so only near misses of ours are reported."""
    designs: list[type[Design]] = [StudyDesign, *(task.design for task in tasks().values())]
    ours = [design.prefix + name for design in designs for name in design.model_fields]
    for name in sorted(config.keys() - {*ours, "name", "app_sequence", "display_name", "doc"}):
        near = get_close_matches(name, ours, 1, NEAR_MISS)
        near = near or [own for own in ours if own.endswith(f"_{name}")]
        if near:
            yield f"{name} is not a setting of ours. Is it meant to be {near[0]}?"
