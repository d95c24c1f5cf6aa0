from dataclasses import fields
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from belieflab.analysis.report import render
from belieflab.analysis.stopping import analyze, chapter, fit, paper_fits
from belieflab.errors import InputError
from belieflab.theory.stopping import CONVENTIONS, MODELS

PRICES = np.arange(300.0, 1500, 40)


def options(name, stops, lengths=5, condition="a", scheme="value"):
    """One person's rows. A stop of -k is k passes in a sequence that was never finished."""
    rng, rows = np.random.default_rng(list(name.encode())), []
    for sequence, (stop, length) in enumerate(np.broadcast(stops, lengths), 1):
        actions = ["pass"] * (stop - 1) + ["take"] if stop > 0 else ["pass"] * -stop
        actions += ["unseen"] * (length - len(actions))
        prices = rng.choice(PRICES, length, replace=False)
        rows += [
            (name, condition, scheme, sequence, position, *option)
            for position, option in enumerate(zip(prices, actions, strict=True), 1)
        ]
    columns = ["participant", "condition", "payoff_scheme", "sequence", "position"]
    return pd.DataFrame(rows, columns=[*columns, "price", "action"])


def ratings(name, noise=8, slope=0.06):
    prices = np.tile(PRICES, 2)
    given = 100 - slope * prices + np.random.default_rng(1).normal(0, noise, len(prices))
    return pd.DataFrame(
        {"participant": name, "price": prices, "rating": given.round().clip(0, 100)}
    )


def study(*people, rated=()):
    tables = {"optimal_stopping": pd.concat(people, ignore_index=True)}
    if len(rated):
        tables["stopping_ratings"] = pd.concat(rated, ignore_index=True)
    return tables | {"stopping_prices": pd.DataFrame({"price": PRICES})}


def reasons(results, name):
    return " ".join(results.left_out.loc[results.left_out["participant"] == name, "reason"])


def of(frame, name):
    return frame[frame["participant"] == name]


AWKWARD = study(
    options("plain", [2, 4, 3]),
    options("constant", [3, 3, 5]),
    options("unrated", [1, 2, 4]),
    options("left", [4, 2, -2]),
    options("idle", [0]),
    options("brief", [1], condition="b", scheme="money"),
    options("mixed", [2, 6, 1], [4, 7, 1], "b", "money"),
    options("eager", [1, 1, 1], condition="b", scheme="money"),
    options("pairs", [1, 2, 2], 2, "b", "stars"),
    rated=[ratings("plain"), ratings("constant", 0, 0), ratings("left"), ratings("rater")],
)


@pytest.fixture(scope="module", params=CONVENTIONS)
def results(request):
    return analyze(AWKWARD, request.param)


@pytest.mark.parametrize(
    ("name", "fits", "reason"),
    [
        ("plain", 6, ""),
        ("mixed", 3, ""),
        ("eager", 3, ""),
        ("constant", 3, "same mean rating"),
        ("unrated", 3, "gave no ratings"),
        ("left", 6, "Did not finish sequence 3"),
        ("idle", 0, "Finished no sequence"),
        ("brief", 0, "fewer than 3 free choices"),
        ("pairs", 2, "too short"),
        ("rater", 0, "began no sequence"),
    ],
)
def test_everyone_has_a_result_or_a_reason(results, name, fits, reason):
    papers = of(results.stopping_fits, name).query("model not in ['optimum', 'threshold']")
    assert len(papers) == fits
    assert reason in reasons(results, name)
    assert bool(reason) == bool(reasons(results, name))


def test_no_number_is_missing_without_a_note(results):
    assert results.stopping_fits.query("model != 'optimum'").notna().all().all()
    may_lack = ["reward", "median_parameter", "loss_se", "reliability", "estimate", "low", "high"]
    assert results.stopping_parameters.notna().all().all()
    for name in (field.name for field in fields(results) if field.name.startswith("stopping_")):
        frame = getattr(results, name)
        missing = frame.drop(columns=may_lack, errors="ignore").isna().any(axis=1)
        assert not missing.any() or frame.loc[missing, "note"].ne("").all(), name


