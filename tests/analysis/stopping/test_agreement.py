"""Against the authors' own results, where their data is at hand. The benchmark fits everyone."""

from pathlib import Path

import pandas as pd
import pytest

from belieflab.analysis.reading import read_tables
from belieflab.analysis.stopping import analyze
from belieflab.analysis.stopping.ttests import t_test
from tests.analysis.stopping import published

DATA = Path(__file__).parents[4] / "shared" / "data" / "stopping"
pytestmark = pytest.mark.skipif(not DATA.is_dir(), reason="the published data is not at hand")


@pytest.mark.parametrize("study", published.studies(DATA), ids=lambda study: study.name)
def test_a_sample_of_each_study_agrees(study):
    tables = read_tables(study / "input")
    some = tables["optimal_stopping"]["participant"].unique()[5::30]
    for name in {"optimal_stopping", "stopping_ratings"} & set(tables):
        tables[name] = tables[name][tables[name]["participant"].isin(some)]
    results = analyze(tables, "published")
    assert published.same_stops(study, results.stopping_observer, some).all()
    assert published.likelihood_errors(study, some).max() < 1e-6
    excess = published.excess_nll(study, results.stopping_fits, some)
    assert excess.max() < 0.05
    assert excess.mean() < 0


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ("objective", [-3.93, -0.32, 149.5, 122.97, 95.03]),
        ("subjective", [0.62, 0.05, 0.15, 0.11, 0.08]),
    ],
)
def test_study_2_has_the_papers_statistics(values, expected):
    options = pd.read_csv(DATA / "study2" / "input" / "optimal_stopping.csv")
    people = options[options["action"] == "take"].groupby("participant")["position"].mean()
    stops = published.theirs(DATA / "study2", "observer").query(f"`values` == '{values}'")
    observer = stops.groupby("participant")["stopped_at"].mean()
    row = t_test(people.to_numpy(), observer.to_numpy(), paired=True)
    ours = [row[name] for name in ("t", "cohens_d", "bf10_narrow", "bf10", "bf10_wide")]
    assert ours == pytest.approx(expected, abs=0.005)
