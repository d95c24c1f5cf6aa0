import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from belieflab.theory import beta

shapes = st.floats(0.2, 500)


@given(shapes, shapes)
def test_moments_agree_with_scipy_and_shape_inverts_them(a, b):
    mean, sd = beta.moments(a, b)
    assert (mean, sd) == pytest.approx((stats.beta.mean(a, b), stats.beta.std(a, b)))
    assert beta.shape(mean, sd) == pytest.approx((a, b))


@given(st.floats(0.01, 0.99))
def test_on_the_cap_the_smaller_shape_is_one(mean):
    assert min(beta.shape(mean, beta.sd_cap(mean))) == pytest.approx(1)


@given(st.text("RB", max_size=12))
def test_the_posterior_is_bayes_rule_on_a_uniform_prior(draws):
    share = np.linspace(0, 1, 20_001)
    likelihood = share ** draws.count("R") * (1 - share) ** draws.count("B")
    mean, _ = beta.moments(*beta.posterior(draws))
    assert mean == pytest.approx(np.average(share, weights=likelihood), abs=1e-4)


def test_every_bayesian_answer_is_within_one_step_of_a_slider_position():
    for reds, blues in itertools.product(range(41), repeat=2):
        if reds + blues <= 40:
            mean, sd = (100 * x for x in beta.moments(1.0 + reds, 1.0 + blues))
            near = [m for m in range(1, 100) if abs(m - mean) <= 1]
            assert sd >= 0.5
            assert any(sd <= 100 * beta.sd_cap(m / 100) + 0.1 for m in near)
