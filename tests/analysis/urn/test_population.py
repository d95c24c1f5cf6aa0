"""One seeded study each. benchmarks/urn_studies.py measures the rates."""

import numpy as np
import pandas as pd
import pytest

from belieflab.analysis.measures import effects
from belieflab.analysis.pooling import smooth
from belieflab.analysis.urn import MEASURES, analyze, calibrate, halves, measure, model
from belieflab.analysis.urn.observed import observe
from belieflab.analysis.urn.reports import panel
from belieflab.tasks.urn.design import UrnDesign
from belieflab.tasks.urn.habits import NARROWING
from belieflab.tasks.urn.reporters import HABITUAL, Reporter, study
from belieflab.tasks.urn.simulated import versions_of
from belieflab.theory.updating import Weights
from benchmarks.urn_studies import TUNED, intervals, means
from tests.analysis.urn.samples import group

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def sample(person, size=40, **settings):
    return study([person] * size, versions_of(UrnDesign(**settings)), np.random.default_rng(1))


def findings(table):
    return set(effects(MEASURES, calibrate(table).measures)["finding"]) - {""}


def test_the_model_gives_the_papers_update():
    weights = Weights(2, 0.7, 0.6, -0.2, 0.4, -1, 0.5)
    table = group("bayesian", 1, None, "uncapped", weights=weights, mean_noise=0, sd_noise=0)
    seen = observe(panel(table))
    own = dict(zip(model.NAMES, model.CENTRE, strict=True))
    own |= {"signal": np.log(2), "prior": 0.7, "tilt": 0.4, "dollar": 0.1, "streak": 0.2}
    own |= {"confirmation": -1, "width": np.log(0.5) / 2}
    expected = model.likelihood(seen).expected.function(np.array([[*own.values()]]), np.array([0]))
    kept = np.tile(seen.second.min(axis=0) > 0, 4)  # where no shape can reach its floor
    assert expected[kept] == pytest.approx(seen.reported.reshape(1, -1)[kept], abs=1e-6)


@pytest.mark.parametrize("habit", TUNED)
def test_habits_are_no_findings(habit):
    assert findings(sample(HABITUAL[habit])) == (
        {"overconfidence"} if habit in NARROWING else set()
    )


@pytest.mark.parametrize(
    ("weights", "bias"),
    [(Weights(prior=0.8), "base_rate_neglect"), (Weights(extra_dollar_red=0.2), "optimism")],
)
def test_a_mild_bias_that_everyone_has_is_found(weights, bias):
    assert findings(sample(Reporter(weights), 88)) == {bias}


def test_a_groups_mean_hardly_depends_on_when_the_search_ends(monkeypatch):
    table, found = sample(Reporter(Weights(signal=2.5)), 20), []
    for steps in (20, 40, 80):
        monkeypatch.setattr(smooth, "MOST_STEPS", steps)
        found.append(calibrate(table).measures.query("measure == 'urn_signal'")["own"].mean())
    assert np.ptp(found) < 0.02


def test_people_who_differ_around_bayes_rule_average_to_it():
    found = means(Weights(), 4, np.random.default_rng(1))["estimate"]
    assert found[["urn_signal", "urn_prior"]].tolist() == pytest.approx([1, 1], abs=0.05)


def test_nobody_is_left_on_the_lesser_peak_of_confirmation():
    found = means(Weights(confirmation=-3), 2, np.random.default_rng(0))["estimate"]
    assert found["urn_confirmation"] == pytest.approx(-3, abs=0.3)


def test_a_quirk_of_a_few_fixed_dollar_urns_is_not_optimism():
    table = sample(Reporter(), 88, dollar_assignment="fixed")
    tasks = table.query("dollar_urn == 1 and posterior_mean < 60")["task"].value_counts().index[:3]
    table.loc[table["task"].isin(tasks), "posterior_mean"] += 8
    rows = calibrate(table).measures
    assert "optimism" in set(effects(MEASURES, rows.drop(columns="shared_se"))["finding"])
    assert not effects(MEASURES, rows)["finding"].any()


def test_intervals_cover_people_with_several_modest_biases():
    assert intervals("", 2, np.random.default_rng(0))


def test_the_weight_on_a_ball_cannot_be_told_from_proportions():
    found = calibrate(sample(HABITUAL["proportion"], 8))
    assert "urn_signal" not in set(found.measures["measure"])
    assert found.cannot_tell[0].startswith("The answers of 8 of 8 people are the share of red")


def test_opposite_biases_that_cancel_are_mentioned():
    results = analyze({"urn_task": pd.concat([group("optimism", 5), group("pessimism", 5)])})
    assert results.cannot_tell[-1].startswith("Means can hide biases: 10 of 10")


def test_a_strong_bias_that_few_have_is_not_pooled_away():
    table = pd.concat([group("bayesian", 100), group("overinference", 6, seed=1)])
    own = calibrate(table).weights.query("term == 'signal'").tail(6)
    assert own["estimate"].median() == pytest.approx(2.5, rel=0.2)
    assert (own["low"] < 2.5).all() and (own["high"] > 2.5).all()


def test_each_half_of_the_urns_gives_every_measure():
    first, second = halves({"urn_task": sample(Reporter(), 6)})
    assert not set(first["urn_task"].index) & set(second["urn_task"].index)
    for half in (first, second):
        assert len(half["urn_task"]) == 90 and len(measure(half).dropna()) == 6 * len(MEASURES)
