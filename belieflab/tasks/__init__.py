"""Each task's design, steps, payoffs and table rows, free of oTree."""
