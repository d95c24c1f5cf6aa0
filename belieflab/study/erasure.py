"""`belieflab erase`: finding a person in every database and export under a study's folder."""

import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from decimal import Decimal
from functools import partial
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from zipfile import BadZipFile, ZipFile, is_zipfile

from belieflab.errors import InputError
from belieflab.progress import progress
from belieflab.study.databases import url_of
from belieflab.study.erasing import Identity, erase_from_database, find_in_database
from belieflab.study.export_folder import exported_tables
from belieflab.study.exported import Cells, read_rows, rewrite
from belieflab.study.people import PROLIFIC_ID
from belieflab.study.replacing import replacing
from belieflab.study.withdrawals import ERASED, withdraw

# What participants.csv says of an erased person, who has no record in any task.
WITHOUT_ANSWERS = {"withdrawn": "1", "condition": ""} | dict.fromkeys(
    ("quiz_failures", "attention_failures", "too_fast", "constant_answers"), "0"
)


class Holdings:
    """All under a study's folder that holds answers. `url` is its database, wherever that is."""

    def __init__(self, study: Path, url: str) -> None:
        self.study = study
        files = list(_files(study))
        copies = (url_of(path) for path in files if path.suffix == ".sqlite3")
        self.databases = list(dict.fromkeys([url, *copies]))
        self.exports = [path.parent for path in files if _is_export(path)]
        self.exports += filter(_is_zipped_export, files)
        # These cannot be edited, as they hold estimates or other numbers for people.
        self.derived = [
            path.parent
            for path in files
            if (path.name == "report.html" and path.with_name("left_out.csv").is_file())
            or (path.name == "codebook.csv" and path.with_name("README.md").is_file())
        ]

    def find(self, names: Collection[str]) -> set[Identity]:
        """By participant code or label, in lower case."""
        found = {one for url in self.databases for one in find_in_database(url, names)}
        for export in self.exports:
            with _unpacked(export) as (_, folders):
                found |= {one for f in folders for one in _people_in(f) if one.is_among(names)}
        return found

    def erase(self, codes: Collection[str]) -> None:
        """The withdrawal is recorded first, so an interruption leaves them out of findings."""
        withdraw(self.study, codes, ERASED)
        steps = [partial(erase_from_database, url) for url in self.databases]
        steps += [partial(_erase_from_export, export) for export in self.exports]
        failures = []
        for step in progress(steps, "Erasing"):
            try:
                step(codes)
            except (InputError, OSError) as error:
                failures.append(str(error))
        if failures:
            raise InputError("\n".join(["Not erased everywhere. Mend this and repeat:", *failures]))


def chosen(names: Collection[str], found: Collection[Identity]) -> list[Identity]:
    """Each name must stand for one person. A seat's label may stand for many."""
    people = {one.participant: one for one in sorted(found)}.values()
    for name in names:
        meant = [one for one in people if one.is_among([name])]
        if not meant:
            raise InputError(
                f"Nobody has the participant code or label {name}. payments.csv lists both. "
                "For a deployed server, give --url."
            )
        if len(meant) > 1 and not PROLIFIC_ID.fullmatch(name):
            codes = ", ".join(f"{one.participant} in session {one.session}" for one in meant)
            raise InputError(
                f"{name} is the label of {codes}. They may be different people, so give the "
                "participant codes instead: all of them, if one person came several times."
            )
    return list(people)


def _files(study: Path) -> Iterator[Path]:
    for folder, inner, names in os.walk(study):
        if "pyvenv.cfg" in names or Path(folder).name == ".git":
            inner.clear()
        else:
            yield from (Path(folder, name) for name in sorted(names))


def _is_export(path: Path) -> bool:
    return path.name == "payments.csv" and path.with_name("codebook.csv").is_file()


def _is_zipped_export(path: Path) -> bool:
    if path.suffix.lower() != ".zip" or not is_zipfile(path):
        return False
    with ZipFile(path) as archive:
        names = set(map(PurePosixPath, archive.namelist()))
    return any(n.name == "payments.csv" and n.with_name("codebook.csv") in names for n in names)


@contextmanager
def _unpacked(export: Path) -> Iterator[tuple[Path, list[Path]]]:
    """The export as a folder, and those that hold its tables: a zip may have them at any depth."""
    if export.is_dir():
        yield export, [export]
        return
    with TemporaryDirectory() as scratch:
        root = Path(scratch, "export")
        try:
            shutil.unpack_archive(export, root, "zip")
        except (BadZipFile, RuntimeError):
            raise InputError(
                f"{export} is damaged or has a password. Unpack it or move it elsewhere."
            ) from None
        yield root, [path.parent for path in _files(root) if _is_export(path)]


def _people_in(folder: Path) -> list[Identity]:
    _, rows = read_rows(folder / "payments.csv", "participant")
    return [Identity._make(row.get(name, "") for name in Identity._fields) for row in rows]


def _erase_from_export(export: Path, codes: Collection[str]) -> None:
    with _unpacked(export) as (root, folders):
        tables = [path for folder in folders for path in exported_tables(folder) if path.is_file()]
        changed = [
            _erase_from_table(path, set(codes))
            for path in progress(tables, export.name)
            if path.stem != "payments"
        ]
        if any(changed) and root != export:
            with replacing(export) as draft:
                shutil.move(shutil.make_archive(str(root), "zip", root), draft)


def _erase_from_table(path: Path, codes: set[str]) -> bool:
    """Returns whether it had a row of theirs."""
    header, rows = read_rows(path, "participant")
    if not any(row["participant"] in codes for row in rows):
        return False
    if path.stem == "participants":
        rows = [_account(row) if row["participant"] in codes else row for row in rows]
    else:
        rows = [row for row in rows if row["participant"] not in codes]
    rewrite(path, header, rows)
    return True


def _account(person: Cells) -> Cells:
    """With all earnings under `earnings_other`, since no row is left to recompute them from."""
    earnings = [name for name in person if name.startswith("earnings_")]
    total = sum(Decimal(person[name].replace(",", ".") or 0) for name in earnings)
    return person | WITHOUT_ANSWERS | dict.fromkeys(earnings, "") | {"earnings_other": str(total)}
