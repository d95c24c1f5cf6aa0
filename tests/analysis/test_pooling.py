import itertools

import numpy as np
import pytest
from scipy import stats
from scipy.optimize import approx_fprime, minimize
from scipy.special import expit, logsumexp

from belieflab.analysis.measures import mean_interval
from belieflab.analysis.pooling import Curve, StudentT, noise, pool_grid, pool_smooth, unskewed


def first(theta):
    return theta[..., 0]


def curve(parameter, function=lambda value: value):
    return Curve(lambda theta, who: function(theta[:, [parameter]]), np.arange(2) == parameter)


def normal_people(seed, people=200):
    rng = np.random.default_rng(seed)
    truth, error = rng.normal(1, 0.5, people), rng.uniform(0.2, 0.8, people)
    return truth, truth + rng.normal(0, error), error


def smooth_fit(seen, error):
    def likelihood(theta, who):
        miss, own = theta[:, 0] - seen[who], error[who]
        return (
            -stats.norm.logpdf(miss, 0, own),
            (miss / own**2)[:, None],
            own[:, None, None] ** -2.0,
        )

    return pool_smooth(likelihood, np.zeros((len(seen), 1)), [0], [0.5])


def grid_fit(seen, error):
    nodes = np.linspace(-3, 5, 161)
    return pool_grid(stats.norm.logpdf(seen[:, None], nodes, error[:, None]), nodes[:, None])


@pytest.mark.parametrize("fit", [smooth_fit, grid_fit])
def test_normal_people_give_the_closed_form(fit):
    truth, seen, error = normal_people(1)
    pooled = fit(seen, error)

    def evidence(x):
        return stats.norm.logpdf(seen, x[0], np.hypot(x[1], error))

    mean, spread = minimize(lambda x: -evidence(x).sum(), [0, 1]).x
    assert [pooled.mean[0], pooled.covariance[0, 0] ** 0.5] == pytest.approx([mean, spread], 0.03)
    assert pooled.log_evidence.sum() == pytest.approx(evidence([mean, spread]).sum(), abs=0.1)
    rows = pooled.measure(range(200), "m", first)
    share = spread**2 / (spread**2 + error**2)
    assert rows["estimate"].to_numpy() == pytest.approx(mean + share * (seen - mean), abs=0.03)
    assert 0.9 < ((rows["low"] < truth) & (truth < rows["high"])).mean() < 0.99
    found, standard_error, _, _ = mean_interval(rows)
    assert found == pytest.approx(mean, abs=0.003)
    assert standard_error == pytest.approx((1 / (spread**2 + error**2)).sum() ** -0.5, 0.15)
    assert np.polyfit(truth, rows["own"], 1)[0] == pytest.approx(1, abs=0.15)  # not shrunken
    assert rows["own_se"].to_numpy() == pytest.approx(error * share / share.mean(), 0.05)


def test_laplace_agrees_with_exact_integration_of_a_curved_model_with_heavy_tails():
    rng, x = np.random.default_rng(2), np.linspace(-2, 2, 30)
    truth = rng.normal([1, -2.5], [0.3, 0.3], (60, 2))
    seen = expit(truth[:, :1] * x) + np.exp(truth[:, 1:]) * rng.standard_t(4, (60, 30))
    likelihood = StudentT(curve(0, lambda slope: expit(slope * x)), curve(1), seen)
    laplace = pool_smooth(likelihood, np.zeros((60, 2)), [0.5, -2], [0.4, 0.4])

    nodes = np.array(list(itertools.product(np.linspace(-1, 3, 81), np.linspace(-4, -1, 31))))
    table = stats.t.logpdf(seen[:, None], 4, expit(nodes[:, :1] * x), np.exp(nodes[:, 1:])).sum(-1)
    exact = pool_grid(table, nodes)
    assert laplace.mean == pytest.approx(exact.mean, abs=0.04)
    assert laplace.covariance.diagonal() == pytest.approx(exact.covariance.diagonal(), 0.2)
    ours, theirs = (fit.measure(range(60), "m", first) for fit in (laplace, exact))
    for column in ("estimate", "low", "high", "own"):
        assert (ours[column] - theirs[column]).abs().mean() < 0.03
    prior = stats.multivariate_normal(laplace.mean, laplace.covariance).logpdf(nodes)
    integral = logsumexp(table + prior, axis=1) + np.log(0.05 * 0.1)
    assert np.abs(laplace.log_evidence - integral).mean() < 0.15


