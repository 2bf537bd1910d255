"""A guest's two purses: real chips, and phone chips, which exist only on record.

Most of a figure is a plain sum. Three things depend on what the guest had at the time, so they are found
here: which purse a buy-in came from, what a buy-in made, and how far a count differed from the record.
"""

from collections.abc import Sequence
from typing import NamedTuple

from faro_table.game.book.book import Mark
from faro_table.game.book.entries import CarriedOver, Counted, Sold
from faro_table.game.book.play import Move, Sitting

REAL, PHONE = False, True
"""The two purses, as `Move.phone` and `Sitting.phone` name them."""


class Sale(NamedTuple):
    mark: Mark
    entry: Sold


class Count(NamedTuple):
    mark: Mark
    entry: Counted

    def includes(self, sitting: Sitting) -> bool:
        """Whether the sitting's chips were real ones when the guest was counted."""
        return sitting.id in dict(self.entry.gains) or not sitting.had_a_phone

    def gain_in(self, sitting: Sitting, otherwise: int = 0) -> int:
        """What the head table knew the guest to have won in the sitting."""
        return dict(self.entry.gains).get(sitting.id, otherwise)


class Balance(NamedTuple):
    mark: Mark
    entry: CarriedOver


Entered = Sale | Count | Balance


class Purses:
    """`first_buy_in` is what the guest's first buy-in in a hall has made."""

    def __init__(
        self,
        sittings: Sequence[Sitting],
        entries: Sequence[Entered],
        starting_chips: int,
        first_buy_in: int = 0,
    ) -> None:
        self.pockets = {REAL: starting_chips, PHONE: 0}
        """The chips of each purse that are in no rack."""
        self.made_by_buy_ins = 0
        self.found_by_counts = 0
        self.overdrawn = 0
        """The most that the guest has put down without having it, unless a sale or a count explains that."""
        self.counted = False
        """Whether the latest word on the guest's chips is a count."""
        self._starting_chips, self._first_buy_in = starting_chips, first_buy_in
        self._moves = 0
        """How many entered moves have been followed."""
        self._racks: dict[str, tuple[Sitting, int]] = {}
        """By id, each open sitting with the chips that have been brought to it so far."""
        self._left: dict[str, Sitting] = {}
        """By id, those of the open sittings that the guest has walked away from."""
        # An entry comes before every move that had seen it, because the steps of moves begin at 1.
        in_order: list[tuple[Mark, int, Entered | tuple[Move, Sitting]]] = [
            *((entry.mark, 0, entry) for entry in entries),
            *((move.seen, move.step, (move, sitting)) for sitting in sittings for move in sitting.moves),
        ]
        for *_, deed in sorted(in_order, key=lambda timed: timed[:2]):
            match deed:
                case Sale(_, sale):
                    self._sell(sale.chips)
                case Count():
                    self._count(deed)
                case Balance(_, balance):
                    self._carry_over(balance)
                case move, sitting:
                    if move is sitting.cash_out:
                        self._cash_out(sitting)
                    else:
                        self._buy_in(move, sitting)
                    self._moves += move in sitting.entered_moves

    def at_hand(self, *purses: bool) -> int:
        """The chips in those purses. In a hall, a guest can take a rack along before it is cashed out."""
        taken_along = sum(seat.held for seat in self._left.values() if seat.phone in purses)
        return sum(self.pockets[purse] for purse in purses) + taken_along

    def _sell(self, chips: int) -> None:
        self.pockets[REAL] += chips
        self.overdrawn = max(0, self.overdrawn - chips)

    def _count(self, count: Count) -> None:
        """The count includes the racks as they were then, so whatever is won later is added to it."""
        racks = ((seat, brought) for seat, brought in self._racks.values() if count.includes(seat))
        in_racks = sum(brought + count.gain_in(seat, otherwise=seat.gain) for seat, brought in racks)
        found = (count.entry.chips or 0) - in_racks - self.pockets[REAL]
        self.pockets[REAL] += found
        self.found_by_counts += found
        self.counted, self.overdrawn = True, 0

    def _carry_over(self, balance: CarriedOver) -> None:
        made = balance.bought - self._starting_chips
        self.found_by_counts += balance.in_hand - sum(self.pockets.values()) - (made - self.made_by_buy_ins)
        # A figure that is less than a phone's rack cannot leave the guest owing real chips.
        on_a_phone = balance.in_hand < 0 and any(seat.phone for seat, _ in self._racks.values())
        self.pockets = {REAL: 0, PHONE: 0} | {on_a_phone: balance.in_hand}
        self.made_by_buy_ins, self.counted = made, balance.counted

    def _buy_in(self, move: Move, sitting: Sitting) -> None:
        """The chips come from the purse of their own kind first, and then from the other."""
        own, other = move.phone, not move.phone
        self._make(self._first_buy_in, own)
        racks = self._racks.items() if move.known is not None else ()
        self._left = {id: seat for id, (seat, _) in racks if seat is not sitting}
        short = max(0, move.chips - max(0, self.at_hand(own)))
        # Any phone chips that the guest lacked were paid for in real chips, even if none are on record.
        paid_in_real = move.phone and move.known == self._moves
        changed = short if paid_in_real else min(short, max(0, self.at_hand(other)))
        self.pockets[other] -= changed
        self.pockets[own] += changed - move.chips
        if move.known is None:
            self._make(short - changed, own)
        else:
            self.overdrawn = max(self.overdrawn, min(move.chips, -self.at_hand(REAL, PHONE)))
        _, brought = self._racks.get(sitting.id, (sitting, 0))
        self._racks[sitting.id] = sitting, brought + move.chips
        self._first_buy_in, self.counted = 0, self.counted and not move.chips

    def _make(self, chips: int, purse: bool) -> None:
        self.pockets[purse] += chips
        self.made_by_buy_ins += chips

    def _cash_out(self, sitting: Sitting) -> None:
        self._racks.pop(sitting.id, None)
        self._left.pop(sitting.id, None)
        self.pockets[sitting.phone] += sitting.taken
        self.counted |= sitting.counted is not None
