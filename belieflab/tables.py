"""Each exported column once: name, type, unit and meaning.

Exports, the codebook, `simulate` and the readers of `analyze` and `audit` all follow these.
"""

from dataclasses import dataclass
from typing import Any, Literal

FORMAT_VERSION = 1

Row = dict[str, Any]


@dataclass(frozen=True)
class Column:
    name: str
    type: Literal["text", "integer", "number", "flag", "time"]
    meaning: str
    unit: str = ""
    needed: bool = False  # `analyze` recognises a table by these columns and needs no others


@dataclass(frozen=True)
class Table:
    name: str
    row: str
    columns: tuple[Column, ...]

    @property
    def header(self) -> list[str]:
        return [column.name for column in self.columns]


POINTS = "percentage points"
MONEY = "payment currency"

SESSION = Column("session", "text", "oTree's session code")
PARTICIPANT = Column(
    "participant", "text", "oTree's participant code, or a number in its place", needed=True
)
WHO = (SESSION, PARTICIPANT, Column("finished", "flag", "1 if the person finished this task"))
RESPONSE_MS = Column("response_ms", "integer", "Time from being able to answer to answering", "ms")
STATUS = Column(
    "status", "text", "finished, unfinished (left, or still at work), no_consent or failed_quiz"
)


def lottery_columns(prefix: str, subject: str) -> tuple[Column, ...]:
    return (
        Column(f"{prefix}chance", "number", f"Win probability of the lottery on {subject}"),
        Column(f"{prefix}uniform", "number", f"Uniform draw of the lottery on {subject}"),
        Column(f"{prefix}won", "flag", f"1 if {prefix}uniform is below {prefix}chance"),
    )


def beta_report_columns(prefix: str = "", report: str = "the report") -> tuple[Column, ...]:
    """What `tasks.beta_report` records. Percentage points are of the quantity's range."""
    return (
        Column(f"{prefix}mean", "number", f"Expected value, {report}", POINTS, True),
        Column(f"{prefix}sd", "number", f"Standard deviation, {report}", POINTS, True),
        Column(f"{prefix}a", "number", f"Beta shape a, {report}"),
        Column(f"{prefix}b", "number", f"Beta shape b, {report}"),
        Column(f"{prefix}response_ms", "integer", f"Response time, {report}", "ms"),
        Column(f"{prefix}moves", "integer", f"Slider moves, {report}"),
        Column(f"{prefix}d", "number", "Draw from the true distribution that scores the mean"),
        Column(f"{prefix}d1", "number", "First such draw that scores the variance"),
        Column(f"{prefix}d2", "number", "Second such draw that scores the variance"),
        *lottery_columns(f"{prefix}mean_", f"the mean, {report}"),
        *lottery_columns(f"{prefix}var_", f"the variance, {report}"),
    )


def _urn_report_columns(stage: str, report: str) -> tuple[Column, ...]:
    return (
        *beta_report_columns(f"{stage}_", f"{report} on the share of red"),
        Column(f"{stage}_bayes_mean", "number", "Bayesian mean given all draws so far", POINTS),
        Column(f"{stage}_bayes_sd", "number", "Bayesian standard deviation, likewise", POINTS),
    )


URN_TASK = Table(
    "urn_task",
    "participant and urn with at least one report",
    (
        *WHO,
        Column("task", "integer", "The urn's number in the design, the same for all", needed=True),
        Column("position", "integer", "Its place in this person's order"),
        Column("urn_name", "text", "The letters shown on it"),
        Column("dollar_urn", "flag", "1 if each red ball in it pays", needed=True),
        Column("red_balls", "integer", "Red balls among its 100"),
        Column("first_draws", "text", "Draws before the first report, as RRB", needed=True),
        Column("second_draws", "text", "Further draws before the second report", needed=True),
        *_urn_report_columns("prior", "first report"),
        *_urn_report_columns("posterior", "second report"),
        Column("prize", "number", "What each lottery pays if won, unrounded", MONEY),
        Column("red_ball_pay", "number", "Pay per red ball, due with the second report", MONEY),
        Column("earnings", "number", "Lotteries won plus pay for red balls, unrounded", MONEY),
    ),
)

OPTIMAL_STOPPING = Table(
    "optimal_stopping",
    "option, seen or not, of each sequence begun",
    (
        *WHO,
        Column("condition", "text", "The person's condition", needed=True),
        Column("payoff_scheme", "text", "money, stars or value", needed=True),
        Column("rewards", "text", "Money or stars for rank 1, 2, ..., separated by spaces"),
        Column("sequence", "integer", "The sequence's place in this person's order", needed=True),
        Column("sequence_id", "text", "Equal for equal fixed sequences; empty if personal"),
        Column("position", "integer", "The option's place in the sequence", needed=True),
        Column("price", "number", "The option's price", "price currency", True),
        Column("action", "text", "pass, take, or unseen if never decided on", needed=True),
        Column(
            "rank", "integer", "Rank in the whole sequence: 1 is cheapest, ties share the better"
        ),
        RESPONSE_MS,
        Column("shown_ms", "integer", "Time the price was in a visible tab, over reloads", "ms"),
        Column("tab_hidden", "flag", "1 if the tab was hidden at some time during this price"),
        Column("stars", "integer", "Stars won (stars scheme, the option taken)"),
        Column(
            "satisfaction", "integer", "How rewarding, 1 to 100 (value scheme, the option taken)"
        ),
        Column("earnings", "number", "Money won (the option taken)", MONEY),
    ),
)

