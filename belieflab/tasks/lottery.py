"""A played lottery, as the columns of `tables.lottery_columns`."""

from random import Random

from belieflab.tasks.steps import Record
from belieflab.theory.scoring import wins


def lottery(chance: float, rng: Random, prefix: str = "") -> Record:
    uniform = rng.random()
    return {
        f"{prefix}chance": chance,
        f"{prefix}uniform": uniform,
        f"{prefix}won": wins(chance, uniform),
    }
