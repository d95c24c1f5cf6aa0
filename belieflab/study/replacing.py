"""Replacing a file or a folder whole or not at all, whatever interrupts it."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from belieflab.errors import InputError
from belieflab.progress import progress


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a draft to write, which then takes the place of the file `path`."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.draft")
    try:
        yield draft
        _sync(draft)
        _rename(draft, path, path)
        if os.name == "posix":  # the new name must outlast a power cut too
            folder = os.open(path.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def replacing_folder(folder: Path) -> Iterator[Path]:
    """Gives an empty folder to fill, which then takes the place of `folder`.

    No system swaps two folders in one step. If the process dies between the two steps, the old
    folder lies whole beside its place, and the next call puts it back.
    """
    draft, old = (folder.with_name(f".{folder.name}.{state}") for state in ("draft", "old"))
    if old.exists() and not folder.exists():
        old.rename(folder)
    for leftover in (draft, old):
        shutil.rmtree(leftover, ignore_errors=True)
    draft.mkdir(parents=True)
    try:
        yield draft
        files = [path for path in draft.rglob("*") if path.is_file()]
        for file in progress(files, "Saving"):
            _sync(file)
        if folder.exists():
            _rename(folder, old, folder)
        try:
            _rename(draft, folder, folder)
        finally:
            if old.exists() and not folder.exists():
                old.rename(folder)
        shutil.rmtree(old, ignore_errors=True)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _sync(file: Path) -> None:
    with file.open("ab") as written:
        os.fsync(written.fileno())


def _rename(source: Path, target: Path, shown: Path) -> None:
    try:
        source.replace(target)
    except OSError as error:  # Windows moves nothing that another program has open
        raise InputError(
            f"Cannot replace {shown}: {error.strerror}. It is as it was. Close Excel, and any "
            "other program that has it open."
        ) from None
