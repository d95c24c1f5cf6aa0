"""What goes in, who is left out, and what the report is given."""

import re

import numpy as np
import pandas as pd
import pytest

from belieflab.analysis.report import render
from belieflab.analysis.urn import BIASES, analyze, chapter
from belieflab.errors import InputError
from belieflab.theory import beta
from tests.analysis.urn.samples import group, urns

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
SECOND = ["posterior_mean", "posterior_sd"]


def leaver(name, finished):
    rows = group(name, 1).head(finished + 1)
    rows.loc[finished, [*SECOND, "second_draws"]] = np.nan, np.nan, ""
    return rows


@pytest.fixture(scope="module")
def results():
    parts = [group("overinference", 3), leaver("optimism", 20), leaver("hot_hand", 3)]
    return analyze({"urn_task": pd.concat([*parts, leaver("bayesian", 0)])})


def test_those_who_left_early_count_as_far_as_their_answers_go(results):
    assert set(results.left_out["participant"]) == {"hot_hand-1", "bayesian-1"}
    observations = results.urn_fit_quality.groupby("participant")["observations"].first()
    assert observations[["all", "optimism-1"]].tolist() == [90 + 20 + 3, 20]
    keys = results.urn_biases[["participant", "method", "bias"]]
    assert len(keys) == len(keys.drop_duplicates()) == 4 * 2 * len(BIASES)


def test_the_chapter_leads_with_the_calibrated_finding(results):
    lead, *others = chapter(results).findings
    assert lead.sentence.startswith("4 of 4 participants show at least one bias.")
    assert "overinference (3)" in lead.sentence
    row = lead.table.set_index("bias").loc["No label"]
    assert [row["95% low"], row["95% high"]] == pytest.approx([0, 100 * (1 - 0.025 ** (1 / 4))])
    assert sum(finding.figure is not None for finding in others) == 5


def at_random(size):
    table, rng = group("bayesian", size), np.random.default_rng(0)
    for stage in ("prior", "posterior"):
        mean = rng.choice([1, 99, *range(1, 100, 7)], len(table))
        table[f"{stage}_mean"] = mean
        table[f"{stage}_sd"] = rng.uniform(-3, 30, len(table)).clip(
            0.5, 100 * beta.sd_cap(mean / 100)
        )
    return table


ODD = {
    "nobody finished an urn": lambda: leaver("bayesian", 0),
    "one short visit": lambda: leaver("bayesian", 2),
    "one exact Bayesian": lambda: group("bayesian", 1, None, "unrounded", mean_noise=0, sd_noise=0),
    "no dollar urns": lambda: group("bayesian", 2, urns(dollar_share=0, count=8)),
    "one urn repeated": lambda: group("bayesian", 2, [(True, "R", "RRR")] * 10),
    "the same answer": lambda: group("bayesian", 2).assign(
        prior_mean=50, prior_sd=0.5, posterior_mean=50, posterior_sd=0.5
    ),
    "random answers": lambda: at_random(5),
}


@pytest.mark.parametrize("case", ODD)
def test_odd_samples_still_get_a_readable_chapter(case):
    found = chapter(analyze({"urn_task": ODD[case]()}))
    assert not any(re.search(r"\b(nan|inf)\b", finding.sentence) for finding in found.findings)
    assert "The urn task" in render([found])


@pytest.mark.parametrize(
    ("column", "value"),
    [
        ("prior_mean", 100),
        ("prior_mean", "half"),
        ("prior_sd", np.nan),
        ("posterior_sd", 60),
        ("posterior_sd", 0),
        ("posterior_mean", np.nan),
        ("dollar_urn", 2),
        ("second_draws", "RXB"),
        ("second_draws", ""),
        ("task", 1),
        ("participant", "all"),
    ],
)
def test_an_impossible_value_is_refused_with_its_file_and_row(column, value):
    table = group("bayesian", 1).astype(object).assign(source="lab.csv", row=range(2, 32))
    table.loc[5, column] = value
    with pytest.raises(InputError, match=f"lab.csv, row 7: {column} is"):
        analyze({"urn_task": table})


def test_a_missing_column_and_fractions_are_refused():
    table = group("bayesian", 1)
    with pytest.raises(InputError, match="prior_sd"):
        analyze({"urn_task": table.drop(columns="prior_sd")})
    with pytest.raises(InputError, match="fractions"):
        analyze({"urn_task": table.assign(prior_sd=table["prior_sd"] / 100)})
