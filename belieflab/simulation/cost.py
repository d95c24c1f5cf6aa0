"""What a study can expect to pay in bonuses."""

from statistics import fmean
from typing import Any

from belieflab.errors import InputError
from belieflab.progress import stage
from belieflab.simulation.kinds import can_simulate, simulated
from belieflab.simulation.playing import play
from belieflab.tasks.steps import Context, Record

FEWEST_STEPS, ENOUGH_PEOPLE, ENOUGH_STEPS = 800, 12, 5000


def expected_earnings(task: str, design: Any, careless: bool = False) -> float:
    """Over the task's conditions. Where people cannot be simulated, it is `max_earnings()`."""
    most = float(design.max_earnings())
    if not can_simulate(task) or not most:
        return most
    person = None if careless else simulated(task).kinds[simulated(task).unbiased]
    conditions = list(design.by_condition().values())
    earned: list[float] = []
    steps = 0
    try:
        with stage(f"Simulating {task}"):
            while steps < (ENOUGH_STEPS if len(earned) < ENOUGH_PEOPLE else FEWEST_STEPS):
                for own in conditions:
                    context = Context(f"cost {len(earned)}", "person", len(earned))
                    walk, records = play(task, own, person, context)
                    earned.append(float(walk.tally.earnings) - sum(map(_luck, records)))
                    steps += len(records)
    except InputError:
        return most
    return fmean(earned)


def _luck(record: Record) -> float:
    """What a step's lotteries paid beyond their chances."""
    played = [name.removesuffix("chance") for name in record if name.endswith("chance")]
    wins = sum(record[f"{p}won"] - record[f"{p}chance"] for p in played if f"{p}won" in record)
    return record.get("prize", 0) * wins
