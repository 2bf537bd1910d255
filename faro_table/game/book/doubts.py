"""What cannot be known, in the words that every screen and paper uses."""

from collections.abc import Collection, Iterator
from enum import StrEnum
from typing import NamedTuple

from faro_table.game.book.book import Book
from faro_table.game.book.entries import Counted, GuestId, RateSet, Sold, WinnerDrawn
from faro_table.game.book.play import Play

MAX_ENTRIES_NAMED = 10


class Kind(StrEnum):
    FIRST_BUY_IN = "first_buy_in"
    OVERDRAWN = "overdrawn"
    COUNT_AGAIN = "count_again"
    PURSES = "purses"
    TWO_RACKS = "two_racks"
    SAME_NAME = "same_name"
    OUT_OF_TOUCH = "out_of_touch"
    TWO_HEADS = "two_heads"
    RESTORED = "restored"
    HALL = "hall"


LASTING = Kind.FIRST_BUY_IN, Kind.PURSES, Kind.SAME_NAME, Kind.TWO_HEADS
"""No later news or count can clear these, so the organiser asks the people concerned, and then ends them."""


class Doubt(NamedTuple):
    """Why a figure may be wrong."""

    kind: Kind
    words: str
    about: str = ""
    """The id of a guest or of a table."""


WITHOUT_THE_HALL = Doubt(
    Kind.HALL, "Other tables took part in this event, but these figures are this table’s alone."
)
_ABOUT_A_GUEST = {
    Kind.FIRST_BUY_IN: "What {name} has bought and won may be wrong by {chips:,} chips. "
    "A table was out of touch, so nobody knows which buy-in or sale came first.",
    Kind.OVERDRAWN: "{name} has bought in with {chips:,} chips more than the record gives them. "
    "If they paid for those, enter the sale. Otherwise count their chips.",
    Kind.COUNT_AGAIN: "The count for {name} may have come before or after some of their play. "
    "Count their chips again.",
    Kind.PURSES: "{name} played by phone while a table was out of touch, so nobody knows which chips were "
    "real. Some may be in both the count and the phone chips, or in neither.",
    Kind.TWO_RACKS: "{name} has taken more than one seat. Cash out each seat that they have left.",
    Kind.SAME_NAME: "{name} has a namesake who was seated while a table was out of touch. "
    "If they are one person, merge the two.",
}


def about_guest(kind: Kind, id: GuestId, name: str, chips: int = 0) -> Doubt:
    return Doubt(kind, _ABOUT_A_GUEST[kind].format(name=name, chips=chips), id)


def about_table(play: Play, out_of_touch: Collection[str]) -> Iterator[Doubt]:
    table, name = play.life.table, play.name or "This table"
    if table in out_of_touch:
        words = f"{name} is out of touch, so its play and its entries may be missing here."
        yield Doubt(Kind.OUT_OF_TOUCH, words, table)
    if not all(restore.whole for restore in play.restores):
        words = f"{name} went on from an earlier record, so the figures may lack what was entered after it."
        yield Doubt(Kind.RESTORED, words, table)
    if play.lost:
        words = f"The record of {name} has lost actions: {play.lost}. That table’s report lists them."
        yield Doubt(Kind.RESTORED, words, table)


def about_book(book: Book) -> Iterator[Doubt]:
    to_check = []
    for entry in (entry for line in book.overlooked() for entry in line.entries):
        match entry:
            case Sold(_, name):
                to_check.append(f"the sale to {name}")
            case Counted(_, name):
                to_check.append(f"the count for {name}")
            case WinnerDrawn(guest=name):
                to_check.append(f"the draw of {name}")
            case RateSet() if entry != book.latest(RateSet):
                to_check.append("the rate and the starting chips")
    if to_check:
        more = len(to_check) - MAX_ENTRIES_NAMED
        named = ", ".join(to_check[:MAX_ENTRIES_NAMED]) + (f", and {more} more" if more > 0 else "")
        yield Doubt(
            Kind.TWO_HEADS,
            "Two tables made entries while they were out of touch, so something may have been entered "
            f"twice, or an older entry may stand. Check {named}.",
        )
