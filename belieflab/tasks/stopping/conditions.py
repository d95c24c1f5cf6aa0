"""The price task's conditions: independent switches, and the paper's presets of them."""

import re
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from belieflab.tasks.design import explain


class Condition(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str = Field(pattern=r"^[A-Za-z]\w*$", max_length=80)
    ratings: bool = False
    attention_checks: int = Field(0, ge=0, le=50)
    payoff: Literal["money", "stars", "value"] = "money"
    pace: Literal["timed", "self"] = "timed"
    squares: bool = False
    sequences: int = Field(7, ge=1, le=200)
    options: int = Field(12, ge=2, le=100)
    sets: int = Field(10, ge=0, le=1000)  # fixed sets of sequences; 0 gives everyone new ones

    @model_validator(mode="after")
    def _checks_need_ratings(self) -> Self:
        if self.attention_checks and not self.ratings:
            raise ValueError("attention_checks come during the ratings, so add ratings=yes")
        return self


_STUDY_2 = {"ratings": True, "payoff": "value", "pace": "self", "sets": 0}
_FULL = _STUDY_2 | {"squares": True, "sets": 1}

PRESETS: dict[str, dict[str, Any]] = {
    "pilot_baseline": {"sequences": 5, "sets": 1},
    "pilot_full": _FULL | {"sequences": 5},
    "baseline": {},
    "ratings": {"ratings": True},
    "payoff": {"payoff": "stars"},
    "squares": {"squares": True},
    "timing": {"pace": "self"},
    "full": _FULL,
    "study2": _STUDY_2 | {"sequences": 6},
    "study3_10": _STUDY_2 | {"sequences": 5, "options": 10},
    "study3_14": _STUDY_2 | {"sequences": 5, "options": 14},
}


def parse_conditions(text: Any) -> Any:
    """Read "baseline, long: study2 options=20": each is [name:] preset [switch=value ...]."""
    if not isinstance(text, str):
        return text
    return [_parse(part) for part in re.split("[,;]", text) if part.strip()]


def _parse(text: str) -> Condition:
    name, _, recipe = text.rpartition(":")
    preset, *changes = re.sub(r"\s*=\s*", "=", recipe).lower().split() or [""]
    if preset not in PRESETS:
        raise ValueError(f"{preset!r} is not one of the presets {', '.join(PRESETS)}")
    if loose := [change for change in changes if change.count("=") != 1]:
        raise ValueError(f"{loose[0]!r} is not switch=value; put commas between conditions")
    name = name.strip() or "_".join([preset, *changes]).replace("=", "_")
    try:
        return Condition(**PRESETS[preset] | dict(c.split("=") for c in changes) | {"name": name})
    except ValidationError as error:
        raise ValueError(explain(error)) from None
