"""How often contrasts are falsely significant, and whether their intervals hold the truth.

python -m benchmarks.contrasts [--studies 500] [--planted 100] [--people 40]
"""

import argparse
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from belieflab.analysis.comparing.contrasts import between, compare, corrected, rows_of
from belieflab.analysis.comparing.groups import Factor, Measured, factor
from belieflab.analysis.measures import LEVEL, holm
from belieflab.analysis.reading import read_everyone
from belieflab.analysis.roster import roster
from belieflab.commands.power import Study
from belieflab.commands.simulate import People
from belieflab.simulation.planned import read_planned
from belieflab.simulation.power.pilot import USUAL_PEOPLE, Pilot, run_pilot
from belieflab.study.registry import tasks

ASSIGNMENTS = 100  # of each simulated sample
PLANTED = {"base_rate_neglect": ("urn_prior", -0.8), "overinference": ("urn_signal", 1.5)}


def sample(people: int, seed: int) -> Pilot:
    trial = Study(seed=seed, effort=people / USUAL_PEOPLE)
    return run_pilot(read_planned("all_tasks"), People(), trial)


def experiment(kinds: str, people: int, seed: int) -> tuple[Measured, Factor]:
    """The urn task of the config `stakes`, with this many people in all."""
    command = [sys.executable, "-m", "belieflab", "simulate", "stakes", "--people", kinds]
    with TemporaryDirectory() as folder:
        options = ["--participants", str(people), "--seed", str(seed), "--out", folder]
        subprocess.run(command + options, check=True, capture_output=True)
        tables = read_everyone(Path(folder))
    everyone, task = roster(tables), tasks()["urn_task"]
    measured = Measured(task.part("analysis"), task.answers.name, tables, everyone)
    return measured, factor(everyone, "treatment", tables)


def significant(pilot: Pilot, rng: np.random.Generator) -> bool:
    """Whether any contrast is, between two arms that these people are dealt into at random."""
    codes = pd.Index(rng.permutation(pilot.people.index))
    arms = Factor("arm", {"a": codes[::2], "b": codes[1::2]})
    joint = [
        compare(*(rows_of(task.of(codes), measure.name, own) for own in arms.groups.values()))
        for task in pilot.tasks.values()
        for measure in task.measures
    ]
    if not (holm(pd.Series([one.p_uncorrected for one in joint])) < LEVEL).any():
        return False  # the slow fits of each arm could only raise these p values
    rows = [
        row
        for task in pilot.tasks.values()
        for row in between(task, arms, [measure.name for measure in task.measures])
    ]
    return (corrected([], rows)["p_value"] < LEVEL).any()


def main() -> None:
    parser = argparse.ArgumentParser()
    for name, usual in {"studies": 500, "planted": 100, "people": 40}.items():
        parser.add_argument(f"--{name}", type=int, default=usual)
    given, rng, hits = parser.parse_args(), np.random.default_rng(1), 0
    for study in range(given.studies):
        if study % ASSIGNMENTS == 0:
            pilot = sample(given.people, study)
        hits += significant(pilot, rng)
    print(f"No effect: {hits} of {given.studies} studies significant", flush=True)
    for kind, (measure, truth) in PLANTED.items():
        rows: list[tuple] = []
        for seed in range(given.planted):
            task, treatment = experiment(f"low: bayesian; high: {kind}", given.people, seed)
            rows += between(task, treatment, [measure])
        difference, low, high = np.array([row[4:7] for row in rows]).T
        print(
            f"{kind}: {difference.mean():.2f} for {truth:g}, width {(high - low).mean():.2f},"
            f" held in {((low <= truth) & (truth <= high)).sum()} of {len(rows)}",
            flush=True,
        )


if __name__ == "__main__":
    main()
