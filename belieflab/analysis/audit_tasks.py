"""Each task's rows, recomputed from the answers and draws. Each function returns the earnings."""

import json
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from belieflab.analysis.merging import agree
from belieflab.analysis.validation import number_list, place, shown
from belieflab.errors import InputError
from belieflab.theory import ranks, scoring

TOO_CLOSE_TO_CALL = 2e-9  # between a chance and a uniform draw that Excel has cut to nine decimals


@dataclass
class Auditor:
    """The sessions' settings, and the differences found so far by file and row."""

    designs: pd.DataFrame
    found: dict[tuple[str, int], list[str]] = field(default_factory=lambda: defaultdict(list))

    def note(self, rows: pd.DataFrame, problem: str) -> None:
        for row in rows.to_dict("records") if len(rows) else ():
            self.found[row["source"], row["row"]].append(problem.format_map(row))

    def compare(self, frame: pd.DataFrame, column: str, expected: pd.Series) -> None:
        cells = frame[column]
        same = agree(cells, expected) if cells.dtype.kind in "fi" else cells == expected
        if same.all():
            return
        rows = frame[~same].assign(was=cells[~same].map(shown), due=expected[~same].map(shown))
        self.note(rows, column + " is {was}, expected {due}")

    def setting(self, frame: pd.DataFrame, app: str, name: str) -> pd.Series:
        """A setting of each row's session, or NaN where designs.csv does not have it."""
        rows = self.designs[(self.designs["app"] == app) & (self.designs["setting"] == name)]
        values = {row.get("session"): _setting(row) for row in rows.to_dict("records")}
        sessions = frame["session"].tolist()
        return pd.Series([values.get(code, np.nan) for code in sessions], frame.index)

    def designed(self, frame: pd.DataFrame, column: str, expected: pd.Series) -> pd.Series:
        """The design's value of a column, checked against it, or else the column's own."""
        expected = expected.fillna(frame[column])
        self.compare(frame, column, expected)
        return expected

    def lottery(self, frame: pd.DataFrame, prefix: str, chance: pd.Series) -> pd.Series:
        """Check one lottery's columns, and return whether it was won (NaN if not played)."""
        uniform, won = frame[f"{prefix}uniform"], frame[f"{prefix}won"]
        self.compare(frame, f"{prefix}chance", chance)
        self.note(frame[chance.notna() & ~uniform.between(0, 1)], f"{prefix}uniform is not in 0..1")
        wins = pd.Series(list(map(scoring.wins, chance, uniform)), frame.index, float)
        wins = wins.mask((chance - uniform).abs() < TOO_CLOSE_TO_CALL, won).where(chance.notna())
        self.compare(frame, f"{prefix}won", wins)
        return wins

    def count(self, frame: pd.DataFrame, by: list[str], expected: pd.Series, what: str) -> None:
        """Note each group with other than the expected number of rows, at its first row."""
        groups = frame.assign(due=expected).groupby(by)
        counted = frame.assign(
            was=groups["row"].transform("size"), due=groups["due"].transform("max")
        )
        wrong = counted[counted["due"].notna() & (counted["was"] != counted["due"])]
        self.note(wrong.drop_duplicates(by), what + ": {was} in the table, expected {due:.0f}")


def urn_earnings(auditor: Auditor, urns: pd.DataFrame) -> pd.Series:
    count, budget, ball = (
        auditor.setting(urns, "urn_task", name).astype(float)
        for name in ("count", "report_budget", "red_ball_pay")
    )
    prize = auditor.designed(urns, "prize", budget / (4 * count))
    pay = auditor.designed(urns, "red_ball_pay", ball.where(urns["dollar_urn"] == 1, 0))
    earnings = (pay * urns["red_balls"]).where(urns["posterior_mean"].notna(), 0)
    for stage in ("prior", "posterior"):
        mean, sd, d, d1, d2 = (urns[f"{stage}_{name}"] for name in ("mean", "sd", "d", "d1", "d2"))
        drawn = d.between(0, 1) & d1.between(0, 1) & d2.between(0, 1)
        auditor.note(urns[mean.notna() & ~drawn], f"{stage}_d, d1 and d2 are not all in 0..1")
        for name, chance in [
            ("mean", scoring.quadratic_chance(mean / 100, d)),
            ("var", scoring.variance_chance(sd / 100, d1, d2)),
        ]:
            earnings += prize * auditor.lottery(urns, f"{stage}_{name}_", chance).fillna(0)
    auditor.compare(urns, "earnings", earnings)
    finished = urns["finished"] == 1
    auditor.note(urns[finished & urns["posterior_mean"].isna()], "the second report is missing")
    due = count.where(finished).fillna(urns["position"])
    auditor.count(urns, ["participant"], due, "urns of {participant}")
    return earnings


