"""The speed of `analyze` and `power`, as whole commands, against baselines from the same run.

    python benchmarks/fitting.py [--only PART] [--seed S]

It takes five to eleven minutes on two idle cores, mostly for the baselines. The release comes from
`git archive`. Each run simulates other people unless it is given a seed. The exit status is 1 if a
target is missed.
"""

import argparse
import os
import random
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))  # the oracle is in tests/

from belieflab.analysis.reading import read_tables
from belieflab.analysis.stopping import paper_fits
from belieflab.analysis.stopping.people import SearchHistory, read_people
from belieflab.theory.stopping import MODELS
from benchmarks.harness.measure import RELEASE, Run, belieflab, new_studies, python
from tests.analysis.stopping import oracle, published

LEAST_RATIO, MOST_MEGABYTES = 3, 1000  # for 880 people
LEAST_PUBLISHED_RATIO, BASELINE_PEOPLE, TURNS = 100, 10, 5
MOST_POWER_SECONDS, MOST_EXTREME_SECONDS = 5, 20

FROM_PYTHON = "import sys; from belieflab.analysis import analyze; analyze(sys.argv[1])"
PRICES = "stopping_price_file=prices.csv"  # the longest list allowed
RATES, WEIGHTS = "0.1 0.2 0.3 0.4 0.5 0.6 0.7 0.8 0.9", "1 1 1 1 1 1 1 1 1"
# Sequences and options: the most allowed, then the most for which the observer is run.
PRICE_EXTREMES = {
    "corrected": [(200, 100), (7, 100), (200, 19)],
    "published": [(200, 100), (3, 100), (200, 12)],
}
PREDICTION_EXTREME = [
    *("prediction_blocks=unknown", "prediction_moments=telling"),
    *("prediction_unknown_urns=20", "prediction_unknown_draws=50"),
    *(f"prediction_urn_rates={RATES}", f"prediction_urn_weights={WEIGHTS}"),
]


class Bench:
    """Each part prints its figures, and says whether its targets are met."""

    def __init__(self, scratch: Path, seed: int) -> None:
        self.scratch, self.seed = scratch, seed
        self.now, self.before = new_studies(scratch)

    def simulated(self, config: str, people: int, *settings: str) -> Path:
        out = self.scratch / f"{config}-{time.monotonic_ns()}"
        options = [f"--participants={people}", f"--seed={self.seed}", f"--out={out}"]
        options += [f"--set={setting}" for setting in settings]
        belieflab(self.now, "simulate", config, *options)
        return out

    def analyzed(self, data: Path, *options: str, study: Path | None = None) -> Run:
        study = study or self.now
        return belieflab(study, "analyze", data, "--out", study / "results", *options)

    def analyze(self) -> bool:
        for people in (10, 88, 880):
            data = self.simulated("all_tasks", people)
            now, before = self.analyzed(data), self.analyzed(data, study=self.before)
            ratio = before.seconds / now.seconds
            print(f"{people} people on three tasks: {now}; {RELEASE}: {before}")
            print(f"  {ratio:.1f} times as fast")
            if people == 88:
                ours, theirs = (python(s, "-c", FROM_PYTHON, data) for s in (self.now, self.before))
                print(f"  from Python: {ours}, {theirs.seconds / ours.seconds:.1f} times as fast")
        return ratio >= LEAST_RATIO and now.megabytes < MOST_MEGABYTES

    def published(self) -> bool:
        """The baseline is scaled up from the first few people, by the number of choices made.

        It takes turns with the command, so that a change in the machine's pace falls on both.
        The command's median run counts.
        """
        data = self.simulated("optimal_stopping", 50, f"stopping_seed={self.seed}")
        analyzed = partial(self.analyzed, data, "--conventions=published")
        before = analyzed(study=self.before)
        people = read_people(read_tables(data))
        choices = [sum(map(len, person.choices)) for person in people]
        # BLAS would start threads for the baseline's small products, and count their waiting.
        one_thread = patch.dict(os.environ, OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
        with one_thread, ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            runs, seconds = [], 0.0
            for some in range(TURNS):
                runs.append(analyzed())
                seconds += fresh.submit(plain_numpy, people[some:BASELINE_PEOPLE:TURNS]).result()
            fits_alone = fresh.submit(our_fits, people).result()
        run = sorted(runs, key=lambda run: run.seconds)[TURNS // 2]
        baseline = seconds * sum(choices) / sum(choices[:BASELINE_PEOPLE])
        print(f"50 people, published: {run}; {RELEASE}: {before}")
        ratio, in_cpu = baseline / run.seconds, baseline / run.cpu_seconds
        print(f"  plain NumPy takes {baseline / 50:.1f} s a person")
        print(f"  {ratio:.0f} times as fast as that, and {in_cpu:.0f} times in CPU")
        print(
            f"  the fits alone take {fits_alone:.1f} s: {baseline / fits_alone:.0f} times as fast"
        )
        return ratio >= LEAST_PUBLISHED_RATIO

    def power(self) -> bool:
        seconds = []
        for config in ("urn_task", "optimal_stopping", "law_small_numbers"):
            run = belieflab(self.now, "power", config, "--participants=80", f"--seed={self.seed}")
            print(f"power {config}, 80 people: {run}")
            seconds.append(run.seconds)
        return max(seconds) <= MOST_POWER_SECONDS

    def extremes(self) -> bool:
        prices = np.random.default_rng(self.seed).lognormal(6.7, 0.3, 1000)
        np.savetxt(self.now / "prices.csv", prices, "%.2f", header="price", comments="")
        runs = [self.analyzed(self.simulated("law_small_numbers", 2, *PREDICTION_EXTREME))]
        print(f"2 people, 2,000 predictions: {runs[-1]}")
        for conventions, sizes in PRICE_EXTREMES.items():
            for sequences, options in sizes:
                condition = f"a: ratings sequences={sequences} options={options} sets=0"
                data = self.simulated(
                    "optimal_stopping", 2, PRICES, f"stopping_conditions={condition}"
                )
                runs.append(self.analyzed(data, f"--conventions={conventions}"))
                print(f"2 raters, {sequences} x {options} prices, {conventions}: {runs[-1]}")
        return max(run.seconds for run in runs) <= MOST_EXTREME_SECONDS


def main() -> int:
    parts = ["analyze", "published", "power", "extremes"]
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--seed", type=int, default=random.randrange(100, 10**6))
    options = parser.parse_args()
    print(f"Seed {options.seed}")
    with TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch), options.seed)
        chosen = [options.only] if options.only else parts
        missed = [part for part in chosen if not getattr(bench, part)()]
    print(f"Missed: {', '.join(missed)}." if missed else "Every target is met.")
    return int(bool(missed))


def our_fits(people: list[SearchHistory]) -> float:
    """Seconds for the work that `plain_numpy` is charged for, and each fit's expected samples."""
    start = time.perf_counter()
    paper_fits.estimate_all(people, predict=True)
    return time.perf_counter() - start


def plain_numpy(people: list[SearchHistory]) -> float:
    """CPU seconds for the observer, and for each model by Nelder-Mead from the paper's start.

    Unlike our command, it is not charged for starting, reading, tests or a report.
    """
    start = time.process_time()
    for person in people:
        for view in published.oracle_views(person):
            oracle.observer_stops(view)
            for model in MODELS:
                oracle.nelder_mead(view, model)
    return time.process_time() - start


if __name__ == "__main__":
    sys.exit(main())
