"""Reconciling what the shoe saw with what the dealer entered.

`log` is what is remembered, and `rulings` says what a draw is. `shoe` and `dealer` give the next log when
either of them speaks. `late_bets` finds the bets that came after a card. Nothing here has a clock or a disk,
and nothing names a soda that is still hidden.
"""