STOPPING_RATINGS = Table(
    "stopping_ratings",
    "rating",
    (
        *WHO,
        Column("position", "integer", "The rating's place in this person's order"),
        Column("price", "number", "The price rated", "price currency", True),
        Column("rating", "number", "Attractiveness, 1 to 100", needed=True),
        RESPONSE_MS,
        Column("attention_passed", "flag", "Result of the attention check just before, if any"),
    ),
)

STOPPING_PRICES = Table(
    "stopping_prices",
    "price in a session's list",
    (SESSION, Column("price", "number", "A price in the list", "price currency", True)),
)

LAW_SMALL_NUMBERS = Table(
    "law_small_numbers",
    "report",
    (
        *WHO,
        Column("block", "text", "known, unknown or market", needed=True),
        Column("trial", "integer", "The urn's or stock's number within the block", needed=True),
        Column("rates", "text", "The possible rates of red, separated by spaces", needed=True),
        Column("weights", "text", "Their prior weights, which need not sum to 1", needed=True),
        Column("draws", "text", "Draws seen so far, as RRB; a stock's rise is R", needed=True),
        Column("question", "text", "next_red, or top_rate: the highest rate", needed=True),
        Column("report", "number", "The reported chance", "percent", True),
        Column("bayes", "number", "The Bayesian answer", "percent"),
        Column("believer_4", "number", "The answer of Rabin's believer with N = 4", "percent"),
        RESPONSE_MS,
        Column("true_rate", "number", "The true rate of red"),
        Column("next_draw", "text", "The draw that followed, R or B"),
        Column("outcome", "flag", "1 if what the question asked about was so"),
        *lottery_columns("", "this report"),
        Column("prize", "number", "What the lottery pays if won, unrounded", MONEY),
        Column("earnings", "number", "The prize if won, else 0", MONEY),
    ),
)

BONUS = Column("bonus", "number", "All earnings, added exactly and rounded once", MONEY)

PARTICIPANTS = Table(
    "participants",
    "person who arrived",
    (
        SESSION,
        PARTICIPANT,
        Column("config", "text", "The session config's name"),
        Column("demo", "flag", "1 if the session came from oTree's Demo page"),
        STATUS,
        Column("condition", "text", "Condition in the price task"),
        Column("arrived_at", "time", "Arrival", "ISO 8601, UTC"),
        Column("last_seen_at", "time", "The last answer, or the end", "ISO 8601, UTC"),
        Column("minutes", "number", "Time between the two", "minutes"),
        Column("quiz_failures", "integer", "Quiz attempts with a wrong answer"),
        Column("attention_failures", "integer", "Attention checks failed"),
        Column("too_fast", "flag", "1 if most of a task's decisions came implausibly fast"),
        Column("constant_answers", "flag", "1 if ten or more reports of a task were all the same"),
        Column("earnings_urn_task", "number", "Unrounded", MONEY),
        Column("earnings_optimal_stopping", "number", "Unrounded", MONEY),
        Column("earnings_law_small_numbers", "number", "Unrounded", MONEY),
        Column("earnings_other", "number", "From any other app, unrounded", MONEY),
        BONUS,
    ),
)

PAYMENTS = Table(
    "payments",
    "person who arrived; the only table that identifies people",
    (
        SESSION,
        PARTICIPANT,
        Column("label", "text", "Seat label or Prolific participant id"),
        Column("prolific_study", "text", "Prolific's study id"),
        Column("prolific_submission", "text", "Prolific's submission id"),
        STATUS,
        Column("completion_code", "text", "The Prolific code that the person was shown"),
        Column("currency", "text", "The payment currency's ISO code"),
        Column("participation_fee", "number", "The show-up fee or Prolific's base reward", MONEY),
        BONUS,
        Column("round_up_to", "number", "The smallest coin in use; 0 for no rounding", MONEY),
        Column("total", "number", "Fee plus bonus, rounded up to that coin", MONEY),
    ),
)

DESIGNS = Table(
    "designs",
    "setting of a session",
    (
        SESSION,
        Column("app", "text", "The task, or `study` for what the tasks share"),
        Column("setting", "text", "The setting's name"),
        Column("value", "text", "Its value when the session was created, as JSON"),
    ),
)

TABLES = (
    URN_TASK,
    OPTIMAL_STOPPING,
    STOPPING_RATINGS,
    STOPPING_PRICES,
    LAW_SMALL_NUMBERS,
    PARTICIPANTS,
    PAYMENTS,
    DESIGNS,
)
