"""The commands `simulate` and `power`. Each imports what it needs, so that `--help` is instant."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from belieflab.errors import InputError
from belieflab.simulation.options import Population, Trial

Flattened = Parameter(name="*")
Changes = Annotated[list[str] | None, Parameter(name="--set")]


def simulate(
    config: str,
    /,
    *,
    participants: int = 100,
    seed: int = 1,
    out: Path = Path("simulated"),
    dropouts: float = 0.0,
    changes: Changes = None,
    population: Annotated[Population | None, Flattened] = None,
) -> None:
    """Write an export of simulated participants, with their true parameters beside it.

    Args:
        config: The name of a session config, such as urn_task.
        participants: How many people, up to 5000.
        seed: The same seed gives the same files.
        out: The folder to write to. One that holds real data is refused.
        dropouts: The share of people who leave before the end, from 0 to 1.
        changes: Change a setting for this run, as in --set urn_count=20. Can be repeated.
    """
    from belieflab.simulation.folder import TRUTH, check_folder, write_simulated
    from belieflab.simulation.planned import read_planned
    from belieflab.simulation.session import draw_cast, run_session

    out = _folder(out)
    check_folder(out)
    planned = read_planned(config, changes or ())
    cast = draw_cast(planned, population or Population(), participants, seed)
    write_simulated(run_session(planned, cast, seed, dropouts), cast, out)
    if planned.skipped_apps:
        print(f"Not simulated: {', '.join(planned.skipped_apps)}.")
    print(f"Wrote {out} ({participants} simulated). {TRUTH} says who has which bias.")


def power(
    config: str,
    /,
    *,
    out: Path = Path("power"),
    trial: Annotated[Trial | None, Flattened] = None,
    changes: Changes = None,
    population: Annotated[Population | None, Flattened] = None,
) -> None:
    """Say how often a planned study would find each bias, and how well it would measure it.

    Args:
        config: The name of a session config, such as urn_task.
        out: The folder for the tables.
        changes: Change a setting for this run, as in --set urn_count=20. Can be repeated.
    """
    from belieflab.simulation.planned import read_planned
    from belieflab.simulation.power import estimate_power, summary, write_tables

    out, trial = _folder(out), trial or Trial()
    planned = read_planned(config, changes or ())
    results = estimate_power(planned, population or Population(), trial)
    print(summary(results, trial))
    write_tables(results, out)
    print(f"\nWrote the tables, with 95% intervals, to {out}.")


def _folder(out: Path) -> Path:
    if out.is_file():
        raise InputError(f"--out: {out} is a file. Name a folder.")
    return out.resolve()
