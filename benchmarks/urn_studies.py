"""How often the report's findings about 88 simulated people are right.

    python benchmarks/urn_studies.py [--studies N] [--seed S] [--only PART]

The exit status is 1 if a target is missed.
"""

import argparse
import sys
from dataclasses import asdict, replace

import numpy as np
import pandas as pd

from belieflab.analysis.measures import effects
from belieflab.analysis.urn import MEASURES, calibrate
from belieflab.analysis.urn.prevalence import ANY, prevalence
from belieflab.tasks.urn.design import UrnDesign
from belieflab.tasks.urn.habits import NARROWING
from belieflab.tasks.urn.reporters import HABITUAL, Reporter, study
from belieflab.tasks.urn.simulated import versions_of
from belieflab.theory.updating import Weights

PEOPLE = 88
MOST_FALSE, LEAST_FOUND, LEAST_COVERED = 0.1, 0.8, 0.9
MIX = "mixed_habits"
# The method was developed on these. The other habits were written afterwards.
TUNED = [MIX, "shading", "proportion", "fixed_uncertainty", "narrow", "rounding", "lapses"]
TUNED += ["leans_to_red"]  # written afterwards too, but it passed for optimism and got a parameter
MILD = {
    "base_rate_neglect": Weights(prior=0.8),
    "optimism": Weights(extra_dollar_red=0.1, extra_dollar_blue=-0.1),
}
# People differ from one another around these.
MODEST = Weights(signal=1.1, prior=0.85, extra_dollar_red=0.1, variance=0.9)
TYPICAL = {
    "no bias": Weights(),
    "overinference": Weights(signal=2),
    "base_rate_neglect": Weights(prior=0.5),
    "confirmation": Weights(confirmation=-3),
    "disconfirmation": Weights(confirmation=3),
}
# Name, person, the bias that they have, and the assignment of dollar urns.
Scenario = tuple[str, Reporter, str, str]
PARTS: dict[str, list[Scenario]] = {
    "mild": [
        (f"{bias} {habit}", Reporter(weights, habit=habit), bias, "balanced")
        for bias, weights in MILD.items()
        for habit in ("", MIX)
    ],
    "habits": [("bayesian", Reporter(), "", "balanced")]
    + [(name, HABITUAL[name], "", "balanced") for name in TUNED],
    "fixed": [
        (f"{MIX}, fixed", HABITUAL[MIX], "", "fixed"),
        ("leans_to_red, fixed", HABITUAL["leans_to_red"], "", "fixed"),
        ("optimism, fixed", Reporter(MILD["optimism"], habit=MIX), "optimism", "fixed"),
    ],
    "later": [(name, own, "", "balanced") for name, own in HABITUAL.items() if name not in TUNED],
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=20)
    parser.add_argument("--seed", type=int, default=2025)
    parser.add_argument("--only", choices=[*PARTS, "intervals", "means"])
    options, met = parser.parse_args(), []
    for part in [options.only] if options.only else [*PARTS, "intervals", "means"]:
        rng = np.random.default_rng(options.seed)
        if part == "intervals":
            met += [intervals(habit, max(1, options.studies // 4), rng) for habit in ("", MIX)]
        elif part == "means":
            for name, typical in TYPICAL.items():
                print(f"\n{name}, of {options.studies} studies")
                print(means(typical, options.studies, rng))
        else:
            met += [findings(scenario, options.studies, rng) for scenario in PARTS[part]]
    print("All targets met." if all(met) else "A target was missed.")
    return 0 if all(met) else 1


def findings(scenario: Scenario, studies: int, rng: np.random.Generator) -> bool:
    """A finding is false if effects.csv or urn_prevalence.csv shows a bias that is absent."""
    name, person, bias, assignment = scenario
    versions = versions_of(UrnDesign.model_validate({"dollar_assignment": assignment}))
    true = {"", ANY, bias, "good_news" * (bias == "optimism")}
    true.add("overconfidence" * (person.habit in NARROWING))
    found, false = 0, []
    for _ in range(studies):
        fitted = calibrate(study([person] * PEOPLE, versions, rng))
        shown = set(effects(MEASURES, fitted.measures)["finding"])
        found += bool(bias) and bias in shown
        shown |= set(prevalence(fitted.biases).query("present == 1")["bias"])
        false += ["+".join(sorted(shown - true))] * bool(shown - true)
    hits = f"found in {found}, " * bool(bias)
    print(f"{name:32} of {studies} studies: {hits}false in {len(false)}", *set(false), flush=True)
    return len(false) <= MOST_FALSE * studies and (not bias or found >= LEAST_FOUND * studies)


def intervals(habit: str, studies: int, rng: np.random.Generator) -> bool:
    """Everyone has several modest biases of their own."""
    parts = []
    for _ in range(studies):
        people = [replace(around(MODEST, rng), habit=habit) for _ in range(PEOPLE)]
        weights = calibrate(study(people, versions_of(UrnDesign()), rng)).weights.dropna()
        true = [
            asdict(people[int(r.participant) - 1].weights)[r.term] for r in weights.itertuples()
        ]
        parts.append(weights.assign(true=true))
    rows = pd.concat(parts, ignore_index=True)
    if habit:  # which changes the width by itself
        rows = rows[rows["term"] != "variance"]
    covered = rows["true"].between(rows["low"], rows["high"]).groupby(rows["term"]).mean()
    related = rows.groupby("term")[["true", "estimate"]].corr().xs("true", level=1)["estimate"]
    print(f"\n95% intervals of {studies * PEOPLE} people with {habit or 'no habit'}")
    print(pd.DataFrame({"cover": covered, "correlation": related}).round(2), flush=True)
    return bool(covered.min() >= LEAST_COVERED)


def means(typical: Weights, studies: int, rng: np.random.Generator) -> pd.DataFrame:
    """The sample's means of three weights, and how often their intervals hold the truth."""
    parts, versions = [], versions_of(UrnDesign())
    for _ in range(studies):
        people = [around(typical, rng) for _ in range(PEOPLE)]
        parts.append(effects(MEASURES, calibrate(study(people, versions, rng)).measures))
    true = {f"urn_{name}": getattr(typical, name) for name in ("signal", "prior", "confirmation")}
    rows = pd.concat(parts).query("measure in @true")
    rows["true"] = rows["measure"].map(true)
    rows["held"] = rows["true"].between(rows["low"], rows["high"])
    return rows.groupby("measure")[["true", "estimate", "held"]].mean().round(2)


def around(typical: Weights, rng: np.random.Generator) -> Reporter:
    """Someone with modest differences from `typical`, which has the median `signal`."""
    signal, variance = rng.lognormal(0, 0.3, 2)
    weights = Weights(
        signal=typical.signal * signal,
        prior=typical.prior * rng.normal(1, 0.3),
        extra_dollar_red=rng.normal(typical.extra_dollar_red, 0.2),
        extra_dollar_blue=rng.normal(0, 0.2),
        extra_streak=rng.normal(0, 0.2),
        confirmation=rng.normal(typical.confirmation, 0.5),
        variance=typical.variance * variance,
    )
    return Reporter(weights, noise="carried" if rng.random() < 0.5 else "independent")


if __name__ == "__main__":
    sys.exit(main())
