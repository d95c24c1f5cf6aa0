"""The mathematics of the three tasks: NumPy and SciPy only."""
