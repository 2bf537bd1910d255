"""A table that keeps the last few minutes of everything that it and its shoe were told, in memory.

The tape is a row of stretches. Each begins with the state of the table and of the shoe, so the oldest can be
dropped. Nothing is encoded or written until somebody reports a problem.
"""

import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, fields, is_dataclass, replace
from itertools import takewhile
from math import inf
from threading import Thread, current_thread
from typing import Any, Literal, TypeVar
from zipfile import ZipFile

from faro_table.game import commands as do
from faro_table.game.decide import for_real_chips
from faro_table.game.names import name_key
from faro_table.game.rules import Rules
from faro_table.game.script import format_line
from faro_table.journal import entry as journal
from faro_table.journal.writer import Journal
from faro_table.language.text import Text
from faro_table.recorder import recording
from faro_table.recorder.recording import (
    EARLIER,
    FORMAT,
    LATEST,
    NOTE,
    Act,
    Entry,
    Header,
    Recording,
    Row,
    Setup,
    Step,
)
from faro_table.shoe.camera.settings import CameraSettings
from faro_table.shoe.settings import ShoeSettings
from faro_table.shoe.source import SHOE, Seen, Verdict
from faro_table.table import orders
from faro_table.table.side_state import SIDE_STATE, House, SideState
from faro_table.table.snapshot import Snapshot
from faro_table.table.table import Table

MAX_SECONDS = 300
MAX_BYTES = 24 * 1024 * 1024
STRETCHES = 10
"""A stretch ends when it has this share of either limit."""
ENTRY_BYTES = 200
"""About what an entry costs in memory, without the bytes or the picture that it holds."""
LEFT_OUT = Text(
    "The report leaves out the latest reads, because they could give away a hidden soda. The table keeps "
    "them until it is switched off. Tap Report a problem again after a soda is turned up for the last turn, "
    "or after the house rules stop hiding it."
)


T = TypeVar("T")


@dataclass
class Stretch:
    setup: Setup
    changed: bool
    """The setup differs from the one before it in a way that the shoe's input does not explain."""
    rows: tuple[int, int]
    """The first and the last of the journal's entries that give the table's state."""
    side_state: SideState
    shoe_failing: bool
    entries: list[Entry] = field(default_factory=list)
    size: int = 0


