"""One table's talk with the hall. Each step takes in what has come, and sends what has changed.

It has no thread, socket or clock of its own, so a simulation can run it. It looks at the table from
outside, so a card never waits for it.
"""

import time
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from math import inf
from pathlib import Path
from threading import RLock
from typing import Protocol

from faro_table.errors import Refused, Unavailable
from faro_table.game.book.commands import BookCommand, CloseRaffle, Count, DrawWinner, RevealBest, Sell
from faro_table.game.book.entries import DoubtChecked, TableRetired
from faro_table.game.book.play import Life
from faro_table.game.commands import NewEvening
from faro_table.game.names import name_key
from faro_table.hall import belonging, memory, messages, upgrade
from faro_table.hall.belonging import new_id
from faro_table.hall.copies import Copies
from faro_table.hall.errands import CATCH_UP_SECONDS, Errand, Errands, no_answer
from faro_table.hall.memory import Memory
from faro_table.hall.messages import FAREWELL, TOPIC, Envelope, Evening, Held, Message
from faro_table.hall.neighbours import Neighbours
from faro_table.hall.outlook import Outlook
from faro_table.hall.signing import Signer, unsign
from faro_table.journal import losses
from faro_table.journal.folder import DataFolder
from faro_table.language.text import Text
from faro_table.table.orders import Sender, Withdraw
from faro_table.table.table import Table

BEAT_SECONDS = 2.0
LISTEN_SECONDS = 0.7
"""After it connects, a table listens for this long before it founds a hall or writes in the book."""
MAX_CONNECTING_SECONDS = 2.0
"""The head waits this long for a first connection, and then writes in the book without one."""
ASK_AGAIN_SECONDS = 0.1
"""A table that lacks something says so this soon."""
_NEEDS_ROLL_CALL = Sell | Count | RevealBest | CloseRaffle | NewEvening
"""What these write depends on the other tables' play, and later news cannot put it right."""
_BEGUN_ALREADY = Text(
    "This table is at an event of that name already. To begin another one, give it a different name."
)


class Link(Protocol):
    @property
    def connection(self) -> str | None:
        """The random name of the connection that is up."""

    @property
    def fault(self) -> str | None:
        """Why none is up. During the first attempt there is neither."""

    def publish(self, topic: str, payload: bytes) -> None:
        """Send on one of this table's own topics. The message may be lost."""

    def received(self) -> Iterable[bytes]:
        """The other tables' messages since the last call."""


