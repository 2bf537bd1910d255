"""A guest's figure is a sum, so the order in which news arrives cannot change it.

    bought = starting chips + sales + what buy-ins have made
    chips  = bought + what was won in each sitting + what counts have found

In a hall only the guest's first buy-in makes chips, and only if they have not been counted before it. Any
other buy-in moves chips that they have. A table in no hall knows all that the guest carries, so there each
buy-in makes whatever is missing.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from faro_table.game.book.book import Mark, Marked
from faro_table.game.book.doubts import Kind
from faro_table.game.book.entries import CarriedOver, Counted, CountsWithdrawn, Sold
from faro_table.game.book.play import Sitting
from faro_table.game.book.purses import PHONE, REAL, Balance, Count, Entered, Purses, Sale


class Figure(NamedTuple):
    bought: int
    chips: int
    phone: int
    """The part of `chips` that exists only on record."""
    counted: bool
    carried_over: bool
    doubts: tuple[tuple[Kind, int], ...]
    """Each has the number of chips that are in doubt, or 0 if that is not known."""


def figure_of(sittings: Sequence[Sitting], entries: Sequence[Marked], starting_chips: int) -> Figure:
    """Both the sittings and the entries are oldest first."""
    sittings, counts = _without_withdrawn_counts(sittings, entries)
    sales = [Sale(mark, entry) for mark, entry in entries if isinstance(entry, Sold)]
    balances = _balances(sittings, entries)
    standing: list[Entered] = [*balances, *sales]
    standing += (count for count in counts if not any(_recounts(sitting, count) for sitting in sittings))
    made, unsure_by = _made_by_first_buy_in(sittings, standing, starting_chips)
    purses = Purses(sittings, standing, starting_chips, first_buy_in=made)

    bought = starting_chips + sum(sale.entry.chips for sale in sales) + purses.made_by_buy_ins
    chips = bought + sum(sitting.won for sitting in sittings) + purses.found_by_counts
    phone = purses.pockets[PHONE] + sum(one.held for one in sittings if one.phone and not one.cash_out)
    doubts = tuple(_doubts(sittings, counts, purses, unsure_by))
    return Figure(bought, chips, phone, purses.counted, bool(balances), doubts)


def deeds_before(mark: Mark, sittings: Sequence[Sitting], entries: Sequence[Marked]) -> int:
    moves = sum(move.seen < mark for sitting in sittings for move in sitting.moves)
    return moves + sum(at < mark and isinstance(entry, Counted) for at, entry in entries)


def _balances(sittings: Sequence[Sitting], entries: Sequence[Marked]) -> list[Balance]:
    """A figure that was carried over stands until something that it was made from is changed.

    An undo, a merge, a withdrawn count, or a dealer's count of a rack that it includes can do that.
    """
    balances: list[Balance] = []
    for mark, entry in entries:
        match entry:
            case CountsWithdrawn() | Counted(chips=None):
                balances = []
            case CarriedOver() if entry.deeds == deeds_before(mark, sittings, entries):
                counted = (sitting.moves for sitting in sittings if sitting.counted is not None)
                if not any(moves[0].seen < mark <= moves[-1].seen for moves in counted):
                    balances.append(Balance(mark, entry))
    return balances


def _without_withdrawn_counts(
    sittings: Sequence[Sitting], entries: Sequence[Marked]
) -> tuple[Sequence[Sitting], list[Count]]:
    counts: list[Count] = []
    for mark, entry in entries:
        match entry:
            case CountsWithdrawn(sittings=ids):  # A cash-out that is undone and made again has a new count.
                void = [one for one in sittings if one.id in ids and one.moves[-1].seen < mark]
                sittings = [replace(one, counted=None) if one in void else one for one in sittings]
                counts = []
            case Counted(chips=None):  # A count stays once the guest has bought in with the counted chips.
                buy_ins = [move.seen for sitting in sittings for move in sitting.buy_ins if move.chips]
                counts = [count for count in counts if any(count.mark <= seen < mark for seen in buy_ins)]
            case Counted():
                counts.append(Count(mark, entry))
    return sittings, counts


def _recounts(sitting: Sitting, count: Count) -> bool:
    """Whether the dealer has counted the same rack later than the cashier, so that the dealer's count stands.

    In a hall the guest may have chips from other tables too, so the cashier's count gives way only if the
    dealer's is a surprise.
    """
    if sitting.counted is None or not count.includes(sitting):
        return False
    is_surprise = not sitting.in_hall or sitting.won not in (sitting.gain, count.gain_in(sitting))
    return is_surprise and sitting.buy_ins[-1].seen < count.mark <= sitting.moves[-1].seen


def _made_by_first_buy_in(
    sittings: Sequence[Sitting], entries: Sequence[Entered], starting_chips: int
) -> tuple[int, int]:
    """What the first buy-in in a hall has made, and by how much that may be wrong.

    Tables that were out of touch may each have seen a buy-in that looked like the first. Any of them may be
    the first, since a guest can win chips that nobody types in. A sale that knew of none may have come before
    them all. The amount that counts is the smallest that, by the record, could have paid for the others.

    A guest who has been counted was playing already. If they bring more than the count, they may have won
    it, so that buy-in makes nothing and the cashier is asked.
    """
    firsts = [sitting for sitting in sittings if sitting.buy_ins[0].known == 0]
    if firsts and not sittings[0].in_hall:
        firsts.append(sittings[0])
    by_the_record, possible = set[int](), set[int]()
    for first in firsts:
        chips, seen = first.buy_ins[0].chips, first.buy_ins[0].seen
        before = [entry for entry in entries if entry.mark <= seen]
        had = starting_chips + sum(entry.chips for _, entry in before if isinstance(entry, Sold))
        later = [entry for mark, entry in entries if mark > seen and isinstance(entry, Sold)]
        missing = max(0, chips - had) if all(isinstance(entry, Sale) for entry in before) else 0
        may_have_been_sold = sum(sale.chips for sale in later if not sale.known) >= missing
        for made in (missing, 0) if may_have_been_sold else (missing,):
            means = had + made + sum(sale.chips for sale in later)
            possible.add(made)
            if all(other.buy_ins[0].chips <= means + _won_beside(other, sittings) for other in firsts):
                by_the_record.add(made)
    least = min(by_the_record, default=0)
    return least, max((abs(made - least) for made in possible), default=0)


def _won_beside(sitting: Sitting, sittings: Sequence[Sitting]) -> int:
    """The most that the guest can have won before this sitting."""
    return sum(max(0, other.won) for other in sittings if other is not sitting)


def _doubts(
    sittings: Sequence[Sitting], counts: Sequence[Count], purses: Purses, unsure_by: int
) -> Iterator[tuple[Kind, int]]:
    known = [move.known for sitting in sittings for move in sitting.moves if move.known is not None]
    if not known:
        return  # At a table in no hall, everything happens in a known order.
    crossed = len(set(known)) < len(known)  # Two moves knew equally much, so neither knew of the other.
    owed = -purses.at_hand(REAL, PHONE)
    if purses.counted and counts:  # The count has settled the real chips. `Kind.PURSES` tells of a crossing.
        owed = 0 if crossed else -purses.at_hand(PHONE)
    overdrawn = max(owed, 0 if crossed else purses.overdrawn)
    if unsure_by:
        yield Kind.FIRST_BUY_IN, unsure_by
    if sum(not sitting.cash_out for sitting in sittings) > 1:
        yield Kind.TWO_RACKS, 0
    elif overdrawn > 0:
        yield Kind.OVERDRAWN, overdrawn
    if counts and _has_missed_play(counts[-1], sittings):
        yield Kind.COUNT_AGAIN, 0
    # A later count cannot mend a wrong idea of how many phone chips were changed for real ones.
    may_have_changed = not all(sitting.phone for sitting in sittings)
    crossed |= may_have_changed and any(_has_missed_a_buy_in(count, sittings) for count in counts)
    if counts and crossed and any(sitting.had_a_phone for sitting in sittings):
        yield Kind.PURSES, 0


def _has_missed_play(count: Count, sittings: Sequence[Sitting]) -> bool:
    """Whether real chips have changed hands in a way that may have come before the count, or after it."""
    begun = [sitting for sitting in sittings if sitting.buy_ins[0].seen < count.mark]
    if _has_missed_a_buy_in(count, sittings) and any(sitting.had_a_phone for sitting in begun):
        return True  # That buy-in may have changed chips from one purse to the other.
    return any(sitting.won != count.gain_in(sitting) for sitting in begun if not sitting.phone)


def _has_missed_a_buy_in(count: Count, sittings: Sequence[Sitting]) -> bool:
    """Whether the head table counted the guest while another table bought them in, and neither knew."""
    return sum(move.seen < count.mark for sitting in sittings for move in sitting.buy_ins) > count.entry.known
