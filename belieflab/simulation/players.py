"""How a simulated person answers the steps that count, in each of the three tasks."""

from collections.abc import Callable
from typing import Any

import numpy as np

from belieflab.simulation import small_numbers_people, stopping_people, urn_people
from belieflab.tasks.prediction.design import PredictionDesign
from belieflab.tasks.steps import Context, Record, Step
from belieflab.tasks.stopping.design import StoppingDesign
from belieflab.tasks.urn.design import UrnDesign

# The answer to a step, or None where any valid answer will do.
Player = Callable[[Step], Record | None]


def urn_player(
    person: urn_people.Person, design: UrnDesign, context: Context, rng: np.random.Generator
) -> Player:
    reports = urn_people.all_reports(person, urns_of(design), rng)

    def answer(step: Step) -> Record | None:
        if step.screen != "report":
            return None
        both = reports[step.facts["task"] - 1]
        mean, sd = both[2:] if step.facts["second"] else both[:2]
        return {"mean": mean, "sd": sd, "moves": int(rng.integers(2, 30))}

    return answer


def stopping_player(
    person: stopping_people.Person,
    design: StoppingDesign,
    context: Context,
    rng: np.random.Generator,
) -> Player:
    sequences = [prices for _, prices in design.sequences_for(context)]
    rewards = [float(reward) for reward in design.rewards(design.condition_for(context))]
    stops = stopping_people.stops(person, sequences, design.prices, rewards, rng)

    def answer(step: Step) -> Record | None:
        if step.screen == "price":
            taken = step.facts["position"] == stops[step.facts["sequence"] - 1]
            return {"action": "take" if taken else "pass"}
        if step.screen in ("rating", "satisfaction"):
            price = step.view["price"]
            return {"rating": stopping_people.rating(person, price, design.prices, rng)}
        return None

    return answer


def prediction_player(
    person: small_numbers_people.Person,
    design: PredictionDesign,
    context: Context,
    rng: np.random.Generator,
) -> Player:
    def answer(step: Step) -> Record | None:
        if step.screen != "predict":
            return None
        rates, weights, draws = (step.view[name] for name in ("rates", "weights", "draws"))
        return {
            question: small_numbers_people.report(person, question, rates, weights, draws, rng)
            for question in step.answer.model_fields
        }

    return answer


def urns_of(design: UrnDesign) -> list[urn_people.Urn]:
    return [(urn.dollar_urn, urn.first_draws, urn.second_draws) for urn in design.urns]


PLAYERS: dict[str, Callable[[Any, Any, Context, np.random.Generator], Player]] = {
    "urn_task": urn_player,
    "optimal_stopping": stopping_player,
    "law_small_numbers": prediction_player,
}
KINDS: dict[str, dict[str, Any]] = {
    "urn_task": urn_people.PEOPLE,
    "optimal_stopping": stopping_people.PEOPLE,
    "law_small_numbers": small_numbers_people.PEOPLE,
}
