"""Which phone plays for which player. This is stored with every row of the journal."""

from dataclasses import dataclass
from enum import StrEnum

from faro_table.game.events import CashedOut
from faro_table.game.history import Action

MOST_LEFT = 64
"""Enough for a full table to cash out at once."""

Seats = tuple[tuple[str, str], ...]
"""The hash of each admitted phone's token, with its player."""


class Why(StrEnum):
    """Why a phone has no seat."""

    CASHED_OUT = "cashed_out"
    UNDONE = "undone"
    REVOKED = "revoked"
    REPLACED = "replaced"
    DECLINED = "declined"
    LAPSED = "lapsed"
    CANCELLED = "cancelled"


@dataclass(frozen=True, slots=True)
class LeftSeat:
    """A phone that has lost its seat, or its place in the line for one."""

    key: str = ""
    why: Why = Why.REVOKED
    seq: int = 0
    """When it happened. Only undoing the cash-out in that row gives the seat back."""
    chips: int | None = None
    counted: int | None = None
    player: str = ""
    """Who was cashed out."""


Left = tuple[LeftSeat, ...]
"""Oldest first."""


def seats_after(action: Action, seats: Seats, left: Left) -> tuple[Seats, Left]:
    """Phones follow their players out of the game, and back in."""
    if action.undone and (paid := _cash_out(action.undone)):
        back = [each for each in left if each.why is Why.CASHED_OUT and each.seq == action.undone.seq]
        returning = tuple((each.key, paid.player) for each in back if each.key not in dict(seats))
        return seats + returning, tuple(each for each in left if each not in back)
    for key, player in seats:
        if player not in action.after.players:
            if paid := _cash_out(action):
                leaving = LeftSeat(key, Why.CASHED_OUT, action.seq, paid.chips, paid.counted, player)
            else:
                leaving = LeftSeat(key, Why.UNDONE, action.seq)
            seats, left = unseat(leaving, seats, left)
    return seats, left


def unseat(leaving: LeftSeat, seats: Seats, left: Left) -> tuple[Seats, Left]:
    return tuple(seat for seat in seats if seat[0] != leaving.key), (*left, leaving)[-MOST_LEFT:]


def _cash_out(action: Action) -> CashedOut | None:
    return next((event for event in action.events if isinstance(event, CashedOut)), None)
