"""The time and memory of a whole `belieflab` command, its worker processes included."""

import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass

import psutil


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    megabytes: float


def run_command(*arguments: object) -> Run:
    command = [sys.executable, "-m", "belieflab", *map(str, arguments)]
    start, peak = time.perf_counter(), 0
    cpu: dict[int, float] = {}
    process = psutil.Popen(command, stdout=subprocess.DEVNULL)
    while True:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(each.memory_info().rss for each in family))
            cpu |= {each.pid: sum(each.cpu_times()[:2]) for each in family}
        with suppress(psutil.TimeoutExpired):
            if status := process.wait(0.2):
                raise subprocess.CalledProcessError(status, command)
            return Run(time.perf_counter() - start, sum(cpu.values()), peak / 1e6)
