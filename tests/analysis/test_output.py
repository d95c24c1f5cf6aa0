import signal
import time
from pathlib import Path

import pytest

from belieflab.analysis.output import RECORD, replacing
from belieflab.errors import InputError


def write(folder, files):
    with replacing(folder) as staging:
        for name, text in files.items():
            (staging / name).parent.mkdir(exist_ok=True)
            (staging / name).write_text(text)


def held(folder):
    paths = [path for path in folder.rglob("*") if path.is_file() and path.name != RECORD]
    return {path.relative_to(folder).as_posix(): path.read_text() for path in paths}


def test_a_second_time_leaves_nothing_stale_and_loses_nothing_of_the_users(tmp_path):
    write(tmp_path, {"a.csv": "1", "b.csv": "1", "paper/c.tex": "1", "paper/draft.tex": "1"})
    (tmp_path / "paper/mine.tex").write_text("mine")
    for edit in ("first", "second"):
        (tmp_path / "paper/draft.tex").write_text(edit)
        write(tmp_path, {"a.csv": "2", "paper/draft.tex": "2"})
    assert held(tmp_path) == {
        "a.csv": "2",
        "paper/draft.tex": "2",
        "paper/draft (edited).tex": "first",
        "paper/draft (edited 2).tex": "second",
        "paper/mine.tex": "mine",
    }


def test_a_failed_analysis_changes_nothing(tmp_path):
    write(tmp_path, {"a.csv": "1"})
    with pytest.raises(ZeroDivisionError), replacing(tmp_path) as staging:
        (staging / "a.csv").write_text("2")
        raise ZeroDivisionError
    assert held(tmp_path) == {"a.csv": "1"}


@pytest.mark.parametrize("step", ["unlink", "write_bytes"])
def test_a_file_that_word_holds_open_gets_a_message_and_the_next_time_clears_up(
    tmp_path, monkeypatch, step
):
    write(tmp_path, {"a.csv": "1", "report.html": "1", "tables.docx": "1"})
    usual = getattr(Path, step)

    def locked(path, *args):
        if path == tmp_path / "tables.docx":
            raise PermissionError(13, "Permission denied", str(path))
        return usual(path, *args)

    with monkeypatch.context() as patch, pytest.raises(InputError, match=r"tables.docx.*close it"):
        patch.setattr(Path, step, locked)
        write(tmp_path, {"b.csv": "2", "report.html": "2", "tables.docx": "2"})
    assert "report.html" not in held(tmp_path)
    write(tmp_path, {"tables.docx": "3"})
    assert held(tmp_path) == {"tables.docx": "3"}


def test_ctrl_c_while_the_files_are_replaced_leaves_them_whole(tmp_path, monkeypatch):
    write(tmp_path, {"a.csv": "1", "b.csv": "1", "report.html": "1"})
    usual, new = Path.write_bytes, {"a.csv": "2", "c.csv": "2", "report.html": "2"}

    def interrupted(path, data):
        if path.name == "a.csv":
            time.sleep(0.3)  # until the caller is waiting
            signal.raise_signal(signal.SIGINT)
        return usual(path, data)

    monkeypatch.setattr(Path, "write_bytes", interrupted)
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        write(tmp_path, new)
    signal.signal(signal.SIGINT, handler)
    assert held(tmp_path) == new


def test_a_damaged_record_is_no_obstacle(tmp_path):
    (tmp_path / RECORD).write_text('[["a')
    write(tmp_path, {"a.csv": "1"})
    assert held(tmp_path) == {"a.csv": "1"}
