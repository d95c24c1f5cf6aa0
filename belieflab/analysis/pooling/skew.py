"""What a search for everyone's mode leaves out of Laplace's approximation.

Modes drift to where a model is most sensitive, since it fits noise best there. With many parameters
for each person, that moves the population's mean however many people there are (Breslow and Lin,
1995). The approximation has a term that offsets this: a price on the likelihood's curvature.
"""

from dataclasses import replace

import numpy as np

from belieflab.analysis.pooling.pooled import Pooled
from belieflab.analysis.pooling.smooth import Likelihood
from belieflab.progress import progress

NUDGE, FURTHEST = 0.02, 0.5  # in a person's posterior standard deviations
HALF_AT = 10  # people; with few, the mean's own error is skewed the other way. Set on simulations


def unskewed(pooled: Pooled, likelihood: Likelihood) -> Pooled:
    """One step down the slope of that price, for each person and then for the population.

    Further steps can run away where a fit is nearly flat. It takes a call of the likelihood for
    each parameter.
    """
    everyone, axes = np.arange(len(pooled.estimate)), np.linalg.cholesky(pooled.uncertainty)
    learnt = np.eye(len(pooled.mean)) - pooled.carried  # from the person's own data
    weights = (pooled.carried + learnt * _real_share(pooled, learnt)) @ pooled.uncertainty

    def price(nudge: np.ndarray | float) -> np.ndarray:
        *_, curvature = likelihood(pooled.estimate + nudge, everyone)
        return (curvature * weights).sum(axis=(1, 2)) / 2

    nudges = progress(list(NUDGE * np.moveaxis(axes, -1, 0)), "Pooling")
    slopes = (np.column_stack([price(nudge) for nudge in nudges]) - price(0)[:, None]) / NUDGE
    step = np.vecdot(axes, slopes.clip(-FURTHEST, FURTHEST)[:, None])
    moved = pooled.estimate - step * len(everyone) / (len(everyone) + HALF_AT)
    shift = (replace(pooled, estimate=moved).own - pooled.own).mean(axis=0)
    return replace(pooled, mean=pooled.mean + shift, estimate=moved + pooled.carried @ shift)


def _real_share(pooled: Pooled, learnt: np.ndarray) -> np.ndarray:
    """How much of each parameter's variance the modes bear out, beyond what noise explains.

    The rest comes from the guess that the fit starts with, and pricing it would overshoot.
    """
    seen = ((pooled.estimate - pooled.mean) ** 2).mean(axis=0)
    from_noise = (learnt @ pooled.uncertainty).mean(axis=0).diagonal()
    if_all_real = (learnt**2).mean(axis=0) @ pooled.covariance.diagonal()
    return ((seen - from_noise) / if_all_real.clip(1e-12)).clip(0, 1)
