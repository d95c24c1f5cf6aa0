"""The paper's analysis against statsmodels, on regressors that are built here from scratch."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats

from belieflab.analysis.urn import analyze
from tests.analysis.urn.samples import everyone, group, urns

TERMS = ["signal", "prior", "signal_x_dollar", "signal_x_streak", "confirmation"]


@pytest.fixture(scope="module")
def table():
    people = everyone(1, sliders="uncapped")
    gambler = group("gamblers_fallacy", 1, sliders="uncapped").assign(participant="contrary")
    streak = gambler["second_draws"].str.endswith(("RRR", "BBB"))
    gambler.loc[streak, "posterior_mean"] = 100 - gambler["posterior_mean"]
    return pd.concat([people.drop(index=range(20, 30)), gambler], ignore_index=True)


@pytest.fixture(scope="module")
def results(table):
    return analyze({"urn_task": table.sample(frac=1, random_state=0)})


def shapes(rows, stage):
    m, s = rows[f"{stage}_mean"] / 100, rows[f"{stage}_sd"] / 100
    a = m**2 * (1 - m) / s**2 - m
    return a, a * (1 - m) / m


def oracle(rows, **options):
    (a0, b0), (a, b) = shapes(rows, "prior"), shapes(rows, "posterior")
    k, n = rows["second_draws"].str.count("R"), rows["second_draws"].str.len()
    c = abs(stats.beta.cdf(a0 / (a0 + b0), a0, b0) - stats.beta.cdf(k / n, a0, b0))
    fits = {}
    for number, y, prior, balls, end in [(12, a, a0, k, "RRR"), (13, b, b0, n - k, "BBB")]:
        streak = rows["second_draws"].str[-3:] == end
        columns = [balls, prior - 1, balls * rows["dollar_urn"], balls * streak, c]
        data = pd.DataFrame(dict(zip(TERMS, columns, strict=True))).assign(y=y - 1)
        fits[number] = smf.ols("y ~ 0 + signal + prior", data).fit(**options)
        fits[number + 2] = smf.ols("y ~ 0 + " + " + ".join(TERMS), data).fit(**options)
    data = {
        "y": (rows["posterior_sd"] / 100) ** 2,
        "bayes_variance": stats.beta.var(a0 + k, b0 + n - k),
    }
    return fits | {16: smf.ols("y ~ bayes_variance", pd.DataFrame(data)).fit(**options)}


@pytest.fixture(scope="module")
def fits(table):
    clusters = {"groups": pd.factorize(table["participant"])[0]}
    pooled = oracle(table, cov_type="cluster", cov_kwds=clusters, use_t=True)
    return {"all": pooled} | {who: oracle(rows) for who, rows in table.groupby("participant")}


def test_coefficients_errors_and_tests_agree_with_statsmodels(results, fits):
    assert len(results.urn_coefficients) == 16 * len(fits)
    for row in results.urn_coefficients.itertuples():
        term = row.term.replace("constant", "Intercept")
        null = int(term in ("signal", "prior", "bayes_variance"))
        test = fits[row.participant][row.equation].t_test(f"{term} = {null}")
        expected = [test.effect.item(), test.sd.item(), test.pvalue.item()]
        assert [row.estimate, row.std_error, row.p_value] == pytest.approx(expected, rel=1e-6)


def test_fit_statistics_agree_with_statsmodels(results, fits):
    for row in results.urn_fit_quality.itertuples():
        fit = fits[row.participant][row.equation]
        found = [row.observations, row.r2, row.adjusted_r2, row.aic, row.bic]
        assert found == pytest.approx([fit.nobs, fit.rsquared, fit.rsquared_adj, fit.aic, fit.bic])


def table_1(fit, model, level):
    def side(equation, hypothesis):
        test = fit[equation].t_test(hypothesis)
        return np.sign(test.tvalue.item()) * (test.pvalue < level)

    def sides(hypothesis):
        return [side(number, hypothesis) for number in ((12, 13), (14, 15))[model == "complete"]]

    labels = {
        "overinference": 1 in sides("signal = 1"),
        "underinference": -1 in sides("signal = 1"),
        "base_rate_overuse": 1 in sides("prior = 1"),
        "base_rate_neglect": -1 in sides("prior = 1"),
    }
    if model == "complete":
        red, blue = sides("signal + signal_x_dollar = 1")
        term = "signal_x_dollar"
        t = (fit[14].params[term] - fit[15].params[term]) / np.hypot(
            fit[14].bse[term], fit[15].bse[term]
        )
        critical = stats.t.isf(level / 2, 2 * fit[14].df_resid)
        labels |= {
            "confirmation": -1 in sides("confirmation = 0"),
            "disconfirmation": 1 in sides("confirmation = 0"),
            "optimism": red == 1 or blue == -1,
            "pessimism": red == -1 or blue == 1,
            "good_news": t > critical,
            "bad_news": t < -critical,
            "hot_hand": 1 in sides("signal + signal_x_streak = 1"),
            "gamblers_fallacy": -1 in sides("signal + signal_x_streak = 0"),
            "overconfidence": side(16, "bayes_variance = 1") == -1,
            "underconfidence": side(16, "bayes_variance = 1") == 1,
        }
    return labels


def test_labels_follow_table_1(results, fits):
    groups = results.urn_published_labels.groupby(["participant", "model", "correction"])
    for (who, model, correction), rows in groups:
        expected = table_1(fits[who], model, {"none": 0.05, "sidak": 0.004652}[correction])
        assert dict(zip(rows["bias"], rows["detected"], strict=True)) == expected
        if (model, correction) == ("complete", "none"):
            main = results.urn_biases.query("participant == @who and method == 'published'")
            assert dict(zip(main["bias"], main["detected"], strict=True)) == expected


@pytest.mark.parametrize("bias", ["overinference", "base_rate_neglect", "optimism", "hot_hand"])
def test_the_effect_of_a_lone_exact_bias_is_the_distance_from_bayes(bias):
    rows = group(bias, 1, sliders="uncapped", mean_noise=0, sd_noise=0)
    (a0, b0), draws = shapes(rows, "prior"), rows["second_draws"].str
    bayes = stats.beta(a0 + draws.count("R"), b0 + draws.count("B"))
    acts = {"optimism": rows["dollar_urn"] == 1, "hot_hand": draws.endswith(("RRR", "BBB"))}
    gaps = pd.DataFrame(
        {
            "mean_effect": abs(rows["posterior_mean"] - 100 * bayes.mean()),
            "variance_effect": abs(rows["posterior_sd"] ** 2 - 1e4 * bayes.var()),
        }
    )[acts.get(bias, rows["task"] > 0)]
    found = analyze({"urn_task": rows}).urn_effects.set_index("bias").loc[bias, list(gaps)]
    assert found.tolist() == pytest.approx(gaps.mean().tolist())


def test_an_exact_bayesian_is_not_labelled_for_floating_point_error():
    rows = group("bayesian", 2, sliders="unrounded", mean_noise=0, sd_noise=0)
    assert not analyze({"urn_task": rows}).urn_published_labels["detected"].any()


@pytest.mark.parametrize(
    ("share", "unknown"), [(0, {"signal_x_dollar"}), (1, {"signal", "signal_x_dollar"})]
)
def test_what_the_data_cannot_identify_is_never_a_number(share, unknown):
    results = analyze({"urn_task": group("bayesian", 3, urns(dollar_share=share))})
    complete = results.urn_coefficients.query("equation in (14, 15)")
    hidden = complete["term"].isin(unknown)
    assert complete.loc[hidden, ["estimate", "std_error", "p_value"]].isna().all(axis=None)
    assert complete.loc[~hidden, ["estimate", "std_error", "p_value"]].notna().all(axis=None)
    assert (complete["identified"] == ~hidden).all()
    assert not results.urn_biases.query("bias == 'good_news'")["testable"].any()
