"""Simulated participants, with known biases."""
