"""A strip on a WLED controller, over the network, in DDP packets.

WLED never answers those packets. So the driver also asks WLED's JSON API, every few seconds, whether the
controller is there and shows each colour on the LED that it was meant for.
"""

import json
import socket
import struct
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from itertools import chain
from math import inf
from threading import Event, Thread
from time import monotonic

from pydantic import AliasPath, BaseModel, Field

from faro_table.casekeeper.colours import Colour
from faro_table.casekeeper.header import Header
from faro_table.casekeeper.settings import CasekeeperSettings
from faro_table.casekeeper.strip import Strip
from faro_table.errors import Unavailable
from faro_table.language.text import Text

DDP_PORT, HTTP_PORT = 4048, 80
DDP_HEADER = struct.Struct("!BBBBIH")
"""Flags, sequence number, kind of data, destination, offset and length."""
VERSION_1, PUSH, UNNUMBERED, RGB_8_BITS, DISPLAY = 0x40, 0x01, 0, 0x0B, 1
MAX_DATA_BYTES = 1440
MAX_ANSWER_BYTES = 64 * 1024

IP_RECVERR = 11
"""Without this option, Linux does not tell a UDP socket that its packets are not arriving."""
LOOKUP_WAIT_SECONDS = 0.25
"""A name that is found in this time is never shown as a fault."""
ASK_SECONDS = 1.5
"""The pause between two rounds of questions, and the time that WLED has for an answer."""
ERROR_SECONDS = 4.0
"""Linux looks for a missing host for three seconds. So it takes longer than that to be sure of no error."""


class Status(BaseModel):
    """What WLED says of itself in `/json/si` and `/json/cfg`. What it leaves out is taken as right."""

    live: bool = Field(True, validation_alias=AliasPath("info", "live"))
    overridden: int = Field(0, validation_alias=AliasPath("state", "lor"))
    leds: float = Field(inf, validation_alias=AliasPath("info", "leds", "count"))
    dmx_address: int = Field(1, validation_alias=AliasPath("if", "live", "dmx", "addr"))
    offset: int = Field(0, validation_alias=AliasPath("if", "live", "offset"))

    def fault(self, leds_needed: int) -> str | None:
        if shift := self.dmx_address // 3 + self.offset:
            return Text(
                "WLED moves every lamp along the strip, by {leds}. On WLED’s page, under Sync Interfaces, "
                "set DMX start address to 1 and Realtime LED offset to 0.",
                leds=shift,
            )
        if self.leds < leds_needed:
            return Text(
                "WLED drives too few LEDs for these lamps. Raise the length under its LED Preferences."
            )
        if self.overridden or not self.live:
            return Text(
                "WLED is not showing the table’s colours. On WLED’s page, end any override, and turn on "
                "Receive UDP realtime under Sync Interfaces."
            )
        return None


class Wled:
    def __init__(self, settings: CasekeeperSettings, header: Header) -> None:
        if settings.address is None:
            raise Unavailable(Text("The WLED strip has no address yet. Type the one that WLED shows."))
        self._address = settings.address
        self._host, _, port = settings.address.partition(":")
        self._port = int(port or DDP_PORT)
        self._strip = Strip(settings)
        # The socket is never connected, because that would tie it to the address that the Pi has now.
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._socket.setblocking(False)
        if sys.platform == "linux":
            self._socket.setsockopt(socket.IPPROTO_IP, IP_RECVERR, 1)
        self._number: str | None = None
        """The controller's IPv4 number, once its name has been looked up."""
        self._status: Status | None = None
        self._unanswered = 0
        self._failed_at = -inf
        self._leds_needed = 0
        self._looked_up, self._closed = Event(), Event()
        Thread(target=self._keep_asking, name="WLED's status", daemon=True).start()
        self._looked_up.wait(LOOKUP_WAIT_SECONDS)

    def write(self, colours: Sequence[Colour]) -> str | None:
        """Never waits. It goes on sending through a fault, since only that can show the fault's end."""
        data = bytes(chain.from_iterable(self._strip.steps(colours)))
        self._leds_needed = max(self._leds_needed, (len(data.rstrip(b"\0")) + 2) // 3)
        try:
            if number := self._number:
                for packet in packets(data):
                    self._socket.sendto(packet, (number, self._port))
                self._socket.recv(1)  # raises an error that has already come back
        except BlockingIOError:
            pass
        except OSError:
            self._failed_at = monotonic()
        if self._reachable:
            return self._status.fault(self._leds_needed) if self._status else None
        return Text(
            "The WLED strip cannot be reached at {address}. "
            "Check its power, that it is on the table’s network, and its address in Settings.",
            address=self._address,
        )

    def close(self) -> None:
        self._closed.set()
        self._socket.close()

    @property
    def _reachable(self) -> bool:
        """Silence counts only from a controller that has answered before. Others take DDP, with no API."""
        silent = self._status is not None and self._unanswered >= 2
        return self._number is not None and not silent and monotonic() - self._failed_at > ERROR_SECONDS

    def _keep_asking(self) -> None:
        """On a thread of its own, because a lookup can hang and cannot be stopped."""
        while True:
            if not self._reachable:  # a strip that comes back may have a new number under the same name
                with suppress(OSError):
                    self._number = socket.gethostbyname(self._host)
            self._looked_up.set()
            if self._closed.wait(ASK_SECONDS):
                return
            try:
                if number := self._number:
                    answers = self._ask(number, "/json/si") | self._ask(number, "/json/cfg")
                    self._status, self._unanswered = Status.model_validate(answers), 0
            except (OSError, HTTPException):
                self._unanswered += 1
            except (ValueError, RecursionError):  # something answers, but not as WLED does
                self._status = None

    def _ask(self, number: str, path: str) -> dict[str, object]:
        """A controller that is reached through another port than DDP's is asked on that port too."""
        port = HTTP_PORT if self._port == DDP_PORT else self._port
        with closing(HTTPConnection(number, port, timeout=ASK_SECONDS)) as connection:
            connection.request("GET", path)
            answer = connection.getresponse()
            content = json.loads(answer.read(MAX_ANSWER_BYTES)) if answer.status == 200 else None
        return content if isinstance(content, dict) else {}


def packets(data: bytes) -> Iterator[bytes]:
    """WLED shows a frame when its last packet, which is marked `PUSH`, arrives."""
    for offset in range(0, len(data), MAX_DATA_BYTES):
        part = data[offset : offset + MAX_DATA_BYTES]
        flags = VERSION_1 | (PUSH if offset + len(part) == len(data) else 0)
        yield DDP_HEADER.pack(flags, UNNUMBERED, RGB_8_BITS, DISPLAY, offset, len(part)) + part
