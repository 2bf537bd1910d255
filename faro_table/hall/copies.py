"""Keeps this table's copies of the book and of the other tables' plays whole, for one evening.

Each table sends its own news as it happens. A table that still lacks something is then sent it by another.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from hashlib import blake2b
from pathlib import Path

from faro_table.game.book.book import Line
from faro_table.game.book.play import Play
from faro_table.hall.memory import Memory, keep
from faro_table.hall.messages import Held, Message
from faro_table.hall.outlook import Member

MAX_PLAYS = 128
"""A table has one play for each of its lives."""
MAX_ENTRIES_AT_ONCE = 2000
"""In one message, unless a single line has more."""
SAVED_SITTINGS_A_SECOND, MAX_UNSAVED_SECONDS = 30, 30
"""A large hall is saved less often, to spare the SD card."""


class Copies:
    def __init__(self, evening: str, kept: Memory | None, lines: Sequence[Line]) -> None:
        self.evening = evening
        self._kept = kept = kept or Memory()
        self.plays = {play.life.id: play for play in kept.plays}
        self.addresses = dict(kept.addresses)
        self.lines: Sequence[Line] = ()
        self.digests = [0]
        """Of the book's first lines, for each number of lines."""
        self.met: set[str] = set()
        """The tables that have been in touch since this one started."""
        self._ended: set[str] = set()
        """The tables that were in touch until their next evening began, so that their play is whole."""
        self._told: Play | None = None
        self._relay: dict[str, Play] = {}
        self._lines_from: int | None = None
        self.note_lines(lines, own=False)

    @property
    def has_news(self) -> bool:
        return self._told is None or bool(self._relay) or self._lines_from is not None

    def save(self, folder: Path, name: str, members: Sequence[Member]) -> float:
        """Gives the seconds that should pass before the next save, or 0 if nothing had changed."""
        plays = tuple(self.plays.values())
        kept = Memory.model_construct(
            name=name,
            plays=plays,
            out_of_touch=tuple(
                member.id for member in members if member.awaited and member.id not in self._ended
            ),
            retired=tuple(member.id for member in members if member.retired),
            addresses=dict(self.addresses),
        )
        if dict(kept) == dict(self._kept):
            return 0
        keep(folder, self.evening, kept)
        self._kept = kept
        return min(
            1 + sum(len(play.sittings) for play in plays) / SAVED_SITTINGS_A_SECOND, MAX_UNSAVED_SECONDS
        )

    def has_line(self, id: str) -> bool:
        return not id or any(line.id == id for line in reversed(self.lines))

    def note_lines(self, lines: Sequence[Line], *, own: bool) -> None:
        """Take the book as it is now. Lines that this table has written itself are sent on."""
        if lines is self.lines:
            return
        same = len(self.lines) if lines[: len(self.lines)] == self.lines else 0
        if same < len(self.lines):
            self._told = None  # Two books have joined. The other tables must hear that this one has both.
        del self.digests[same + 1 :]
        for line in lines[same:]:
            digest = int.from_bytes(blake2b(f"{line.id} {line.mark}".encode(), digest_size=6).digest())
            self.digests.append(self.digests[-1] ^ digest)
        if own and same < len(lines):
            self._send_lines(same)
        self.lines = lines

    def take_plays(self, message: Message, own_life: str) -> None:
        held, news = self.plays.get(message.life.id), message.play
        if held and held.version == message.since:
            known = {sitting.id: sitting for sitting in (*held.sittings[message.kept :], *news.sittings)}
            rest = (known[id] for id in message.rest if id in known)
            self._keep(replace(news, sittings=(*held.sittings[: message.kept], *rest)), own_life)
        elif message.since is None and news.version >= (held.version if held else 0):
            self._keep(news, own_life)
        for play in message.relayed:
            if self._lacks(Held(play.life, play.version)):
                self._keep(play, own_life)

    def note_leaving(self, before: Message, message: Message) -> None:
        if before.evening.id == self.evening != message.evening.id and not self._lacks(
            Held(before.life, before.play.version)
        ):
            self._ended.add(message.life.table)

    def forget_idle(self, life: str) -> None:
        """A table that has gone, and had no guests at this evening, is not waited for."""
        if (play := self.plays.get(life)) and not play.sittings:
            del self.plays[life]

    def forget_former_selves(self, tables: Mapping[str, str]) -> None:
        """A spare is a table of its own until it is restored. If that table had no guests, it is forgotten.

        `tables` says which table each Pi is now, by the id of its signing key.
        """
        for life in [play.life for play in self.plays.values()]:
            if tables.get(life.key, life.table) != life.table:
                self.forget_idle(life.id)

    def is_behind(self, message: Message) -> bool:
        """A table that has come back is heard some time before all its play and its lines have arrived."""
        is_whole = self._begins_with(message) and not self._lacks(Held(message.life, message.play.version))
        return message.evening.id == self.evening and not is_whole

    def lacks_any_of(self, message: Message, own_life: str) -> bool:
        plays = (held for held in message.holds if held.life.id != own_life and held.life.key)
        return not self._begins_with(message) or any(map(self._lacks, plays))

    def help(self, asker: Message, own: Message, key: str, others: Mapping[str, Message]) -> None:
        """Prepare to send what `asker` lacks. Only the table with the lowest key that has it will send it."""
        others = {key: other for key, other in others.items() if other.evening.id == self.evening}
        theirs = {held.life.id: (held.life.rank, held.version) for held in asker.holds}
        in_touch = {other.life.id for other in others.values()}
        before_us = [other for other_key, other in others.items() if other_key < key and other is not asker]
        for held in own.holds:
            if held.life.id in theirs and theirs[held.life.id] >= (held.life.rank, held.version):
                continue
            if held.life == own.life:
                self._told = None
            elif held.life.id not in in_touch and not any(held in other.holds for other in before_us):
                self._relay[held.life.id] = self.plays[held.life.id]
        book = len(self.lines), self.digests[-1]
        differs = asker.evening.digest != book[1] and asker.evening.lines <= book[0]
        if differs and not any((other.evening.lines, other.evening.digest) == book for other in before_us):
            self._send_lines(asker.evening.lines if self._begins_with(asker) else 0)

    def messages(self, own: Message) -> Iterator[Message]:
        """`own`, which has the whole play, as the messages that carry what is to be sent."""
        told, self._told = self._told, own.play
        if not told or told.life.id != own.life.id:
            yield own
            told = own.play
        for after, lines in [*self._batches()] or [("", ())]:
            yield replace(_changes(own, told), lines=lines, after=after)
            told = own.play
        while self._relay:
            yield replace(_changes(own, told), relayed=(self._relay.popitem()[1],))

    def _batches(self) -> Iterator[tuple[str, tuple[Line, ...]]]:
        """The lines that are to be sent. Each batch comes with the id of the line before it."""
        start, self._lines_from, entries = self._lines_from, None, 0
        if start is None:
            return
        for end, line in enumerate(self.lines[start:], start + 1):
            entries += len(line.entries)
            if end == len(self.lines) or entries + len(self.lines[end].entries) > MAX_ENTRIES_AT_ONCE:
                yield self.lines[start - 1].id if start else "", tuple(self.lines[start:end])
                start, entries = end, 0

    def _begins_with(self, message: Message) -> bool:
        """Whether the sender's book is this table's, or the first part of it."""
        return self.digests[message.evening.lines :][:1] == [message.evening.digest]

    def _lacks(self, held: Held) -> bool:
        play = self.plays.get(held.life.id)
        return play is None or (play.life.rank, play.version) < (held.life.rank, held.version)

    def _keep(self, play: Play, own_life: str) -> None:
        held = self.plays.get(play.life.id)
        if play.life.id != own_life and play != held and (held or len(self.plays) < MAX_PLAYS):
            self.plays[play.life.id] = play

    def _send_lines(self, start: int) -> None:
        self._lines_from = start if self._lines_from is None else min(start, self._lines_from)


def _changes(own: Message, told: Play) -> Message:
    """`own`, with only what has changed in its play since `told`."""
    old, new = told.sittings, own.play.sittings
    pairs = () if old is new else enumerate(zip(old, new, strict=False))
    kept = next((index for index, (one, other) in pairs if one is not other), min(len(old), len(new)))
    before = {sitting.id: sitting for sitting in old[kept:]}
    changed = tuple(sitting for sitting in new[kept:] if before.get(sitting.id) != sitting)
    rest = tuple(sitting.id for sitting in new[kept:])
    return replace(own, play=replace(own.play, sittings=changed), since=told.version, kept=kept, rest=rest)
