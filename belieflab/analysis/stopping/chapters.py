"""The price task's chapter of the report."""

import pandas as pd

from belieflab.analysis.findings import Chapter, Finding, PersonView
from belieflab.analysis.stopping import figures
from belieflab.analysis.stopping.comparisons import BIC_TIE, with_actual_samples
from belieflab.analysis.stopping.figures import NAMES
from belieflab.analysis.stopping.results import Results
from belieflab.analysis.stopping.ttests import ALPHA, CAUCHY_SCALES

SOURCE = "Models and comparisons follow van de Wouw, McKay and Furl (2024). "
CONVENTIONS = {
    "corrected": "Corrected conventions: a fit uses only the prices that the person saw.",
    "published": "Published conventions: these reproduce the authors' numbers, and under the value"
    " scheme they use prices that the person never saw.",
}
TESTS_NOTE = (
    "Two-sided t-tests on each person's mean; p is Bonferroni-corrected for the rows of this table."
    " BF10 is the JZS Bayes factor at three Cauchy scales: above 3 is evidence of a difference,"
    " below 1/3 evidence of none."
)
LOSS_UNITS = {"money": "money forgone", "stars": "stars forgone", "value": "extra price paid"}
# Columns whose numbers differ too much in size to share their decimals.
MIXED_SCALES = ["mean_first", "mean_second", "difference", "parameter", "median_parameter"]
MIXED_SCALES += CAUCHY_SCALES
HEADINGS = {
    "cohens_d": "d",
    "bonferroni_p": "p",
    "bf10_narrow": "BF10 0.5",
    "bf10": "BF10 0.71",
    "bf10_wide": "BF10 1",
    "mean_bic": "mean BIC",
    "bic": "BIC",
}


def chapter(results: Results) -> Chapter:
    if results.stopping_means.empty:
        findings = [Finding("Sampling", "Nobody has finished a sequence yet.")]
    else:
        candidates = [
            _against_observer(results, "samples", "Sampling", "Prices seen per sequence"),
            _against_observer(results, "rank", "Ranks", "Rank of the price taken (1 is cheapest)"),
            _conditions(results, "samples"),
            _conditions(results, "rank"),
            _losses(results),
            *(_models(results) if len(results.stopping_fits) else ()),
            _ratings(results.stopping_rating_agreement),
        ]
        findings = [finding for finding in candidates if finding]
    source = SOURCE + CONVENTIONS[results.conventions]
    return Chapter("The price task", source, findings, _people(results), results.left_out)


def _against_observer(results: Results, measure: str, title: str, axis: str) -> Finding:
    tests = _tests(results, "observer", measure)
    words = {
        "samples": ("saw fewer prices than", "saw more prices than"),
        "rank": ("took better-ranked prices than", "took worse-ranked prices than"),
    }[measure]
    parts = []
    for test in tests[tests["second"] == "objective_observer"].itertuples():
        if test.note:
            verb = "could not be tested against"
        elif test.bonferroni_p < ALPHA:
            verb = words[int(test.difference > 0)]
        else:
            verb = "did not differ significantly from"
        means = f"mean {measure} {test.mean_first:.2f} against {test.mean_second:.2f}"
        parts.append(f"In {test.condition}, people {verb} the ideal observer ({means}).")
    sentence = " ".join(parts) or "No ideal observer could be run on these prices."
    table = _test_table(tests, condition="condition", second="against", n_first="people")
    figure = figures.agents(results.stopping_means, measure, axis)
    note = f"The sentence is about the observer that values prices, not ratings. {TESTS_NOTE}"
    return Finding(title, sentence, figure, table, note)


def _conditions(results: Results, measure: str) -> Finding | None:
    tests = _tests(results, "conditions", measure)
    if tests.empty:
        return None
    pairs = [
        f"{test.first} ({test.mean_first:.2f}) and {test.second} ({test.mean_second:.2f})"
        for test in tests[tests["bonferroni_p"] < ALPHA].itertuples()
    ]
    if pairs:
        sentence = f"The conditions differ in mean {measure}: {'; '.join(pairs)}."
    elif tests["t"].isna().all():
        sentence = f"There are too few people, or too little variation, to test mean {measure}."
    else:
        sentence = f"No two conditions differ significantly in mean {measure}."
    table = _test_table(tests, first="first", second="second")
    return Finding(f"{measure.capitalize()} by condition", sentence, None, table, TESTS_NOTE)


def _losses(results: Results) -> Finding | None:
    losses = results.stopping_losses
    if losses.empty:
        return None
    means = losses.groupby(["condition", "payoff_scheme"], sort=False)["left_on_table"].mean()
    parts = [
        f"{loss:z.{3 if abs(loss) < 1 else 2}f} in {condition} ({LOSS_UNITS[scheme]})"
        for (condition, scheme), loss in means.items()
    ]
    sentence = (
        "Against the best rule for someone who knows the price list, people left on the table,"
        f" per sequence, {', '.join(parts)}."
    )
    table = _test_table(
        _tests(results, "optimum", "payoff"),
        condition="condition",
        mean_first="people",
        mean_second="optimum",
    )
    note = (
        "The rule is run on each person's own sequences, so a lucky person can beat it. The table"
        " gives the reward per sequence or, under the value scheme, the price paid."
    )
    return Finding("Left on the table", sentence, figures.losses(losses, LOSS_UNITS), table, note)


