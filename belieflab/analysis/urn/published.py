"""The paper's analysis: equations 12 to 16 by least squares, and the labels of its Table 1."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from belieflab.analysis.urn.biases import BIASES, FAMILIES
from belieflab.analysis.urn.least_squares import Estimate, Regression, regress
from belieflab.analysis.urn.reports import Panel, by_person
from belieflab.theory import beta, updating

LEVELS = {"none": 0.05, "sidak": 1 - 0.95 ** (1 / 11)}  # appendix C.2 counts eleven tests
BAYESIAN = {"signal": 1.0, "prior": 1.0, "bayes_variance": 1.0}  # every other term is 0
BASELINE_BIASES = (*FAMILIES["inference"], *FAMILIES["base_rate"])

Equations = dict[int, Regression]


@dataclass(frozen=True)
class Rule:
    """A bias shows if the sum of `terms` lies significantly on one side of `null`.

    `red` and `blue` give that side (+1 above, -1 below) in the equation for each colour.
    """

    terms: tuple[str, ...]
    null: float
    red: int
    blue: int


RULES = {
    "overinference": Rule(("signal",), 1, +1, +1),
    "underinference": Rule(("signal",), 1, -1, -1),
    "base_rate_neglect": Rule(("prior",), 1, -1, -1),
    "base_rate_overuse": Rule(("prior",), 1, +1, +1),
    "confirmation": Rule(("confirmation",), 0, -1, -1),
    "disconfirmation": Rule(("confirmation",), 0, +1, +1),
    "optimism": Rule(("signal", "signal_x_dollar"), 1, +1, -1),
    "pessimism": Rule(("signal", "signal_x_dollar"), 1, -1, +1),
    "hot_hand": Rule(("signal", "signal_x_streak"), 1, +1, +1),
    "gamblers_fallacy": Rule(("signal", "signal_x_streak"), 0, -1, -1),
}


@dataclass(frozen=True)
class Verdict:
    """For each person. A bias that has no colour shows in both or in neither."""

    red: np.ndarray
    blue: np.ndarray
    testable: np.ndarray


def equations(people: Panel, pooled: bool = False) -> Equations:
    red, blue = updating.regressors(*people.prior_shape(), people.second)
    a, b = beta.shape(people.posterior_mean, people.posterior_sd)
    bayes_variance = beta.moments(*people.bayes_shape())[1] ** 2
    spread = np.stack([bayes_variance, np.ones_like(bayes_variance)], axis=-1)
    problems = {
        12: (updating.TERMS[:2], red[..., :2], a - 1),
        13: (updating.TERMS[:2], blue[..., :2], b - 1),
        14: (updating.TERMS, red, a - 1),
        15: (updating.TERMS, blue, b - 1),
        16: (("bayes_variance", "constant"), spread, people.posterior_sd**2),
    }
    return {n: regress(*problem, people.present, pooled) for n, problem in problems.items()}


def coefficients(participants: np.ndarray, fitted: Equations) -> pd.DataFrame:
    """The paper's Table 2 in long form. Each p value is against the Bayesian value."""
    keys = [(number, term) for number, fit in fitted.items() for term in fit.terms]
    nulls = [BAYESIAN.get(term, 0.0) for _, term in keys]
    found = [fitted[number].estimate(term) for number, term in keys]
    values = np.column_stack([each.value for each in found])
    return by_person(
        participants,
        {"equation": [number for number, _ in keys], "term": [term for _, term in keys]},
        estimate=values,
        std_error=np.column_stack([each.std_error for each in found]),
        bayesian=np.broadcast_to(nulls, values.shape),
        p_value=np.column_stack([e.p_value(null) for e, null in zip(found, nulls, strict=True)]),
        identified=np.isfinite(values).astype(int),
    )


def quality(participants: np.ndarray, fitted: Equations) -> pd.DataFrame:
    """R squared, AIC and BIC of each equation."""
    columns = {
        name: np.column_stack([fit.quality[name] for fit in fitted.values()])
        for name in fitted[12].quality
    }
    return by_person(participants, {"equation": list(fitted)}, **columns)


def labels(participants: np.ndarray, fitted: Equations) -> pd.DataFrame:
    """Table 1's labels in both models, with and without the Sidak correction."""
    found = {
        (model, correction, bias): verdict
        for model in ("complete", "baseline")
        for correction, level in LEVELS.items()
        for bias, verdict in verdicts(fitted, model, level).items()
    }
    red = np.column_stack([verdict.red for verdict in found.values()])
    blue = np.column_stack([verdict.blue for verdict in found.values()])
    coloured = np.array([bias in RULES for _, _, bias in found])
    return by_person(
        participants,
        dict(zip(("model", "correction", "bias"), zip(*found, strict=True), strict=True)),
        detected=(red | blue).astype(int),
        testable=np.column_stack([verdict.testable for verdict in found.values()]).astype(int),
        colour=np.array(["", "red", "blue", "both"])[(red + 2 * blue) * coloured],
    )


def verdicts(fitted: Equations, model: str, level: float) -> dict[str, Verdict]:
    red, blue = (fitted[12], fitted[13]) if model == "baseline" else (fitted[14], fitted[15])
    wanted = BASELINE_BIASES if model == "baseline" else BIASES

    def verdict(of_red: Estimate, of_blue: Estimate, rule: Rule) -> Verdict:
        p_red, p_blue = of_red.p_value(rule.null), of_blue.p_value(rule.null)
        return Verdict(
            (p_red < level) & (np.sign(of_red.value - rule.null) == rule.red),
            (p_blue < level) & (np.sign(of_blue.value - rule.null) == rule.blue),
            np.isfinite(p_red) | np.isfinite(p_blue),
        )

    found = {
        bias: verdict(red.estimate(*rule.terms), blue.estimate(*rule.terms), rule)
        for bias, rule in RULES.items()
        if bias in wanted
    }
    if model == "complete":
        news = red.estimate("signal_x_dollar").minus(blue.estimate("signal_x_dollar"))
        spread = fitted[16].estimate("bayes_variance")
        # Table 1 calls a slope above 1 overconfidence, but that is a wider belief than Bayes'.
        for bias, estimate, null, side in [
            ("good_news", news, 0, +1),
            ("bad_news", news, 0, -1),
            ("overconfidence", spread, 1, -1),
            ("underconfidence", spread, 1, +1),
        ]:
            found[bias] = verdict(estimate, estimate, Rule((), null, side, side))
    return {bias: found[bias] for bias in wanted}
