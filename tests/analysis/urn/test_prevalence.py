import numpy as np
import pandas as pd
import pytest
from scipy import stats

from belieflab.analysis.urn import BIASES
from belieflab.analysis.urn.prevalence import TESTS, present, prevalence


def labels(people, **counts):
    """The first `counts[bias]` people have that label."""
    rows = [(n, bias, int(n < counts.get(bias, 0))) for n in range(people) for bias in BIASES]
    table = pd.DataFrame(rows, columns=["participant", "bias", "detected"])
    return table.assign(method="calibrated", testable=1)


def test_the_p_values_and_intervals_agree_with_scipy():
    table = prevalence(labels(100, optimism=13, hot_hand=12, bad_news=100)).set_index("bias")
    assert table.index[table["present"] == 1].tolist() == ["optimism", "bad_news", "any"]
    for row in table.itertuples():
        exact = stats.binomtest(row.labelled, 100, 0.05, "greater").pvalue
        assert row.p_value == pytest.approx(min(15 * exact, 1))
        ends = stats.binomtest(row.labelled, 100).proportion_ci()
        assert (row.low, row.high) == pytest.approx(tuple(ends))


def test_false_alarms_stay_under_5_percent_at_the_whole_allowance_for_false_labels():
    for people in (1, 2, 10, 30, 100, 880):
        counts = np.arange(people + 1)
        fires = present(counts, np.full_like(counts, people))
        assert TESTS * stats.binom.pmf(counts, people, 0.05)[fires].sum() <= 0.05


def test_published_labels_and_people_who_cannot_be_tested_are_not_counted():
    own = labels(20, optimism=3, hot_hand=2)
    own["testable"] = ((own["participant"] < 10) & (own["bias"] != "pessimism")).astype(int)
    published = labels(20, overinference=20).assign(method="published")
    table = prevalence(pd.concat([own, published])).set_index("bias")
    assert table.loc["any", ["labelled", "of"]].tolist() == [3, 10]
    assert table.loc["overinference", "labelled"] == 0
    assert table.loc["pessimism", ["share", "p_value"]].isna().all()
    assert table.loc["pessimism", "present"] == 0
