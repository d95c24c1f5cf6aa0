"""The summary that `belieflab power` prints. Plain ASCII, for any Windows console."""

import textwrap

import pandas as pd

from belieflab.simulation.kinds import BAYESIAN
from belieflab.simulation.options import Trial
from belieflab.simulation.power.results import Results

TITLES = {
    "urn_task": "URN TASK",
    "optimal_stopping": "PRICE TASK",
    "law_small_numbers": "PREDICTION TASK",
}
PEOPLE = {
    "urn_task": "People labelled by the calibrated method. False is a label from another family.",
    "law_small_numbers": "People labelled as believers.",
}
STUDIES = (
    "Studies of {n} in which {test} finds the bias, when {biased} have it (found) and when"
    " nobody does (false)."
)
TESTS = {
    ("urn_task", "prevalence"): "the report's leading test, on the count of calibrated labels,",
    ("urn_task", "pooled"): "the published pooled regression, given for comparison only,",
    ("law_small_numbers", "pooled"): "the pooled test",
}
GAP = (
    "Studies of {n} whose t-test finds a gap of {gap:g} samples, when it is there (found) and when"
    " there is none (false): between people and the ideal observer, and between any conditions."
)
WARNING = "Warning: noise alone often makes these tests significant, so do not rely on them:"
TOO_OFTEN = 0.1  # a test whose false rate is clearly above this gets a warning


def summary(results: Results, trial: Trial) -> str:
    parts = ["Percentages have their 95% interval in brackets. --effort 4 halves its width."]
    for app in results.power_rates["app"].unique():
        own = Results(**{name: t[t["app"] == app] for name, t in vars(results).items()})
        parts += [TITLES[app], *_task(app, own, trial)]
    return "\n\n".join(parts)


def _task(app: str, own: Results, trial: Trial) -> list[str]:
    rates, parts = own.power_rates, []
    people = rates[(rates["level"] == "person") & (rates["test"] != "published")]
    if len(people):
        parts.append(_section(PEOPLE[app], _percent(people, "kind", "outcome")))
    if len(own.power_confusion):
        heading = "People whom each model fits best. The analysis has no Bayesian model to choose."
        parts.append(_section(heading, _percent(own.power_confusion, "kind", "best_model")))
    studies = rates[rates["level"] == "study"]
    if app == "optimal_stopping" and len(studies):
        parts += _studies(GAP.format(n=trial.participants, gap=trial.samples_gap), studies, "test")
    else:
        for test, rows in studies.groupby("test", sort=False):
            name = TESTS[app, str(test)]
            heading = STUDIES.format(n=trial.participants, test=name, biased=trial.biased)
            parts += _studies(heading, rows, "kind")
    recovery = own.power_recovery[own.power_recovery["kind"] != BAYESIAN]
    if recovery["estimated"].any():
        heading = "Each person's parameter: medians, and the range that holds 90% of the errors."
        parts.append(_section(heading, _recovered(recovery)))
    left_out = own.power_left_out.itertuples()
    return parts + [_wrap(f"Left out ({r.people} simulated): {r.reason}") for r in left_out]


def _studies(heading: str, rates: pd.DataFrame, rows: str) -> list[str]:
    parts = [_section(heading, _percent(rates, rows, "outcome"))]
    unsound = rates[(rates["outcome"] == "false") & (rates["low"] > TOO_OFTEN)]
    return parts + [_wrap(f"{WARNING} {', '.join(unsound[rows])}.")] * (len(unsound) > 0)


def _percent(table: pd.DataFrame, rows: str, columns: str) -> pd.DataFrame:
    cells = [f"{r.rate:.0%} ({100 * r.low:.0f}-{100 * r.high:.0f})" for r in table.itertuples()]
    wide = table.assign(cell=cells).pivot(index=rows, columns=columns, values="cell")
    order = wide.columns.sort_values(ascending=False)  # found before false
    return wide.loc[table[rows].unique(), order].rename_axis(index=None, columns=None)


def _recovered(recovery: pd.DataFrame) -> pd.DataFrame:
    shown = ["parameter", "true", "estimate", "error_low", "error_high", "correlation"]
    table = recovery.set_index("kind")[shown].rename_axis(index=None)
    return table.dropna(axis=1, how="all")


def _section(heading: str, table: pd.DataFrame) -> str:
    return f"{_wrap(heading)}\n{table.to_string(na_rep='-', float_format='{:.3g}'.format)}"


def _wrap(text: str) -> str:
    return textwrap.fill(text, 80)
