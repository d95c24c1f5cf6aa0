"""The whole analysis of the price task, as tables."""

from dataclasses import dataclass

import pandas as pd

from belieflab.analysis.stopping import comparisons, outcomes, paper_fits, pooled_fits, verdicts
from belieflab.analysis.stopping.estimates import Estimates
from belieflab.analysis.stopping.measures import measures_of
from belieflab.analysis.stopping.people import SearchHistory, read_people
from belieflab.errors import InputError
from belieflab.theory.stopping import CONVENTIONS
from belieflab.theory.stopping_optimum import is_solvable

FIT_COLUMNS = ["participant", "condition", "values", "model", "parameter", "beta", "nll", "bic"]
FIT_COLUMNS += ["choices", "fitted_samples", "note"]


@dataclass(frozen=True)
class Results:
    """Each frame is written to the CSV file of its name; docs/stopping-models.md describes them."""

    conventions: str
    stopping_predictions: pd.DataFrame
    stopping_fits: pd.DataFrame
    stopping_parameters: pd.DataFrame
    stopping_ranks: pd.DataFrame
    stopping_observer: pd.DataFrame
    stopping_outcomes: pd.DataFrame
    stopping_means: pd.DataFrame
    stopping_losses: pd.DataFrame
    stopping_models: pd.DataFrame
    stopping_tests: pd.DataFrame
    stopping_assumptions: pd.DataFrame
    stopping_rating_agreement: pd.DataFrame
    left_out: pd.DataFrame
    measures: pd.DataFrame
    cannot_tell: list[str]


def analyze(tables: dict[str, pd.DataFrame], conventions: str = "corrected") -> Results:
    """Fit everyone, run the benchmarks on their sequences, and compare people and models."""
    return analyze_people(read_people(tables), conventions, tables.get("stopping_ratings"))


def analyze_people(
    people: list[SearchHistory],
    conventions: str = "corrected",
    ratings: pd.DataFrame | None = None,
    predict: bool = True,
) -> Results:
    """`ratings` only serves to name those who gave ratings but began no sequence.

    Without `predict`, what the fitted models would choose is left empty, to save time.
    """
    published = conventions == "published"
    estimates, comparison = _estimate(people, conventions, predict)
    fits = _fits(people, estimates, conventions)
    by_sequence = outcomes.sequence_outcomes(people, estimates, exact=published)
    means = outcomes.person_means(by_sequence)
    # t-tests on BIC are the paper's way to compare models, and often choose the wrong one.
    tests, assumptions = comparisons.all_tests(means, fits if published else fits.head(0))
    predictions, measures = comparison.predictions, measures_of(people)
    return Results(
        conventions=conventions,
        stopping_predictions=predictions,
        stopping_fits=fits.drop(columns="fitted_rank"),
        stopping_parameters=pd.DataFrame(comparison.parameters, columns=pooled_fits.PARAMETERS),
        stopping_ranks=comparisons.ranks(fits, means),
        stopping_observer=_observer(people, estimates),
        stopping_outcomes=by_sequence,
        stopping_means=means,
        stopping_losses=comparisons.losses(means),
        stopping_models=comparisons.model_summary(fits, means),
        stopping_tests=tests,
        stopping_assumptions=assumptions,
        stopping_rating_agreement=outcomes.rating_agreement(people),
        left_out=_left_out(people, estimates, ratings, published),
        measures=measures,
        cannot_tell=verdicts.cannot_tell(predictions, measures),
    )


def fit(tables: dict[str, pd.DataFrame], conventions: str = "corrected") -> pd.DataFrame:
    """Only `stopping_fits`, less its fitted samples. Whoever cannot be fitted has no rows."""
    people = read_people(tables)
    estimates, _ = _estimate(people, conventions, predict=False)
    return _fits(people, estimates, conventions).drop(columns=["fitted_samples", "fitted_rank"])


def _estimate(
    people: list[SearchHistory], conventions: str, predict: bool
) -> tuple[list[Estimates], pooled_fits.Comparison]:
    if conventions not in CONVENTIONS:
        raise InputError(f"conventions is “{conventions}”, but must be corrected or published.")
    if conventions == "published":
        return paper_fits.estimate_all(people, predict), pooled_fits.Comparison({})
    comparison = pooled_fits.compare(people, predict)
    return list(comparison.estimates.values()), comparison


def _fits(
    people: list[SearchHistory], estimates: list[Estimates], conventions: str
) -> pd.DataFrame:
    rows = [
        {"participant": person.participant, "condition": person.condition, **row}
        for person, estimate in zip(people, estimates, strict=True)
        for row in estimate.fits
    ]
    pooled = [] if conventions == "published" else ["log_evidence"]
    return pd.DataFrame(rows, columns=[*FIT_COLUMNS, *pooled, "fitted_rank"])


def _observer(people: list[SearchHistory], estimates: list[Estimates]) -> pd.DataFrame:
    rows = [
        (person.participant, values, search.number, stop)
        for person, estimate in zip(people, estimates, strict=True)
        for values, stops in estimate.observer.items()
        for search, stop in zip(person.searches, stops, strict=True)
    ]
    return pd.DataFrame(rows, columns=["participant", "values", "sequence", "stopped_at"])


def _left_out(
    people: list[SearchHistory],
    estimates: list[Estimates],
    ratings: pd.DataFrame | None,
    exact: bool,
) -> pd.DataFrame:
    rows = []
    rating_conditions = {person.condition for person in people if person.ratings}
    for person, estimate in zip(people, estimates, strict=True):
        reasons = list(estimate.reasons)
        unfinished = [str(search.number) for search in person.searches if not search.finished]
        if 0 < len(unfinished) < len(person.searches):
            reasons.append(
                f"Did not finish sequence {', '.join(unfinished)}: its passes count in the fits,"
                " but not in samples, ranks or payoffs."
            )
        if person.condition in rating_conditions and not person.ratings:
            reasons.append("No subjective models or observer: gave no ratings.")
        if not is_solvable(person.price_list, person.rewards):
            reasons.append("No optimum: too many paid ranks for a price list this long.")
        elif not is_solvable(person.price_list, person.rewards, exact):
            reasons.append(
                "No exact optimum: too many paid ranks for a price list this long. The summary"
                " uses the default conventions' optimum, which groups neighbouring prices."
            )
        rows += [(person.participant, reason) for reason in dict.fromkeys(reasons)]
    if ratings is not None and len(ratings):
        only_rated = set(ratings["participant"].astype(str)) - {p.participant for p in people}
        rows += [(name, "Gave ratings, but began no sequence.") for name in sorted(only_rated)]
    return pd.DataFrame(rows, columns=["participant", "reason"])