def stopping_earnings(auditor: Auditor, options: pd.DataFrame) -> pd.Series:
    by, taken = ["participant", "sequence"], options["action"] == "take"
    rank = options.groupby(by)["price"].transform(_ranks)
    auditor.compare(options, "rank", rank)
    rewards = options["rewards"].map(number_list)
    for scheme in ("money", "stars"):
        designed = auditor.setting(options, "optimal_stopping", scheme)
        designed = designed[(options["payoff_scheme"] == scheme) & designed.notna()]
        designed = designed.map(lambda amounts: list(map(float, amounts)))
        wrong = designed[designed != rewards[designed.index]]
        differing = options.loc[wrong.index].assign(due=wrong)
        auditor.note(differing, "rewards is “{rewards}”, expected {due}")
        rewards.update(designed)
    won = pd.Series(list(map(ranks.reward, rank.astype(int), rewards)), options.index, float)
    earnings = won.where(taken & (options["payoff_scheme"] == "money"), 0)
    stars = won.where(taken & (options["payoff_scheme"] == "stars"), 0)
    filled = options.fillna({"earnings": 0, "stars": 0})
    auditor.compare(filled, "earnings", earnings)
    auditor.compare(filled, "stars", stars)

    sizes: list[dict[str, Any]] = [
        next((c for c in designed if c["name"] == name), {}) if isinstance(designed, list) else {}
        for designed, name in zip(
            auditor.setting(options, "optimal_stopping", "conditions"),
            options["condition"],
            strict=True,
        )
    ]
    length, number = (
        pd.Series([size.get(name) for size in sizes], options.index, float)
        for name in ("options", "sequences")
    )
    finished = options["finished"] == 1
    what = "options in sequence {sequence} of {participant}"
    auditor.count(options, by, length.fillna(options["position"]), what)
    starts = options.assign(taken=taken.groupby([options[key] for key in by]).transform("any"))
    starts = starts.drop_duplicates(by)
    due = number.where(finished).fillna(options["sequence"])
    auditor.count(starts, ["participant"], due, "sequences of {participant}")
    undecided = starts[(starts["finished"] == 1) & ~starts["taken"]]
    auditor.note(undecided, "no price of sequence {sequence} is taken")
    return earnings


def prediction_earnings(auditor: Auditor, reports: pd.DataFrame) -> pd.Series:
    def setting(name: str) -> pd.Series:
        return auditor.setting(reports, "law_small_numbers", name).astype(float)

    trial = [reports[name] for name in ("participant", "block", "trial")]
    history = (reports["draws"] + reports["next_draw"]).groupby(trial)
    later = history.transform(lambda texts: max(texts, key=len))
    drawn = [text[len(seen) :][:1] for text, seen in zip(later, reports["draws"], strict=True)]
    next_draw = pd.Series(drawn, reports.index)
    auditor.compare(reports, "next_draw", next_draw)
    auditor.note(reports[~next_draw.isin(["R", "B"])], "next_draw is neither R nor B")
    top = agree(reports["true_rate"], reports["rates"].map(lambda text: max(number_list(text))))
    outcome = top.where(reports["question"] == "top_rate", next_draw == "R").astype(float)
    auditor.compare(reports, "outcome", outcome)
    won = auditor.lottery(reports, "", scoring.quadratic_chance(reports["report"] / 100, outcome))
    earnings = won * auditor.designed(reports, "prize", setting("prize"))
    auditor.compare(reports, "earnings", earnings)

    lengths = {
        "known": setting("known_urns") * setting("known_draws"),
        "unknown": setting("unknown_urns") * setting("unknown_draws") * 2,
        "market": setting("market_stocks") * setting("market_months") * 2,
    }
    blocks = auditor.setting(reports, "law_small_numbers", "blocks")
    due = sum(
        size.where([not isinstance(run, list) or block in run for run in blocks], 0)
        for block, size in lengths.items()
    )
    finished = reports["finished"] == 1
    auditor.count(
        reports, ["participant"], pd.Series(due).where(finished), "reports of {participant}"
    )
    screens = reports["draws"].map(len) + (reports["block"] == "market")
    auditor.count(
        reports,
        ["participant", "block", "trial", "question"],
        screens.groupby(trial).transform("max"),
        "{question} reports in {block} trial {trial} of {participant}",
    )
    return earnings


def _ranks(prices: pd.Series) -> list[int]:
    sequence = prices.tolist()
    return [ranks.rank(price, sequence) for price in sequence]


def _setting(row: dict[str, Any]) -> Any:
    text = row["value"]
    if numbers := number_list(text.replace(",", ".")):
        return numbers[0]
    try:
        return json.loads(text)
    except ValueError:
        raise InputError(
            f"{place(row)}: the value of {row['setting']} is not JSON. Use the original export."
        ) from None