class Exchange:
    """Any thread may call. Its lock is taken before the table's, never under it."""

    def __init__(
        self,
        table: Table,
        folder: Path,
        name: Callable[[], str],
        clock: Callable[[], float] = time.monotonic,
        signer: Signer | None = None,
    ) -> None:
        self._table, self._folder, self._name, self._clock = table, folder, name, clock
        self._signer = signer or Signer.of(folder)
        self.key = self._signer.id
        self.address, self.status = "", "{}"
        """These go to the other tables as they are."""
        self._lock = RLock()
        self._neighbours, self._errands = Neighbours(None, clock), Errands(clock)
        self._fault: str | None = None
        self._listened_at, self._beat_at, self._save_at = clock() + MAX_CONNECTING_SECONDS, -inf, -inf
        self._number = 0
        self._sent_at: deque[tuple[int, float]] = deque(maxlen=1024)
        self._roll_call = self._has_left = False
        self._seen: object = None
        self._sent: object = None
        """What the table looked like at the last step, and in the last message."""
        with suppress(Unavailable):
            self._enter_hall()
        self._open_evening()
        self._look()
        self._take_stock()
        self.save()

    @property
    def doubts_to_check(self) -> list[str]:
        """There are none unless this table can write in the book."""
        return self._table.standings.lasting_doubts if self.outlook.writes else []

    def will(self, connection: str) -> bytes:
        return self._signer.sign(FAREWELL + connection.encode())

    def step(self, link: Link) -> None:
        with self._lock:
            self.note_link(link.connection, link.fault)
            for payload in link.received():
                with suppress(ValueError, Unavailable):  # The journal tells the dealer of a disk that fails.
                    self._take(payload)
            self._neighbours.drop_silent()
            table = self._table.snapshot.public.seq, self._table.life, self._name(), self.address, self.status
            if (seen := (table, self._has_listened, [*self._neighbours.in_touch])) != self._seen:
                self._seen = seen
                self._take_stock()
            self.run_errands()
            if link.connection:
                self._send(link, link.connection)
            if self._unsaved and self._clock() >= self._save_at:
                self.save()

    def note_link(self, connection: str | None, fault: str | None) -> None:
        with self._lock:
            if connection != self._neighbours.connection:
                self._neighbours = Neighbours(connection, self._clock)
                self._listened_at, self._beat_at = self._clock() + LISTEN_SECONDS, -inf
                self._sent_at.clear()
            elif fault == self._fault:
                return
            if fault:
                self._listened_at = -inf
            self._fault = fault
            self._take_stock()

    def run_errands(self) -> None:
        """Take each waiting command as far as it can go now."""
        with self._lock:
            for errand in list(self._errands.waiting) if self._has_listened else ():
                errand.began = self._clock() if errand.began is None else errand.began
                try:
                    self._run(errand, patient=self._clock() < errand.began + CATCH_UP_SECONDS)
                except Exception as error:  # Whoever waits for the command gets it.
                    self._errands.finish(errand, error)

    def send(self, order: BookCommand | NewEvening, sender: Sender) -> Future[None]:
        """When the future is done, it has the error, or this table's book has the command's entries."""
        with self._lock:
            self._errands.waiting.append(errand := Errand(order, sender))
            self._take_stock()
            self.run_errands()
            return errand.done

    def withdraw(self, sender: Sender) -> None:
        """Succeed if the command with that id was carried out. Otherwise cancel it, if that is safe."""
        with self._lock:
            if sender.id in self._errands.unanswered and not self._is_written(sender):
                raise no_answer()
            self._errands.withdrawn.append(sender.id)
            self._table.submit(Withdraw(), sender)

    def take_head(self) -> None:
        with self._lock:
            if not self._table.state.book.evening:
                self._table.join(new_id(), self._table.life.table)
            self._table.take_head()
            self._table.become(replace(self._table.life, key=self.key))
            self._take_stock()

    def retire(self, table: str) -> None:
        """Stop waiting for a table that is gone for good. What is known of its play still counts."""
        with self._lock:
            gone = next((one for one in self.outlook.members if one.id == table and one.awaited), None)
            if gone is None or not self.outlook.writes:
                raise Refused(
                    "Only the head table can do that, and only for a table that is out of touch.", "in_touch"
                )
            self._table.retire(self._copies.plays[gone.life.id])
            self._take_stock()

    def mark_as_checked(self, words: str) -> None:
        """End a doubt that no entry can clear. The report still tells of it."""
        with self._lock:
            if words not in self.doubts_to_check:
                raise Refused(
                    "That warning has changed, or this is not the head table. Look again.", "no_doubt"
                )
            self._table.mark_as_checked(DoubtChecked(words))
            self._take_stock()

    def join(self, table: str) -> None:
        """Go to another table's evening, with this table's play and its book."""
        with self._lock:
            stranger = next((other for other in self.outlook.joinable if other.life.table == table), None)
            if stranger is None:
                raise Refused("That table’s event cannot be joined now. Look again.", "no_table")
            self._join(stranger.evening)
            self._take_stock()

    def become_new_table(self) -> None:
        with self._lock:
            if not self.outlook.stood_down:
                raise Refused("No other Pi has taken this table’s place. Look again.", "in_use")
            self._table.become(Life(new_id(), new_id(), key=self.key))
            self._take_stock()

    def leave(self) -> None:
        """The table is alone from now on, even if one more step is taken."""
        with self._lock:
            self._has_left = True
            self._table.receive_others(None)
            self._table.stand_down(None)

    def save(self) -> None:
        with self._lock:
            self._unsaved = False
            if rest := self._copies.save(self._folder, self._name(), self.outlook.members):
                self._save_at = self._clock() + rest

    @property
    def _has_listened(self) -> bool:
        return self._clock() >= self._listened_at

    def _enter_hall(self) -> None:
        table, book, life = self._table, self._table.state.book, self._table.life
        had_a_broker, newest_row = (self._folder / memory.FOLDER).exists(), table.snapshot.public.seq
        if any(loss.ends_at == newest_row for loss in losses.recorded(DataFolder(self._folder))):
            table.become(Life(life.table, new_id()).in_place_of(life))  # The hall may have the lost rows.
        if not book.evening and (old := upgrade.present_hall(self._folder, table.life, book)):
            memory.keep(self._folder, old.evening, Memory.model_construct(plays=old.others.plays))
            table.receive_lines(old.others.lines)
            if old.table not in ("", table.life.table):
                table.become(Life(old.table, old.table, copied=True))
            table.carry_over(old.others)
            table.join(old.evening, old.head)
        elif not book.evening and table.standings.roster and (life.rank or not had_a_broker):
            table.join(new_id(), life.table)  # Its guests are from before this hall, or from a backup.

    def _take(self, payload: bytes) -> None:
        """Raises ValueError for a message that is malformed or wrongly signed."""
        key, body = unsign(payload)
        if body.startswith(FAREWELL):
            self._neighbours.take_farewell(key, body.removeprefix(FAREWELL).decode())
            return
        envelope, message = messages.read(body)
        if key == self.key or not self._neighbours.is_news(envelope):
            return
        known = self._neighbours.on_connection(key, envelope.connection)
        if envelope.roll_call or not known:
            self._beat_at = -inf
        if self._neighbours.take(key, envelope, message):
            if known and known.message is message and message.agrees_with(self.outlook.own):
                return
            if known:
                self._copies.note_leaving(known.message, message)
            self._seen = None
            self._take_news(key, message)

    def _take_news(self, key: str, message: Message) -> None:
        same_evening = message.evening.id == self._copies.evening == self._table.state.book.evening != ""
        if same_evening:
            self._take_copies(key, message)
        else:
            self._copies.forget_idle(message.life.id)
        for request in message.requests:
            if request.life == self._table.life.id:
                counts = same_evening and request.connection == self._neighbours.connection
                sent_at = dict(self._sent_at).get(request.number) if counts else None
                self._errands.take_request(request, message.life.table, sent_at)
        for answer in message.answers:
            self._errands.take_answer(answer)

    def _take_copies(self, key: str, message: Message) -> None:
        table, copies = self._table, self._copies
        copies.met.add(message.life.table)
        copies.addresses[message.life.table] = message.address
        if message.life.key == key:
            copies.take_plays(message, table.life.id)
        copies.note_lines(table.state.book.lines, own=True)
        if message.lines and copies.has_line(message.after):
            table.receive_lines(message.lines)
            copies.note_lines(table.state.book.lines, own=False)
        copies.help(message, self._own(), self.key, self._neighbours.messages_within(1.25 * BEAT_SECONDS))
        if copies.lacks_any_of(message, table.life.id):
            self._beat_at = min(self._beat_at, self._clock() + ASK_AGAIN_SECONDS)

    def _own(self) -> Message:
        """What this table would say now, with its whole play."""
        table, copies = self._table, self._copies
        book, play = table.state.book, table.own_play
        if book.evening != copies.evening:
            self.save()
            self._open_evening()
            copies = self._copies
        copies.note_lines(book.lines, own=True)
        copies.plays.pop(play.life.id, None)
        tables = {key: other.life.table for key, other in self._neighbours.messages.items()}
        copies.forget_former_selves(tables | {self.key: play.life.table})
        plays = (play, *copies.plays.values())
        has_guests = bool(book.by_guest) or any(one.sittings for one in plays)
        earlier, digest = tuple(filter(None, table.earlier_evenings)), copies.digests[-1]
        about = book.evening, book.begun_as, book.face.name, book.head
        evening = Evening(*about, earlier, has_guests, len(book.lines), digest)
        holds = tuple(Held(one.life, one.version) for one in sorted(plays, key=lambda one: one.life.id))
        return Message(evening, replace(play, name=self._name()), holds, self.address, self.status)

    def _open_evening(self) -> None:
        book = self._table.state.book
        self._copies = Copies(book.evening, memory.file_of(self._folder, book.evening).load(), book.lines)

    def _take_stock(self) -> None:
        """Settle which table this is and which evening it is at, and tell the table about the others."""
        if not self._has_left:
            with suppress(Refused, Unavailable):  # The outlook says why a table cannot follow.
                self._settle()
            self._look()

    def _look(self) -> None:
        own, neighbours = self._own(), list(self._neighbours.messages.values())
        plays, addresses = tuple(self._copies.plays.values()), dict(self._copies.addresses)
        retired = self._table.state.book.all(TableRetired)
        behind = [other.life.table for other in neighbours if self._copies.is_behind(other)]
        self.outlook = outlook = Outlook(own, plays, neighbours, behind, addresses, self._fault, retired)
        self._unsaved = True
        if outlook.others != self._table.standings.others:
            self._table.receive_others(outlook.others)
        self._table.stand_down(outlook.stood_down)

    def _settle(self) -> None:
        table, own, others = self._table, self._own(), self._neighbours.messages
        life = belonging.next_life(own, self.key, others, has_listened=self._has_listened)
        if life != own.life:
            table.become(life)
        elif later := belonging.next_evening(own, others.values()):
            table.follow(later.id, later.head, later.begun_as)
            if own.play.sittings:
                words = Text(
                    "The hall has begun the event “{event}”. This table’s play so far is in the last one.",
                    event=later.name,
                )
                table.notice(words)
        elif not own.evening.id and own.evening.name:
            table.join(new_id(), life.table)
        elif self._neighbours.connection and self._has_listened:
            if found := belonging.evening_to_join(own, others.values()):
                self._join(found)
            elif belonging.begins_hall(own, others.values()):
                table.join(new_id(), life.table)

    def _join(self, evening: Evening) -> None:
        """The table takes its book along, and so also the plays that the book's entries refer to."""
        carried = [replace(play, evening=evening.id) for play in self._copies.plays.values() if play.sittings]
        self._table.join(evening.id, evening.head, evening.begun_as)
        self._own()
        self._copies.plays = {play.life.id: play for play in carried} | self._copies.plays
        self.save()

    def _run(self, errand: Errand, *, patient: bool) -> None:
        outlook = self.outlook
        stays_here = errand.sender.table or isinstance(errand.order, NewEvening)
        if errand.request:
            self._errands.repeat(errand)
        elif outlook.head and not (stays_here or outlook.head_fault):
            if errand.sender.id and errand.sender.id in self._errands.withdrawn:
                self.withdraw(errand.sender)
            in_touch = self._neighbours.in_touch.values()
            self._errands.ask(errand, next(one for one in in_touch if one.message.life == outlook.head.life))
        elif self._has_all_news(errand) or not patient:
            self._neighbours.drop_silent(unless_acknowledged=errand.roll_call or 0)
            if errand.roll_call:
                self._take_stock()
            self._carry_out(errand.order, errand.sender, late=errand.late)
            self._take_stock()
            self._errands.finish(errand)

    def _has_all_news(self, errand: Errand) -> bool:
        """A roll call brings in the play that is on its way, and finds a table that has just gone silent."""
        in_touch, own_life = self._neighbours.in_touch.values(), self._table.life.id
        if isinstance(errand.order, _NEEDS_ROLL_CALL) and errand.roll_call is None:
            errand.roll_call, self._roll_call = self._number + 1, True
        return not (
            any(other.acknowledged < (errand.roll_call or 0) for other in in_touch)
            or any(self._copies.lacks_any_of(other, own_life) for other in self.outlook.here)
            or (in_touch and not self._copies.evening)
        )

    def _carry_out(self, order: BookCommand | NewEvening, sender: Sender, *, late: bool) -> None:
        outlook, book = self.outlook, self._table.state.book
        if isinstance(order, NewEvening):
            followed = book.begun_by != outlook.own.life.table and not outlook.own.play.sittings
            if followed and book.begun and name_key(order.name) == name_key(book.begun_as):
                self._table.notice(_BEGUN_ALREADY)  # The organiser may be going round the tables.
                return
            outlook.check_all_closed()
        elif fault := "That reached the head table too late." if late else outlook.head_fault:
            if self._is_written(sender):
                return
            if sender.id in self._errands.unanswered and not sender.table:
                raise no_answer()
            raise Unavailable(f"Nothing was saved. {fault}", "no_head")
        elif isinstance(order, DrawWinner):
            outlook.check_no_draw_is_missing(self._copies.met, book)
        self._table.submit(order, sender)

    def _is_written(self, sender: Sender) -> bool:
        return f"{sender.table or self._table.life.table}:{sender.id}" in self._table.state.book.ids

    def _send(self, link: Link, connection: str) -> None:
        errands, own = self._errands, self.outlook.own
        state = own.evening.id, own.evening.name, own.evening.has_guests, own.play, own.address, own.status
        urgent = errands.requests or errands.answers or self._roll_call or self._copies.has_news
        if self.outlook.too_large or not (urgent or state != self._sent or self._clock() >= self._beat_at):
            return
        *first, last = self._copies.messages(own)
        for message in (
            *first,
            replace(last, requests=tuple(errands.requests), answers=tuple(errands.answers)),
        ):
            self._number += 1
            self._sent_at.append((self._number, self._clock()))
            envelope = Envelope(
                connection=connection,
                number=self._number,
                received=self._neighbours.received,
                roll_call=self._roll_call,
            )
            link.publish(TOPIC, self._signer.sign(messages.write(envelope, message)))
        errands.requests, errands.answers, self._roll_call = [], [], False
        self._sent, self._beat_at = state, self._clock() + BEAT_SECONDS
