"""Power in the prediction task: each person's N, and the tests of the sample's two beliefs."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from belieflab.analysis.measures import LEVEL, UNSHRUNKEN, mean_and_error
from belieflab.analysis.prediction.measures import INVERSE_SIZE, RECENCY, TABLE
from belieflab.analysis.prediction.results import individuals
from belieflab.progress import progress
from belieflab.simulation.kinds import person_of
from belieflab.simulation.options import Population, Trial
from belieflab.simulation.planned import Planned
from belieflab.simulation.power import Results, text
from belieflab.simulation.power.evidence import Evidence, Outcome, Power, Rate, Recovered, generator
from belieflab.tasks.prediction.forecasters import Forecaster
from belieflab.tasks.prediction.simulated import reports

PAIRS = 400  # of people, shared among the kinds
UNBIASED_SHARES = 4  # Bayesians are in every study
FEWEST_PAIRS = 4
STUDIES = 45
RECENT = {"reversal", "momentum", "matching", "forgetful"}  # habits that do weigh recent draws


def evidence(planned: Planned, kinds: list[str], population: Population, trial: Trial) -> Evidence:
    """Studies are drawn from each kind's fitted people. The first kind is the Bayesian."""
    rates, estimates, left_out, measures = [], [], [], {}
    rng, studies = generator(trial, TABLE), trial.studies(STUDIES)
    share = max(FEWEST_PAIRS, trial.people(PAIRS) // (len(kinds) - 1 + UNBIASED_SHARES))
    for kind in progress(kinds, "Kinds of people"):
        person = person_of(TABLE, kind, population)
        pairs = share * (UNBIASED_SHARES if kind == kinds[0] else 1)
        table = _twins(planned.designs[TABLE], [person] * pairs, int(rng.integers(2**32)))
        fits, measures[kind], omitted = individuals(table)
        left_out.append(omitted)
        true = 1 / person.urn_size
        inverses = fits.set_index("participant")["inverse_size"].reindex(
            table["participant"].unique()
        )
        estimates += [Recovered(kind, "inverse_size", true, x) for x in inverses]
        labelled = int(fits["detected"].sum())
        rates.append(Rate("person", "individual", kind, _outcome(true > 0), labelled, 2 * pairs))
        for test, measure, present in [
            ("pooled", INVERSE_SIZE, true > 0),
            ("recency", RECENCY, person.habits in RECENT),
        ]:
            unbiased, own = (
                measures[k][measures[k]["measure"] == measure.name] for k in (kinds[0], kind)
            )
            t = _studies(unbiased, own, studies, trial, rng)
            # Holm's first step, for the two beliefs. A negative 1/N is no finding.
            hits = (abs(t) if measure.below else t) > -stdtrit(trial.participants - 1, LEVEL / 4)
            rates.append(Rate("study", test, kind, _outcome(present), int(hits.sum()), studies))
    return Evidence(rates, estimates, pd.concat(left_out))


def _twins(design: Any, people: list[Forecaster], seed: int) -> pd.DataFrame:
    """Everyone twice, with opposite noise: a chance mean would recur in every study drawn."""
    first, second = (reports(design, people, seed, mirrored) for mirrored in (False, True))
    second["participant"] += " mirrored"
    return pd.concat([first, second], ignore_index=True)


def _studies(
    unbiased: pd.DataFrame, biased: pd.DataFrame, count: int, trial: Trial, rng: np.random.Generator
) -> np.ndarray:
    """One measure's t in each of `count` studies, whose people are drawn from these two pools."""
    if unbiased.empty or biased.empty:
        return np.full(count, np.nan)
    both = pd.concat([unbiased, biased])[UNSHRUNKEN].to_numpy(float).T
    is_biased = np.arange(trial.participants) < trial.biased
    first, past_last = len(unbiased) * is_biased, len(unbiased) + len(biased) * is_biased
    mean, error = mean_and_error(*both[:, rng.integers(first, past_last, (count, len(first)))])
    return mean / error


def _outcome(present: bool) -> Outcome:
    return "found" if present else "false"


def summary(own: Results, trial: Trial) -> list[str]:
    def studies(test: str, what: str) -> list[str]:
        heading = (
            f"Studies of {trial.participants} that report {what}, when {trial.biased} are of this"
            " kind and the rest are Bayesians: rightly (found) or not (false)."
        )
        rates = own.power_rates[own.power_rates["test"] == test]
        return text.studies(heading, rates, "kind")

    return [
        text.of_people(own, "individual", "People labelled as believers."),
        *studies("pooled", "a belief in small numbers"),
        *studies("recency", "a weight on recent draws"),
    ]


POWER = Power("Prediction task", evidence, summary)
