"""The command line. Each command imports what it needs, so that `--help` is instant."""

import os
import sys
from functools import partial
from pathlib import Path
from typing import Literal

from cyclopts import App, Parameter

from belieflab import __version__, workspace
from belieflab.errors import InputError
from belieflab.simulation import commands as simulation

app = App(
    name="belieflab",
    help="Experiments on how people form beliefs and decide when to stop.",
    version=__version__,
    help_format="plaintext",
    default_parameter=Parameter(negative=()),
)


def run() -> None:
    # On Windows, redirected output has a code page that lacks some currency signs.
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        app()
    except InputError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(f"Error: {error.filename or 'the system says'}: {error.strerror or error}")


@app.command
def serve(*, port: int | None = None, host: str = "127.0.0.1") -> None:
    """Run the experiment for real, on an SQLite file or on the Postgres in DATABASE_URL.

    Args:
        port: The port to listen on. Without it: $PORT, else 8000.
        host: 0.0.0.0 lets other computers in, for a lab.
    """
    if workspace.find_study() is None:
        workspace.write_study(workspace.DEFAULT_STUDY)
        print(f"There was no study here, so one was written to {workspace.DEFAULT_STUDY}.")
    _load_study()
    from belieflab.experiment import server

    server.serve(host, int(os.getenv("PORT") or 8000) if port is None else port)


@app.command
def new(folder: Path, /) -> None:
    """Write an editable study into a new folder."""
    workspace.write_study(folder)
    print(f"Wrote a study to {folder}. Edit settings.py there, then run `belieflab serve` there.")


@app.command
def check(*configs: str, participants: int = 100) -> None:
    """Say what would go wrong at launch, and what the study would cost.

    Args:
        configs: The session configs to check. Without any: all.
        participants: The number of people for the cost estimate.
    """
    _load_study()
    from belieflab.launch import check_launch

    lines, problems = check_launch(configs, participants)
    print("\n".join(lines))
    if problems:
        sys.exit(f"\nProblems to fix before launch: {problems}.")
    print("\nReady to launch.")


@app.command
def export(*, out: Path = Path("export"), url: str | None = None, key: str | None = None) -> None:
    """Write all tables, the codebook, the designs and the instructions as shown.

    Args:
        out: The folder to write to.
        url: The address of a deployed server to fetch from. Without it: this study's database.
        key: That server's OTREE_REST_KEY. Without it: that variable, else you are asked.
    """
    from belieflab.exporting import download_export, export_to

    out = out.resolve()
    if url:
        people = export_to(out, partial(download_export, url, key))
    else:
        _load_study()
        from belieflab.experiment.exports import export_snapshot

        people = export_to(out, export_snapshot)
    print(f"Wrote {out} ({people}). Only payments.csv identifies people.")


@app.command
def package(folder: Path, /, *, out: Path = Path("replication")) -> None:
    """Turn an export into a replication package, with nothing that identifies anyone."""
    from belieflab.replication import write_package

    write_package(folder, out)
    print(f"Wrote {out}.")


@app.command
def audit(*paths: Path) -> None:
    """Recompute every lottery and payment from an export. Exits with 1 on a mismatch."""
    from belieflab.analysis.audit import audit
    from belieflab.analysis.reading import read_tables

    tables = read_tables(paths)
    if mismatches := audit(tables):
        print("\n".join(mismatches))
        sys.exit(f"Mismatches: {len(mismatches)}.")
    print(f"No mismatch in {sum(map(len, tables.values()))} rows of {', '.join(tables)}.")


@app.command
def bonus(
    *paths: Path,
    prolific: Path | None = None,
    paid: tuple[Path, ...] = (),
    mark_paid: bool = False,
    discard: bool = False,
) -> None:
    """Write Prolific's bulk bonus list from an export. It never moves money.

    Everyone listed goes into paid.csv in the study's folder, and is never listed again.

    Args:
        prolific: Prolific's demographic export, to compare with.
        paid: A bulk list that you have paid some other way.
        mark_paid: Record the waiting lists as paid, and remove their files.
        discard: Withdraw the waiting lists, which you have not paid.
    """
    from belieflab.paying import close_lists, write_bonus_lists

    record = workspace.find_study() or Path.cwd()
    if mark_paid and discard:
        raise InputError("Give either --mark-paid or --discard.")
    if mark_paid or discard:
        print("\n".join(close_lists(record, paid=mark_paid)))
    else:
        print("\n".join(write_bonus_lists(paths, record, prolific, paid)))


@app.command
def analyze(
    *paths: Path,
    out: Path = Path("results"),
    conventions: Literal["corrected", "published"] = "corrected",
) -> None:
    """Fit whatever tasks the files or folders hold. Writes result tables and report.html.

    Args:
        out: The folder to write to.
        conventions: For the stopping models: "published" reproduces the authors' numbers.
    """
    from belieflab.analysis.run import analyze_to_folder

    print(f"Open {analyze_to_folder(paths, out, conventions)}")


app.command(simulation.simulate)
app.command(simulation.power)


@app.command
def translate(language: str, /) -> None:
    """Write or update the file in which to translate all that participants read."""
    from belieflab.translation import update_catalog

    workspace.enter_study()
    path, missing = update_catalog(Path(), language)
    print(f"{path}: {missing} texts are still to translate.")


def _load_study() -> None:
    """Load oTree and the study's apps, and bring the database up to date."""
    workspace.enter_study()
    from belieflab.experiment.server import load

    load()
