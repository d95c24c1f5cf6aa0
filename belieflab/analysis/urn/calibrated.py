"""Label each person by the set of bias families that explains their reports best.

All 64 sets are fitted. A family enters only if it raises the likelihood by more than a price,
which is set so that a Bayesian seldom gets any label at all.
"""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import chdtri, fdtri, ndtri
from tqdm import tqdm

from belieflab.analysis.urn import likelihood as model
from belieflab.analysis.urn.biases import BIASES, FAMILY_OF
from belieflab.analysis.urn.fitting import Fit, best_of, fit
from belieflab.analysis.urn.reports import Panel, by_person, complete_urns, labelled, panel
from belieflab.theory import updating

PARAMETERS = {
    "inference": [model.SIGNAL],
    "base_rate": [model.PRIOR],
    "confirmation": [model.CONFIRMATION],
    "preference": [model.DOLLAR_RED, model.DOLLAR_BLUE],
    "sequence": [model.STREAK],
    "confidence": [model.LOG_VARIANCE],
}
MODELS = [
    frozenset(families)
    for size in range(len(PARAMETERS) + 1)
    for families in combinations(PARAMETERS, size)
]
LEVEL = 0.0035  # for each family
PRIOR_LEVEL = 0.03  # for the test that a person's first reports are Bayesian
SMALLEST_BIAS = 0.1  # a weight closer than this to Bayes' gets no label, however precise
MOST_NOISE = 0.6  # in second reports; beyond it, a label says more about guessing than updating
CLEAR = ndtri(0.975)
LOW_STARTS = {"confirmation": -4.0, "sequence": -1.2, "inference": -0.2}  # the first that applies
URNS_PER_BATCH = 4500


@dataclass(frozen=True)
class Calibrated:
    biases: pd.DataFrame  # participant, method, bias, detected, testable
    weights: pd.DataFrame  # participant, term, estimate, std_error, bayesian, identified, lead
    noise: pd.DataFrame  # participant, urns, mean_noise, sd_noise, too_noisy


def calibrate(table: pd.DataFrame) -> Calibrated:
    """The calibrated labels and estimates for an urn table, without the rest of the analysis."""
    urns, left_out = complete_urns(table)
    return label(labelled(urns, left_out))


