"""Imports run one way."""

import ast
import re
import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest

from belieflab.study.registry import BUILT_IN
from belieflab.tasks.steps import Part

ROOT = Path(__file__).parents[1]
APPS = ["welcome", "urn_task", "optimal_stopping", "law_small_numbers", "payment"]
BASICS = {"errors", "tables", "files", "progress", "theory", "__version__"}
MAY_IMPORT = {
    "theory": {"theory"},
    "files": {"files", "errors"},
    "tasks": {"tasks"} | BASICS,
    "study": {"study", "tasks"} | BASICS,
    "analysis": {"analysis", "study", "tasks"} | BASICS,
    "payments": {"payments", "analysis", "study", "tasks"} | BASICS,
    "simulation": {"simulation", "analysis", "study", "tasks"} | BASICS,
    "experiment": {"experiment", "study", "tasks", "hosting"} | BASICS,
    "launch": {"launch", "experiment", "simulation", "payments", "study", "tasks"} | BASICS,
}
TASK_WORDS = re.compile(
    r"(?<![a-z])(urns?(?![a-z])|small.numbers|stopping[_./]|prediction[_./]|(price|prediction) task"
    r"|(?:tasks|analysis).stopping|optimal_stopping|believer|next_red|\"(report|price|rating|predict|tour)\")",
    re.IGNORECASE,
)


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_a_layer_imports_only_those_below_it(layer):
    paths = list((ROOT / "belieflab" / layer).rglob("*.py"))
    assert paths
    for path in paths:
        # A task's optional parts are loaded by the commands that need them, and stand above those.
        allowed = MAY_IMPORT[
            "simulation"
            if path.stem.partition("_")[0] in get_args(Part) and layer == "tasks"
            else layer
        ]
        for name in imports(path):
            top, *rest = name.split(".")
            assert top not in APPS, path
            assert top != "otree" or layer == "experiment", path
            assert (
                top in {"belieflab", "numpy", "scipy", *sys.stdlib_module_names}
                or layer != "theory"
            )
            if top == "belieflab" and (path.name, rest[0]) != ("bots.py", "simulation"):
                assert rest[0] in allowed, f"{path} imports {name}"


def test_no_shared_module_names_a_task():
    for path in (ROOT / "belieflab").rglob("*.py"):
        if path.parent.name in (*BUILT_IN, "theory") or "template" in path.parts:
            continue
        lines = path.read_text(encoding="utf-8").splitlines()
        # The registry lists the tasks, and the workspace their apps' folders.
        lists = ("BUILT_IN = ", '    *("welcome", ')
        assert [x for x in lines if TASK_WORDS.search(x) and not x.startswith(lists)] == [], path


def test_apps_do_not_import_each_other():
    for app in APPS:
        tops = {name.split(".")[0] for path in (ROOT / app).glob("*.py") for name in imports(path)}
        assert tops & set(APPS) <= {app}


def test_one_package_relies_on_otrees_internals():
    users = {
        path.parent.name
        for folder in ["belieflab", *APPS]
        for path in (ROOT / folder).rglob("*.py")
        if any(n.startswith("otree") and not n.startswith("otree.api.") for n in imports(path))
    }
    assert users == {"internals"}


def loaded_by(code, folder):
    script = f"import sys; {code}; print(*sys.modules)"
    return subprocess.check_output([sys.executable, "-c", script], cwd=folder, text=True).split()


def test_the_server_starts_without_the_analysis_libraries(study):
    modules = loaded_by("import otree.main; otree.main.setup(); import otree.asgi", study)
    assert not {"pandas", "plotly", "scipy.stats", "belieflab.analysis"} & set(modules)


def test_the_command_line_starts_without_any_heavy_library(study):
    assert not {"numpy", "otree", "pydantic"} & set(loaded_by("import belieflab.cli", study))
