import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, special, stats

from belieflab.theory import scoring
from belieflab.theory.ranks import rank, reward

unit = st.floats(0, 1)


@given(unit, unit, unit, st.floats(0, 0.5))
def test_chances_are_probabilities(report, first, second, sd):
    assert 0 <= scoring.quadratic_chance(report, first) <= 1
    assert 0 <= scoring.variance_chance(sd, first, second) <= 1


@given(st.integers(1, 11), st.integers(1, 11))
def test_expected_pay_peaks_at_the_bayesian_mean_and_deviation(a, b):
    nodes, weights = special.roots_jacobi(8, b - 1, a - 1)  # exact for these polynomials
    d, weights = (nodes + 1) / 2, weights / weights.sum()

    def best(expected):
        return optimize.minimize_scalar(
            lambda x: -expected(x), bounds=(0, 1), options={"xatol": 1e-9}
        ).x

    mean = best(lambda m: weights @ scoring.quadratic_chance(m, d))
    sd = best(lambda s: weights @ scoring.variance_chance(s, *np.meshgrid(d, d)) @ weights)
    assert (mean, sd) == pytest.approx((stats.beta.mean(a, b), stats.beta.std(a, b)), abs=1e-5)


def test_a_sure_lottery_always_pays_and_a_hopeless_one_never():
    assert scoring.wins(1, np.nextafter(1, 0))
    assert not scoring.wins(0, 0)


@given(st.lists(st.integers(1, 6), min_size=1))
def test_equal_prices_share_the_better_rank(prices):
    assert [rank(p, prices) for p in prices] == list(stats.rankdata(prices, "min"))


def test_ranks_past_the_rewards_pay_nothing():
    assert [reward(n, (5, 3)) for n in (1, 2, 3)] == [5, 3, 0]
