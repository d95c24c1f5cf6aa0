"""The counterparts of the paper's Tables 2 to 4 and Figures 4 to 7."""

import pandas as pd

from belieflab.analysis.findings import Finding
from belieflab.analysis.urn import figures
from belieflab.analysis.urn.biases import NO_LABEL, TITLES, in_words
from belieflab.analysis.urn.published import LEVELS
from belieflab.analysis.urn.reports import POOLED
from belieflab.analysis.urn.results import Results

EQUATIONS = {
    12: "(12) red",
    13: "(13) blue",
    14: "(14) red",
    15: "(15) blue",
    16: "(16) variance",
}
TERM_TITLES = {
    "signal": "Balls of the colour",
    "prior": "First report",
    "signal_x_dollar": "Balls \N{MULTIPLICATION SIGN} dollar urn",
    "signal_x_streak": "Balls \N{MULTIPLICATION SIGN} streak",
    "confirmation": "Confirmation measure",
    "bayes_variance": "Bayesian variance",
    "constant": "Constant",
}


def findings(results: Results) -> list[Finding]:
    found = [_pooled(results)] if len(results.urn_reports) else []
    if len(results.urn_biases):
        found += [_quality(results), *(_labels(results, correction) for correction in LEVELS)]
    if len(results.urn_effects):
        found += [
            _effects(results, "mean", "Percentage points", 5),
            _effects(results, "variance", "Squared percentage points", 6),
        ]
    return found


def _pooled(results: Results) -> Finding:
    pooled = results.urn_coefficients.query("participant == @POOLED")
    cells = {(row["term"], row["equation"]): _cells(row) for _, row in pooled.iterrows()}
    rows = [
        [name, *(cells.get((term, equation), ("", ""))[line] for equation in EQUATIONS)]
        for term, title in TERM_TITLES.items()
        for line, name in enumerate((title, ""))
    ]
    fit = results.urn_fit_quality.query("participant == @POOLED")
    rows.append(["Observations", *fit["observations"].map("{:,}".format)])
    for name, column in [("R²", "r2"), ("Adjusted R²", "adjusted_r2")]:
        rows.append([name, *fit[column].map("{:.3f}".format).replace("nan", "")])
    table = pd.DataFrame(rows, columns=["term", *EQUATIONS.values()])

    complete = pooled.query("equation >= 14 and term != 'constant'").dropna(subset="p_value")
    differing = complete[complete["p_value"] < LEVELS["none"]]
    if complete.empty:
        sentence = "There are too few participants to test the pooled coefficients."
    else:
        sentence = (
            f"With everyone pooled, {len(differing)} of the complete model's {len(complete)} "
            "tested slopes differ from Bayes' rule at the 5% level, but these tests also fire "
            "on Bayesians whose reports are merely noisy, so they do not establish a bias."
        )
    note = (
        "The paper's Table 2. Equations 12 and 13 are the baseline model for the shapes a (red) "
        "and b (blue), and 14 to 16 the complete model. Standard errors, "
        "clustered by participant, are in brackets. Stars test against the Bayesian value, which "
        "is 1 for balls, first report and Bayesian variance and otherwise 0: * p < 0.1, "
        "** p < 0.05, *** p < 0.01. R² is uncentred in equations 12 to 15. Use this table to "
        "compare with the paper. Noise alone moves these slopes, and a larger sample does not "
        "cure that."
    )
    return Finding("Published method: pooled regressions", sentence, None, table, note)


def _cells(row: pd.Series) -> tuple[str, str]:
    """The estimate with its stars, and the standard error that goes below it."""
    if not row["identified"]:
        return "not identified", ""
    stars = "*" * sum(row["p_value"] < level for level in (0.1, 0.05, 0.01))
    digits = 5 if row["term"] == "constant" else 3
    error = f"({row['std_error']:.{digits}f})" if pd.notna(row["std_error"]) else ""
    return f"{row['estimate']:z.{digits}f}{stars}", error