def label(urns: pd.DataFrame) -> Calibrated:
    """As `calibrate`, for rows that are checked already."""
    person, participants = pd.factorize(urns["participant"])
    batch_size = max(1, URNS_PER_BATCH // np.bincount(person).max(initial=1))
    batches = max(1, -(-len(participants) // batch_size))
    parts = []
    with tqdm(total=batches * len(MODELS), desc="Urn task", unit="model", disable=None) as bar:
        for batch in range(batches):
            parts.append(_label_batch(panel(urns[person // batch_size == batch]), bar))
    return Calibrated(
        pd.concat([part.biases for part in parts], ignore_index=True),
        pd.concat([part.weights for part in parts], ignore_index=True),
        pd.concat([part.noise for part in parts], ignore_index=True),
    )


def _label_batch(people: Panel, bar: tqdm) -> Calibrated:
    data = _choose_priors(model.prepare(people))
    fits: dict[frozenset[str], Fit] = {}
    for families in MODELS:
        fits[families] = _best_fit(data, families, fits)
        bar.update()
    urns = people.present.sum(axis=1)
    score = np.array([2 * fits[families].loss + _price(families, urns) for families in MODELS])
    thetas = np.array([fits[families].theta for families in MODELS])
    free = np.array([np.isin(model.ALL, _free(families)) for families in MODELS])
    best, everyone = score.argmin(axis=0), np.arange(len(urns))

    # What the urns could tell apart at best, whatever the answers.
    known = _identified(data, np.tile(model.START, (len(urns), 1)), data.present[:, None])
    noise = _noise(people, data, thetas[best, everyone])
    known &= noise[["too_noisy"]].to_numpy() == 0
    change, error, lead = np.zeros((3, *known.shape))
    measured = np.zeros_like(known)
    for family, own in PARAMETERS.items():
        # Each weight is estimated beside the families chosen, whether or not its own is one.
        widened = np.array([MODELS.index(families | {family}) for families in MODELS])[best]
        theta = thetas[widened, everyone]
        covariance = _covariance(data, theta, free[widened])
        change[:, own] = theta[:, own] - model.BAYES[own]
        error[:, own] = np.sqrt(covariance[:, own, own])
        if family == "preference":
            tilt_error = np.sqrt(np.abs(covariance[:, own][:, :, own] @ [1, -1] @ [1, -1]))
        has = np.array([family in families for families in MODELS])
        lead[:, own] = (score[~has].min(axis=0) - score[has].min(axis=0))[:, None]
        # Reports at a slider's end bound a weight on one side only: a label, but no estimate.
        inside = (data.present & (data.beyond == 0))[:, None] & free[widened, :, None, None]
        measured[:, own] = _identified(data, theta, inside)[:, own]

    owns = [PARAMETERS[FAMILY_OF[bias]] for bias in BIASES]
    testable = np.column_stack([known[:, own].all(axis=1) for own in owns])
    chosen = np.column_stack([lead[:, own[0]] > 0 for own in owns])
    directions = _directions(change, error, tilt_error)
    biases = by_person(
        people.participants,
        {"method": "calibrated", "bias": BIASES},
        detected=(np.column_stack([directions[b] for b in BIASES]) & chosen & testable).astype(int),
        testable=testable.astype(int),
    )
    weights = _weights(people, change, error, known & measured)
    weights["lead"] = np.where(known, lead, np.nan).ravel()
    return Calibrated(biases, weights, noise)


def _choose_priors(data: model.Data) -> model.Data:
    """Estimating a prior of their own costs power, so only those who clearly hold one get it."""
    first, start = model.first_reports(data), np.tile(model.START, (len(data.observed), 1))
    bayesian = fit(first, start, model.LOG_NOISE)
    own = fit(first, bayesian.theta, model.OWN_PRIOR + model.LOG_NOISE)
    needed = 2 * (bayesian.loss - own.loss) > chdtri(len(model.OWN_PRIOR), PRIOR_LEVEL)
    return replace(data, own_prior=needed)


def _free(families: frozenset[str]) -> list[int]:
    return sorted(index for family in families for index in PARAMETERS[family]) + model.NUISANCE


def _best_fit(data: model.Data, families: frozenset[str], fits: dict[frozenset[str], Fit]) -> Fit:
    """Start from the best fit with one family fewer, so that a larger model never fits worse.

    Small models start afresh too, as the likelihood can have a second peak where a low weight
    pushes shapes onto their floor.
    """
    starts = []
    if families:
        starts.append(best_of([fits[families - {family}] for family in sorted(families)]).theta)
    if len(families) <= 1 or (len(families) == 2 and "confirmation" in families):
        fresh = np.tile(model.START, (len(data.observed), 1))
        for family, value in LOW_STARTS.items():
            if family in families:
                fresh[:, PARAMETERS[family]] = value
                break
        starts.append(fresh)
    return best_of([fit(data, start, _free(families)) for start in starts])


def _price(families: frozenset[str], urns: np.ndarray) -> np.ndarray:
    """What twice the log likelihood must gain: an F test's critical value for each family in turn.

    The F form allows for noise that is estimated from few urns.
    """
    price, spare = np.zeros(len(urns)), urns - 1.0
    for size in sorted(len(PARAMETERS[family]) for family in families):
        spare = np.maximum(spare - size, 0.5)
        price += urns * np.log1p(size * fdtri(size, spare, 1 - LEVEL) / spare)
    return price


def _identified(data: model.Data, theta: np.ndarray, used: np.ndarray) -> np.ndarray:
    """Which weights move the `used` reports in a way that no other weights could."""
    slopes = (model.predict(data, theta)[1] * used)[:, : len(model.WEIGHTS), :2]
    return updating.identified(np.concatenate([slopes[:, :, 0], slopes[:, :, 1]], axis=-1).mT)


def _covariance(data: model.Data, theta: np.ndarray, free: np.ndarray) -> np.ndarray:
    """The inverse curvature in each person's `free` parameters; huge where there is none."""
    curvature = model.evaluate(data, theta, model.ALL)[2] * free[:, :, None] * free[:, None, :]
    curvature[:, model.ALL, model.ALL] += 1e-12 + 1e-10 * curvature[:, model.ALL, model.ALL]
    return np.linalg.inv(curvature)


def _directions(
    change: np.ndarray, error: np.ndarray, tilt_error: np.ndarray
) -> dict[str, np.ndarray]:
    """The labels that the estimates point to, should their family be chosen."""
    up, down = change.T > SMALLEST_BIAS, change.T < -SMALLEST_BIAS
    clear = np.abs(change.T) > CLEAR * error.T
    red, blue = model.DOLLAR_RED, model.DOLLAR_BLUE
    tilt = change[:, red] - change[:, blue]
    tilted = np.abs(tilt) > np.maximum(CLEAR * tilt_error, SMALLEST_BIAS)
    good, bad = tilted & (tilt > 0), tilted & (tilt < 0)
    more, less = up & clear, down & clear
    return {
        "overinference": up[model.SIGNAL],
        "underinference": down[model.SIGNAL],
        "base_rate_neglect": down[model.PRIOR],
        "base_rate_overuse": up[model.PRIOR],
        "confirmation": down[model.CONFIRMATION],
        "disconfirmation": up[model.CONFIRMATION],
        "optimism": good & ~less[red] & ~more[blue],
        "pessimism": bad & ~more[red] & ~less[blue],
        "good_news": good,
        "bad_news": bad,
        "hot_hand": up[model.STREAK],
        "gamblers_fallacy": down[model.STREAK],
        "overconfidence": down[model.LOG_VARIANCE],
        "underconfidence": up[model.LOG_VARIANCE],
    }


def _weights(
    people: Panel, change: np.ndarray, error: np.ndarray, known: np.ndarray
) -> pd.DataFrame:
    estimate, error = model.BAYES + change, error.copy()
    estimate[:, model.LOG_VARIANCE] = np.exp(estimate[:, model.LOG_VARIANCE])
    error[:, model.LOG_VARIANCE] *= estimate[:, model.LOG_VARIANCE]
    return by_person(
        people.participants,
        {"term": model.WEIGHTS, "bayesian": list(vars(updating.Weights()).values())},
        estimate=np.where(known, estimate, np.nan),
        std_error=np.where(known, error, np.nan),
        identified=known.astype(int),
    )


def _noise(people: Panel, data: model.Data, theta: np.ndarray) -> pd.DataFrame:
    """The noise in second reports. Those at a slider's end cannot measure it alone."""
    inside = (data.present & (data.beyond == 0)).sum(axis=-1)
    noise = np.where(inside > 1, np.exp(theta[:, model.LOG_NOISE]), np.nan)[:, :2]
    return pd.DataFrame(
        {
            "participant": pd.Series(people.participants, dtype=str),
            "urns": people.present.sum(axis=1),
            "mean_noise": noise[:, 0],
            "sd_noise": noise[:, 1],
            "too_noisy": (noise > MOST_NOISE).any(axis=1).astype(int),
        }
    )
