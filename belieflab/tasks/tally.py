"""A running summary of one person's records in one task: earnings and signs of quality."""

from fractions import Fraction

from pydantic import BaseModel

from belieflab.tasks.steps import Answer, Record

FEWEST_FOR_TOO_FAST = 5
FEWEST_FOR_CONSTANT = 10


class Tally(BaseModel):
    earned: dict[str, Fraction] = {}
    progress: float = 0
    last_seen: float | None = None
    quiz_failures: int = 0
    attention_failures: int = 0
    decisions: int = 0
    hasty: int = 0
    reports: int = 0
    distinct: list[str] = []  # the first two different values of a report's first field

    @property
    def earnings(self) -> Fraction:
        return sum(self.earned.values(), Fraction())

    @property
    def too_fast(self) -> bool:
        return self.decisions >= FEWEST_FOR_TOO_FAST and self.hasty > self.decisions / 2

    @property
    def constant_answers(self) -> bool:
        return self.reports >= FEWEST_FOR_CONSTANT and len(self.distinct) == 1

    def add(self, record: Record, answer: type[Answer]) -> None:
        for item, amount in record.get("earned", {}).items():
            self.earned[item] = self.earned.get(item, 0) + Fraction(amount)
        self.quiz_failures += bool(record.get("wrong"))
        self.attention_failures += record.get("attention_passed") is False
        if answer.hasty_ms and not record.get("practice"):
            self._add_decision(record, answer)
        self.last_seen = record["at"]

    def _add_decision(self, record: Record, answer: type[Answer]) -> None:
        # A script can report any time it likes, but it cannot slow the server's clock.
        on_server = 1000 * (record["at"] - (self.last_seen or 0))
        self.decisions += 1
        self.hasty += min(record["shown_ms"], on_server) < answer.hasty_ms
        if answer.varies:
            self.reports += 1
            value = str(record[next(iter(answer.model_fields))])
            if value not in self.distinct and len(self.distinct) < 2:
                self.distinct.append(value)
