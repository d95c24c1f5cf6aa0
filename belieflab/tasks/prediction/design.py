"""The prediction task's settings, and the blocks that they give."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Literal, Self

from pydantic import Field, field_validator, model_validator

from belieflab.tasks.design import Design, Listed, Money

BlockName = Literal["known", "unknown", "market"]
Count = Annotated[int, Field(ge=1, le=50)]
Rates = Annotated[
    tuple[Annotated[float, Field(ge=0, le=1)], ...], Listed, Field(min_length=1, max_length=9)
]
Weights = Annotated[tuple[Annotated[float, Field(ge=1e-6, le=1e6)], ...], Listed]


@dataclass(frozen=True)
class Block:
    name: BlockName
    trials: int
    rates: tuple[float, ...]
    weights: tuple[float, ...]
    seen: range  # how many draws are in view at each of a trial's screens

    @property
    def questions(self) -> tuple[str, ...]:
        return ("next_red",) if self.name == "known" else ("next_red", "top_rate")


class PredictionDesign(Design):
    prefix = "prediction_"

    blocks: Annotated[tuple[BlockName, ...], Listed, Field(min_length=1)] = (
        "known",
        "unknown",
        "market",
    )
    known_urns: Count = 3
    known_draws: Count = 4
    unknown_urns: Count = 3
    unknown_draws: Count = 4
    market_stocks: Count = 4
    market_months: Count = 4
    urn_rates: Rates = (0.25, 0.5, 0.75)
    urn_weights: Weights = (1, 1, 1)
    market_rates: Rates = (0, 0.5, 1)
    market_weights: Weights = (1, 5, 1)
    prize: Annotated[Money, Field(gt=0)] = Decimal("0.05")

    @field_validator("blocks", "urn_rates", "market_rates")
    @classmethod
    def _has_no_repeats(cls, items: tuple) -> tuple:
        if len(set(items)) < len(items):
            raise ValueError("an entry is there twice")
        return items

    @field_validator("urn_rates")
    @classmethod
    def _fit_an_urn(cls, rates: tuple[float, ...]) -> tuple[float, ...]:
        if any(round(rate, 2) != rate for rate in rates):
            raise ValueError("an urn holds 100 balls, so use at most two decimals")
        return rates

    @model_validator(mode="after")
    def _has_a_weight_for_each_rate(self) -> Self:
        for block in self.plan:
            setting = "prediction_market" if block.name == "market" else "prediction_urn"
            if len(block.rates) != len(block.weights):
                raise ValueError(f"{setting}_weights needs one weight for each of {setting}_rates")
            if block.name != "known" and len(block.rates) < 2:
                raise ValueError(f"{setting}_rates needs two or more for the {block.name} block")
        return self

    @property
    def plan(self) -> list[Block]:
        urns, stocks = (self.urn_rates, self.urn_weights), (self.market_rates, self.market_weights)
        blocks = {
            "known": Block("known", self.known_urns, *urns, range(1, self.known_draws + 1)),
            "unknown": Block("unknown", self.unknown_urns, *urns, range(1, self.unknown_draws + 1)),
            "market": Block("market", self.market_stocks, *stocks, range(self.market_months)),
        }
        return [blocks[name] for name in self.blocks]

    def max_earnings(self) -> Decimal:
        return self.prize * sum(b.trials * len(b.seen) * len(b.questions) for b in self.plan)
