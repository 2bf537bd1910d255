"""The order of what happens to guests at several tables, with no wall clock.

A stamp is a Lamport clock of two parts: the cashier's entries so far, then the buy-ins and cash-outs since.
Each table stamps later than anything that it has heard of. So a count comes after all play at a table that is
out of touch, unless that table has cashier's entries of its own. For that case, steps have `counts_heard`.
"""

Stamp = tuple[int, int]

NEVER: Stamp = (0, 0)


def next_entry(latest: Stamp) -> Stamp:
    return latest[0] + 1, 0


def next_move(latest: Stamp) -> Stamp:
    return latest[0], latest[1] + 1
