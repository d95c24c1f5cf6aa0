"""A results folder holds what the last analysis wrote, and whatever its user put there."""

import json
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from hashlib import sha256
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from belieflab.errors import InputError

RECORD = ".written.json"  # each written file's name and digest
REPORT = "report.html"  # goes first and comes last, so that a folder which has one is whole


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """An empty folder to write into. At the end, its files replace those of the last time.

    One that the user has changed since is kept, with "(edited)" in its name.
    """
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix="belieflab-") as staging:
            yield Path(staging)
            with ThreadPoolExecutor(1) as thread:  # which Ctrl+C waits for
                thread.submit(_replace, folder, Path(staging)).result()
    except OSError as error:
        raise InputError(
            f"Cannot write {error.filename}: {error.strerror}. If a program has it open, close it."
        ) from error


def _replace(folder: Path, staging: Path) -> None:
    new = {p.relative_to(staging).as_posix(): p for p in staging.rglob("*") if p.is_file()}
    before, after = _recorded(folder), {(name, _digest(path)) for name, path in new.items()}
    _record(folder, before | after)  # so that the next run clears up after an interrupted one
    for name in sorted({name for name, _ in before}, key=lambda name: name != REPORT):
        old = folder / name
        if not old.is_file() or not old.parent.resolve().is_relative_to(folder.resolve()):
            continue
        if (name, _digest(old)) in before:
            old.unlink()
        else:
            old.rename(_edited(old))
    for name in sorted(new, key=lambda name: name == REPORT):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(new[name].read_bytes())
    _record(folder, after)


def _edited(path: Path) -> Path:
    marks = (f"edited {number}" if number > 1 else "edited" for number in count(1))
    names = (path.with_stem(f"{path.stem} ({mark})") for mark in marks)
    return next(name for name in names if not name.exists())


def _digest(path: Path) -> str:
    return sha256(path.read_bytes()).hexdigest()


def _recorded(folder: Path) -> set[tuple[str, str]]:
    try:
        return {(str(n), str(d)) for n, d in json.loads((folder / RECORD).read_bytes())}
    except (FileNotFoundError, ValueError, TypeError):
        return set()


def _record(folder: Path, files: set[tuple[str, str]]) -> None:
    (folder / RECORD).write_text(json.dumps(sorted(files)), "utf-8")
