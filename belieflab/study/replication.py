"""`belieflab package`: real, consenting people's data, less all that could identify them."""

import json
import shutil
from collections.abc import Iterator
from itertools import compress
from pathlib import Path

from belieflab.errors import InputError
from belieflab.files.spreadsheet import Sheet, read_sheet, write_rows
from belieflab.progress import progress
from belieflab.study.export import CODEBOOK_HEADER
from belieflab.study.exported import Cells, as_cell, read_rows, rewrite
from belieflab.study.replacing import replacing_folder
from belieflab.study.withdrawals import withdrawn_around
from belieflab.tables import SIMULATED

# Prolific's own records hold the same clock times beside the ids, and people type their names.
IDENTIFYING_TYPES = ("time", "free text")

README = """# Replication package

The sessions were created with belieflab {versions}.

| File | Content |
|---|---|
| `codebook.csv` | Each column's type, unit and meaning |
| `designs.csv` | Each session's settings, and the belieflab version that ran it |
| `instructions/` | The consent text, instructions and quiz as each session showed them |
| Other `.csv` files | The data, in UTF-8 |

Seat labels, Prolific ids, completion codes, clock times and free text are left out, and
participants are numbered. {count}

To repeat the analysis: `belieflab analyze . --out results`.
"""


def write_package(export: Path, out: Path) -> str:
    """Says who is in it. Only what the codebook lists is copied, whatever else is in the folder."""
    if not (export / "codebook.csv").is_file():
        raise InputError(f"{export} has no codebook.csv. Give a folder from `belieflab export`.")
    if out.exists() and any(out.iterdir()):
        raise InputError(f"{out} is already there and not empty. Choose a new folder.")
    codebook = [
        entry
        for entry in read_rows(export / "codebook.csv", "table")[1]
        if entry["table"] != "payments" and entry["type"] not in IDENTIFYING_TYPES
    ]
    headers: dict[str, list[str]] = {}
    for entry in codebook:
        headers.setdefault(entry["table"], []).append(entry["column"])
    sheets = {name: _unchanged(export / f"{name}.csv", own) for name, own in headers.items()}
    everyone = read_rows(export / "participants.csv", "participant")[1]
    people = _publishable(everyone, sheets, withdrawn_around([export]))
    if not people:
        raise InputError(f"{export} holds only demo runs, withdrawals and people without consent.")
    # A participant code opens that person's page on the server, so it becomes a number.
    numbers = {row["participant"]: f"p{number:04}" for number, row in enumerate(people, 1)}
    sessions = {row["session"] for row in people}
    designs = read_rows(export / "designs.csv", "session")[1]
    designs = [row for row in designs if row["session"] in sessions and not _is_code(row)]
    count = _count(len(people), len(everyone), sessions)

    with replacing_folder(out.resolve()) as draft:
        rewrite(draft / "codebook.csv", CODEBOOK_HEADER, codebook)
        rewrite(draft / "designs.csv", headers.pop("designs"), designs)
        for name, header in progress(headers.items(), "Packaging"):
            rows = _renumbered(sheets.pop(name), header, numbers, sessions)
            write_rows(draft / f"{name}.csv", header, rows)
        for shown in export.glob("instructions/*"):
            if shown.name in sessions:
                shutil.copytree(shown, draft / "instructions" / shown.name)
        readme = README.format(versions=" and ".join(_versions(designs)), count=count)
        (draft / "README.md").write_text(readme, encoding="utf-8")
    return count


def _unchanged(path: Path, columns: list[str]) -> Sheet:
    sheet = read_sheet(path, columns[:1])
    if not set(columns) <= set(sheet.header) or sheet.separator != ",":
        raise InputError(f"{path} has been changed since its export. Export again.")
    return sheet


def _publishable(people: list[Cells], sheets: dict[str, Sheet], withdrawn: set[str]) -> list[Cells]:
    consented = _consented(people, sheets)
    return [
        person
        for person in people
        if person["participant"] in consented
        and person["participant"] not in withdrawn
        and person["status"] != "no_consent"
        and "1" not in (person["demo"], person.get("withdrawn"))
    ]


def _consented(people: list[Cells], sheets: dict[str, Sheet]) -> set[str]:
    if "consented" in sheets["participants"].header:
        return {person["participant"] for person in people if person["consented"] == "1"}
    # Format 1 does not record it. There, any other table with people holds a task's answers.
    others = [sheet for name, sheet in sheets.items() if name != "participants"]
    answers = [sheet for sheet in others if "participant" in sheet.header]
    ended = [row["participant"] for row in people if row["status"] in ("finished", "failed_quiz")]
    return set(ended).union(*(sheet.texts("participant") for sheet in answers))


def _renumbered(
    sheet: Sheet, header: list[str], numbers: dict[str, str], sessions: set[str]
) -> Iterator[tuple]:
    """The rows of these people, or in a table without people, of these sessions."""
    columns = {name: sheet.texts(name, as_cell) for name in header}
    if "participant" in columns:
        codes = sheet.texts("participant")
        columns["participant"] = [numbers.get(code, "") for code in codes]
        kept = [code in numbers for code in codes]
    elif "session" in columns:
        kept = [code in sessions for code in sheet.texts("session")]
    else:
        kept = [True] * len(sheet.row_numbers)
    return compress(zip(*columns.values(), strict=True), kept)


def _count(kept: int, everyone: int, sessions: set[str]) -> str:
    sentences = [f"It holds {kept:,} of the export's {everyone:,} participants."]
    if kept < everyone:
        sentences.append("The others are demo runs, have no consent on record, or withdrew.")
    if any(code.startswith(SIMULATED) for code in sessions):
        sentences.append("These data are simulated, and come from no real person.")
    return " ".join(sentences)


def _versions(designs: list[Cells]) -> list[str]:
    study = [row for row in designs if row["app"] == "study"]
    stated = {row["value"] for row in study if row["setting"] == "belieflab_version"}
    return sorted(map(json.loads, stated))


def _is_code(setting: Cells) -> bool:
    """One of Prolific's completion codes."""
    return setting["app"] == "study" and setting["setting"].startswith("code_")
