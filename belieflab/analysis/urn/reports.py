"""Check the urn table, and lay it out as arrays with one row for each person."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from belieflab.errors import InputError
from belieflab.tables import URN_TASK
from belieflab.theory import beta, updating

POOLED = "all"  # stands for the participant in the pooled regressions
FEWEST_URNS = 8  # with fewer, a person's own model has too little left to measure noise
NEEDED = [column.name for column in URN_TASK.columns if column.needed]
ANSWERS = ["prior_mean", "prior_sd", "posterior_mean", "posterior_sd"]


@dataclass(frozen=True)
class Panel:
    """Arrays of (people, urns), in fractions. Where `present` is False a cell is only filler."""

    participants: np.ndarray
    present: np.ndarray
    first: updating.Evidence
    second: updating.Evidence
    prior_mean: np.ndarray
    prior_sd: np.ndarray
    posterior_mean: np.ndarray
    posterior_sd: np.ndarray

    def prior_shape(self) -> tuple[np.ndarray, np.ndarray]:
        return beta.shape(self.prior_mean, self.prior_sd)

    def bayes_shape(self) -> tuple[np.ndarray, np.ndarray]:
        """The paper's benchmark: Bayes' rule applied to the person's own first report."""
        a0, b0 = self.prior_shape()
        return a0 + self.second.reds, b0 + self.second.blues


def complete_urns(table: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The checked rows that hold both reports, and who has too few of them to be labelled."""
    table = _checked(table)
    urns = table.dropna(subset=ANSWERS).sort_values(["participant", "task"])
    counts = urns["participant"].value_counts().reindex(table["participant"].unique(), fill_value=0)
    left_out = [
        (participant, _reason(count))
        for participant, count in counts.items()
        if count < FEWEST_URNS
    ]
    return (
        urns[NEEDED].reset_index(drop=True),
        pd.DataFrame(left_out, columns=["participant", "reason"]),
    )


def labelled(urns: pd.DataFrame, left_out: pd.DataFrame) -> pd.DataFrame:
    """The rows of those who get an analysis of their own."""
    return urns[~urns["participant"].isin(left_out["participant"])]


def panel(urns: pd.DataFrame) -> Panel:
    """Lay out rows of `complete_urns`, padding each person to the longest."""
    person, participants = pd.factorize(urns["participant"])
    place = urns.groupby("participant").cumcount().to_numpy()
    row = np.full((len(participants), place.max(initial=0) + 1), -1)
    row[person, place] = np.arange(len(urns))

    def evidence(column: str) -> updating.Evidence:
        flat = updating.evidence(urns["dollar_urn"].tolist(), urns[column].tolist())
        return updating.Evidence(**{name: values[row] for name, values in vars(flat).items()})

    return Panel(
        np.asarray(participants, object),
        row >= 0,
        evidence("first_draws"),
        evidence("second_draws"),
        *(urns[column].to_numpy(float)[row] / 100 for column in ANSWERS),
    )


def by_person(participants: np.ndarray, items: dict, **columns: np.ndarray) -> pd.DataFrame:
    """A long table from arrays of (people, items). `items` holds the columns that name an item."""
    people = pd.DataFrame({"participant": pd.Series(participants, dtype=str)})
    table = people.merge(pd.DataFrame(items), how="cross")
    return table.assign(**{name: values.ravel() for name, values in columns.items()})


def _reason(count: int) -> str:
    if count == 0:
        return "No urn has both reports."
    return (
        f"Finished {count} urn{'s' * (count > 1)}, and a person's own analysis needs "
        f"{FEWEST_URNS}. Counted in the pooled regressions only."
    )


def _checked(given: pd.DataFrame) -> pd.DataFrame:
    if missing := [name for name in NEEDED if name not in given]:
        raise InputError(f"The urn table lacks these columns: {', '.join(missing)}.")
    given = given.reset_index(drop=True)
    table = given[NEEDED].copy()

    def refuse(bad: pd.Series, column: str, rule: str) -> None:
        if bad.any():
            row = given.loc[bad.idxmax()]
            place = (
                f"{row['source']}, row {row['row']}"
                if {"source", "row"} <= set(given)
                else f"The urn table, participant {row['participant']}, task {row['task']}"
            )
            value = "empty" if pd.isna(row[column]) or row[column] == "" else row[column]
            raise InputError(f"{place}: {column} is {value}, but {rule}.")

    for column in ("participant", "first_draws", "second_draws"):
        table[column] = table[column].astype("string").fillna("").astype(str).str.strip()
    for column in ("task", "dollar_urn", *ANSWERS):
        table[column] = pd.to_numeric(table[column], errors="coerce").astype(float)
        filled = given[column].notna() & given[column].astype(object).ne("")
        refuse(table[column].isna() & filled, column, "it must be a number")

    refuse(table["participant"] == "", "participant", "every row needs one")
    refuse(table["participant"] == POOLED, "participant", "the pooled fit has that name: rename it")
    refuse(table["task"] % 1 != 0, "task", "it must be a whole number")
    refuse(table.duplicated(["participant", "task"]), "task", "this person has that task already")
    refuse(~table["dollar_urn"].isin([0, 1]), "dollar_urn", "it must be 0 or 1")
    for column in ("first_draws", "second_draws"):
        table[column] = table[column].str.upper()
        refuse(~table[column].str.fullmatch("[RB]*"), column, "it must be R and B only, as RRB")
    answered = table["posterior_mean"].notna()
    refuse(answered & (table["second_draws"] == ""), "second_draws", "a second report needs draws")
    refuse(answered & table["prior_mean"].isna(), "prior_mean", "the row has a second report")
    for stage in ("prior", "posterior"):
        mean, sd = table[f"{stage}_mean"], table[f"{stage}_sd"]
        refuse(mean.isna() & sd.notna(), f"{stage}_mean", f"{stage}_sd is filled in")
        refuse(sd.isna() & mean.notna(), f"{stage}_sd", f"{stage}_mean is filled in")
        refuse((mean <= 0) | (mean >= 100), f"{stage}_mean", "it must be above 0 and below 100")
        refuse(sd <= 0, f"{stage}_sd", "it must be above 0")
        refuse(
            sd**2 >= mean * (100 - mean),
            f"{stage}_sd",
            "no beta distribution with this row's mean is so wide",
        )
        for column in (f"{stage}_mean", f"{stage}_sd"):
            in_fractions = table[column].max() < (1 if column.endswith("mean") else 0.5)
            refuse(
                table[column].notna() & in_fractions,
                column,
                "it must be in percentage points, and the whole column looks like fractions",
            )
    return table.astype({"task": int, "dollar_urn": int})
