"""What a person with given biases and habits is expected to report.

The weights make a belief. The reported mean may be shaded, and the reported sd has a level and a
slope of its own, so that what does not respond to the draws says nothing about the weights.
"""

from types import SimpleNamespace

import numpy as np

from belieflab.analysis.pooling import Curve, StudentT
from belieflab.analysis.urn.observed import Observed, in_order, of_people

# Each parameter's value in an ordinary Bayesian, and a guess at how much people differ in it.
GUESSES = {
    "signal": (0, 0.3),  # the log of the weight
    "prior": (1, 0.3),
    "tilt": (0, 0.3),  # in dollar urns, red's extra weight less blue's, as a share of `signal`
    "dollar": (0, 0.2),  # and the average of the two
    "streak": (0, 0.3),  # a share too
    "confirmation": (0, 1),
    "width": (0, 0.3),  # the log of the second report's sd over the belief's
    # The same for the first report, so that a bias from the first ball on is not misread.
    "first_signal": (0, 0.3),
    "first_tilt": (0, 0.2),
    "first_dollar": (0, 0.1),
    "first_streak": (0, 0.2),
    "first_width": (0, 0.3),
    "start": (0, 0.5),  # the log of the weight that the mean gives to the even chances at the start
    "shading": (0, 0.1),  # the share of the way to 50
    "logit_shading": (0, 0.1),  # the same on the logit scale, which spares the extremes
    "lean": (0, 0.03),  # to red in all urns, which would otherwise pass for optimism
    "slope": (1, 0.3),  # of the log sd on the belief's, between urns
    "carry": (0.5, 0.3),  # the share of the first report's noise that is updated from
    "first_mean_noise": (-1.6, 0.5),  # logs of the scale
    "first_sd_noise": (-1.6, 0.5),
    "mean_noise": (-1.6, 0.5),
    "sd_noise": (-1.6, 0.5),
}
NAMES = list(GUESSES)
CENTRE, SPREAD = np.array(list(GUESSES.values()), float).T
NOISE = np.char.endswith(NAMES, "_noise")  # in the order of what is reported
DEGREES = 5  # of the noise
LEAST_NOISE = 0.03  # without a floor, rounding alone would be evidence against an exact Bayesian
FURTHEST_CARRY = 1  # a first report that is further out than this was a lapse
NO_START = 0.01  # for those who give the proportion
LEAST_WEIGHT, LEAST_FIRMNESS = 0.01, 0.1  # of a first ball, and of both shapes together
MOST_SURE = 0.9998  # `as_reported`, so that its logit is finite
CORNER = 0.1  # balls, within which the floor of a shape is rounded
SIGN = np.array([1, -1])[:, None, None]  # red, blue


def named(theta: np.ndarray) -> SimpleNamespace:
    return SimpleNamespace(**dict(zip(NAMES, np.moveaxis(theta, -1, 0), strict=True)))


def likelihood(
    seen: Observed, near: np.ndarray | None = None, free: np.ndarray | bool = True
) -> StudentT:
    """Where `free` (people, parameters) is False, a parameter stays at its centre.

    Sds vary between urns as the beliefs do. Given `near`, those are the beliefs under these fixed
    parameters, so that no way of setting the uncertainty can move a weight.
    """
    free = np.broadcast_to(free, (len(seen.present), len(NAMES)))
    fixed = None
    if near is not None:
        fixed = _beliefs(seen, named(np.where(np.equal(NAMES, "carry"), 0, near)[:, None]))[1]

    def expected(theta: np.ndarray, who: np.ndarray) -> np.ndarray:
        urns, own = of_people(seen, who), named(np.where(free[who], theta, CENTRE)[:, None])
        means, log_sd = _beliefs(urns, own)
        sds = _sloped(urns, own, log_sd, log_sd if fixed is None else fixed[:, who])
        sds += np.stack([own.first_width, own.width])
        return _flat(in_order(means, sds))

    def log_scale(theta: np.ndarray, who: np.ndarray) -> np.ndarray:
        variance = np.exp(2 * theta.T[NOISE, :, None]) + LEAST_NOISE**2 + seen.rounding[:, who]
        return _flat(np.log(variance) / 2)

    curves = Curve(expected, free & ~NOISE), Curve(log_scale, NOISE)
    return StudentT(*curves, _flat(seen.censored), _flat(seen.beyond), DEGREES)


