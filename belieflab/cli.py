"""The command line. A command's module is imported only when it is used, so `--help` is instant."""

import gc
import os
import sys

from cyclopts import App, Parameter

from belieflab import __version__
from belieflab.errors import InputError

COMMANDS = {
    "new": "Write an editable study into a new folder.",
    "check": "Say what would go wrong at launch, and what the study would cost.",
    "preview": "Write one offline HTML file with every kind of screen, in every treatment.",
    "translate": "Write or update the file in which to translate all that participants read.",
    "simulate": "Write an export of simulated participants, with their true parameters beside it.",
    "power": "Say how often a planned study would find each bias, and how well it measures it.",
    "serve": "Run the experiment for real, on an SQLite file or on the Postgres in DATABASE_URL.",
    "export": "Write all tables, the codebook, the designs and the instructions as shown.",
    "audit": "Recompute every lottery and payment from an export. Exits with 1 on a mismatch.",
    "bonus": "Write Prolific's bulk bonus list from an export. It never moves money.",
    "prolific": "Draft a study on Prolific, compare its submissions with ours, and pay people.",
    "analyze": "Fit whatever tasks the files or folders hold. Writes tables and report.html.",
    "package": "Turn an export into a replication package, with nothing that identifies anyone.",
    "erase": "Erase the answers of someone who withdraws, from the backups too.",
    "restore": "List the database's backups, or put one back.",
    "upgrade": "Bring this study to the installed version of belieflab, keeping your edits.",
}
WITHOUT_DATABASE = {"simulate", "power", "audit", "bonus", "analyze", "package"}

app = App(
    name="belieflab",
    help="Experiments on how people form beliefs and decide when to stop.",
    version=__version__,
    help_format="plaintext",
    default_parameter=Parameter(negative=()),
)
for place, (name, purpose) in enumerate(COMMANDS.items()):
    app.command(f"belieflab.commands.{name}:{name}", name=name, help=purpose, sort_key=place)


def run() -> None:
    brief = WITHOUT_DATABASE.intersection(sys.argv[1:2])
    # New objects between collections. A page makes thousands, and `analyze` half a million.
    gc.set_threshold(1_000_000 if brief else 20_000)
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # for our small matrices, threads only spin
    # On Windows, redirected output has a code page that lacks some currency signs.
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        app()
    except InputError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(f"Error: {error.filename or 'the system says'}: {error.strerror or error}")
    finally:
        if brief:
            gc.freeze()  # nothing is left to close, and a last collection takes a fifth of a second
