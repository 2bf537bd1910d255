"""One table's talk with the hall: it takes in what has come, and sends what has changed.

It runs on a thread of its own and looks at the table from outside, so a card never waits for it.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from math import inf
from pathlib import Path

from faro_table.errors import FaroError
from faro_table.hall import own_part
from faro_table.hall.link import Link, Received
from faro_table.hall.members import Members
from faro_table.hall.memory import Memory
from faro_table.hall.messages import PRESENCE, RELAY, SUMMARY, Presence, Signed, Summary
from faro_table.hall.neighbours import Neighbours
from faro_table.hall.racks import travellers
from faro_table.hall.settings import HallSettings
from faro_table.hall.signing import MAX_BYTES, Signer, unsign
from faro_table.journal import losses
from faro_table.journal.folder import DataFolder
from faro_table.table.table import Table
from faro_table.table.travellers import Travellers

BEAT_SECONDS = 2.0
RESEND_SECONDS = 1.0
"""A summary is sent again no sooner than this after it was last heard or sent."""
SAVED_BYTES_A_SECOND = 10_000
"""A large hall is saved less often, to spare the SD card."""

_RUN = 10**6
"""Each start numbers its messages from a new multiple of this."""


class Exchange:
    def __init__(
        self,
        table: Table,
        folder: Path,
        name: Callable[[], str],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._table, self._folder, self._name, self._clock = table, folder, name, clock
        self._signer, self._memory = Signer.of(folder), Memory.read(folder)
        self._losses = losses.recorded(DataFolder(folder))
        self._neighbours = Neighbours(clock)
        self.link: Link | None = None
        self._connection: str | None = None
        self._number = 0
        self._number_from(max(self._memory.number, int(time.time()) * _RUN))  # the clock only ever raises it
        for signed in self._memory.signed():
            self._neighbours.take_summary(signed, ())
        self._draft: Summary | None = None
        self._fresh_at: dict[str, float] = {}
        """When each summary was last heard or sent, by its key."""
        self._to_send: set[str] = set()
        self._news = self._unsaved = True
        self._beat_at = self._save_at = -inf
        self._wants: tuple[str, ...] = ()
        self._seen: object = None
        self._travellers = Travellers((), {})
        self._own: Signed
        self.members: Members
        self._take_stock()

    @property
    def too_large(self) -> bool:
        return len(self._own.message) > MAX_BYTES

    @contextmanager
    def linked(self, settings: HallSettings) -> Iterator[Link]:
        """Call `step` often meanwhile, from one thread."""
        with Link(settings, self._signer.id, self._will) as link:
            self.link = link
            yield link
            self.step(link)
        self.save()

    def step(self, link: Link) -> None:
        connection = link.connection
        for received in link.received():
            with suppress(ValueError):
                self._take(received)
        if connection != self._connection:
            self._connection, self._beat_at, self._save_at = connection, -inf, -inf
            self._to_send.add(self._own.key)
        if connection is None:
            self._neighbours.lose_touch()
        self._take_stock()
        self._pass_racks()
        if connection:
            self._send(link, connection)
        if self._unsaved and self._clock() >= self._save_at:
            self.save()

    def remove(self, signed: Signed) -> None:
        own_part.remove(signed, self._memory)
        self._news = True

    def save(self) -> None:
        self._memory.table, self._memory.number = self._signer.id, self._number
        self._memory.summaries = tuple(each.message.decode() for each in self._neighbours.summaries.values())
        self._memory.save(self._folder)
        rest = sum(map(len, self._memory.summaries)) / SAVED_BYTES_A_SECOND
        self._unsaved, self._save_at = False, self._clock() + min(rest, 30)

    def _take(self, received: Received) -> None:
        """Raises ValueError for a message that is malformed or wrongly signed."""
        mine, own = received.table == self._signer.id, self._own
        if received.topic != PRESENCE:
            if mine and received.topic == SUMMARY and received.payload != own.message:
                self._to_send.add(own.key)  # the broker must keep this table's newest
            if received.payload != own.message:
                self._take_summary(Signed.read(received.payload))
        elif not mine:
            self._take_presence(received)

    def _take_summary(self, signed: Signed) -> None:
        if signed.table == self._signer.id and signed.summary.number > self._own.summary.number:
            self._number_from(signed.summary.number)  # the data folder has been put back to an older one
            self._draft, self._news = None, True
        if self._neighbours.take_summary(signed, [each.key for each in self.members.counted]):
            self._fresh_at[signed.key] = self._clock()
            self._news = self._unsaved = True

    def _take_presence(self, received: Received) -> None:
        table, line = unsign(received.payload)
        presence = Presence.model_validate_json(line)
        if table == self._signer.id or (presence.online and received.stored):
            return  # a broker may keep such a word long after its table has gone
        known = self._neighbours.online.get(table)
        if self._neighbours.take_presence(table, presence) and not (
            known and known.connection == presence.connection
        ):
            self._beat_at = -inf  # so that a table that has just come hears of this one at once
        if presence.online:
            self._to_send.update(self._lacking(table, presence))

    def _lacking(self, table: str, presence: Presence) -> list[str]:
        """The summaries to send again for a table that has missed them. A playing table sends its own."""
        members = self.members
        same_event = members.latest.get(table) in members.counted
        silent = (each for each in members.counted if each.table == table or not members.is_playing(each))
        return [
            each.key
            for each in ([self._own, *silent] if same_event else [])
            if presence.has.get(each.key, 0) < each.summary.number
            and self._clock() >= self._fresh_at.get(each.key, -inf) + RESEND_SECONDS
        ]

    def _take_stock(self) -> None:
        """Work out this table's summary and the hall's members again, if anything has changed."""
        online = frozenset(self._neighbours.online)
        seen = self._table.snapshot.public.seq, self._name(), online
        if not self._news and seen == self._seen:
            return
        self._news, self._seen = False, seen
        for _ in range(2):  # what is decided about the others goes into the summary
            self._own = self._sign_if_changed() or self._own
            members = Members(self._own, tuple(self._neighbours.summaries.values()), online)
            removed = self._memory.removed
            own_part.replace_earlier_self(members, self._memory)
            if (event := own_part.event_to_join(members)) is not None:
                with suppress(FaroError):  # the dealer is told that the disk fails
                    self._table.join_event(event)
            elif removed == self._memory.removed:
                break
        if members.removed.get(self._own.table) == self._own.summary.number:
            self._draft, self._news = None, True  # a newer summary counts again
        self._table.receive_books(
            tuple(each.summary.book for each in members.counted if each is not self._own)
        )
        self._travellers = travellers(members)
        self._table.expect(self._travellers)
        self.members = members

    def _sign_if_changed(self) -> Signed | None:
        share = self._table.share()
        own_part.end_earlier_event(share, self._neighbours.summaries.values(), self._memory)
        draft = own_part.summarise(self._name(), share, self._memory, self._losses)
        if draft == self._draft:
            return None
        summary = draft.model_copy(update={"number": self._next_number()})
        signed = Signed(self._signer.id, summary, self._signer.sign(summary.line()))
        self._neighbours.take_summary(signed, ())  # kept for the papers, once its event is past
        self._draft, self._unsaved = draft, True
        self._fresh_at.pop(signed.key, None)
        self._to_send.add(signed.key)
        return signed

    def _pass_racks(self) -> None:
        """A rack goes to the table at which its player is asking for a seat."""
        asking = (self._travellers.offer_for(each["name"]) for each in self._table.snapshot.desk["asking"])
        asked_here = [offer for offer in asking if offer]
        wants = tuple(offer.handover.id for offer in asked_here if not offer.here)
        if wants != self._wants:
            self._wants, self._beat_at = wants, -inf
        held = {o.handover.id: o.handover for o in self._travellers.offers if o.here and o not in asked_here}
        for table, presence in self._neighbours.online.items() if held else ():
            if (to := self.members.latest.get(table)) and to in self.members.counted:
                for id in held.keys() & presence.wants:
                    with suppress(FaroError):  # the dealer has just undone it, or is told that the disk fails
                        self._table.pass_on(held.pop(id), table, to.summary.name)
        self._take_stock()

    def _send(self, link: Link, connection: str) -> None:
        now = self._clock()
        for key in [key for key in self._to_send if now >= self._fresh_at.get(key, -inf) + RESEND_SECONDS]:
            self._to_send.remove(key)
            self._fresh_at[key] = now
            if key == self._own.key:
                link.publish(SUMMARY, self._own.message, retain=True)
            elif signed := self._neighbours.summaries.get(key):
                link.publish(RELAY, signed.message)
        if now >= self._beat_at + BEAT_SECONDS:
            self._beat_at = now
            has = {each.key: each.summary.number for each in (*self.members.candidates, self._own)}
            presence = Presence(
                number=self._next_number(), online=True, connection=connection, has=has, wants=self._wants
            )
            link.publish(PRESENCE, self._signer.sign(presence.line()), retain=True)

    def _will(self, connection: str) -> bytes:
        return self._signer.sign(Presence(online=False, connection=connection).line())

    def _number_from(self, used: int) -> None:
        self._number = max(self._number, (used // _RUN + 1) * _RUN)

    def _next_number(self) -> int:
        self._number += 1
        return self._number
