import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from belieflab.theory import stopping, stopping_fit
from belieflab.theory.stopping import CONVENTIONS, MODELS, SearchProblem, Stretch
from belieflab.theory.stopping_fit import Case
from belieflab.theory.stopping_grid import EXACT, ROUGH
from tests.analysis.stopping import oracle
from tests.analysis.stopping.published import nll

SCHEMES = [None, (0.12, 0.08, 0.04), (5, 3, 1)]
PRICES = np.random.default_rng(0).lognormal(6.7, 0.3, 90).round(2)
quick = settings(derandomize=True, deadline=None, max_examples=40)


@st.composite
def people(draw, conventions=CONVENTIONS):
    """Whole ratings, so with ties and zeros, in sequences of mixed lengths."""
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    low, width = draw(st.sampled_from([(0, 101), (0, 4), (60, 30)]))
    pool = rng.integers(low, low + width, 40).astype(float)
    lengths = draw(st.lists(st.integers(2, 9), min_size=1, max_size=3))
    sequences = [rng.choice(pool, length, replace=False) for length in lengths]
    stops = [int(rng.integers(1, length + 1)) for length in lengths]
    rewards = draw(st.sampled_from([*SCHEMES, (1,), (9, 7, 7, 4, 2, 0)]))
    convention = draw(st.sampled_from(conventions))
    person = oracle.Person(pool, sequences, stops, rewards, convention == "published")
    return SearchProblem(pool, sequences, rewards, convention), choices_for(stops), person


