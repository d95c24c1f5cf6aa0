"""The designs that people really met, and how to say where they differed."""

import math
from collections.abc import Iterable, Mapping
from itertools import combinations, product
from typing import Any

import pandas as pd

from belieflab.analysis.findings import Tables
from belieflab.analysis.paper.prose import listed
from belieflab.analysis.settings import in_force, stored_rows

# In which groups differ, best named first.
WAYS = ("wave", "config", "treatment", "condition", "session")
Group = tuple[str, ...]  # a value for each of WAYS


def settings(tables: Tables, app: str, rows: pd.DataFrame) -> dict[Group, dict[str, Any]]:
    """An app's stored settings for each group in `rows`; {} where designs.csv has none."""
    people = tables.get("participants", pd.DataFrame())
    people = people.reindex(columns=["participant", "session", "config", "treatment", "wave"])
    own = rows.reindex(columns=["participant", "session", "condition"]).drop_duplicates()
    known = people.drop_duplicates("participant").set_index("participant")
    own = own.assign(
        session=own["session"].astype(object).fillna(own["participant"].map(known["session"])),
        config=own["participant"].map(known["config"]),
        treatment=own["participant"].map(known["treatment"]),
        wave=own["participant"].map(known["wave"]).map("{:.0f}".format, na_action="ignore"),
    )
    own = own.astype(object).fillna("").drop_duplicates(list(WAYS)).sort_values(list(WAYS))
    groups: list[Group] = list(own[list(WAYS)].itertuples(False, None))
    found: dict[Group, dict[str, Any]] = {group: {} for group in groups}
    designs = tables.get("designs")
    if designs is None or not groups:
        return found
    stored = stored_rows(designs, app)
    names = sorted({setting.rpartition(":")[2] for _, setting in stored})
    session, treatment = WAYS.index("session"), WAYS.index("treatment")
    for group, name in product(groups, names):
        value = in_force(stored, name, group[session], group[treatment])
        if not (isinstance(value, float) and math.isnan(value)):
            found[group][name] = value
    # Without a person's treatment, what it changed is unknown.
    treated = {code for code, setting in stored if ":" in setting}
    return {g: {} if g[session] in treated and not g[treatment] else found[g] for g in groups}


def by_group(sentences: Mapping[Group, Iterable[str]]) -> list[str]:
    """A paragraph of what holds for all groups, then one for each set that shares the rest."""
    holders: dict[str, set[Group]] = {}
    for group, own in sentences.items():
        for sentence in own:
            holders.setdefault(sentence, set()).add(group)
    paragraphs: dict[str, list[str]] = {"": []}
    for sentence, groups in holders.items():
        paragraphs.setdefault(_named(groups, set(sentences) - groups), []).append(sentence)
    return [name + " ".join(own) for name, own in paragraphs.items() if own]


def _named(these: set[Group], others: set[Group]) -> str:
    """The shortest true name for some groups, as "In treatments low and high: "."""
    if not others:
        return ""

    def seen(groups: set[Group], ways: tuple[int, ...]) -> set[Group]:
        return {tuple(group[way] or "(none)" for way in ways) for group in groups}

    choices = (c for size in range(len(WAYS)) for c in combinations(range(len(WAYS)), size + 1))
    ways = next(c for c in choices if seen(these, c).isdisjoint(seen(others, c)))
    cells = sorted(seen(these, ways))
    if len(ways) == 1:
        return f"In {WAYS[ways[0]]}{'s' * (len(cells) > 1)} {listed(cell[0] for cell in cells)}: "
    names = (
        " with ".join(f"{WAYS[way]} {value}" for way, value in zip(ways, cell, strict=True))
        for cell in cells
    )
    return f"In {listed(names)}: "