def test_an_unfinished_sequence_counts_in_the_fit_but_not_in_the_samples(results):
    assert set(of(results.stopping_fits, "left")["choices"]) == {4 + 2 + 2}
    means = of(results.stopping_means, "left").set_index("agent")
    assert means.loc["participant", "samples"] == 3
    assert set(means["sequences"]) == {2}


def test_outcomes_and_losses_follow_from_the_prices(results):
    rows = AWKWARD["optimal_stopping"]
    rows = rows.assign(place=rows.groupby(["participant", "sequence"])["price"].rank("min"))
    keys = ["participant", "sequence"]
    both = results.stopping_outcomes.merge(
        rows, left_on=[*keys, "samples"], right_on=[*keys, "position"]
    )
    assert len(both) == len(results.stopping_outcomes)
    assert (both["rank"] == both["place"]).all()
    mixed = of(both, "mixed")
    won = mixed["place"].map({1: 0.12, 2: 0.08, 3: 0.04}).fillna(0).groupby(mixed["agent"]).mean()
    paid = of(both, "plain").groupby("agent")["price_y"].mean()
    left = results.stopping_losses.set_index("participant")["left_on_table"]
    assert left["mixed"] == pytest.approx(won["optimum"] - won["participant"])
    assert left["plain"] == pytest.approx(paid["participant"] - paid["optimum"])


def test_conditions_are_compared_in_pairs_and_never_mix_payoff_schemes(results):
    tests = results.stopping_tests.query("comparison == 'conditions' and measure == 'samples'")
    assert {*tests["first"], *tests["second"]} == {"a", "b (money)", "b (stars)"}
    expected = stats.ttest_ind([3, 11 / 3, 7 / 3, 3], [1, 3, 1])
    assert tests.iloc[0]["bonferroni_p"] == pytest.approx(min(1, 3 * expected.pvalue))


def test_each_fitted_person_counts_once_among_the_best_fits(results):
    people = results.stopping_fits["participant"].nunique()
    assert results.stopping_models["best_fits"].sum() == pytest.approx(people)


def test_rating_agreement_pairs_the_two_ratings_of_each_price(results):
    agreement = results.stopping_rating_agreement.set_index("participant")
    expected = stats.pearsonr(*ratings("plain")["rating"].to_numpy().reshape(2, -1))
    assert agreement.loc["plain", "correlation"] == pytest.approx(expected.statistic)
    assert "all the same" in agreement.loc["constant", "note"]


def test_the_chapter_renders(results):
    made = chapter(results)
    assert not any("nan" in finding.sentence for finding in made.findings)
    assert "Which model fits best" in render([made])


@pytest.mark.parametrize("stops", [[0], [-2], [1], [2, 3]])
def test_the_smallest_studies_still_get_a_report(stops):
    made = chapter(analyze(study(options("only", stops), rated=[ratings("only")[: len(PRICES)]])))
    assert not any("nan" in finding.sentence for finding in made.findings)
    assert render([made])


@pytest.mark.parametrize("scheme", ["value", "money"])
def test_corrected_fits_ignore_unseen_prices_and_the_order_of_rows(scheme):
    tables = study(options("p", [2, 4, 3, -1], scheme=scheme), rated=[ratings("p")])
    rows = tables["optimal_stopping"]
    changed = rows.assign(price=rows["price"].mask(rows["action"] == "unseen", 12345.0))[::-1]
    results = analyze(tables | {"optimal_stopping": changed})
    after = results.stopping_fits.drop(columns="fitted_samples")
    pd.testing.assert_frame_equal(after, fit(tables), check_exact=True)
    assert "an unseen price has no rating" in reasons(results, "p")
    assert render([chapter(results)])


