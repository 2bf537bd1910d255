"""What tables tell each other. These are the signed lines, and docs/developer/formats.md has the topics."""

import re
from functools import cached_property
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from faro_table.errors import FaroError
from faro_table.game.commands import MAX_NAME, check_chips, check_name
from faro_table.game.guests.book import GuestBook
from faro_table.game.names import name_key
from faro_table.hall.signing import unsign
from faro_table.table.handovers import MAX_HANDOVERS, Handover

ROOT = "faro"
SUMMARY, PRESENCE, RELAY = TOPICS = "summary", "presence", "relay"
MAX_SUMMARIES = 128
"""That a table keeps, of this event and earlier ones."""
MAX_EVENT_NAMES = 16

Id = Annotated[str, Field(pattern=r"^[0-9a-f]{0,32}$")]
Number = Annotated[int, Field(ge=0, lt=2**53)]

_HUGE_NUMBER = re.compile(rb"[0-9]{%d}" % (MAX_NAME + 1))
"""No name or id is as long as this."""


class _Message(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True, str_max_length=MAX_NAME)

    format: Literal[1] = 1
    number: Number = 0
    """Higher in each message from one table, so that a late or repeated one is known."""

    def line(self) -> bytes:
        return self.model_dump_json().encode()


class Summary(_Message):
    """All that one table adds to the event. It replaces every earlier summary of the same record."""

    name: str
    event: Annotated[tuple[str, ...], Field(min_length=1, max_length=MAX_EVENT_NAMES)]
    """The name that the event began with, which may be empty, then any that it has been given since."""
    record: Id
    """Made at the event's first guest, deal or rate, and kept in backups. Empty until then."""
    book: GuestBook
    handovers: Annotated[tuple[Handover, ...], Field(max_length=MAX_HANDOVERS)] = ()
    deals: Number = 0
    lost: Number = 0
    """How many rows of this event the table's journal has lost."""
    first_row: int = 1
    """Where the event begins in that table's journal."""
    follows: bool = False
    """The table has no event or guests of its own yet, and has taken the name of the others'."""
    ended: Annotated[tuple[Id, ...], Field(max_length=2 * MAX_SUMMARIES)] = ()
    """The records of earlier events, which may have had the same name."""
    removed: Annotated[dict[Id, Number], Field(max_length=MAX_SUMMARIES)] = {}
    """Tables that no longer count, each up to this number. One that speaks again counts again."""

    @cached_property
    def event_keys(self) -> frozenset[str]:
        """Tables whose events have a name in common are counted together."""
        return frozenset(map(name_key, self.event))

    def is_copy_of(self, other: "Summary") -> bool:
        """Whether one record's guests are in both. A card that was copied before any came is no such copy."""
        return self.record == other.record and not self.first_guests.isdisjoint(other.first_guests)

    @property
    def first_guests(self) -> set[object]:
        return {*self.book.moves[:1], *self.book.counts[:1]}

    @model_validator(mode="after")
    def _racks_can_be_bought_in(self) -> Self:
        for each in self.handovers:
            try:
                check_name(each.player)
                check_chips(each.chips)
            except FaroError as error:
                raise ValueError(error.message) from None
            if not each.id.isalnum():
                raise ValueError("A handover's id is letters and digits.")
        return self


class Presence(_Message):
    """Sent every few seconds while a table is online. Its last will is one that says that it is not."""

    online: bool
    connection: Id
    """A will counts only for the connection that it names."""
    has: Annotated[dict[str, Number], Field(max_length=MAX_SUMMARIES + 1)] = {}
    """The number of each summary of its event that the table has, by `Signed.key`."""
    wants: Annotated[tuple[Id, ...], Field(max_length=MAX_HANDOVERS)] = ()
    """The racks whose players are asking for a seat at this table."""


class Signed(NamedTuple):
    """A summary, with who wrote it. The message is kept so that it can be stored and relayed."""

    table: str
    summary: Summary
    message: bytes = b""

    @staticmethod
    def read(message: bytes) -> "Signed":
        """Raises ValueError."""
        table, line = unsign(message)
        if _HUGE_NUMBER.search(line):
            raise ValueError("A number is too long.")
        return Signed(table, Summary.model_validate_json(line), message)

    @property
    def key(self) -> str:
        return f"{self.table}/{self.summary.record}"
