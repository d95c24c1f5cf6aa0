"""From exported tables to findings."""
