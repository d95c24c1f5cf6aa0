import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, stats
from statsmodels.stats.weightstats import CompareMeans, DescrStatsW

from belieflab.analysis.stopping.ttests import jzs_bayes_factor, t_test


@settings(derandomize=True, deadline=None, max_examples=20)
@given(st.floats(-5, 5), st.integers(4, 150), st.sampled_from([0.5, 0.707, 1]))
def test_bayes_factor_is_the_noncentral_t_averaged_over_a_cauchy_effect(t, n, scale):
    t, centre = round(t, 2), t / np.sqrt(n)
    effects = centre + np.linspace(-14, 14, 801) / np.sqrt(n)
    likelihood = stats.nct.pdf(t, n - 1, effects * np.sqrt(n))
    marginal = integrate.trapezoid(likelihood * stats.cauchy.pdf(effects, 0, scale), effects)
    expected = marginal / stats.t.pdf(t, n - 1)
    assert jzs_bayes_factor(t, n - 1, n, scale) == pytest.approx(expected, rel=1e-5)


def test_overwhelming_evidence_is_infinite_not_missing():
    assert jzs_bayes_factor(200, 5000, 5001, 0.707) == np.inf


def test_unpaired_tests_pool_the_variance_and_correct_for_their_number():
    rng = np.random.default_rng(0)
    first, second = rng.normal(1, 1, 20), rng.normal(0, 2, 31)
    row = t_test(first, second, paired=False, comparisons=3)
    expected = CompareMeans(DescrStatsW(first), DescrStatsW(second))
    t, p, df = expected.ttest_ind()
    pooled = np.sqrt((19 * first.var(ddof=1) + 30 * second.var(ddof=1)) / 49)
    assert [row["t"], row["df"], row["bonferroni_p"]] == pytest.approx([t, df, min(1, 3 * p)])
    assert [row["ci_low"], row["ci_high"]] == pytest.approx(expected.tconfint_diff(0.05 / 3))
    assert row["cohens_d"] == pytest.approx(row["difference"] / pooled)


def test_paired_tests_match_scipy():
    first, second = np.random.default_rng(1).normal(size=(2, 15))
    row, expected = t_test(first, second, paired=True), stats.ttest_rel(first, second)
    ours = [row[name] for name in ("t", "p", "df", "ci_low", "ci_high")]
    assert ours == pytest.approx([*expected, expected.df, *expected.confidence_interval()])


@pytest.mark.parametrize("first", [[], [1.0], [1.0, 2.0, 3.0]])
def test_an_impossible_test_says_why(first):
    row = t_test(np.array(first), np.array(first) + 1, paired=True)
    assert row["note"].startswith("no test")
    assert "t" not in row