def test_modes_drift_where_a_model_bends_and_a_step_takes_them_to_the_laplace_mean():
    rng, error = np.random.default_rng(5), 0.3
    seen = np.exp(rng.normal(0, 0.4, 3000)) + rng.normal(0, error, 3000)

    def likelihood(theta, who):
        slope = np.exp(theta) / error
        miss = slope - seen[who, None] / error
        return miss[:, 0] ** 2 / 2, miss * slope, slope[..., None] ** 2

    at_modes = pool_smooth(likelihood, np.zeros((3000, 1)), [0], [0.4])
    nodes, variance = np.linspace(-2, 2, 2001), at_modes.covariance[0, 0]
    losses = (np.exp(nodes) - seen[:, None]) ** 2 / error**2 / 2

    def laplace_loss(mean):
        depths = losses + (nodes - mean) ** 2 / variance / 2
        precision = np.exp(2 * nodes[depths.argmin(axis=1)]) / error**2 + 1 / variance
        return (depths.min(axis=1) + np.log(precision) / 2).sum()

    best = min(np.linspace(-0.05, 0.15, 21), key=laplace_loss)
    mended = unskewed(at_modes, likelihood)
    assert at_modes.mean[0] > best + 0.04
    assert mended.mean[0] == pytest.approx(best, abs=0.015)
    assert mended.own.mean(axis=0) == pytest.approx(mended.mean, abs=1e-3)


def test_the_t_likelihood_is_scipys_with_gaps_and_ends():
    seen, beyond = np.array([[0.3, np.nan, 2.0, -1.0]]), np.array([[0, 1, 1, -1]])
    likelihood = StudentT(curve(0), curve(1), seen, beyond)

    def oracle(theta):
        noise = stats.t(4, theta[0], np.exp(theta[1]))
        return -noise.logpdf(0.3) - noise.logsf(2) - noise.logcdf(-1)

    theta = np.array([0.5, -0.4])
    loss, gradient, _ = likelihood(theta[None], np.array([0]))
    assert loss[0] == pytest.approx(oracle(theta))
    assert gradient[0] == pytest.approx(approx_fprime(theta, oracle), 1e-4)


@pytest.mark.parametrize("people", [1, 30])
def test_a_parameter_that_changes_nothing_gets_a_wide_interval(people):
    seen = np.random.default_rng(3).normal(size=(people, 10))
    likelihood = StudentT(curve(1), curve(1, np.zeros_like), seen)
    nodes = np.array(list(itertools.product(np.linspace(-2, 2, 9), repeat=2)))
    table = stats.norm.logpdf(seen[:, None], nodes[:, 1:]).sum(axis=-1)
    smooth = pool_smooth(likelihood, np.zeros((people, 2)), [0, 0], [1, 1])
    for pooled in (smooth, pool_grid(table, nodes)):
        rows = pooled.measure(range(people), "m", first)
        assert (rows["high"] - rows["low"]).min() > 4
        assert not mean_interval(rows)[1] < 1


def test_batches_and_subsets_of_people_give_the_same_likelihood(monkeypatch):
    rng = np.random.default_rng(4)
    seen, theta, offset = rng.normal(size=(9, 5)), rng.normal(size=(9, 2)), rng.normal(size=(9, 5))
    expected = Curve(lambda t, who: t[:, :1] * offset[who], np.tile([True, False], (9, 1)))
    likelihood = StudentT(expected, curve(1), seen, rng.integers(-1, 2, (9, 5)))
    whole, some = likelihood(theta, np.arange(9)), np.array([7, 2, 4])
    monkeypatch.setattr(noise, "BATCH", 20)
    for everyones, theirs in zip(whole, likelihood(theta[some], some), strict=True):
        assert theirs == pytest.approx(everyones[some])
    assert likelihood.scores(theta).sum(axis=2) == pytest.approx(-whole[1])
