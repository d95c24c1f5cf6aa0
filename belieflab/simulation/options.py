"""The commands' options. The command line reads this at start-up, so it imports nothing heavy."""

from dataclasses import dataclass
from typing import Literal

from belieflab.errors import InputError

MOST_PARTICIPANTS = 5000


@dataclass(frozen=True, kw_only=True)
class Population:
    """The simulated people.

    Args:
        people: Kinds of people, such as bayesian,optimism,believer,biased_prior. Without it: all.
        strength: Scales each bias: 1 is as documented, 0.5 is half as far from a Bayesian.
        urn_noise: Noise on the logit of each mean and the log of each standard deviation.
        urn_noise_kind: Whether the first report's noise is carried into the second.
        prediction_noise: Noise on each report of the prediction task, in points.
        choice_noise: Divides the stopping models' beta: 2 makes choices twice as noisy.
        rating_noise: Noise on each rating of a price, in points.
    """

    people: str | None = None
    strength: float = 1.0
    urn_noise: float = 0.2
    urn_noise_kind: Literal["carried", "independent"] = "carried"
    prediction_noise: float = 8.0
    choice_noise: float = 1.0
    rating_noise: float = 8.0

    def __post_init__(self) -> None:
        check_range("strength", self.strength, 0.01, 1)
        check_range("urn_noise", self.urn_noise, 0, 2)
        check_range("prediction_noise", self.prediction_noise, 0, 100)
        check_range("choice_noise", self.choice_noise, 0.5, 100)  # the fits stop at beta = 100
        check_range("rating_noise", self.rating_noise, 0, 100)


@dataclass(frozen=True, kw_only=True)
class Trial:
    """The study that `power` tries out.

    Args:
        participants: The planned sample size, over all conditions.
        share: The share of a study's people who have the bias. The rest are Bayesians.
        samples_gap: The price task's effect: a difference in the mean number of prices sampled.
        effort: Multiplies the people and studies simulated: 4 halves the margins of error.
        seed: The same seed gives the same tables.
    """

    participants: int = 100
    share: float = 0.5
    samples_gap: float = 0.5
    effort: float = 1.0
    seed: int = 1

    def __post_init__(self) -> None:
        check_range("participants", self.participants, 2, MOST_PARTICIPANTS)
        check_range("share", self.share, 0.01, 1)
        check_range("samples_gap", self.samples_gap, 0.01, 100)
        check_range("effort", self.effort, 0.01, 30)

    @property
    def biased(self) -> int:
        return max(1, round(self.share * self.participants))

    def people(self, usual: int) -> int:
        return max(2, round(usual * self.effort))

    def studies(self, usual: int) -> int:
        """Fewer for large samples, which take longer, but never under a quarter of the usual."""
        return max(2, round(usual * self.effort * min(1, max(0.25, 100 / self.participants))))


def check_range(option: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:
        raise InputError(
            f"--{option.replace('_', '-')} is {value:g}, but must be from {low:g} to {high:g}."
        )
