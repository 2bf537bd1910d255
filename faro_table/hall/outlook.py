"""The hall at one moment, as this table sees it: who is in it, who is the head, and what is wrong."""

import json
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from faro_table.errors import Refused
from faro_table.game.book.book import Book
from faro_table.game.book.doubts import Doubt, Kind
from faro_table.game.book.entries import HeadChosen, TableRetired
from faro_table.game.book.play import Life, Play, age_order
from faro_table.game.book.standings import Others
from faro_table.game.names import name_key
from faro_table.hall.belonging import is_replaced
from faro_table.hall.messages import Message
from faro_table.language.text import Text, joined

MAX_SITTINGS = 10_000
"""Of one table in one evening. More would not fit in a message."""

_TAKE_HEAD = "To go on without that, make this table the head under Settings → Several tables."


class Member(NamedTuple):
    """One of the hall's tables."""

    life: Life
    name: str
    online: bool
    here: bool
    head: bool
    address: str = ""
    """Of its pages, such as `http://10.42.0.7:8080`."""
    status_json: str = "{}"
    retired: bool = False
    """It is gone for good, so nobody waits for it."""

    @property
    def awaited(self) -> bool:
        return not (self.online or self.retired)

    @property
    def id(self) -> str:
        return self.life.table

    @property
    def status(self) -> dict[str, Any]:
        try:
            return dict(json.loads(self.status_json))
        except (ValueError, TypeError):
            return {}


