"""The groups that people fall into, and a task's measures fitted to one group at a time."""

import json
from dataclasses import dataclass

import pandas as pd

from belieflab.analysis.findings import Analysis, Tables
from belieflab.analysis.measures import COLUMNS, FEWEST_PEOPLE, Measure
from belieflab.analysis.plan import unknown
from belieflab.analysis.roster import columns_of, only
from belieflab.errors import InputError
from belieflab.progress import stage

DESIGNED = ("treatment", "condition", "wave")
MOST_VALUES = 6  # a column with more numbers than this is split at its median
MOST_GROUPS = 20  # in a column that is not of the design


@dataclass(frozen=True)
class Factor:
    name: str
    groups: dict[str, pd.Index]  # each one's participants, in the order of comparing

    def among(self, participants: pd.Index) -> "Factor":
        groups = {name: own.intersection(participants) for name, own in self.groups.items()}
        return Factor(self.name, {name: own for name, own in groups.items() if len(own)})

    def splits_like(self, other: "Factor") -> bool:
        return {*map(frozenset, self.groups.values())} == {*map(frozenset, other.groups.values())}


def factor(people: pd.DataFrame, name: str, tables: Tables) -> Factor:
    """People with an empty cell are in no group."""
    if name not in columns_of(people):
        raise InputError(unknown(name, "column", columns_of(people)))
    values = people[name].dropna()
    if pd.api.types.is_numeric_dtype(values):
        if values.nunique() > MOST_VALUES and name not in DESIGNED:
            middle = min(values.median(), values[values < values.max()].max())
            low = values <= middle
            halves = {f"up to {middle:g}": values[low], f"above {middle:g}": values[~low]}
            return Factor(name, {group: own.index for group, own in halves.items()})
        values = values.sort_values(kind="stable").map("{:.12g}".format)
        order = list(values.unique())
    else:
        values = values[values != ""].astype(str)
        designed = _treatments(tables) if name == "treatment" else []
        order = [v for v in dict.fromkeys([*designed, *sorted(set(values))]) if v in set(values)]
    if len(order) > MOST_GROUPS and name not in DESIGNED:
        raise InputError(
            f"{name} has {len(order):,} different values, and at most {MOST_GROUPS} groups can be"
            " compared. Put coarser ones in a file of covariates."
        )
    return Factor(name, {group: values.index[values == group] for group in order})


def _treatments(tables: Tables) -> list[str]:
    """In the order of the config."""
    designs = tables.get("designs", pd.DataFrame(columns=["app", "setting", "value"]))
    lists = designs.query("app == 'study' and setting == 'treatments'")["value"]
    try:
        return [str(name) for text in lists for name in json.loads(text)]
    except (ValueError, TypeError):
        raise InputError("The treatments in designs.csv are damaged. Use the original.") from None


class Measured:
    """One task's measures, in any set of people.

    The unshrunken values of one fit follow a tangent at its mean, and misjudge a group that lies
    far from it. So each group gets a fit of its own.
    """

    def __init__(self, analysis: Analysis, answers: str, tables: Tables, people: pd.DataFrame):
        self.analysis, self.tables, self.people = analysis, tables, people
        self.designed = [factor(people, name, tables) for name in DESIGNED]
        self._answers, self.answers = answers, tables[answers]
        self.participants = people.index[people.index.isin(self.answers["participant"])]
        self.measures: tuple[Measure, ...] = ()
        self._fits: dict[frozenset[str], pd.DataFrame] = {}

    def adopt(self, participants: pd.Index, frame: pd.DataFrame) -> None:
        """Take the task's own fit of these people, and add `person` to it."""
        frame["person"] = frame["participant"].map(self.people["person"])
        self.measures = self.analysis.measures_in(frame)
        self._fits[frozenset(self.participants.intersection(participants))] = frame

    def of(self, participants: pd.Index) -> pd.DataFrame:
        """The rows of `measures` for these people, with `person`."""
        key = frozenset(participants := self.participants.intersection(participants))
        if key not in self._fits:
            self._fits[key] = self.fit(only(self.tables, participants))
        return self._fits[key]

    def fit(self, tables: Tables) -> pd.DataFrame:
        with stage(f"Fitting a part of {self._answers}"):
            if tables[self._answers].empty:
                frame = pd.DataFrame(columns=COLUMNS)
            elif self.analysis.measure:
                frame = self.analysis.measure(tables)
            else:
                frame = self.analysis.analyze(tables, "corrected").measures
        frame = frame.astype(dict.fromkeys(COLUMNS[2:], float))
        return frame.assign(person=frame["participant"].map(self.people["person"]))

    def splits(self, factors: list[Factor], participants: pd.Index) -> list[Factor]:
        """Those that divide this task's people, each in a new way."""
        kept: list[Factor] = []
        for whole in factors:
            own = whole.among(self.participants.intersection(participants))
            foreign = own.name == "condition" and "condition" not in self.answers
            if len(own.groups) > 1 and not foreign and not any(map(own.splits_like, kept)):
                kept.append(own)
        return kept

    def cells(self, participants: pd.Index) -> Factor:
        """The crossing of the design's factors. With none, one group that is named ""."""
        participants = self.participants.intersection(participants)
        factors, groups = self.splits(self.designed, participants), {"": participants}
        for own in factors:
            rest = participants.difference([p for group in own.groups.values() for p in group])
            groups = {
                f"{cell}, {group}".removeprefix(", "): both
                for cell, members in groups.items()
                for group, others in (own.groups | {"(none)": rest}).items()
                if len(both := members.intersection(others))
            }
        return Factor(", ".join(own.name for own in factors), groups)

    def overall(self, participants: pd.Index) -> pd.DataFrame:
        """The rows for a mean of everyone, which then lies between the means of their cells."""
        return self.by_cell(self.cells(participants), participants)

    def by_cell(self, cells: Factor, everyone: pd.Index) -> pd.DataFrame:
        """Everyone's rows from their cell's fit, with `cell`. A small cell has the joint fit's."""
        whole, parts = self.of(everyone), []
        for name, own in cells.groups.items():
            small = len(own) < FEWEST_PEOPLE
            rows = whole[whole["participant"].isin(own)] if small else self.of(own)
            parts.append(rows.assign(cell=name))
        return pd.concat(parts, ignore_index=True)
