"""Time and memory of `belieflab analyze` on the urn task, from start-up to the written report.

    python benchmarks/urn_analysis.py

The exit status is 1 if a target is missed.
"""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

from belieflab.simulation.urn_people import PEOPLE, sample
from belieflab.tasks.urn.design import UrnDesign

SMALL, LARGE = 88, 880
MOST_SECONDS, MOST_RATIO, MOST_MEGABYTES = 10, 12, 1000


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    megabytes: float


def main() -> int:
    small, large = measure(SMALL), measure(LARGE)
    for people, run in [(SMALL, small), (LARGE, large)]:
        print(
            f"{people} participants: {run.seconds:.1f} s ({run.cpu_seconds:.1f} s of CPU), "
            f"{run.megabytes:.0f} MB"
        )
    ratio = large.seconds / small.seconds
    met = small.seconds <= MOST_SECONDS and ratio <= MOST_RATIO and large.megabytes < MOST_MEGABYTES
    print(f"Ratio {ratio:.1f}. {'All targets met' if met else 'A target was missed'}.")
    return 0 if met else 1


def measure(people: int) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder) / "urn_task.csv"
        study(people).to_csv(data, index=False)
        command = [
            sys.executable,
            "-m",
            "belieflab",
            "analyze",
            str(data),
            "--out",
            f"{folder}/out",
        ]
        start, cpu, peak = time.perf_counter(), 0.0, 0
        process = psutil.Popen(command, stdout=subprocess.DEVNULL)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                cpu, peak = sum(process.cpu_times()[:2]), max(peak, process.memory_info().rss)
            time.sleep(0.02)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
        return Run(time.perf_counter() - start, cpu, peak / 1e6)


def study(people: int) -> pd.DataFrame:
    """Every kind of simulated person in turn, on the default design."""
    urns = [(urn.dollar_urn, urn.first_draws, urn.second_draws) for urn in UrnDesign().urns]
    kinds, rng = list(PEOPLE.values()), np.random.default_rng(0)
    return pd.concat(
        sample(kinds[number % len(kinds)], urns, 1, rng).assign(participant=f"p{number}")
        for number in range(people)
    )


if __name__ == "__main__":
    sys.exit(main())
