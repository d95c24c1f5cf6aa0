"""The group results: people against benchmarks, conditions, and models against each other."""

from itertools import combinations

import numpy as np
import pandas as pd

from belieflab.analysis.stopping import ttests
from belieflab.tables import Row

OBSERVERS = ("objective_observer", "subjective_observer")
LABELS = ["comparison", "measure", "condition", "first", "second"]
BIC_TIE = 1e-6

# A test's condition, the names of its two sides, and their values for each person.
Contrast = tuple[str, str, str, np.ndarray, np.ndarray]


def all_tests(means: pd.DataFrame, fits: pd.DataFrame) -> pd.DataFrame:
    """Every t-test. Those with the same `comparison` and `measure` are one Bonferroni family."""
    rows = []
    for measure in ("samples", "rank"):
        pairs = [("participant", observer) for observer in OBSERVERS]
        rows += _family("observer", measure, _paired(means, "agent", measure, pairs))
        rows += _family("conditions", measure, _between_conditions(means, measure))
    pairs = [("participant", "optimum")]
    rows += _family("optimum", "payoff", _paired(_with_payoff(means), "agent", "payoff", pairs))
    named = fits.assign(name=fits["values"] + " " + fits["model"])
    pairs = list(combinations(named["name"].unique(), 2))
    rows += _family("models", "bic", _paired(named, "name", "bic", pairs))
    return pd.DataFrame(rows, columns=[*LABELS, *ttests.COLUMNS])


def model_summary(fits: pd.DataFrame, means: pd.DataFrame) -> pd.DataFrame:
    """Mean BIC, how many people each model fits best (ties are shared), and its sampling."""
    is_best = fits["bic"] <= fits.groupby("participant")["bic"].transform("min") + BIC_TIE
    shares = is_best / is_best.groupby(fits["participant"]).transform("sum")
    fits = with_actual_samples(fits.assign(share=shares), means)
    rows = []
    for key, group in fits.groupby(["condition", "values", "model"], sort=False):
        samples = group[["samples", "fitted_samples"]].dropna()
        varies = len(samples) > 2 and np.ptp(samples.to_numpy(), axis=0).min() > 1e-9
        correlation = samples.corr().iloc[0, 1] if varies else np.nan
        note = "" if varies else "no correlation: too few people, or no variation"
        fit = (len(group), group["bic"].mean(), group["share"].sum(), group["parameter"].median())
        rows.append((*key, *fit, *samples.mean(), correlation, note))
    columns = ["condition", "values", "model", "people", "mean_bic", "best_fits"]
    columns += ["median_parameter", "samples", "fitted_samples", "correlation", "note"]
    return pd.DataFrame(rows, columns=columns)


def with_actual_samples(fits: pd.DataFrame, means: pd.DataFrame) -> pd.DataFrame:
    actual = means.loc[means["agent"] == "participant", ["participant", "samples"]]
    return fits.merge(actual, on="participant")


def losses(means: pd.DataFrame) -> pd.DataFrame:
    """What each person left on the table, per sequence: reward forgone, or extra price paid."""
    keys = ["participant", "condition", "payoff_scheme"]
    payoffs = _with_payoff(means)
    own, best = (
        payoffs.loc[payoffs["agent"] == agent, [*keys, "payoff"]].rename(columns={"payoff": name})
        for agent, name in (("participant", "actual"), ("optimum", "optimum"))
    )
    both = own.merge(best, on=keys)
    sign = np.where(both["payoff_scheme"] == "value", -1, 1)
    return both.assign(left_on_table=sign * (both["optimum"] - both["actual"]))


def _with_payoff(means: pd.DataFrame) -> pd.DataFrame:
    by_value = means["payoff_scheme"] == "value"
    return means.assign(payoff=means["price"].where(by_value, means["reward"]))


def _paired(
    frame: pd.DataFrame, side: str, measure: str, pairs: list[tuple[str, str]]
) -> list[Contrast]:
    contrasts = []
    for condition, group in frame.groupby("condition", sort=False):
        wide = group.pivot(index="participant", columns=side, values=measure)
        for first, second in pairs:
            if first in wide and second in wide:
                both = wide[[first, second]].dropna().to_numpy(float)
                contrasts.append((condition, first, second, both[:, 0], both[:, 1]))
    return contrasts


def _between_conditions(means: pd.DataFrame, measure: str) -> list[Contrast]:
    groups = means[means["agent"] == "participant"].groupby("condition", sort=False)[measure]
    return [
        ("", first, second, one.to_numpy(float), other.to_numpy(float))
        for (first, one), (second, other) in combinations(groups, 2)
    ]


def _family(comparison: str, measure: str, contrasts: list[Contrast]) -> list[Row]:
    return [
        dict(zip(LABELS, (comparison, measure, *names), strict=True))
        | ttests.t_test(first, second, comparison != "conditions", len(contrasts))
        for *names, first, second in contrasts
    ]
