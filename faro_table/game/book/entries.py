"""The book's entries. They are stored, so tests/journal/test_stored_names.py pins their names."""

import hashlib
import re
from dataclasses import dataclass

from faro_table.game.book.commands import Closing, Entrants, FacePart, HeldJournal
from faro_table.game.names import name_key

GuestId = str
GUEST_ID = re.compile("g[0-9a-f]{12}")
Gains = tuple[tuple[str, int], ...]
"""The ids of some sittings, each with the chips that had been won in it."""


def short_id(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def id_of(name: str) -> GuestId:
    """The id of the first guest of that name. Tables that are out of touch give the guest the same one."""
    return "g" + short_id(name_key(name))


def id_of_namesake(name: str, made_by: str = "") -> GuestId:
    """The id of a guest who is known to be somebody else. No other action has the same `made_by`."""
    return "g" + short_id(made_by + name.casefold())


@dataclass(frozen=True, slots=True)
class AboutGuest:
    """The book finds such an entry by its guest."""

    guest: GuestId
    name: str


@dataclass(frozen=True, slots=True)
class Listed(AboutGuest):
    """The guest is expected, and has no chips until they arrive."""


@dataclass(frozen=True, slots=True)
class CheckedIn(AboutGuest):
    arrived: bool


@dataclass(frozen=True, slots=True)
class Removed(AboutGuest):
    """Every earlier entry about the guest is void."""


@dataclass(frozen=True, slots=True)
class Sold(AboutGuest):
    chips: int
    """Below zero if a sale was taken back."""
    known: int = 0
    """How many of the guest's buy-ins the head table knew of."""


@dataclass(frozen=True, slots=True)
class Counted(AboutGuest):
    chips: int | None
    """None withdraws the cashier's counts since the guest's last buy-in."""
    known: int = 0
    gains: Gains = ()
    """The guest's play with real chips, as far as the head table knew. The count includes these gains."""


@dataclass(frozen=True, slots=True)
class CountsWithdrawn(AboutGuest):
    """Every earlier count by the cashier is void, and so are the dealers' counts of these sittings."""

    sittings: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class CarriedOver(AboutGuest):
    """The guest's figure as it stood at this line. It takes the place of the sum of all that came before."""

    bought: int
    in_hand: int
    """Their chips, less those that the record had in their racks."""
    counted: bool
    deeds: int
    """How many moves and counts the figure was made from. It is void if the record has another number."""


@dataclass(frozen=True, slots=True)
class TicketsHanded(AboutGuest):
    more: int
    """Below zero if tickets were taken back."""


@dataclass(frozen=True, slots=True)
class Merged(AboutGuest):
    into: GuestId | None
    """None makes the name a guest of its own again."""
    into_name: str = ""


@dataclass(frozen=True, slots=True)
class HeadChosen:
    table: str


@dataclass(frozen=True, slots=True)
class TableRetired:
    """The organiser says that a table is gone for good. That holds until the table plays again."""

    table: str
    version: int
    """Of its play."""


@dataclass(frozen=True, slots=True)
class DoubtChecked:
    """The organiser has looked into a doubt that no other entry can clear."""

    words: str


@dataclass(frozen=True, slots=True)
class RateSet:
    chips_per_ticket: int
    starting_chips: int


@dataclass(frozen=True, slots=True)
class EveningNamed:
    name: str


@dataclass(frozen=True, slots=True)
class FaceSet:
    part: FacePart
    value: str


@dataclass(frozen=True, slots=True)
class SettingShared:
    key: str
    value: str
    """As JSON."""


@dataclass(frozen=True, slots=True)
class ClosingCalled:
    closing: Closing


@dataclass(frozen=True, slots=True)
class PrizesShown:
    shown: bool


@dataclass(frozen=True, slots=True)
class PrizesOffered:
    best: tuple[str, ...] = ()
    raffle: tuple[str, ...] = ()
    one_ticket_each: bool = False


@dataclass(frozen=True, slots=True)
class BestPlayer:
    prize: str
    guest: GuestId
    name: str
    result: int
    tied: bool = False
    """Another guest won just as much."""


@dataclass(frozen=True, slots=True)
class BestRevealed:
    winners: tuple[BestPlayer, ...]
    """First place first. Empty if they have been taken back."""
    shown: int
    """How many of them, from the last place up, the room has been told."""
    warnings: tuple[str, ...] = ()
    """What was not known when they were fixed."""


@dataclass(frozen=True, slots=True)
class RaffleClosed:
    entrants: Entrants
    ids: tuple[GuestId, ...] = ()
    """Of each entrant. It is empty for a name that is no guest's."""
    salt: str = ""
    """The seeds are made from this and the head table's secret key."""
    seal: str = ""
    """The hash of the first seed."""
    warnings: tuple[str, ...] = ()
    """What was not known when the list was closed."""


@dataclass(frozen=True, slots=True)
class WinnerDrawn:
    words: str
    again: bool
    ticket: int
    """From 1."""
    out_of: int
    guest: str
    """The winner's name, as it is on the list."""
    prize: str = ""
    left_out: tuple[str, ...] = ()
    """The names that left the list just before this draw, since they had won already or were no guest's."""


@dataclass(frozen=True, slots=True)
class PutAway:
    journals: tuple[HeldJournal, ...]


GuestEntry = (
    Listed | CheckedIn | Removed | Sold | Counted | CountsWithdrawn | CarriedOver | TicketsHanded | Merged
)
PrizeEntry = PrizesOffered | PrizesShown | BestRevealed | RaffleClosed | WinnerDrawn
BookEntry = (
    GuestEntry
    | HeadChosen
    | TableRetired
    | DoubtChecked
    | RateSet
    | EveningNamed
    | FaceSet
    | SettingShared
    | ClosingCalled
    | PrizeEntry
    | PutAway
)