class RecordedTable(Table):
    def __init__(
        self, journal: Journal, rules: Rules | None = None, clock: Callable[[], float] = time.monotonic
    ) -> None:
        super().__init__(journal, rules, clock)
        self.clock = clock
        self.shoe_time = clock()
        """A reader's clock. It moves only with the tape's entries, so a playback can give the same times."""
        self.shoe_thread: Thread | None = None
        self._stretches: deque[Stretch] = deque()
        self._kept_back: list[Stretch] = []
        self._in_step = False
        self._open_until = -inf
        """When a deal was last in play with a soda that the room knew. Nothing before that is secret."""
        self._record = self._describe_record()
        self.begin_stretch(Setup(clock(), ShoeSettings(), CameraSettings(), new=True), changed=True)

    def see(self, seen: Seen) -> Verdict:
        with self._step("shoe") as done:
            verdict = super().see(seen)
            done(seen, verdict.name)
            return verdict

    def submit(self, order: orders.Order, sender: orders.Sender = orders.DEALER) -> Snapshot:
        with self._step("dealer") as done:
            row, snapshot = self._ledger.seq, super().submit(order, sender)
            if self._ledger.seq > row and (act := self._act_of(order, row)):
                done(act, "")
            return snapshot

    def choose_rules(self, rules: Rules) -> None:
        with self._step("house") as done:
            super().choose_rules(rules)
            done(do.ChooseRules(rules), "")

    def health(self, device: str, ok: bool, message: str) -> None:
        if device != SHOE or ok != self._notices.failing(SHOE):
            return super().health(device, ok, message)
        with self._step("shoe" if current_thread() is self.shoe_thread else "house") as done:
            super().health(device, ok, message)
            return done("shoe ok" if ok else "shoe failing", "")

    def forget(self, device: str) -> None:
        with self._step("house") as done:
            was_failing = device == SHOE and self._notices.failing(SHOE)
            super().forget(device)
            if was_failing:
                done("shoe ok", "")

    def tick(self) -> None:
        with self._step("house") as done:
            row = self._ledger.seq
            super().tick()
            if self._ledger.seq > row:
                done("disk ok", "")

    def add(self, entry: Entry, size: int = 0) -> None:
        """Any thread may call, and never waits. `size` is that of the bytes which the entry holds."""
        stretch = self._stretches[-1]
        stretch.entries.append(entry)
        stretch.size += ENTRY_BYTES + size

    def grow(self, size: int) -> None:
        """The latest entry has been given this many more bytes."""
        self._stretches[-1].size += size

    def is_full(self, times: float = 1) -> bool:
        """Whether the latest stretch has `times` its share of either limit."""
        stretch = self._stretches[-1]
        share = max((self.clock() - stretch.setup.at) / MAX_SECONDS, stretch.size / MAX_BYTES)
        return share * STRETCHES >= times

    def begin_stretch(self, setup: Setup, changed: bool = False) -> None:
        with self._lock:
            ledger, stretches = self._ledger, self._stretches
            rows = ledger.journal.latest_opening(), ledger.seq
            stretches.append(Stretch(setup, changed, rows, ledger.side_state, self._notices.failing(SHOE)))
            room = MAX_BYTES * (1 - 2 / STRETCHES)
            while stretches[0] is not stretches[-1] and (
                sum(stretch.size for stretch in stretches) > room
                or len(stretches) > 4 * STRETCHES
                or (len(stretches) > 2 and stretches[2].setup.at < setup.at - MAX_SECONDS)
            ):
                stretches.popleft()

    def save_in(self, archive: ZipFile) -> None:
        """Leave out whatever could give a hidden soda away, and keep that for a later report.

        The first such recording is the one that is kept, because it is the nearest to the problem.
        """
        with self._lock:
            stretches = [replace(stretch, entries=list(stretch.entries)) for stretch in self._stretches]
            until = self._open_until if self._has_a_secret() else inf
            kept, left_out = self._kept_back, until < inf
            is_free = bool(kept) and _end_of(kept) <= until
            if left_out and (is_free or not kept):
                self._kept_back = stretches
            elif is_free:
                self._kept_back = []
        for name, part in ((EARLIER, kept if is_free else []), (LATEST, stretches)):
            if found := self._recording(part, until):
                recording.write(found, archive, name)
        if left_out:
            archive.writestr(NOTE, f"{LEFT_OUT}\n")
            self.notice(LEFT_OUT)

    @contextmanager
    def _step(self, by: Literal["shoe", "dealer", "house"]) -> Iterator[Callable[[Act, str], None]]:
        """Call what this gives in order to put the step on tape. A step inside another is a part of it."""

        def done(act: Act, verdict: str) -> None:
            if outer:
                return
            if self.snapshot.public is not public:
                self._record = self._describe_record()
                deal = public.state.deal
                is_open = deal and deal.cards and not (deal.over or deal.soda_hidden or public.held)
                if is_open and not self._can_undo_a_hidden_void():
                    self._open_until = at
            until = self.clock()
            self.add(Step(at, until, by, act, verdict, self._record))
            if by == "shoe":
                self.shoe_time = until

        with self._lock:
            last = self._stretches[-1].setup
            # With raw input, the shoe's `Pickup` begins each stretch. This does so only if that is overdue.
            if not self._in_step and self.is_full(3 if last.raw else 1):
                self.begin_stretch(replace(last, at=self.clock(), new=False))
            at, public, outer, self._in_step = self.clock(), self.snapshot.public, self._in_step, True
            try:
                yield done
            finally:
                self._in_step = outer

    def _act_of(self, order: orders.Order, row: int) -> Act | None:
        """An order about seats or phones is recorded as the command that it led to. The cashier's is not."""
        if isinstance(order, orders.Dismiss | orders.Confirm):
            return type(order).__name__.lower()
        if isinstance(order, do.TableCommand):
            return for_real_chips(order, tuple(self._extras.get("chip_sizes", ())))
        new = takewhile(lambda action: action.seq > row, reversed(self._ledger.history.standing))
        commands = (action.command for action in new)
        return next((done for done in commands if isinstance(done, do.BuyIn | do.CashOut | do.Betting)), None)

    def _describe_record(self) -> str:
        public = self.snapshot.public
        if (deal := public.state.deal) is None:
            return "no deal"
        notes = ["(void)"] * deal.voided + ["(held)" if public.held else "(question)"] * public.in_doubt
        return " ".join([f"deal {deal.number}:", *(str(card or "burnt") for card in deal.cards), *notes])

    def _has_a_secret(self) -> bool:
        """Until a deal has a card, the shoe may see the soda of a deal that is yet to begin."""
        state = self._ledger.state
        live = state.deal if state.dealing else None
        is_next_hidden = self._ledger.chosen_rules.soda == "hidden" and not (live and live.cards)
        return is_next_hidden or bool(live and live.soda_hidden) or self._can_undo_a_hidden_void()

    def _can_undo_a_hidden_void(self) -> bool:
        voids = (action for action in self._ledger.history.standing if isinstance(action.command, do.Void))
        return any(void.before.deal and void.before.deal.soda_hidden for void in voids)

    def _recording(self, stretches: list[Stretch], until: float) -> Recording | None:
        stretches = [stretch for stretch in stretches if stretch.setup.at <= until]
        if not stretches:
            return None
        warm_up: list[Entry] = []
        if len(stretches) > 1 and stretches[0].setup.raw and not stretches[0].setup.new:
            oldest = stretches.pop(0)
            warm_up = [] if stretches[0].setup.new else [it for it in oldest.entries if it.kind != "step"]
        first, aliases, entries = stretches[0], _Aliases(), warm_up
        with self._lock:
            rows = list(self._ledger.journal.entries(*first.rows))
        stored = first.side_state
        house = House(waiting=stored.house.waiting)
        without_seats = SideState(
            stored.format, stored.shoe, stored.last_shoe, stored.timeline, stored.progress, house
        )
        header = Header(
            FORMAT,
            first.rows[0],
            [*map(aliases.row, rows)],
            SIDE_STATE.dumps(without_seats),
            first.shoe_failing,
        )
        for stretch in stretches:
            entries += [stretch.setup] if stretch is first or stretch.changed else []
            entries += [
                replace(entry, act=aliases.of(entry.act))
                if isinstance(entry, Step) and isinstance(entry.act, do.TableCommand)
                else entry
                for entry in stretch.entries
                if entry.at <= until
            ]
        return Recording(header, entries)