def _quality(results: Results) -> Finding:
    fits = results.urn_fit_quality.set_index("equation")
    pooled = fits[fits["participant"] == POOLED]
    own = fits[fits["participant"] != POOLED].groupby("equation").mean(numeric_only=True)
    table = pd.DataFrame(
        {
            "R², pooled": pooled["r2"],
            "mean R²": own["r2"],
            "mean adjusted R²": own["adjusted_r2"],
            "AIC, pooled": pooled["aic"],
            "BIC, pooled": pooled["bic"],
            "mean AIC": own["aic"],
            "mean BIC": own["bic"],
        }
    )
    together, apart = table.loc[[14, 15], ["R², pooled", "mean R²"]].mean()
    sentence = (
        f"Equations 14 and 15 have an average R² of {together:.2f} when pooled, and of {apart:.2f} "
        "when fitted to each person."
        if pd.notna(together) and pd.notna(apart)
        else "The reports vary too little to give equations 14 and 15 an R²."
    )
    note = (
        "The paper's Tables 3 and 4. Means are over the participants' own fits. AIC and BIC "
        "compare only fits to the same data: equation 12 with 14 and 13 with 15, within a column."
    )
    table = table.rename(EQUATIONS).reset_index()
    return Finding("Published method: goodness of fit", sentence, None, table, note)


def _labels(results: Results, correction: str) -> Finding:
    labels = results.urn_published_labels
    labels = labels[labels["correction"] == correction]
    people, rows, labelled = labels["participant"].nunique(), [], {}
    for model in ("baseline", "complete"):
        own = labels[labels["model"] == model]
        labelled[model] = own.loc[own["detected"] == 1, "participant"].nunique()
        for bias, tests in own.groupby("bias", sort=False):
            colours = tests.loc[tests["detected"] == 1, "colour"].value_counts().to_dict()
            rows.append(
                {"model": model, "bias": TITLES[bias], "of": tests["testable"].sum()} | colours
            )
        rows.append({"model": model, "bias": NO_LABEL, "of": people, "": people - labelled[model]})
    counts = pd.DataFrame(rows).reindex(columns=["model", "bias", "of", *figures.COLOURS]).fillna(0)
    counts = counts.astype(dict.fromkeys(figures.COLOURS, int))
    table = counts.drop(columns="").rename(columns={"red": "red only", "blue": "blue only"})
    table.insert(2, "labelled", counts[list(figures.COLOURS)].sum(axis=1))

    sidak = correction == "sidak"
    sentence = (
        f"{'With the Šidák correction' if sidak else 'At the 5% level'}, the paper's rules label "
        f"{labelled['complete']} of {people} participants in the complete model and "
        f"{labelled['baseline']} in the baseline model."
        + " They also label most simulated Bayesians."
        * (not sidak)
    )
    note = (
        f"The paper's Figure 7: each test is at p < {LEVELS['sidak']:.4f}."
        if sidak
        else "The paper's Figure 4. Use these counts to compare with the paper, not to classify "
        "people. Overconfidence here means a "
        "narrower belief than Bayes', which the paper's Table 1 calls underconfidence."
    )
    title = "Published method: labels" + ", corrected" * sidak
    return Finding(title, sentence, figures.counts(counts[counts["of"] > 0]), table, note)


def _effects(results: Results, moment: str, unit: str, number: int) -> Finding:
    groups = results.urn_effects.groupby("bias")[f"{moment}_effect"]
    table = groups.agg(["size", "mean", "sum"]).sort_values("sum", ascending=False)
    table.columns = ["labelled", "average effect", "total"]
    largest = table["average effect"].head(2).map(f"{{:.1f}} {unit.lower()} on average".format)
    sentence = (
        f"By the published labels, false ones included, and counting how many people have each, "
        f"the {moment} is moved most by {in_words(largest)}."
    )
    table = table.rename(TITLES).reset_index()
    note = (
        f"The paper's Figure {number}. The effect is the distance between Bayes' {moment} and "
        "the one that this bias alone would give, on the urns where it can act."
    )
    title = f"Published method: effect on the {moment}"
    return Finding(title, sentence, figures.effects(table, unit), table, note)