def _models(results: Results) -> list[Finding]:
    models = results.stopping_models
    wins = models.groupby("model")["best_fits"].sum()
    leaders = [NAMES[model] for model in wins.index[wins >= wins.max() - BIC_TIE]]
    lead = f"{leaders[0]} fits" if len(leaders) == 1 else f"{' and '.join(leaders)} tie to fit"
    counts = ", ".join(f"{NAMES[m]} {round(n, 1):g}" for m, n in wins.nlargest(3).items())
    keys = ["condition", "values", "model"]
    best = Finding(
        "Which model fits best",
        f"{lead} the most people best ({counts}). That alone shows no bias: the ideal observer is"
        " not among the models, and is Cost to Sample or Biased Prior with a parameter of 0.",
        figures.best_fits(models),
        _readable(models[[*keys, "people", "mean_bic", "best_fits", "median_parameter"]]),
        "Each person counts once, for the model with their lowest BIC; ties are shared. A negative"
        " cost means that sampling is costly, and a negative prior shift means pessimism.",
    )
    tests = _tests(results, "models", "bic")
    differences = Finding(
        "Differences in BIC",
        f"Mean BIC differs, with a Bayes factor above 3, in {(tests['bf10'] > 3).sum()} of"
        f" {len(tests)} pairs of models.",
        figures.bics(results.stopping_fits),
        _test_table(tests, condition="condition", first="first", second="second"),
        f"A negative difference favours the first model. {TESTS_NOTE}",
    )
    fits = with_actual_samples(results.stopping_fits, results.stopping_means)
    fits = fits.dropna(subset="fitted_samples")
    if fits.empty:
        return [best, differences]
    misses = (fits["fitted_samples"] - fits["samples"]).abs().groupby(fits["model"]).mean()
    errors = ", ".join(f"{miss:.2f} ({NAMES[m]})" for m, miss in misses.sort_values().items())
    sampling = Finding(
        "Fitted against actual sampling",
        f"The fitted models miss a person's mean samples by, on average, {errors}.",
        figures.fitted_sampling(fits),
        _readable(models[[*keys, "samples", "fitted_samples", "correlation", "note"]]),
        "Fitted samples are the model's expected stopping position on the person's own sequences.",
    )
    return [best, differences, sampling]


def _ratings(agreement: pd.DataFrame) -> Finding | None:
    title, known = "Agreement between the two ratings", agreement.dropna(subset="correlation")
    if agreement.empty:
        return None
    reasons = "; ".join(
        f"{note} ({count} of {len(agreement)} people)"
        for note, count in agreement["note"].value_counts().items()
        if note
    )
    if known.empty:
        return Finding(title, f"Agreement cannot be measured: {reasons}.")
    sentence = (
        "A person's first and second ratings of the prices correlate at"
        f" {known['correlation'].mean():.2f} on average."
    )
    table = known.groupby("condition", sort=False, as_index=False)["correlation"].agg(
        people="size", mean="mean", lowest="min"
    )
    figure = figures.by_condition(known, "correlation", "Pearson's r")
    return Finding(title, sentence, figure, table, reasons and f"Not measured where {reasons}.")


def _people(results: Results) -> PersonView:
    outcomes = results.stopping_outcomes
    points = outcomes.assign(agent=outcomes["agent"].map(NAMES | {"participant": "This person"}))
    points["sequence"] += 0.08 * pd.factorize(points["agent"])[0]  # side by side, not on top
    fits = results.stopping_fits.drop(columns=["condition", "nll"])
    return PersonView(points, "sequence", "samples", "agent", tables={"Fits": _readable(fits)})


def _tests(results: Results, comparison: str, measure: str) -> pd.DataFrame:
    tests = results.stopping_tests
    return tests[(tests["comparison"] == comparison) & (tests["measure"] == measure)]


def _test_table(tests: pd.DataFrame, **headings: str) -> pd.DataFrame:
    shown = ["difference", "t", "df", "bonferroni_p", "cohens_d", "bf10_narrow", "bf10"]
    table = tests[[*headings, *shown, "bf10_wide", "note"]]
    if not tests["comparison"].eq("conditions").any():  # a condition keeps the name it was given
        table = table.assign(**{s: table[s].map(_name) for s in ("first", "second") if s in table})
    return _readable(table).rename(columns=headings)


def _name(side: str) -> str:
    """An agent, or a model such as "objective cutoff", in words."""
    return ", ".join(NAMES[word] for word in reversed(side.split()))


def _readable(table: pd.DataFrame) -> pd.DataFrame:
    if "note" in table and table["note"].eq("").all():
        table = table.drop(columns="note")
    names = {name: table[name].map(NAMES) for name in ("values", "model") if name in table}
    for name in table.columns.intersection(MIXED_SCALES):
        names[name] = table[name].map("{:z.4g}".format, na_action="ignore")
    return table.assign(**names).rename(columns=HEADINGS)