def _end_of(stretches: list[Stretch]) -> float:
    last = stretches[-1]
    return max(entry.at for entry in (last.setup, *last.entries))


class _Aliases:
    """Replaces each name, and any other text that somebody typed, with `Guest1`, `Guest2` and so on."""

    def __init__(self) -> None:
        self._given: dict[str, str] = {}

    def of(self, value: T) -> T:
        """For a command or an event, or any part of one."""
        found: Any = value
        if type(found) is str and found:
            found = self._given.setdefault(name_key(found), f"Guest{len(self._given) + 1}")
        elif type(found) is tuple:
            found = tuple(map(self.of, found))
        elif is_dataclass(found) and not isinstance(found, Rules | type):
            parts = {part.name: self.of(getattr(found, part.name)) for part in fields(found)}
            if any(getattr(found, name) != part for name, part in parts.items()):
                found = replace(found, **parts)
        return found  # type: ignore[no-any-return]

    def row(self, entry: journal.Entry) -> Row:
        """Notes and the cashier's entries keep only their place."""
        who = entry.who if entry.who == orders.HOUSE.who else "dealer"
        if not isinstance(command := entry.command, do.TableCommand):
            return Row(who, "#", "[]")
        line = format_line(self.of(command)) + journal.picture_remark(entry.picture)
        return Row(who, line, journal.EVENTS.dumps(self.of(entry.events)))
