"""Set belieflab up in the folder .venv, the first time, and run it. Needs only Python.

python run.py serve     any belieflab command
python run.py test      the tests
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROGRAMS = HERE / ".venv" / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(PROGRAMS / "python")


def install(requirement: str) -> None:
    wanted = hashlib.sha256((HERE / "pyproject.toml").read_bytes() + requirement.encode())
    done = HERE / ".venv" / f"installed-{wanted.hexdigest()[:12]}"
    if done.exists():
        return
    if not (3, 11) <= sys.version_info[:2] <= (3, 13):
        sys.exit("oTree needs Python 3.11, 3.12 or 3.13. Install one from python.org and use that.")
    print("Installing belieflab into .venv. This takes a minute or two, once.", flush=True)
    if not any(PROGRAMS.glob("pip*")):
        venv.create(HERE / ".venv", with_pip=True)
    if subprocess.call([PYTHON, "-m", "pip", "install", "-q", "-e", requirement], cwd=HERE):
        sys.exit("The installation failed: see the lines above. It needs the internet.")
    done.touch()


def main(arguments: list[str]) -> int:
    testing = arguments[:1] == ["test"]
    install(".[dev]" if testing else ".")
    os.environ["PATH"] = f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}"
    command = [
        PYTHON,
        "-m",
        *(["pytest", *arguments[1:]] if testing else ["belieflab", *arguments]),
    ]
    if os.name != "nt":
        os.execv(PYTHON, command)
    try:
        return subprocess.call(command)
    except KeyboardInterrupt:
        return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
