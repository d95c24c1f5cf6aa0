"""Binarized scoring rules: a report sets the chance of winning a fixed prize.

Reports and outcomes are fractions in [0, 1]. The rules are those of Schlag, Tremewan and
van der Weele (2015), as Gonzalez-Fernandez applies them.
"""

from belieflab.theory.beta import Real


def quadratic_chance(report: Real, outcome: Real) -> Real:
    """1 - (report - outcome)^2. Its expectation peaks at the outcome's mean."""
    return 1 - (report - outcome) ** 2


def variance_chance(sd: Real, first: Real, second: Real) -> Real:
    """1 - 4 (sd^2 - (first - second)^2 / 2)^2, for two independent draws of the outcome.

    Its expectation peaks where sd^2 is the outcome's variance.
    """
    return 1 - 4 * (sd**2 - (first - second) ** 2 / 2) ** 2


def wins(chance: float, uniform: float) -> bool:
    """Whether a lottery pays, given its uniform draw from [0, 1)."""
    return uniform < chance
