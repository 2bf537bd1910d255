"""A strip on a WLED controller, over the network, in DDP packets.

WLED never answers them. A fault is known only when the name cannot be found, or when the network reports
that a packet was refused or had nowhere to go.
"""

import socket
import struct
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, wait
from itertools import chain
from math import inf
from threading import Thread
from time import monotonic

from faro_table.casekeeper.colours import Colour
from faro_table.casekeeper.header import Header
from faro_table.casekeeper.settings import CasekeeperSettings
from faro_table.casekeeper.strip import Strip
from faro_table.errors import Unavailable
from faro_table.language.text import Text

DDP_PORT = 4048
DDP_HEADER = struct.Struct("!BBBBIH")
"""Flags, sequence number, kind of data, destination, offset and length."""
VERSION_1, PUSH, UNNUMBERED, RGB_8_BITS, DISPLAY = 0x40, 0x01, 0, 0x0B, 1
MOST_DATA_BYTES = 1440

IP_RECVERR = 11
"""Without this option, Linux does not tell a UDP socket that a host is unreachable."""
LOOKUP_SECONDS = 2.0
LOOKUP_WAIT_SECONDS = 0.25
"""A name that is found in this time is never shown as a fault."""
ERROR_SECONDS = 4.0
"""Linux looks for a missing host for three seconds. So it takes longer than that to be sure of no error."""


class Wled:
    def __init__(self, settings: CasekeeperSettings, header: Header) -> None:
        if settings.address is None:
            raise Unavailable(Text("The WLED strip has no address yet. Type the one that WLED shows."))
        self._address = settings.address
        self._strip = Strip(settings)
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._socket.setblocking(False)
        if sys.platform == "linux":
            self._socket.setsockopt(socket.IPPROTO_IP, IP_RECVERR, 1)
        self._connected = False
        self._failed_at = -inf
        self._look_up()
        wait([self._lookup], LOOKUP_WAIT_SECONDS)

    def write(self, colours: Sequence[Colour]) -> str | None:
        """Never waits. It goes on sending through a fault, since only that can show the fault's end."""
        try:
            self._connect()
            if self._connected:
                for packet in packets(bytes(chain.from_iterable(self._strip.steps(colours)))):
                    self._socket.send(packet)
                self._socket.recv(1)  # raises an error that has already come back
        except BlockingIOError:
            pass
        except OSError:
            self._failed_at = monotonic()
        if self._connected and monotonic() - self._failed_at > ERROR_SECONDS:
            return None
        # A strip that comes back may have a new number under the same name.
        if self._lookup.done() and monotonic() - self._looked_at > LOOKUP_SECONDS:
            self._look_up()
        return Text(
            "The WLED strip cannot be reached at {address}. "
            "Check its power, that it is on the table’s network, and its address in Settings.",
            address=self._address,
        )

    def close(self) -> None:
        self._socket.close()

    def _look_up(self) -> None:
        """On a thread of its own, because a lookup can hang and cannot be stopped."""

        def find() -> None:
            try:
                lookup.set_result((socket.gethostbyname(host), int(port or DDP_PORT)))
            except OSError:
                lookup.set_result(None)

        host, _, port = self._address.partition(":")
        lookup: Future[tuple[str, int] | None] = Future()
        self._lookup, self._looked_at = lookup, monotonic()
        Thread(target=find, name="lamps' address", daemon=True).start()

    def _connect(self) -> None:
        found = self._lookup.result() if self._lookup.done() else None
        if found and not (self._connected and found == self._socket.getpeername()):
            self._connected = False
            self._socket.connect(found)
            self._connected = True


def packets(data: bytes) -> Iterator[bytes]:
    """WLED shows a frame when its last packet, which is marked `PUSH`, arrives."""
    for offset in range(0, len(data), MOST_DATA_BYTES):
        part = data[offset : offset + MOST_DATA_BYTES]
        flags = VERSION_1 | (PUSH if offset + len(part) == len(data) else 0)
        yield DDP_HEADER.pack(flags, UNNUMBERED, RGB_8_BITS, DISPLAY, offset, len(part)) + part
