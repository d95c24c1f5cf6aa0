import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, stats
from scipy.special import logit

from belieflab.analysis.urn import fitting
from belieflab.analysis.urn import likelihood as model
from belieflab.analysis.urn.reports import panel
from tests.analysis.urn.samples import group

quick = settings(derandomize=True, max_examples=10, deadline=None)


def somewhere(seed):
    """Parameters that keep every shape off its floor, where the slope jumps."""
    theta = model.START + np.random.default_rng(seed).uniform(0.05, 0.4, len(model.START))
    return theta[None]


@quick
@given(st.integers(0, 1000), st.sampled_from(["real", "uncapped"]))
def test_the_gradient_is_the_slope_of_the_loss(seed, sliders):
    data = model.prepare(panel(group("hot_hand", 1, sliders=sliders, seed=seed)))
    theta = somewhere(seed)
    slope = optimize.approx_fprime(
        theta[0], lambda at: model.evaluate(data, at[None], model.ALL)[0][0], 1e-7
    )
    assert model.evaluate(data, theta, model.ALL)[1][0] == pytest.approx(slope, rel=1e-3, abs=1e-3)


@quick
@given(st.integers(0, 1000))
def test_the_loss_is_a_censored_normal_likelihood(seed):
    data = model.prepare(panel(group("bayesian", 1, seed=seed)))
    theta = somewhere(seed)
    scale = np.sqrt(np.exp(theta[:, model.LOG_NOISE, None]) ** 2 + data.rounding)
    noise = stats.norm(model.predict(data, theta)[0], scale)
    logs = np.select(
        [data.beyond > 0, data.beyond < 0],
        [noise.logsf(data.observed), noise.logcdf(data.observed)],
        noise.logpdf(data.observed) + np.log(2 * np.pi) / 2,
    )
    assert data.beyond.any()
    assert model.evaluate(data, theta, model.ALL)[0][0] == pytest.approx(-logs.sum())


def test_bayesian_parameters_predict_the_bayesian_posterior():
    rows = group("bayesian", 1)
    theta = model.START.copy()
    theta[model.CARRY] = 0
    draws = (rows["first_draws"] + rows["second_draws"]).str
    bayes = stats.beta(1 + draws.count("R"), 1 + draws.count("B"))
    expected = model.predict(model.prepare(panel(rows)), theta[None])[0][0]
    assert expected[:2] == pytest.approx(np.array([logit(bayes.mean()), np.log(bayes.std())]))


def test_only_software_with_a_cap_censors_reports():
    assert not model.prepare(panel(group("bayesian", 3, sliders="uncapped"))).beyond.any()


@pytest.mark.parametrize("noise", ["carried", "independent"])
def test_the_fit_is_as_good_as_scipys(noise):
    data = model.prepare(panel(group("optimism", 3, noise=noise)))
    free = [model.SIGNAL, model.DOLLAR_RED, model.DOLLAR_BLUE, *model.NUISANCE]
    ours = fitting.fit(data, np.tile(model.START, (3, 1)), free)
    for person, loss in enumerate(ours.loss):

        def objective(values, person=person):
            theta = model.START.copy()
            theta[free] = values
            found = model.evaluate(model.rows(data, [person]), theta[None], free)
            return found[0][0], found[1][0]

        bounds = optimize.Bounds(fitting.LOW[free], fitting.HIGH[free])
        best = optimize.minimize(objective, model.START[free], jac=True, bounds=bounds)
        assert loss < best.fun + 0.1  # a label takes 4.5
