"""The urn task's measures, from one partially pooled fit of everyone's biases and habits."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from types import SimpleNamespace

import numpy as np
import pandas as pd

from belieflab.analysis.measures import FEWEST_PEOPLE, Measure
from belieflab.analysis.pooling import Pooled, modes, pool_smooth, unskewed
from belieflab.analysis.urn import model
from belieflab.analysis.urn.biases import TITLES
from belieflab.analysis.urn.observed import Observed, of_people
from belieflab.analysis.urn.selection import OPTIONAL, STEPS, Selected
from belieflab.theory import updating


def _bias(name: str, label: str, bayes: float, below: str, above: str, smallest: float) -> Measure:
    words = TITLES[below].lower(), TITLES[above].lower()
    return Measure(name, label, bayes, below, above, smallest=smallest, words=words)


MEASURES = (
    _bias("urn_signal", "Weight on a new ball", 1, "underinference", "overinference", 0.1),
    _bias("urn_prior", "Weight on the first draws", 1, "base_rate_neglect", "base_rate_overuse", 0),
    _bias("urn_dollar_tilt", "Tilt to red in dollar urns", 0, "pessimism", "optimism", 0.05),
    _bias("urn_streak", "Extra weight after a streak", 0, "gamblers_fallacy", "hot_hand", 0.1),
    _bias("urn_confirmation", "Weight on surprise", 0, "confirmation", "disconfirmation", 0.4),
    _bias("urn_width", "Width of the second report", 1, "overconfidence", "underconfidence", 0.1),
    Measure(
        "urn_compression",
        "Compression",
        0,
        "shading_away_from_50",
        "shading_toward_50",
        habit=True,
        smallest=0.03,
    ),
    Measure(
        "urn_width_slope",
        "Slope of the width",
        1,
        "sluggish_uncertainty",
        "",
        habit=True,
        smallest=0.15,
    ),
)
# The measures, and the rest of the paper's weights, from the model's parameters.
VALUES: dict[str, Callable[[SimpleNamespace], np.ndarray]] = {
    "urn_signal": lambda own: np.exp(own.signal),
    "urn_prior": lambda own: own.prior,
    "urn_dollar_tilt": lambda own: own.tilt * np.exp(own.signal),
    "urn_streak": lambda own: own.streak * np.exp(own.signal),
    "urn_confirmation": lambda own: own.confirmation,
    "urn_width": lambda own: np.exp(own.width),
    "urn_compression": lambda own: 1 - 2 * model.as_reported(np.log(3), own),  # of a belief of 75
    "urn_width_slope": lambda own: own.slope,
    "extra_dollar_red": lambda own: (own.dollar + own.tilt / 2) * np.exp(own.signal),
    "extra_dollar_blue": lambda own: (own.dollar - own.tilt / 2) * np.exp(own.signal),
    "variance": lambda own: np.exp(2 * own.width),
}
# The parameter behind each measure that a set of urns may be unable to show.
WEIGHTS = {
    "urn_signal": "signal",
    "urn_prior": "prior",
    "urn_dollar_tilt": "tilt",
    "urn_streak": "streak",
    "urn_confirmation": "confirmation",
}
# Pooled over everyone, these two would mimic a change in both main weights. Only those who clearly
# need them get them.
ON_EVIDENCE = np.isin(model.NAMES, ["first_signal", "start"])
RESTARTS = (2, 7)  # with several biases, a person's own fit can be on a lesser peak
CLEAR_DOUBT, CLEAR_SHADING = 0.15, 0.05  # the summary mentions these from here on
DESCRIBING = ["estimate", "low", "high"]
OUTLYING = 2.5  # of the population's standard deviations
WIDEN = 1.5  # without it, a person's 95% intervals held 78% to 86% of simulated weights
WIDEN_MORE = {"urn_confirmation": 1.8}  # the least well measured, which covered only 90% with 1.5
LEAST_DOUBT, MOST_DOUBT = 0.015, 0.25  # how far unforeseen shading moves both main weights
DOUBTS = {"urn_confirmation": 0.1}  # by about this, its mean came out too low in simulations


def pool(
    participants: np.ndarray, seen: Observed, alone: Selected
) -> tuple[pd.DataFrame, list[str]]:
    """The rows of `measures` for each of `VALUES` that these data can tell, and why not others."""
    likelihood = model.likelihood(seen, alone.theta, alone.free | ~ON_EVIDENCE)
    at_modes = pool_smooth(likelihood, alone.theta, model.CENTRE, model.SPREAD, RESTARTS)
    scores = _by_urn(likelihood.scores(at_modes.estimate), seen)
    pooled = unskewed(at_modes, likelihood)
    typical = model.named(pooled.own.mean(axis=0))
    together = min(_shared_part(np.expm1(typical.signal), typical.prior - 1), MOST_DOUBT)
    untold, reasons = _untold(seen)
    enough = len(participants) >= FEWEST_PEOPLE
    if enough and together > CLEAR_DOUBT:
        reasons.append(
            "The weights on new balls and on the first draws are both off in one direction. "
            "Shading the second report could do that too, so their intervals are widened."
        )
    if enough and abs(VALUES["urn_compression"](typical)) > CLEAR_SHADING:
        reasons.append(
            "Shading is treated as a habit. A mild under- or overinference from the very first "
            "ball would look much the same."
        )
    doubts = DOUBTS | dict.fromkeys(("urn_signal", "urn_prior"), max(together / 2, LEAST_DOUBT))
    parts, each = [], _sparing_outliers(pooled, seen, alone)
    for name, value in VALUES.items():
        of = partial(_of_parameters, value, "urn_signal" in untold)
        rows = pooled.measure(participants, name, of)
        rows[DESCRIBING] = each.measure(participants, name, of, WIDEN_MORE.get(name, WIDEN))[
            DESCRIBING
        ]
        shared = np.hypot(pooled.shared_error(of, scores), doubts.get(name, 0))
        parts.append(rows.assign(shared_se=shared))
    rows = pd.concat(parts, ignore_index=True)
    return rows[~rows["measure"].isin(untold)], reasons


def _shared_part(one: float, other: float) -> float:
    """How far two deviations both go, if in the same direction."""
    return min(abs(one), abs(other)) if one * other > 0 else 0


def _of_parameters(value: Callable, signal_untold: bool, theta: np.ndarray) -> np.ndarray:
    own = model.named(theta)
    if signal_untold:
        own.signal = np.zeros_like(own.signal)
    return value(own)


def _sparing_outliers(pooled: Pooled, seen: Observed, alone: Selected) -> Pooled:
    """A normal population would halve a strong bias that few have, so their prior is widened."""
    spread, away = np.sqrt(pooled.covariance.diagonal()), np.abs(alone.theta - pooled.mean)
    outlying = alone.free & OPTIONAL & (away > OUTLYING * spread)
    who = np.flatnonzero(outlying.any(axis=1))
    estimate, uncertainty = pooled.estimate.copy(), pooled.uncertainty.copy()
    if len(who):
        own = alone.theta[who]
        likelihood = model.likelihood(of_people(seen, who), own, alone.free[who] | ~ON_EVIDENCE)
        reach = np.where(outlying, 2 * away, spread)[who]
        estimate[who], uncertainty[who], _ = modes(likelihood, own, pooled.mean, reach, STEPS)
    return replace(pooled, estimate=estimate, uncertainty=uncertainty)


def _by_urn(scores: np.ndarray, seen: Observed) -> np.ndarray:
    """Scores summed over the reports on urns with the same draws, whichever place those have."""
    people, urns = seen.present.shape
    draws = np.concatenate([seen.first, seen.second, seen.second_streak]).reshape(6, -1).T
    kind = np.unique(draws, axis=0, return_inverse=True)[1].reshape(people, urns)
    summed = np.zeros((people, kind.max() + 1, scores.shape[1]))
    each = scores.reshape(people, -1, 4, urns).sum(axis=2)
    np.add.at(summed, (np.arange(people)[:, None], kind), each.mT)
    return summed.mT


def _untold(seen: Observed) -> tuple[list[str], list[str]]:
    slopes = model.slopes_at_bayes(seen)
    known = updating.identified(slopes.reshape(-1, slopes.shape[-1]))
    untold = [name for name, behind in WEIGHTS.items() if not known[model.NAMES.index(behind)]]
    labels = [measure.label.lower() for measure in MEASURES if measure.name in untold]
    reasons = [f"These urns cannot show: {'; '.join(labels)}."] if untold else []
    if count := seen.proportion.sum():
        people = len(seen.proportion)
        reasons.append(
            f"The answers of {count} of {people} people are the share of red among the draws, "
            "which says nothing about how much a ball weighs."
        )
        if people - count < min(FEWEST_PEOPLE, people):
            untold.append("urn_signal")
    return untold, reasons
