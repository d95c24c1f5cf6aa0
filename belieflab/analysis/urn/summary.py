"""The urn task's chapter of the report: the calibrated findings, then the paper's."""

import numpy as np
import pandas as pd
from scipy.special import betaincinv

from belieflab.analysis.findings import Chapter, Finding, PersonView
from belieflab.analysis.urn import figures, published_summary
from belieflab.analysis.urn.biases import BIASES, FAMILY_OF, NO_LABEL, TITLES, in_words
from belieflab.analysis.urn.calibrated import PARAMETERS
from belieflab.analysis.urn.likelihood import WEIGHTS
from belieflab.analysis.urn.reports import FEWEST_URNS
from belieflab.analysis.urn.results import Results

SOURCE = (
    "Task, model and published method: Gonzalez-Fernandez, Belief Bias Identification. The "
    "calibrated method fits the same model to the logit of each mean and the log of each standard "
    "deviation, and mislabels far fewer people."
)
MOST_NOISE_TESTED = 0.4  # in benchmarks/urn_calibration.py
WEIGHT_TITLES = {
    "signal": "Weight on a ball",
    "prior": "Weight on the first report",
    "extra_dollar_red": "Extra on red, dollar urns",
    "extra_dollar_blue": "Extra on blue, dollar urns",
    "extra_streak": "Extra after a streak",
    "confirmation": "Weight on disconfirmation",
    "variance": "Variance factor",
}
FAMILY_OF_WEIGHT = {WEIGHTS[i]: family for family, own in PARAMETERS.items() for i in own}


def chapter(results: Results) -> Chapter:
    if len(results.urn_biases):
        findings = [_prevalence(results), *_sizes(results)]
    else:
        sentence = f"Nobody has finished the {FEWEST_URNS} urns that labelling a person takes."
        findings = [Finding("Who has which bias", sentence)]
    findings += published_summary.findings(results)
    return Chapter("The urn task", SOURCE, findings, _people(results), results.left_out)


def _prevalence(results: Results) -> Finding:
    labels = results.urn_biases.query("method == 'calibrated'")
    any_label = labels.groupby("participant")["detected"].max()
    table = labels.groupby("bias")[["detected", "testable"]].sum().loc[list(BIASES)]
    untested = table.index[table["testable"] == 0]
    ranked = table["detected"][table["detected"] > 0].sort_values(ascending=False, kind="stable")
    found = ranked[ranked.rank(method="max", ascending=False) <= 4]  # never half of a tie
    sentence = f"{any_label.sum()} of {len(any_label)} participants show at least one bias."
    if len(found):
        sentence += f" Most common: {in_words(found.map('{}'.format))}."

    table = table.drop(untested).rename(TITLES)
    table.loc[NO_LABEL] = (any_label == 0).sum(), len(any_label)
    k, n = table["detected"].to_numpy(), table["testable"].to_numpy()
    shares = pd.DataFrame(
        {
            "bias": table.index,
            "labelled": k,
            "of": n,
            "percent": 100 * k / n,
            "95% low": 100 * np.where(k > 0, betaincinv(k, n - k + 1, 0.025), 0),
            "95% high": 100 * np.where(k < n, betaincinv(k + 1, n - k, 0.975), 1),
        }
    )
    note = (
        "Calibrated method, with Clopper-Pearson intervals. One person can have several labels. "
        "Chance alone labels about 2 in 100 Bayesians. No label means that no bias could be told "
        "from the person's noise, not that there is none."
    )
    noisy = (results.urn_noise[["mean_noise", "sd_noise"]] > MOST_NOISE_TESTED).any(axis=1).sum()
    if noisy:
        note += (
            f" The reports of {noisy} of the {len(any_label)} are noisier than any on which the "
            "method was tested, so read their labels with care: see urn_noise.csv."
        )
    if len(untested):
        names = ", ".join(TITLES[bias].lower() for bias in untested)
        note += f" These urns cannot test for: {names}."
    return Finding("Who has which bias", sentence, figures.prevalence(shares), shares, note)


def _sizes(results: Results) -> list[Finding]:
    estimates = results.urn_weights.dropna(subset="estimate")
    if estimates.empty:
        return []
    labels = results.urn_biases.query("method == 'calibrated' and detected == 1")
    marked = set(zip(labels["participant"], labels["bias"].map(FAMILY_OF), strict=True))
    owners = zip(estimates["participant"], estimates["term"].map(FAMILY_OF_WEIGHT), strict=True)
    estimates = estimates.assign(
        weight=estimates["term"].map(WEIGHT_TITLES), labelled=[pair in marked for pair in owners]
    ).sort_values("term", key=lambda terms: terms.map(WEIGHTS.index), kind="stable")
    groups = estimates.groupby("weight", sort=False)
    table = pd.DataFrame(
        {
            "Bayes": groups["bayesian"].first(),
            "median": groups["estimate"].median(),
            "lower quartile": groups["estimate"].quantile(0.25),
            "upper quartile": groups["estimate"].quantile(0.75),
            "people": groups.size(),
        }
    )
    median = estimates.groupby("term")["estimate"].median()
    if {"signal", "prior"} <= set(median.index):
        sentence = (
            f"The median weight is {median['signal']:.2f} on a new ball and {median['prior']:.2f} "
            "on the first report. Bayes' rule gives both a weight of 1."
        )
    else:
        sentence = f"These data identify {len(median)} of the {len(WEIGHTS)} weights."
    note = (
        "Each mark is one person; a triangle stands for an estimate beyond the axis. A variance "
        "factor below 1 is overconfidence, and a weight on disconfirmation below 0 is confirmation "
        "bias. Weights that a person's data cannot identify are not shown."
    )
    figure = figures.weights(estimates)
    return [Finding("How large the biases are", sentence, figure, table.reset_index(), note)]


def _people(results: Results) -> PersonView:
    reports = results.urn_reports
    x, y = "Bayesian update of the first report (% red)", "Second report (% red)"
    points = pd.DataFrame(
        {
            "participant": reports["participant"],
            x: reports["benchmark_mean"],
            y: reports["posterior_mean"],
            "urn": np.where(reports["dollar_urn"] == 1, "Dollar urn", "Plain urn"),
        }
    )
    biases = results.urn_biases
    names = (biases["bias"].map(TITLES) + ", ").where(biases["detected"] == 1, "")
    joined = names.groupby([biases["participant"], biases["method"]]).sum().astype(str)
    labels = joined.str.removesuffix(", ").replace("", NO_LABEL).reset_index(name="labels")
    own = results.urn_weights
    weights = pd.DataFrame(
        {
            "participant": own["participant"],
            "weight": own["term"].map(WEIGHT_TITLES),
            "Bayes": own["bayesian"],
            "estimate": own["estimate"].map("{:z.2f}".format).replace("nan", "not identified"),
            "standard error": own["std_error"],
        }
    )
    return PersonView(points, x, y, "urn", True, {"Labels": labels, "Calibrated weights": weights})
