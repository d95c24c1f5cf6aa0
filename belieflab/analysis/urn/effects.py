"""Equations 17 to 22: how far one bias alone moves the mean and the variance from Bayes'."""

import numpy as np
import pandas as pd

from belieflab.analysis.urn.biases import BIASES, FAMILY_OF
from belieflab.analysis.urn.published import LEVELS, RULES, Equations, Verdict, verdicts
from belieflab.analysis.urn.reports import Panel, by_person
from belieflab.theory import beta, updating


def effects(people: Panel, fitted: Equations) -> pd.DataFrame:
    """For each label of the complete model, the average distance on the urns where it can act."""
    found = verdicts(fitted, "complete", LEVELS["none"])
    mean, sd = beta.moments(*people.bayes_shape())
    sides = updating.regressors(*people.prior_shape(), people.second)
    on_mean, on_variance = [], []
    for bias in BIASES:
        if FAMILY_OF[bias] == "confidence":
            slope = fitted[16].estimate("bayes_variance").value[:, None]
            biased_mean, biased_variance, acts = mean, slope * sd**2, people.present
        else:
            a, b, acts = _biased_shape(people, sides, fitted, bias, found[bias])
            biased_mean, biased_sd = beta.moments(a, b)
            biased_variance = biased_sd**2
        urns = np.maximum(acts.sum(axis=1), 1)
        on_mean.append(np.abs(biased_mean - mean).sum(axis=1, where=acts) / urns)
        on_variance.append(np.abs(biased_variance - sd**2).sum(axis=1, where=acts) / urns)
    table = by_person(
        people.participants,
        {"bias": BIASES},
        mean_effect=100 * np.column_stack(on_mean),
        variance_effect=100**2 * np.column_stack(on_variance),
    )
    detected = np.column_stack([found[bias].red | found[bias].blue for bias in BIASES])
    return table[detected.ravel()].reset_index(drop=True)


def _biased_shape(
    people: Panel,
    sides: tuple[np.ndarray, np.ndarray],
    fitted: Equations,
    bias: str,
    verdict: Verdict,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Bayes' shapes with only the significant weights replaced, and the urns where these act."""
    seen, shapes, acts = people.second, [], np.zeros_like(people.present)
    terms = RULES[bias].terms if bias in RULES else ("signal_x_dollar",)
    place = updating.TERMS.index(terms[-1])
    for x, fit, shows, streak, bayes in zip(
        sides,
        (fitted[14], fitted[15]),
        (verdict.red, verdict.blue),
        (seen.red_streak, seen.blue_streak),
        updating.Weights().coefficients(),
        strict=True,
    ):
        bayes_sum = bayes[np.isin(updating.TERMS, terms)].sum()
        coefficients = np.tile(bayes, (len(x), 1))
        coefficients[:, place] += np.where(shows, fit.estimate(*terms).value - bayes_sum, 0)
        shapes.append(updating.posterior_shape(x, coefficients, updating.LOWEST_SHAPE))
        where = {"signal_x_dollar": seen.dollar, "signal_x_streak": streak}.get(terms[-1], 1)
        acts |= people.present & shows[:, None] & (where == 1)
    return shapes[0], shapes[1], acts
