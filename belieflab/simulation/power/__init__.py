"""Try a planned study on simulated people, with the estimators that `analyze` uses."""

from belieflab.simulation.power.results import Results, estimate_power, write_tables
from belieflab.simulation.power.text import summary

__all__ = ["Results", "estimate_power", "summary", "write_tables"]
