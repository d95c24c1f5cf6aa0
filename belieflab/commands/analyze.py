"""`belieflab analyze`."""

from pathlib import Path
from typing import Literal

from plotly.io import templates

from belieflab.analysis.run import analyze_to_folder


def analyze(
    *paths: Path,
    out: Path = Path("results"),
    conventions: Literal["corrected", "published"] = "corrected",
    plan: Path | None = None,
    by: list[str] | None = None,
    covariates: Path | None = None,
) -> None:
    """
    Args:
        paths: Export folders or CSV files. Without any: export.
        out: The folder to write to.
        conventions: "published" reproduces a task's authors' numbers, where ours differ.
        plan: A TOML file with exclusions and primary comparisons: see docs/plan.md.
        by: Also compare by this column, questionnaire item or covariate. Can be repeated.
        covariates: A CSV file with a column `participant`, and others for --by and the plan.
    """
    templates.default = None  # the report has its own look, so plotly's need never be loaded
    report = analyze_to_folder(
        paths or [Path("export")], out, conventions, plan=plan, by=by or (), covariates=covariates
    )
    print(f"Open {report}")
