"""Carries out a protocol's events: cards to the table, verdicts and bytes back to the reader."""

import re
import time
from collections.abc import Callable, Iterable, Iterator

from faro_table.decks.reader_tasks import CodeRouter
from faro_table.errors import Unavailable, quote
from faro_table.language.text import Text, joined
from faro_table.shoe.filters import MessageLimiter, TagsInRange, TagStay
from faro_table.shoe.finder import CodeFinder
from faro_table.shoe.protocols.base import Event, Health, Noise, Protocol, Scan, Send
from faro_table.shoe.source import SHOE, Doubt, Gap, Lookout, Read, Verdict

DEVICE = SHOE
PHANTOM = re.compile(r"[0F]{10}")
"""False IDs that idle 125 kHz readers often report from electrical noise, with a valid checksum."""


class Link:
    """Everything about a reader but its port, so that it can also run on a virtual clock."""

    _lookout: Lookout
    _write: Callable[[bytes], object]

    def __init__(
        self,
        protocol: Protocol,
        router: CodeRouter,
        linger: float | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._protocol = protocol
        self._router = router
        self._clock = clock
        self._tags = TagsInRange(protocol.linger if linger is None else linger, protocol.always_repeats)
        self._finder = CodeFinder(router.store.identify)
        self._unknown_codes = MessageLimiter()
        self._noise = MessageLimiter(messages=1)
        self._health: Health | None = None
        self._last_awake = clock()
        self._id_in_task = ""

    @property
    def deadline(self) -> float | None:
        """When `hear` is due even if no bytes have come."""
        return self._protocol.deadline

    def connect(self, lookout: Lookout, write: Callable[[bytes], object], port: str) -> None:
        """The port has been opened."""
        self._lookout, self._write = lookout, write
        now = self._clock()
        self._tags.was_deaf(self._last_awake, now)
        self._last_awake = now
        if not self._protocol.reports_health:
            lookout.health(DEVICE, True, Text("Listening to {port}.", port=port))
        elif self._health is None or self._health.ok:  # a known fault stays on show until it is mended
            lookout.health(DEVICE, False, Text("Waiting for the reader on {port}.", port=port))
        self._health = None
        self._carry_out(self._protocol.start(now))

    def hear(self, data: bytes) -> None:
        """Take what has arrived, which may be nothing. Raises Unavailable to have the port reopened."""
        now = self._clock()
        if not self._protocol.reports_health:
            self._last_awake = now
        if data:
            self._carry_out(self._protocol.feed(data, now))
        if self.deadline is not None and self.deadline <= now:
            self._carry_out(self._protocol.tick(now))

    def new_deal(self) -> None:
        self._router.new_deal()

    def _carry_out(self, events: Iterable[Event]) -> None:
        for event in self._with_codes(events) if self._protocol.wordy else events:
            match event:
                case Send(data):
                    self._write(data)
                case Health():
                    self._report(event)
                case Scan() | Doubt() | Gap():
                    verdict = self._scanned(event) if isinstance(event, Scan) else self._tell(event)
                    self._carry_out(self._protocol.answer(event, verdict, self._clock()))
                case Noise(message):
                    self._tell(Gap(message), self._noise)

    def _with_codes(self, events: Iterable[Event]) -> Iterator[Event]:
        """Replace each scanned line of text with the code that is found in it."""
        for event in events:
            found = self._finder.find(event.code) if isinstance(event, Scan) else event
            if found is not None:
                yield Scan(found) if isinstance(found, str) else found

    def _report(self, health: Health) -> None:
        if health.ok:
            now = self._clock()
            if health != self._health:
                self._tags.was_deaf(self._last_awake, now)
            self._last_awake = now
        if health != self._health:
            self._health = health
            self._lookout.health(DEVICE, health.ok, health.message)
        if health.reopen:
            raise Unavailable(health.message)

    def _scanned(self, scan: Scan) -> Verdict:
        now = self._clock()
        try:
            return self._hand_on(scan, self._tags.hear(scan.code, now))
        finally:
            self._tags.was_deaf(now, self._clock())  # time spent writing to disk is not silence

    def _hand_on(self, scan: Scan, stay: TagStay) -> Verdict:
        """The table hears every repeat of a card, under one id, and decides what it is."""
        if PHANTOM.fullmatch(scan.code):
            return Verdict.STRAY
        is_news = stay.times == (2 if self._protocol.unchecked else 1)
        id, age = scan.id or f"{scan.code} {stay.since}", scan.age + stay.at - stay.since
        if self._router.busy or id == self._id_in_task:  # a task's last card may lie there after it
            self._id_in_task = id
            return (is_news and self._router.intercept(scan.code)) or Verdict.REPEAT
        if (known := self._router.store.identify(scan.code)) is None:
            return self._unknown(scan.code, id, age) if is_news else Verdict.REPEAT
        verdict = self._lookout.see(Read(known.card, id=id, age=age))
        if verdict is Verdict.DEALT and (warning := self._router.mixed(scan.code, known)):
            self._lookout.notice(warning)
        return verdict

    def _unknown(self, code: str, id: str, age: float) -> Verdict:
        if problems := self._router.store.problems:
            reason = joined([Text("A card passed that is in no deck."), problems[0]])
            return self._tell(Doubt(reason, id=id, age=age), self._unknown_codes)
        reason = Text("The code {code} is in no deck. If it was a card, enter it by hand.", code=quote(code))
        return self._tell(Gap(reason, age), self._unknown_codes)

    def _tell(self, seen: Doubt | Gap, limiter: MessageLimiter | None = None) -> Verdict:
        """Report a doubt or a gap. If the table ignores it, as between deals, send its reason as a notice."""
        if self._router.intercept_mishap(seen):
            return Verdict.STRAY
        verdict = self._lookout.see(seen)
        if verdict is Verdict.STRAY and (limiter is None or limiter.allows(seen.reason, self._clock())):
            self._lookout.notice(seen.reason)
        return verdict
