"""The names of the biases, by family."""

import pandas as pd

FAMILIES = {
    "inference": ("overinference", "underinference"),
    "base_rate": ("base_rate_neglect", "base_rate_overuse"),
    "confirmation": ("confirmation", "disconfirmation"),
    "preference": ("optimism", "pessimism", "good_news", "bad_news"),
    "sequence": ("hot_hand", "gamblers_fallacy"),
    "confidence": ("overconfidence", "underconfidence"),
}
FAMILY_OF = {bias: family for family, biases in FAMILIES.items() for bias in biases}
BIASES = tuple(FAMILY_OF)

TITLES = {bias: bias.replace("_", " ").capitalize() for bias in BIASES} | {
    "base_rate_neglect": "Base-rate neglect",
    "base_rate_overuse": "Base-rate overuse",
    "confirmation": "Confirmation bias",
    "disconfirmation": "Disconfirmation bias",
    "good_news": "Good-news effect",
    "bad_news": "Bad-news effect",
    "hot_hand": "Hot-hand fallacy",
    "gamblers_fallacy": "Gambler's fallacy",
}
NO_LABEL = "No label"


def in_words(details: pd.Series) -> str:
    """Biases with a detail each, as "optimism (12), overinference (9) and pessimism (3)"."""
    *others, last = (f"{TITLES[bias].lower()} ({detail})" for bias, detail in details.items())
    return f"{', '.join(others)} and {last}" if others else last
