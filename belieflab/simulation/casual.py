"""A casual participant, who sees only what a browser sees. Bots and load tests answer like this."""

import math
from random import Random
from typing import Any

from belieflab.tasks.beta_report import SMALLEST_SD
from belieflab.tasks.prediction.script import QUIZ_KEYS
from belieflab.tasks.stopping.script import QUIZ_KEY as STOPPING_KEY
from belieflab.tasks.urn.script import QUIZ_KEY as URN_KEY
from belieflab.theory.beta import sd_cap

RIGHT = URN_KEY | STOPPING_KEY | {q: a for key in QUIZ_KEYS.values() for q, a in key.items()}


def casual_answer(shown: dict[str, Any], rng: Random) -> dict[str, Any]:
    """A valid answer to any step of the three tasks: quizzes right, all else at random."""
    view = shown["view"]
    match shown["screen"]:
        case "quiz":
            return {"choices": {question: RIGHT[question] for question in view["questions"]}}
        case "report":
            mean = rng.randint(1, 99)
            tenths = rng.randint(round(10 * SMALLEST_SD), math.floor(1000 * sd_cap(mean / 100)))
            return {"mean": mean, "sd": tenths / 10, "moves": rng.randint(2, 40)}
        case "price":
            last = len(view["passed"]) + 1 == view["length"]
            return {"action": "take" if last or rng.random() < 0.17 else "pass"}
        case "rating" | "satisfaction":
            return {"rating": rng.randint(1, 100)}
        case "predict":
            asked = ["next_red"] if view["block"] == "known" else ["next_red", "top_rate"]
            return {question: rng.randint(0, 100) for question in asked}
    return {}