def choices_for(stops):
    return [np.arange(1, stop + 1) // stop for stop in stops]


def fit_one(task, choices, model):
    [fit] = stopping_fit.fit([Case(task, choices)], model)
    return fit


def advantages(task, counts, model, parameters, precision=EXACT):
    [found] = stopping.advantages([Stretch(task, counts)], model, [parameters], precision)
    return found


def simulate(model, parameter, beta, rewards, count, length=8, seed=1):
    rng = np.random.default_rng(seed)
    prices = np.array([rng.choice(PRICES, length, replace=False) for _ in range(count)])
    chances = stopping.take_chances(
        model, parameter, beta, price_list=PRICES, prices=prices, length=length, rewards=rewards
    )
    stops = (rng.random(chances.shape) < chances).argmax(axis=1) + 1
    pool, values = (stopping.objective_values(each, PRICES) for each in (PRICES, prices))
    return SearchProblem(pool, list(values), rewards), choices_for(stops)


@quick
@given(people(), st.floats(-1, 1), st.floats(0, 100))
def test_likelihoods_match_the_oracle(case, share, beta):
    task, choices, person = case
    parameters = {"cutoff": 2 + round(3 * abs(share)), "cost_to_sample": share**3}
    for model in MODELS:
        parameter = parameters.get(model, 99.9 * share**3 + 0.0123)  # off the grid's exact ties
        ours = nll(Case(task, choices), model, parameter, beta)
        assert ours == pytest.approx(oracle.nll(person, model, parameter, beta), abs=1e-8)


@pytest.mark.parametrize("conventions", CONVENTIONS)
@pytest.mark.parametrize("rewards", SCHEMES)
def test_observer_stops_match_the_oracle(conventions, rewards):
    published, rng = conventions == "published", np.random.default_rng(2)
    pool = stopping.objective_values(PRICES, PRICES, conventions)
    assert pool == pytest.approx(oracle.objective(PRICES, PRICES, published))
    sequences = [rng.choice(pool, length, replace=False) for length in [1, 2, 14, *[7] * 10]]
    expected = oracle.observer_stops(oracle.Person(pool, sequences, [], rewards, published))
    task = SearchProblem(pool, sequences, rewards, conventions)
    assert stopping.observer_stops([task]) == [expected]


@settings(quick, max_examples=15)
@given(people(["corrected"]), st.sampled_from(MODELS))
def test_corrected_fits_never_read_an_unseen_value(case, model):
    task, choices, person = case
    if not (sum(stopping.free_choices(task, person.stops)) and stopping_fit.cutoffs(task)):
        return
    hidden = [
        np.where(np.arange(len(values)) < stop, values, np.nan)
        for values, stop in zip(task.sequences, person.stops, strict=True)
    ]
    blind = fit_one(SearchProblem(task.pool, hidden, task.rewards), choices, model)
    assert blind == fit_one(task, choices, model)


def test_published_value_payoffs_do_read_unseen_values():
    pool = np.linspace(1, 99, 50)
    one, other = (
        advantages(SearchProblem(pool, [np.array(v)], None, "published"), [1], "biased_prior", [0])
        for v in ([60.0, 10, 20, 95], [60.0, 10, 58, 59])
    )
    assert one != pytest.approx(other, abs=0.01)


@quick
@given(people(), st.floats(-90, 90))
def test_rough_values_are_close_to_exact_ones(case, centre):
    task = case[0]
    counts = [len(values) - 1 for values in task.sequences]
    shifts = centre + np.linspace(0, Stretch(task, counts).prior_sd / 2, 20)
    exact = advantages(task, counts, "biased_prior", shifts)
    assert advantages(task, counts, "biased_prior", shifts, ROUGH) == pytest.approx(exact, abs=2e-4)
    in_one_window = advantages(task, counts, "biased_prior", [shifts], ROUGH)
    assert in_one_window == pytest.approx(exact, abs=0.005)
    with pytest.raises(ValueError, match="a window for each shift"):
        advantages(task, counts, "biased_prior", [shifts], EXACT)


@quick
@given(people(), st.floats(-90, 90))
def test_a_stride_draws_straight_lines_between_the_worths_of_going_on(case, centre):
    task, _, person = case
    values, sd = task.sequences[0], Stretch(task, []).prior_sd
    shifts = centre + np.linspace(0, sd / 2, 13)
    rewards = oracle.fitted_rewards(person, values)
    take, go_on = np.transpose(
        [
            oracle.action_values(values[:1], len(values), mean, sd**2, rewards, task.published)
            for mean in task.pool.mean() + shifts
        ]
    )
    counts = [1] + [0] * (len(task.sequences) - 1)
    [found] = advantages(task, counts, "biased_prior", [shifts], ROUGH._replace(stride=4))
    assert found == pytest.approx(take - np.interp(shifts, shifts[::4], go_on[::4]), abs=0.005)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("model", MODELS[1:])
def test_choices_that_a_model_is_sure_of_get_the_largest_beta(model):
    task = SearchProblem(np.linspace(1, 100, 50), [np.array([1.0, 1, 1, 1, 100, 1])] * 3, (1,))
    fit = fit_one(task, choices_for([5] * 3), model)
    assert (fit.beta, fit.nll) == (stopping.LARGEST_BETA, pytest.approx(0, abs=1e-9))


@pytest.mark.parametrize("sd", [1, 4, 16])
def test_the_shift_is_found_however_little_the_values_differ(sd):
    rng = np.random.default_rng(sd)
    pool, cases = rng.normal(50, sd, 60), []
    for bar in np.quantile(pool, np.linspace(0.5, 0.95, 6)):
        sequences = rng.choice(pool, (5, 8))
        takes = sequences + rng.normal(0, sd / 3, sequences.shape) > bar
        takes[:, -1] = True
        task = SearchProblem(pool, list(sequences), (5, 3, 1), "published")
        cases.append(Case(task, choices_for(takes.argmax(axis=1) + 1)))
    shifts = np.linspace(-9 * sd, 9 * sd, 400).clip(-100, 100)
    for case, fit in zip(cases, stopping_fit.fit(cases, "biased_prior"), strict=True):
        stretch, signs = stopping_fit.counted(case, "biased_prior")
        support = signs * advantages(case.task, stretch.counts, "biased_prior", shifts, ROUGH).T
        nlls = np.logaddexp(0, -np.multiply.outer(np.geomspace(1, 100, 40), support)).sum(axis=-1)
        assert fit.nll <= nlls.min() + 0.02


@pytest.mark.parametrize("rewards", SCHEMES[:2])
def test_nobodys_fit_depends_on_who_is_fitted_beside_them(rewards):
    rng = np.random.default_rng(3)
    pool = stopping.objective_values(PRICES, PRICES, "published")
    shared, cases = rng.choice(pool, (3, 6)), []
    for own_pool, last in [(pool, 50), (pool, 50), (pool, 90), (pool[:40], 50)]:
        sequences = [np.append(values, last) for values in rng.permutation(shared)]
        task = SearchProblem(own_pool, sequences, rewards, "published")
        choices = choices_for(rng.integers(2, 8, 3))
        cases.append(Case(task, choices))
    for model in MODELS:
        assert stopping_fit.fit(cases, model) == [fit_one(*case, model) for case in cases]
    tasks = [case.task for case in cases]
    assert stopping.observer_stops(tasks) == [stopping.observer_stops([t])[0] for t in tasks]


@pytest.mark.parametrize("rewards", SCHEMES[:2])
def test_the_longest_sequences_stay_accurate(rewards):
    pool = stopping.objective_values(PRICES, PRICES)
    values = np.resize(pool, 100)
    for conventions in CONVENTIONS:
        task = SearchProblem(pool, [values], rewards, conventions)
        exact, rough = (advantages(task, [2], "biased_prior", [5], p) for p in (EXACT, ROUGH))
        assert rough == pytest.approx(exact, abs=0.01)
        passed_twice = oracle.Person(pool, [values], [3], rewards, task.published)
        assert nll(Case(task, choices_for([3])), "biased_prior", 5, 20) == pytest.approx(
            oracle.nll(passed_twice, "biased_prior", 5, 20), abs=1e-6
        )


@pytest.mark.parametrize("rewards", SCHEMES[:2])
@pytest.mark.parametrize("model", MODELS)
def test_no_point_of_a_grid_fits_better(model, rewards):
    task, choices = simulate("biased_prior", -12, 12, rewards, count=5, length=6)
    fit = fit_one(task, choices, model)
    stops = [len(made) for made in choices]
    person = oracle.Person(task.pool, task.sequences, stops, rewards, False)
    assert fit.nll == pytest.approx(oracle.nll(person, model, fit.parameter, fit.beta))
    counts = stopping.free_choices(task, stops)
    signs = np.concatenate([2 * made[:n] - 1 for made, n in zip(choices, counts, strict=True)])
    assert fit.bic == pytest.approx(2 * np.log(len(signs)) + 2 * fit.nll)
    grids = {"cutoff": range(2, 6), "cost_to_sample": np.linspace(-1, 1, 81) ** 3}
    for parameter in grids.get(model, np.linspace(-100, 100, 81)):
        support = signs * advantages(task, counts, model, [parameter]).ravel()
        nlls = np.logaddexp(0, -np.outer(np.linspace(0, 100, 1001), support)).sum(axis=1)
        assert fit.nll <= nlls.min() + 1e-6


@pytest.mark.parametrize(
    ("model", "parameter", "beta", "tolerance"),
    [("cutoff", 3, 3, 0), ("cost_to_sample", -0.04, 30, 0.015), ("biased_prior", -20, 30, 5)],
)
def test_a_simulated_person_and_their_model_are_recovered(model, parameter, beta, tolerance):
    task, choices = simulate(model, parameter, beta, None, count=80)
    fits = {name: fit_one(task, choices, name) for name in MODELS}
    assert fits[model].parameter == pytest.approx(parameter, abs=tolerance)
    assert fits[model].beta == pytest.approx(beta, rel=0.4)
    assert min(fits, key=lambda name: fits[name].bic) == model


@pytest.mark.parametrize("model", MODELS)
def test_take_chances_of_a_start_are_those_of_the_whole_sequence(model):
    parameter = 0.02 if model == "cost_to_sample" else 4
    start, whole = (
        stopping.take_chances(
            model, parameter, 5, price_list=PRICES, prices=PRICES[:n], length=8, rewards=(5, 3, 1)
        )
        for n in (3, 8)
    )
    assert start == pytest.approx(whole[:3])
    assert whole[-1] == 1
