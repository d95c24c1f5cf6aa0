"""Seconds for each quick command, on 10 and on 1,000 simulated people who did all three tasks.

python benchmarks/commands.py        the others are in serving.py, urn_analysis.py and stopping.py
"""

import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from benchmarks.harness.servers import clean_environment


def timed(folder: Path, command: str, show: bool = True) -> None:
    arguments = [sys.executable, "-m", "belieflab", *command.split()]
    began = time.perf_counter()
    result = subprocess.run(arguments, cwd=folder, env=clean_environment(), capture_output=True)
    if show:
        print(
            f"{time.perf_counter() - began:6.2f} s  exit {result.returncode}  {command}", flush=True
        )


def main() -> None:
    with TemporaryDirectory() as scratch:
        timed(Path(scratch), "new study")
        study = Path(scratch, "study")
        for command in ("--help", "translate de", "check urn_task", "check", "export"):
            timed(study, command, show=False)  # compiles the new study's code
            timed(study, command)
        for size in (10, 1000):
            timed(study, f"simulate all_tasks --participants {size} --out people{size}")
            for command in ("audit", "bonus", f"package --out package{size}"):
                timed(study, f"{command} people{size}")


if __name__ == "__main__":
    main()
