"""A whole session of simulated people, as the export sees a real one."""

import pickle
from collections import Counter
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import cycle
from typing import Any

from belieflab.progress import progress
from belieflab.simulation.kinds import by_treatment, kinds_by_task, person_of
from belieflab.simulation.options import MOST_PARTICIPANTS, Population, check_range
from belieflab.simulation.planned import Planned
from belieflab.simulation.playing import play
from belieflab.study.arms import Arm, Plan
from belieflab.study.export import Dataset
from belieflab.study.people import Attempt, Person, SessionInfo
from belieflab.study.registry import tasks
from belieflab.tables import SIMULATED
from belieflab.tasks.steps import Context, seeded
from belieflab.tasks.walk import Walk

OPENING = datetime(2000, 1, 1, 9, tzinfo=UTC).timestamp()
SECONDS_BETWEEN_ARRIVALS = 10
SECONDS_TO_CONSENT = 45


@dataclass(frozen=True)
class Role:
    """How one participant behaves in one task."""

    kind: str
    person: Any


# For each participant, their role in each task.
Cast = list[dict[str, Role]]


def draw_cast(
    planned: Planned, population: Population, participants: int, seed: int, dropouts: float = 0
) -> Cast:
    """In each treatment, equal shares of each task's kinds, dealt independently for each task."""
    check_range("participants", participants, 1, MOST_PARTICIPANTS)
    cast: Cast = [{} for _ in range(participants)]
    arms, _ = _arrivals(planned.plan, participants, seed, dropouts)
    for treatment, people in by_treatment(population, planned.plan.treatments).items():
        treated = [own for own, arm in zip(cast, arms, strict=True) if arm.treatment == treatment]
        for task, kinds in kinds_by_task(people, planned.tasks).items():
            roles = [Role(kind, person_of(task, kind, people)) for kind in kinds]
            places = seeded(seed, "kinds", task).sample(treated, len(treated))
            for own, role in zip(places, cycle(roles)):
                own[task] = role
    return cast


def _arrivals(plan: Plan, count: int, seed: int, dropouts: float) -> tuple[list[Arm], set[int]]:
    """Everyone's arm, and the numbers of those who will leave. Their arms are refilled."""
    check_range("dropouts", dropouts, 0, 1)
    leavers = set(seeded(seed, "leavers").sample(range(count), round(dropouts * count)))
    taken: Counter[Arm] = Counter()
    arms = []
    for number in range(count):
        arms.append(plan.choose(taken, seeded(seed, "arm", number)))
        taken[arms[-1]] += number not in leavers
    return arms, leavers


def run_session(
    planned: Planned, cast: Cast, seed: int, dropouts: float = 0, twins: bool = False
) -> Dataset:
    """Play everyone, in the cast's order. A dropout leaves at a random step of a random task.

    With `twins`, people's codes and luck follow from the seed alone, whatever the design and cast.
    """
    plan = planned.plan
    # Otherwise, other data gets other codes.
    rng = seeded(seed) if twins else seeded(seed, planned.config, plan.stored, cast, dropouts)
    tag = f"{rng.getrandbits(32):08x}"
    session = SessionInfo(SIMULATED + tag, planned.config, plan.stored, planned.participation_fee)
    arms, leavers = _arrivals(plan, len(cast), seed, dropouts)
    begun: Counter[str] = Counter()
    people = []
    stored: dict[tuple[str, str], bytes] = {}  # pickled records take far less memory
    for number, roles in enumerate(progress(cast, "Simulating")):
        code = f"sim-{tag}-{number + 1:04}"
        arm, name = arms[number], f"person_sim{seed}_{number + 1}"  # the same in another wave
        arrived = OPENING + number * SECONDS_BETWEEN_ARRIVALS
        now, attempts = arrived + SECONDS_TO_CONSENT, {}
        leaves_in = rng.choice(list(roles)) if number in leavers else None
        for task, design in plan.designs(arm).items():
            if task not in roles:
                continue
            context = Context(session.code, code, begun[task], session.study.quiz_attempts)
            begun[task] += 1
            walk, records = play(task, design, roles[task].person, context, now)
            if task == leaves_in:
                records = records[: rng.randrange(len(records) > 1, len(records))]
                walk = Walk(tasks()[task].script(design, context), records)
            attempts[task] = Attempt(
                walk.status, tasks()[task].condition(design, context), walk.tally
            )
            stored[code, task], now = pickle.dumps(records), walk.tally.last_seen or now
            if task == leaves_in:
                break
        ended = None if leaves_in else now
        person = Person(session, code, walk.status, arrived, ended, attempts)
        people.append(
            replace(person, treatment=arm.treatment, task_order=arm.order, pseudonym=name)
        )
    return Dataset([session], people, lambda code, task: pickle.loads(stored[code, task]))
