"""Two-sided t-tests with Bonferroni's correction, Cohen's d and JZS Bayes factors."""

import numpy as np
from scipy.special import logsumexp, stdtr, stdtrit  # scipy.stats takes a second to import

from belieflab.tables import Row

ALPHA = 0.05
CAUCHY_SCALES = {"bf10_narrow": 0.5, "bf10": np.sqrt(2) / 2, "bf10_wide": 1.0}
COLUMNS = [
    *("n_first", "n_second", "mean_first", "mean_second", "difference", "ci_low", "ci_high"),
    *("t", "df", "p", "bonferroni_p", "comparisons", "cohens_d", *CAUCHY_SCALES, "note"),
]


def t_test(first: np.ndarray, second: np.ndarray, paired: bool, comparisons: int = 1) -> Row:
    """`first` less `second`. Unpaired samples share a variance, as the Bayes factor assumes.

    The interval and `bonferroni_p` allow for `comparisons` tests. If there can be no test,
    `note` says why.
    """
    n, m = len(first), len(second)
    row: Row = {"n_first": n, "n_second": m, "comparisons": comparisons}
    if min(n, m):
        row |= {"mean_first": first.mean(), "mean_second": second.mean()}
        row["difference"] = first.mean() - second.mean()
    if min(n, m) < 2:
        return row | {"note": "no test: fewer than two people"}
    samples = [first - second] if paired else [first, second]
    df = sum(len(sample) - 1 for sample in samples)
    sd = np.sqrt(sum(len(sample) * sample.var() for sample in samples) / df)
    if sd < 1e-9:
        return row | {"note": "no test: nothing varies between people"}
    difference, size = row["difference"], n if paired else n * m / (n + m)
    error = sd / np.sqrt(size)
    t, margin = difference / error, -stdtrit(df, ALPHA / comparisons / 2) * error
    p = 2 * stdtr(df, -abs(t))
    row |= {"ci_low": difference - margin, "ci_high": difference + margin, "t": t, "df": df}
    row |= {"p": p, "bonferroni_p": min(1.0, comparisons * p), "cohens_d": difference / sd}
    row |= {name: jzs_bayes_factor(t, df, size, scale) for name, scale in CAUCHY_SCALES.items()}
    return row | {"note": ""}


def jzs_bayes_factor(t: float, df: float, size: float, scale: float) -> float:
    """BF10 for a Cauchy(0, scale) effect (Rouder et al., 2009); inf past the largest float.

    The effect is normal with variance g, and g is inverse-gamma(1/2, scale^2/2). The integrand
    is smooth and dies off on both sides in log g, so an evenly spaced sum is exact to rounding.
    """
    log_g, step = np.linspace(-15, 60, 751, retstep=True)
    g = np.exp(log_g)
    prior = np.log(scale / np.sqrt(2 * np.pi)) - log_g / 2 - scale**2 / (2 * g)
    spread = 1 + size * g
    ratio = (df + 1) / 2 * (np.log1p(t**2 / df) - np.log1p(t**2 / (df * spread)))
    with np.errstate(over="ignore"):
        return float(step * np.exp(logsumexp(prior + ratio - np.log(spread) / 2)))
