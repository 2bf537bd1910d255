"""Turns the game's facts into sentences: the calls, the list of chips to move, and the history."""