@dataclass(frozen=True, eq=False)
class Outlook:
    own: Message
    plays: tuple[Play, ...]
    """Those of the other lives."""
    neighbours: Sequence[Message]
    behind: Collection[str]
    """The ids of the tables that are in touch, but whose news has not all arrived."""
    addresses: Mapping[str, str]
    fault: str | None
    """Why the broker is out of reach."""
    retirements: Collection[TableRetired]

    @cached_property
    def here(self) -> list[Message]:
        """The tables that are in touch, and at this evening."""
        return [other for other in self.neighbours if other.evening.id == self.own.evening.id != ""]

    @cached_property
    def elsewhere(self) -> list[Message]:
        return [other for other in self.neighbours if other.evening.id not in ("", self.own.evening.id)]

    @property
    def joinable(self) -> list[Message]:
        """The tables at an evening that neither follows this one nor came before it."""
        ours = self.own.evening
        return [
            other
            for other in self.elsewhere
            if other.evening.id not in ours.earlier and ours.id not in other.evening.earlier
        ]

    @cached_property
    def members(self) -> list[Member]:
        """The newest life of each table, in the order of their names."""
        own, head = self.own, self.own.evening.head or self.own.life.table
        in_touch = {other.life.id: other for other in (*self.here, own)}
        oldest_first = sorted(self.plays, key=lambda play: age_order(play.life))
        members = []
        for table, play in {play.life.table: play for play in (*oldest_first, own.play)}.items():
            said = in_touch.get(play.life.id)
            address, status = (said.address, said.status) if said else (self.addresses.get(table, ""), "{}")
            retired = not said and TableRetired(table, play.version) in self.retirements
            members.append(
                Member(play.life, play.name, bool(said), said is own, table == head, address, status, retired)
            )
        return sorted(members, key=lambda member: (member.name.casefold(), member.id))

    @property
    def strangers(self) -> list[Member]:
        return [
            Member(other.life, other.play.name, True, False, False, other.address, other.status)
            for other in self.elsewhere
        ]

    @property
    def too_large(self) -> str | None:
        if len(self.own.play.sittings) <= MAX_SITTINGS:
            return None
        return Text("This table’s event is too large to share with the hall. Begin a new event.")

    @property
    def is_head(self) -> bool:
        return self.own.evening.head in ("", self.own.life.table)

    @property
    def writes(self) -> bool:
        """Whether this table may write in the book now."""
        return self.is_head and not self.head_fault

    @cached_property
    def head(self) -> Message | None:
        """The latest word from the head, if that is another table and is in touch."""
        life = next((member.life.id for member in self.members if member.head), None)
        return next((other for other in self.here if other.life.id == life), None)

    @cached_property
    def stood_down(self) -> str | None:
        lives = (*(play.life for play in self.plays), *(other.life for other in self.neighbours))
        if not is_replaced(self.own.life, lives):
            return None
        return Text(
            "Another Pi has taken this table’s place, so this one takes no more play. "
            "To use it too, make it a new table under Settings → Several tables."
        )

    @property
    def head_fault(self) -> str | None:
        """Why nothing can be entered in the book from here."""
        if self.stood_down:
            return self.stood_down
        if self._is_unaware and self.is_head:
            return f"This table was restored, and has not yet learnt what the other tables hold. {_TAKE_HEAD}"
        if self.is_head or self.head:
            return None
        name = next((f", {member.name}," for member in self.members if member.head), "")
        return (
            f"The head table{name} is out of touch, and it keeps the event’s guests, counts and draws. "
            "Use its own pages, or if it is gone, choose another under Settings → Several tables."
        )

    @cached_property
    def counted(self) -> tuple[Play, ...]:
        """The other lives' plays, with nobody still seated at a table that is gone for good."""
        retired = {member.life.id for member in self.members if member.retired}
        return tuple(play.with_seats_ended() if play.life.id in retired else play for play in self.plays)

    @cached_property
    def others(self) -> Others:
        doubts = []
        if not self.plays and (self.fault or not self.is_head):
            words = (
                "This table has had no news from the hall, so the other tables’ guests may be missing here."
            )
            doubts.append(Doubt(Kind.HALL, words))
        for other in self.joinable:
            if other.evening.has_guests and name_key(other.evening.name) == name_key(self.own.evening.name):
                words = (
                    f"{other.play.name} began its event apart from this one, so its guests are missing here. "
                    "If it is the same event, join the two under Settings → Several tables."
                )
                doubts.append(Doubt(Kind.HALL, words))
        silent = (member.id for member in self.members if member.awaited)
        return Others(self.own.play.name, self.counted, (*silent, *self.behind), tuple(doubts))

    @cached_property
    def troubles(self) -> list[str]:
        """What someone can put right, in words."""
        names = Counter(member.name for member in self.members if member.online)
        namesakes = (
            Text(
                "{number} tables are called {name}. Each is counted. Give each its own name in Settings.",
                number=number,
                name=name,
            )
            for name, number in names.items()
            if number > 1
        )
        return [
            *filter(None, (self.stood_down, self.fault, self.too_large)),
            *dict.fromkeys(self._other_evenings()),
            *namesakes,
        ]

    def check_all_closed(self) -> None:
        if busy := [play.name for play in self.plays if play.seated and self._is_playing(play)]:
            raise Refused(
                f"Players are still seated at {', '.join(busy)}. Cash them out before the next event begins.",
                "seated",
            )

    def check_no_draw_is_missing(self, met: Collection[str], book: Book) -> None:
        """Another table may hold a draw that the backup of a restored head lacks."""
        life = self.own.life
        restored = not life.copied and any(play.life.table == life.table for play in self.plays)
        absent = [member.name for member in self.members if member.awaited and member.id not in met]
        chosen = (
            line for line in book.lines if line.writer == life.id and type(line.entries[0]) is HeadChosen
        )
        if restored and absent and not any(chosen):
            raise Refused(
                f"This table was restored, and {', '.join(absent)} may hold a draw that it lacks. "
                f"Wait until every table has been in touch. {_TAKE_HEAD}",
                "restored",
            )

    @property
    def _is_unaware(self) -> bool:
        """Whether this life began with a restore, and has met no other table since."""
        life = self.own.life
        return bool(life.rank and not life.key and (self.fault or self.plays))

    def _is_playing(self, play: Play) -> bool:
        return any(member.online and member.life == play.life for member in self.members)

    def _other_evenings(self) -> Iterator[str]:
        ours = self.own.evening
        for other in self.elsewhere:
            if other in self.joinable:
                table = other.play.name
                where = (
                    Text(
                        "{table} is at the event “{event}”, so it is not counted here.",
                        table=table,
                        event=event,
                    )
                    if (event := other.evening.name)
                    else Text("{table} is at an event with no name, so it is not counted here.", table=table)
                )
                yield joined(
                    [where, Text("If it is the same event, join the two under Settings → Several tables.")]
                )
            else:
                yield Text(
                    "{table} still has the earlier event. End its deal, and cash everyone out there.",
                    table=(other if other.evening.id in ours.earlier else self.own).play.name,
                )
