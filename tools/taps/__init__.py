"""Counting the dealer's taps for a model crowd: `python -m tools.taps`."""
