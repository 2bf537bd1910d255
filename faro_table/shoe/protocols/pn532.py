"""An NXP PN532 in HSU mode. It speaks only when asked, so it is polled and its silence is noticed."""

import re
from collections.abc import Iterator

from faro_table.language.text import Text
from faro_table.shoe.protocols.base import MAX_FRAME_BYTES, TWO_CARDS, Event, Health, Protocol, Scan, Send

WAKE = b"\x55\x55" + bytes(14)
NORMAL_MODE = bytes.fromhex("D4 14 01 14 01")  # SAMConfiguration
FEW_RETRIES = bytes.fromhex("D4 32 05 FF 01 01")  # RFConfiguration, so that a poll returns with no tag
POLL = bytes.fromhex("D4 4A 02 00")  # InListPassiveTarget: up to two ISO 14443-A tags
CASCADE_TAG = 0x88
SAK_HAS_ATS = 0x20

POLL_SECONDS = 0.04
REPLY_TIMEOUT_SECONDS = 0.25
TRIES_BEFORE_ALARM = 3
"""These take less time than `linger`, so a dead chip is never mistaken for a tag that has left."""
TRIES_BEFORE_REOPENING = 20

_START = re.compile(rb"\x00\xff(?=(..))", re.DOTALL)


def frame(payload: bytes) -> bytes:
    size = len(payload)
    return bytes([0, 0, 0xFF, size, -size & 0xFF, *payload, -sum(payload) & 0xFF, 0])


def unframe(stream: bytes) -> tuple[list[bytes], bytes]:
    """The payloads of the valid frames, and the bytes to keep. Frames after a false start are found too."""
    payloads, end = [], 0
    for start in _START.finditer(stream):
        size, size_check = start[1]
        body = stream[start.end() + 2 :][: size + 1]
        whole = size > 0 and (size + size_check) & 0xFF == 0 and len(body) > size
        if start.start() >= end and whole and sum(body) & 0xFF == 0:
            payloads.append(body[:-1])
            end = start.end() + 2 + len(body)
    return payloads, stream[end:][-MAX_FRAME_BYTES:]


class Pn532(Protocol):
    name = "pn532"
    baud = 115200
    linger = 1.0
    reports_health = True

    def __init__(self) -> None:
        self._tail = b""
        self._asked: bytes | None = None
        self._tries = 0
        self._in_field: list[str] = []
        self._stuck_together: set[str] = set()

    def start(self, now: float) -> Iterator[Event]:
        self._tail, self._tries = b"", 0
        yield self._ask(NORMAL_MODE, now)

    def feed(self, data: bytes, now: float) -> Iterator[Event]:
        payloads, self._tail = unframe(self._tail + data)
        for payload in payloads:
            if self._asked and payload[:2] == bytes([0xD5, self._asked[1] + 1]):
                yield from self._replied(payload[2:], now)

    def tick(self, now: float) -> Iterator[Event]:
        self._tail = b""  # with a checksum of one byte, the next reply could complete a stale half frame
        if self._asked is None:
            yield self._ask(POLL, now)
            return
        self._tries += 1
        yield self._ask(NORMAL_MODE, now)  # it may have lost power, and its settings with it
        if self._tries >= TRIES_BEFORE_ALARM:
            yield Health(
                False,
                Text("The PN532 does not answer. Check its wires, and that its switches are set to HSU."),
                reopen=self._tries >= TRIES_BEFORE_REOPENING,
            )

    def _ask(self, command: bytes, now: float) -> Send:
        self._asked, self.deadline = command, now + REPLY_TIMEOUT_SECONDS
        return Send((WAKE if command == NORMAL_MODE else b"") + frame(command))

    def _replied(self, reply: bytes, now: float) -> Iterator[Event]:
        if self._asked != POLL:
            yield self._ask(FEW_RETRIES if self._asked == NORMAL_MODE else POLL, now)
            return
        self._asked, self._tries, self.deadline = None, 0, now + POLL_SECONDS
        yield Health(True, Text("The PN532 is ready."))
        before, self._in_field = self._in_field, list(_uids(reply))
        self._stuck_together &= set(self._in_field)
        if len(set(self._in_field) - set(before)) > 1:
            self._stuck_together = set(self._in_field)
            yield TWO_CARDS
        yield from (Scan(uid) for uid in self._in_field if uid not in self._stuck_together)


def _uids(reply: bytes) -> Iterator[str]:
    """A reply holds the count of tags. Each has a number, ATQA (2), SAK, its UID's length and its UID.

    Some also have an ATS, whose first byte is its length.
    """
    tag = reply[1:]
    for _ in range(reply[0] if reply else 0):
        if len(tag) < 5 or not (len(uid := tag[5:][: tag[4]]) == tag[4] in (4, 7, 10)):
            return
        if uid[0] != CASCADE_TAG:
            yield uid.hex().upper()
        rest = tag[5 + len(uid) :]
        tag = rest[rest[0] :] if rest and tag[3] & SAK_HAS_ATS else rest
