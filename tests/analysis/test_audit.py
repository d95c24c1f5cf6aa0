import shutil

import pytest

from belieflab.analysis.audit import audit
from belieflab.analysis.reading import read_tables
from belieflab.errors import InputError
from tests.analysis.exports import edit, play, read, through_excel, write


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return play(tmp_path_factory.mktemp("export"), [None, None, None, 0, 20, 21, 85, 150])


@pytest.fixture(scope="module")
def tables(original):
    return read_tables(original)


@pytest.fixture
def export(original, tmp_path):
    return shutil.copytree(original, tmp_path / "export")


def audit_with(tables, changed):
    return audit(tables | read_tables(changed))


def flip(cell):
    return str(1 - int(cell))


def more(cell):
    return str(float(cell or 0) + 0.01)


def test_a_true_export_is_clean_after_excel_too(original, tmp_path):
    assert audit(read_tables(original)) == []
    assert audit(read_tables(through_excel(original, tmp_path / "excel"))) == []


def test_an_exact_half_rounds_up_although_excel_cut_the_prize(tmp_path):
    config = {"urn_count": 3, "urn_report_budget": 0.1, "urn_must_identify": False}
    export = play(tmp_path / "export", [None] * 40, config, ["urn_task"])
    (export / "designs.csv").unlink()
    earnings = read_tables(export)["participants"]["earnings_urn_task"]
    assert ((1000 * earnings).round(6) % 10 == 5).any()
    assert audit(read_tables(through_excel(export, tmp_path / "excel"))) == []


def test_a_currency_without_decimals(tmp_path):
    config = {"study_decimals": 0, "study_round_up_to": 10, "urn_report_budget": 1000}
    assert audit(read_tables(play(tmp_path, [None] * 3, config, ["urn_task"]))) == []


@pytest.mark.parametrize(
    ("table", "column", "change"),
    [
        ("urn_task", "prior_mean_chance", more),
        ("urn_task", "posterior_var_won", flip),
        ("urn_task", "prize", more),
        ("urn_task", "red_ball_pay", more),
        ("urn_task", "earnings", more),
        ("optimal_stopping", "rank", "99"),
        ("optimal_stopping", "rewards", "9 8 7"),
        ("optimal_stopping", "earnings", more),
        ("law_small_numbers", "outcome", flip),
        ("law_small_numbers", "next_draw", lambda draw: "RB".replace(draw, "")),
        ("law_small_numbers", "won", flip),
        ("law_small_numbers", "earnings", more),
        ("participants", "earnings_urn_task", more),
        ("participants", "bonus", more),
        ("payments", "bonus", more),
        ("payments", "total", more),
    ],
)
def test_a_changed_cell_is_named_once(tables, export, table, column, change):
    path = export / f"{table}.csv"
    row = next(n for n, cells in enumerate(read(path), 1) if n > 2 and "value" not in cells)
    edit(path, row, column, change)
    [line] = audit_with(tables, path)
    assert line.startswith(f"{path}, row {row}: {column} is ")
    assert "expected" in line


def test_a_changed_draw_shows_in_the_payment_too(export):
    rows = read(export / "urn_task.csv")
    assert rows[1][rows[0].index("prior_var_won")] == "1"
    edit(export / "urn_task.csv", 2, "prior_var_uniform", "0.9999999999")
    lines = audit(read_tables(export))
    assert [line.split(".csv")[0][len(str(export)) + 1 :] for line in lines] == [
        "participants",
        "payments",
        "urn_task",
    ]


@pytest.mark.parametrize(
    "table", ["urn_task", "optimal_stopping", "law_small_numbers", "participants", "payments"]
)
def test_missing_and_repeated_rows_are_named(tables, export, table):
    rows = read(export / f"{table}.csv")
    write(export / f"{table}.csv", [*rows, rows[1]])
    [line] = audit_with(tables, export / f"{table}.csv")
    assert f"{table}.csv, row {len(rows) + 1}" in line
    write(export / f"{table}.csv", rows[:1] + rows[2:])
    lines = audit_with(tables, export / f"{table}.csv")
    assert any("missing" in line or "in the table" in line for line in lines)


def test_it_never_passes_on_what_it_cannot_check(export, tmp_path):
    assert "payments.csv is missing" in audit(read_tables(export / "urn_task.csv"))[1]
    with pytest.raises(InputError, match="nothing to audit"):
        audit(read_tables(play(tmp_path / "empty", [])))
    write(export / "urn_task.csv", [row[:-1] for row in read(export / "urn_task.csv")])
    with pytest.raises(InputError, match="without the columns earnings"):
        audit(read_tables(export))
