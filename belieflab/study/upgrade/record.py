"""The record of one upgrade or undo: written whole first, and only then carried out.

upgrades/<number>/ holds `before` and `after` for each file that changes, `offered`, `conflicts`,
`data`, report.txt and record.json. The study refuses to start while its files are a mixture.
"""

import json
import shutil
from contextlib import suppress
from pathlib import Path

from belieflab.progress import progress
from belieflab.study.personal_data import hide_from_git
from belieflab.study.release import INIT, Files, files_in
from belieflab.study.replacing import replacing, replacing_folder
from belieflab.study.upgrade.data import copy_data
from belieflab.study.upgrade.plan import Plan, read
from belieflab.study.upgrade.reminders import RECORDS

UNFINISHED = "unfinished"
CUT_SHORT = (
    "An upgrade or undo of this study was cut short. To finish it, run `python run.py upgrade "
    "STUDY` in the new belieflab's own folder, or the installed `belieflab upgrade` here."
)


def records(study: Path) -> list[Path]:
    """Oldest first."""
    return sorted(path.parent for path in study.glob(f"{RECORDS}/[0-9]*/record.json"))


def next_record(study: Path) -> Path:
    last = max((int(record.name) for record in records(study)), default=0)
    return study / RECORDS / f"{last + 1:03}"


def last_upgrade(study: Path) -> Path | None:
    """The latest one that was not undone."""
    undone = {_facts(record)["undoes"] for record in records(study)}
    standing = [r for r in records(study) if not _facts(r)["undoes"] and r.name not in undone]
    return standing[-1] if standing else None


def side(record: Path, which: str) -> Files:
    return {
        name.partition("/")[2]: (record / name).read_bytes() for name in files_in(record, which)
    }


def write_record(study: Path, plan: Plan, report: list[str], undoes: str = "") -> Path:
    writes = {INIT: read(study / INIT)} | plan.writes
    files = {f"before/{name}": read(study / name) for name in writes}
    files |= {f"after/{name}": content for name, content in writes.items()}
    files |= {f"offered/{name}": content for name, content in plan.offered.items()}
    files |= {f"conflicts/{name}.txt": one.view for name, one in plan.conflicts.items()}
    files["report.txt"] = "\n".join([*report, ""]).encode()
    files["record.json"] = json.dumps({"files": list(writes), "undoes": undoes}).encode()
    files[UNFINISHED] = b""
    record = next_record(study)
    with replacing_folder(record) as draft:
        hide_from_git(study / RECORDS)
        copy_data(study, draft / "data")
        for name, content in files.items():
            if content is not None:
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                (draft / name).write_bytes(content)
    return record


def carry_out(study: Path, record: Path) -> list[str]:
    """Safe to repeat. Returns the report."""
    facts, before, after = _facts(record), side(record, "before"), side(record, "after")
    _write(study / INIT, f"raise SystemExit({CUT_SHORT!r})\n".encode())
    names = [name for name in facts["files"] if name != INIT]
    for name in progress(names, "Writing files"):
        now = read(study / name)
        if now is not None and now not in (before.get(name), after.get(name)):
            _write(record / "conflicts/edited-meanwhile" / f"{name}.txt", now)
        if name in after:
            _write(study / name, after[name])
        else:
            (study / name).unlink(missing_ok=True)
    _clear_folders(study, facts["files"])
    if facts["undoes"]:
        with suppress(FileNotFoundError):
            undone = record.with_name(facts["undoes"])
            (undone / "conflicts").rename(undone / "conflicts-undone")
    _write(study / INIT, after[INIT])
    (record / UNFINISHED).unlink()
    return (record / "report.txt").read_text(encoding="utf-8").splitlines()


def _facts(record: Path) -> dict:
    return json.loads((record / "record.json").read_bytes())


def _clear_folders(study: Path, names: list[str]) -> None:
    """Remove the outdated bytecode around these files, and each folder that is left empty."""
    folders = {folder for name in names for folder in Path(name).parents[:-1]}
    for folder in sorted(folders, reverse=True):
        shutil.rmtree(study / folder / "__pycache__", ignore_errors=True)
        with suppress(OSError):
            (study / folder).rmdir()


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft:
        draft.write_bytes(content)
