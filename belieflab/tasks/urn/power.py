"""Power in the urn task: each person's labels and weights, and the tests of a study."""

from collections import Counter
from dataclasses import asdict

import numpy as np
import pandas as pd

from belieflab.analysis import urn
from belieflab.analysis.measures import share_interval
from belieflab.analysis.urn import prevalence, published
from belieflab.analysis.urn.reports import panel
from belieflab.progress import progress
from belieflab.simulation.kinds import person_of
from belieflab.simulation.options import Population, Trial
from belieflab.simulation.planned import Planned
from belieflab.simulation.power import Results, text
from belieflab.simulation.power.evidence import Evidence, Outcome, Power, Rate, Recovered, generator
from belieflab.simulation.urn.means import People, Versions, mean_rates
from belieflab.tasks.urn import habits, reporters
from belieflab.tasks.urn.simulated import versions_of
from belieflab.theory.updating import TERMS, Weights

BAYESIAN = "bayesian"
TASK = "urn_task"
PEOPLE, FEWEST_OF_A_KIND = 90, 3  # shared among the kinds
STUDIES = 30  # likewise
COUNTED_STUDIES = 2000  # these draw only how many people get a label, which takes no time


def evidence(planned: Planned, kinds: list[str], population: Population, trial: Trial) -> Evidence:
    people = {kind: person_of(TASK, kind, population) for kind in kinds}
    urns, rng = versions_of(planned.designs[TASK]), generator(trial, TASK)
    sizes = dict.fromkeys(kinds, trial.people(max(FEWEST_OF_A_KIND, PEOPLE // len(kinds))))
    sizes[BAYESIAN] = trial.people(PEOPLE // 3)
    tables = {kind: _sample(kind, people, urns, size, rng) for kind, size in sizes.items()}
    results = urn.analyze({TASK: pd.concat(tables.values(), ignore_index=True)})
    weights = results.urn_weights.set_index(["participant", "term"])["estimate"].to_dict()
    estimates = [
        Recovered(kind, term, true, weights.get((participant, term), np.nan))
        for kind, table in tables.items()
        for term, true in asdict(people[kind].weights).items()
        if kind == BAYESIAN or true != getattr(Weights(), term)
        for participant in table["participant"].unique()
    ]
    rates = _label_rates(results.urn_biases, sizes)
    rates += mean_rates(people, urns, trial, generator(trial, "means"))
    rates += _prevalence_rates(results.urn_biases, sizes, trial, generator(trial, "prevalence"))
    rates += _pooled_rates(people, urns, trial, rng)
    return Evidence(rates, estimates, results.left_out)


def _sample(
    kind: str, people: People, urns: Versions, size: int, rng: np.random.Generator
) -> pd.DataFrame:
    table = reporters.study([people[kind]] * size, urns, rng)
    return table.assign(participant=f"{kind} " + table["participant"])


def _label_rates(biases: pd.DataFrame, sizes: dict[str, int]) -> list[Rate]:
    """A label is false if it comes from another family than the planted bias."""
    labels, rates = biases[biases["detected"] == 1], []
    for method in ("calibrated", "published"):
        for kind, size in sizes.items():
            own = labels[labels["participant"].str.startswith(f"{kind} ")]
            own = own[own["method"] == method]
            if kind in urn.BIASES:
                found = int((own["bias"] == kind).sum())
                rates.append(Rate("person", method, kind, "found", found, size))
            others = own[own["bias"].map(urn.FAMILY_OF) != urn.FAMILY_OF.get(kind, "")]
            others = others[(others["bias"] != "overconfidence") | (kind not in habits.NARROWING)]
            false = others["participant"].nunique()
            rates.append(Rate("person", method, kind, "false", false, size))
    return rates


def _prevalence_rates(
    biases: pd.DataFrame, sizes: dict[str, int], trial: Trial, rng: np.random.Generator
) -> list[Rate]:
    """The test that leads the report, in studies whose people are labelled as often as these were.

    The interval reaches to the rates at the 95% limits of each kind's chance of the label.
    """
    labels = biases[biases["method"] == "calibrated"]
    kinds = labels["participant"].str.split(" ").str[0]
    counts = labels.groupby([kinds, "bias"])[["detected", "testable"]].sum()
    known = dict(zip(counts.index, counts.to_numpy(), strict=True))

    def rate(bias: str, outcome: Outcome, biased: int) -> Rate:
        labelled, of = np.zeros((3, COUNTED_STUDIES), int), np.zeros(COUNTED_STUDIES, int)
        for kind, size in [(bias, biased), (BAYESIAN, trial.participants - biased)]:
            hits, testable = known.get((kind, bias), np.zeros(2, int))
            chances = np.array([hits / max(testable, 1), *share_interval(hits, testable)])
            classified = rng.binomial(size, testable / sizes[kind], COUNTED_STUDIES)
            labelled += rng.binomial(classified, chances[:, None])
            of += classified
        fired = prevalence.present(labelled, of).sum(axis=1)
        ends = fired[1:] / COUNTED_STUDIES
        return Rate("study", "prevalence", bias, outcome, int(fired[0]), COUNTED_STUDIES, *ends)

    planted = [kind for kind in sizes if kind in urn.BIASES]
    return [rate(bias, "found", trial.biased) for bias in planted] + [
        rate(bias, "false", 0) for bias in planted
    ]


def _pooled_rates(
    people: People, urns: Versions, trial: Trial, rng: np.random.Generator
) -> list[Rate]:
    """The published regressions, where some people have a bias and where all are Bayesians."""
    biased = [kind for kind in people if kind in urn.BIASES]
    studies = trial.studies(STUDIES // max(len(biased), 1))
    found: Counter[str] = Counter()
    false: Counter[str] = Counter()
    for _ in progress(range(studies), "Simulated studies"):
        bayesians = _sample(BAYESIAN, people, urns, trial.participants, rng)
        unbiased = published.equations(panel(bayesians), pooled=True)
        rest = bayesians[bayesians["participant"].str.split(" ").str[1].astype(int) > trial.biased]
        for kind in biased:
            study = pd.concat([_sample(kind, people, urns, trial.biased, rng), rest])
            found[kind] += _shows(people[kind], published.equations(panel(study), pooled=True))
            false[kind] += _shows(people[kind], unbiased)
    return [Rate("study", "pooled", kind, "found", found[kind], studies) for kind in biased] + [
        Rate("study", "pooled", kind, "false", false[kind], studies) for kind in biased
    ]


def _shows(person: reporters.Reporter, fitted: published.Equations) -> bool:
    """Whether a slope that the bias moves lies significantly on that side of the Bayesian's."""
    bayes = _slopes(Weights())
    for (equation, term), true in _slopes(person.weights).items():
        if true != (null := bayes[equation, term]):
            slope = fitted[equation].estimate(term)
            right_side = (slope.value[0] - null) * (true - null) > 0
            if right_side and slope.p_value(null)[0] < published.LEVELS["none"]:
                return True
    return False


def _slopes(weights: Weights) -> dict[tuple[int, str], float]:
    return {
        (equation, term): value
        for equation, values in zip((14, 15), weights.coefficients(), strict=True)
        for term, value in zip(TERMS, values, strict=True)
    } | {(16, "bayes_variance"): weights.variance}


def summary(own: Results, trial: Trial) -> list[str]:
    labelled = "People labelled by the calibrated method. False is a label from another family."
    leading = "the report's leading test, on the sample's mean,"
    counted = "the count of calibrated labels"
    pooled = "the published pooled regression, given for comparison only,"
    return [
        text.of_people(own, "calibrated", labelled),
        *text.of_studies(own, "effects", leading, trial),
        *text.of_studies(own, "prevalence", counted, trial),
        *text.of_studies(own, "pooled", pooled, trial),
    ]


POWER = Power("Urn task", evidence, summary)