def as_reported(log_odds: np.ndarray, own: SimpleNamespace) -> np.ndarray:
    """The reported mean's distance from one half, as a share of the most that it can be."""
    return (1 - own.shading) * np.tanh((1 - own.logit_shading) * log_odds / 2)


def slopes_at_bayes(seen: Observed) -> np.ndarray:
    """(people, urns, 6): how the first six parameters move a Bayesian's second log odds."""
    balls, dollar = seen.second, seen.second * seen.dollar
    terms = [
        balls,
        seen.first,
        SIGN * dollar / 2,
        dollar,
        balls * seen.second_streak,
        seen.surprise,
    ]
    shape = 1 + seen.first + balls
    return np.stack([(SIGN * term / shape).sum(axis=0) * seen.present for term in terms], axis=-1)


def _beliefs(seen: Observed, own: SimpleNamespace) -> tuple[np.ndarray, np.ndarray]:
    """For both reports: the logit of the mean as reported, and the log sd of the belief."""
    # A proportion is the same whatever all balls weigh.
    usual = ~seen.proportion
    start, carry = np.where(usual, np.exp(own.start), NO_START), own.carry * usual
    weight = np.exp(own.first_signal * usual) + own.first_streak * seen.first_streak
    weight += (own.first_dollar * usual + SIGN * own.first_tilt / 2) * seen.dollar
    early = np.maximum(weight, LEAST_WEIGHT) * seen.first
    first_mean, first_sd = _logit_mean(start + early, own), _log_sd(1 + early)

    expected_sd = _sloped(seen, own, first_sd, first_sd) + own.first_width
    off = seen.reported[:2] - np.stack([first_mean, expected_sd])
    off_mean, off_sd = carry * off.clip(-FURTHEST_CARRY, FURTHEST_CARRY)
    early = _moved(1 + early, off_mean, first_sd + off_sd) - 1

    weight = 1 + own.streak * seen.second_streak + (own.dollar + SIGN * own.tilt / 2) * seen.dollar
    weight *= np.exp(own.signal * usual)
    surprise = seen.surprise + carry * (seen.own_surprise - seen.surprise)
    counted = own.prior * early + weight * seen.second + own.confirmation * surprise
    least = np.minimum(start, 1)  # of the two beliefs' starts
    counted = _softly_above(counted, (seen.lowest - 1) * least, CORNER * least)
    means = np.stack([first_mean, _logit_mean(start + counted, own)])
    return means, np.stack([first_sd, _log_sd(1 + counted)])


def _softly_above(values: np.ndarray, floor: np.ndarray, width: np.ndarray) -> np.ndarray:
    """The larger of the two, with the corner rounded. What lies on the floor stays there.

    A colour that was never drawn puts a Bayesian just there, and a search would stall at a corner.
    """
    above = values - floor
    return floor + above * (1 + np.tanh(above / width)) / 2


def _moved(shape: np.ndarray, log_odds: np.ndarray, log_sd: np.ndarray) -> np.ndarray:
    """The shapes of a beta belief once its mean's log odds have moved, and its sd is this."""
    share = 1 / (1 + (shape[::-1] / shape) * np.exp(-SIGN * log_odds))
    return share * np.maximum(share[0] * share[1] * np.exp(-2 * log_sd) - 1, LEAST_FIRMNESS)


def _logit_mean(shape: np.ndarray, own: SimpleNamespace) -> np.ndarray:
    reported = as_reported(np.log(shape[0] / shape[1]), own) + own.lean
    return 2 * np.arctanh(reported.clip(-MOST_SURE, MOST_SURE))


def _log_sd(shape: np.ndarray) -> np.ndarray:
    total = shape[0] + shape[1]
    return np.log(shape[0] * shape[1] / (total**2 * (total + 1))) / 2


def _sloped(
    seen: Observed, own: SimpleNamespace, level: np.ndarray, pattern: np.ndarray
) -> np.ndarray:
    return _average(seen, level) + own.slope * (pattern - _average(seen, pattern))


def _average(seen: Observed, values: np.ndarray) -> np.ndarray:
    return (values * seen.present).sum(-1, keepdims=True) / seen.present.sum(-1, keepdims=True)


def _flat(values: np.ndarray) -> np.ndarray:
    return values.swapaxes(0, 1).reshape(values.shape[1], 4 * values.shape[2])
