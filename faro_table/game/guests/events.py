"""The cashier's entries, as the journal stores them. Each is an action alone, and `undo` passes over it."""

from dataclasses import dataclass

from faro_table.game.guests.commands import Entrants, FacePart
from faro_table.game.guests.stamps import Stamp


@dataclass(frozen=True, slots=True)
class Counted:
    stamp: Stamp
    guest: str
    chips: int | None
    """None withdraws the count before it."""
    held: int = 0
    """What the record had in the guest's racks at the time. The count includes those chips."""
    counts_heard: int | None = None
    """How many earlier counts under this name the table knew of."""


@dataclass(frozen=True, slots=True)
class TicketsHanded:
    stamp: Stamp
    guest: str
    more: int
    """Below zero if tickets were taken back."""


@dataclass(frozen=True, slots=True)
class Merged:
    stamp: Stamp
    guest: str
    into: str | None
    """None makes the name a guest of its own again."""


@dataclass(frozen=True, slots=True)
class RateSet:
    stamp: Stamp
    chips_per_ticket: int
    starting_chips: int


@dataclass(frozen=True, slots=True)
class EveningNamed:
    stamp: Stamp
    name: str


@dataclass(frozen=True, slots=True)
class FaceSet:
    stamp: Stamp
    part: FacePart
    value: str


@dataclass(frozen=True, slots=True)
class PrizesShown:
    stamp: Stamp
    shown: bool


@dataclass(frozen=True, slots=True)
class RaffleClosed:
    stamp: Stamp
    entrants: Entrants


@dataclass(frozen=True, slots=True)
class WinnerDrawn:
    """From the list that this table closed last."""

    stamp: Stamp
    words: str
    again: bool
    ticket: int
    """From 1."""
    out_of: int
    guest: str


CashierEvent = (
    Counted
    | TicketsHanded
    | Merged
    | RateSet
    | EveningNamed
    | FaceSet
    | PrizesShown
    | RaffleClosed
    | WinnerDrawn
)
