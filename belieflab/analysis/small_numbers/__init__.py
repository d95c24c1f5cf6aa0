"""Belief in the law of small numbers: Rabin's N, patterns free of the model, and the market."""

from belieflab.analysis.small_numbers.results import Results, analyze
from belieflab.analysis.small_numbers.summary import chapter

__all__ = ["Results", "analyze", "chapter"]