def test_each_person_gets_their_sessions_list_and_rewards():
    one = options("p", [2, 4, 3], scheme="stars").assign(session="s1", rewards="5 3 1")
    other = one.assign(participant="q", session="s2", price=one["price"] * 10, rewards="50 30 10")
    third = one.assign(participant="r", rewards="1")
    lists = pd.DataFrame({"session": np.repeat(["s1", "s2"], 30), "price": [*PRICES, *PRICES * 10]})
    fits = fit(study(one, other, third) | {"stopping_prices": lists})
    p, q, r = (of(fits, name)["nll"].tolist() for name in "pqr")
    assert p == pytest.approx(q)
    assert p != pytest.approx(r)


def test_a_published_fit_is_the_same_alone_as_in_a_crowd():
    crowd = fit(study(*(options(f"p{n}", [1, 2, 3], 3) for n in range(20))), "published")
    alone = fit(study(options("p13", [1, 2, 3], 3)), "published")
    pd.testing.assert_frame_equal(of(crowd, "p13").reset_index(drop=True), alone)


def test_published_results_and_their_order_do_not_depend_on_how_the_work_is_split(monkeypatch):
    names = [f"p{n}" for n in range(4)]
    tables = study(*(options(name, [1, 2, 3], 4) for name in names), rated=[*map(ratings, names)])
    together = analyze(tables, "published")
    monkeypatch.setattr(paper_fits, "JOB", 1)
    apart = analyze(tables, "published")
    for name in ("stopping_fits", "stopping_observer"):
        pd.testing.assert_frame_equal(getattr(together, name), getattr(apart, name))
    order = apart.stopping_fits[["participant", "values", "model"]].itertuples(False, None)
    assert list(order) == list(product(names, ["objective", "subjective"], MODELS))


@pytest.mark.parametrize(
    ("row", "column", "value", "message"),
    [
        (1, "position", 1, "row 3: sequence 1 must have one row for each position"),
        (0, "action", "unseen", "row 3: action is “take”, but must be unseen"),
        (2, "action", "take", "row 4: action is “take”, but must be unseen"),
        (9, "action", "pass", "row 11: sequence 2 ends with a pass"),
        (0, "price", 5, "row 2: the price 5 is outside the list"),
        (3, "price", np.nan, "row 5: price in optimal_stopping must be a number"),
        (4, "condition", "b", "row 6: this participant has more than one condition"),
        (slice(None), "payoff_scheme", "points", "must be money, stars or value"),
        (slice(None), "rewards", "1 3 5", "must fall from rank 1 on"),
    ],
)
def test_a_bad_row_is_refused_with_its_place(row, column, value, message):
    rows = options("p", [2, 5], scheme="stars").assign(source="file.csv", row=range(2, 12))
    rows.loc[row, column] = value
    with pytest.raises(InputError, match=message):
        analyze(study(rows))


def test_bad_tables_are_refused():
    rows = options("p", [2, 4])
    lists = pd.DataFrame({"session": ["s1", "s1", "s2", "s2"], "price": [1, 2000, 2, 2000]})
    for tables, message in [
        ({"optimal_stopping": rows}, "needs stopping_prices.csv"),
        (study(rows.drop(columns="action")), "no column named action"),
        (study(rows[rows["action"] != "unseen"]), "with the action unseen"),
        (study(rows) | {"stopping_prices": lists}, "a session is needed"),
        (study(rows.assign(session="s3")) | {"stopping_prices": lists}, "no list for the session"),
        (study(rows) | {"stopping_prices": lists[:1]}, "two different prices"),
        (study(rows, rated=[ratings("p").assign(rating=101)]), "not from 0 to 100"),
    ]:
        with pytest.raises(InputError, match=message):
            analyze(tables)
    with pytest.raises(InputError, match="corrected or published"):
        analyze(study(rows), "original")


def test_the_published_report_says_which_optimum_its_summary_uses():
    five_ranks = options("p", [2, 3, 4], scheme="money").assign(rewards="5 4 3 2 1")
    assert reasons(analyze(study(five_ranks)), "p") == ""
    results = analyze(study(five_ranks), "published")
    assert "No exact optimum" in reasons(results, "p")
    assert "optimum" not in set(results.stopping_outcomes["agent"])
    assert "stopping_samples" in set(results.measures["measure"])
