"""From the options to each task's kinds of people, and from a person to their true parameters."""

import re
from collections.abc import Collection
from dataclasses import asdict, replace
from typing import Any

from belieflab.errors import InputError
from belieflab.simulation import small_numbers_people, stopping_people, urn_people
from belieflab.simulation.options import Population
from belieflab.simulation.players import KINDS
from belieflab.theory.updating import Weights

BAYESIAN = "bayesian"


def kinds_by_task(population: Population, tasks: Collection[str]) -> dict[str, list[str]]:
    """Each task's kinds, as often as they were named. A task with none named gets Bayesians."""
    if population.people is None:
        return {task: list(KINDS[task]) for task in tasks}
    names = re.findall(r"[^\s,;]+", population.people.lower().replace("-", "_"))
    known = dict.fromkeys(kind for task in tasks for kind in KINDS[task])
    for name in names or [""]:
        if name not in known:
            owner = next((task for task in KINDS if name in KINDS[task]), None)
            problem = f"belongs to {owner}, which this config lacks" if owner else "is not a kind"
            raise InputError(f"--people: {name!r} {problem}. Choose from: {', '.join(known)}.")
    return {task: [name for name in names if name in KINDS[task]] or [BAYESIAN] for task in tasks}


def person_of(task: str, kind: str, population: Population) -> Any:
    """That kind of person, with the population's strength of bias and its noise."""
    person, strength = KINDS[task][kind], population.strength
    match person:
        case urn_people.Person():
            weights = {
                name: round(bayes + strength * (getattr(person.weights, name) - bayes), 12)
                for name, bayes in asdict(Weights()).items()
            }
            return replace(
                person,
                weights=Weights(**weights),
                mean_noise=population.urn_noise,
                sd_noise=population.urn_noise,
                noise=population.urn_noise_kind,
            )
        case stopping_people.Person():
            return replace(
                person,
                parameter=person.parameter * (1 if person.model == "cutoff" else strength),
                beta=person.beta / population.choice_noise,
                rating_noise=population.rating_noise,
            )
    return small_numbers_people.Person(person.urn_size / strength, population.prediction_noise)


def parameters(person: Any) -> dict[str, Any]:
    """A person's true parameters, by the names that the result tables use."""
    own = asdict(person)
    return own.pop("weights", {}) | own
