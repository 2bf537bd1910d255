"""A simulated WLED strip: it takes DDP, and answers WLED's JSON API, on a real port of this computer."""

import json
import select
import socket
from contextlib import suppress
from math import inf
from threading import Event, Thread
from time import monotonic
from typing import Any, Self

from faro_table.casekeeper.colours import Colour
from faro_table.casekeeper.settings import CasekeeperSettings
from faro_table.sim.lamps import SimulatedLamps

REALTIME_TIMEOUT_SECONDS = 2.5
"""With no packet for this long, WLED goes back to its own effect."""


class SimulatedWled(SimulatedLamps):
    """Use it in a `with`. `settings` has its address, and any other keys of `[casekeeper]` that are given."""

    def __init__(self, **keys: Any) -> None:
        self.dmx_address, self.realtime_offset, self.overridden = 1, 0, False
        """WLED's own settings, which a test may change."""
        self.frozen = False
        """Set it, and nothing is answered or refused, as when a controller on Wi-Fi loses its power."""
        self._port = 0
        self._received_at = -inf
        self._bind()
        super().__init__(CasekeeperSettings(type="wled", address=f"127.0.0.1:{self._port}", **keys))
        self.count = self.settings.length

    def __enter__(self) -> Self:
        self._stop = Event()
        self._thread = Thread(target=self._listen, name="simulated WLED", daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.unplug()

    def unplug(self) -> None:
        self._stop.set()
        self._thread.join()
        self._ddp.close()
        self._http.close()
        self.wire = b""

    def plug_in(self) -> None:
        self._bind()
        self.__enter__()

    @property
    def live(self) -> bool:
        """Whether it shows what it was sent, and not an effect of its own."""
        return monotonic() - self._received_at < REALTIME_TIMEOUT_SECONDS

    @property
    def leds(self) -> list[Colour]:
        wire = (self.wire if self.live else b"").ljust(3 * self.settings.length, b"\0")
        return [Colour(*wire[3 * n : 3 * n + 3]).dimmed(1 / 255) for n in range(self.settings.length)]

    def _bind(self) -> None:
        self._http = socket.create_server(("127.0.0.1", self._port))
        self._port = self._http.getsockname()[1]
        self._ddp = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._ddp.bind(("127.0.0.1", self._port))

    def _listen(self) -> None:
        pixels = bytearray(3 * self.count)
        while not self._stop.is_set():
            ready = select.select([] if self.frozen else [self._ddp, self._http], [], [], 0.05)[0]
            if self._ddp in ready:
                self._take(self._ddp.recv(1500), pixels)
            if self._http in ready:
                with suppress(OSError), self._http.accept()[0] as client:
                    client.settimeout(1)
                    client.sendall(b"HTTP/1.0 200 OK\r\n\r\n" + self._answer(client.recv(4096)))

    def _take(self, packet: bytes, pixels: bytearray) -> None:
        """Like WLED, it adds its own offsets, drops what is off the strip, and shows nothing until a push."""
        start = int.from_bytes(packet[4:8]) + 3 * (self.dmx_address // 3 + self.realtime_offset)
        for place, level in enumerate(packet[10 : 10 + int.from_bytes(packet[8:10])], start):
            if 0 <= place < len(pixels):
                pixels[place] = level
        self._received_at = monotonic()
        if packet[0] & 1 and not self.overridden:
            self._receive(bytes(pixels))

    def _answer(self, request: bytes) -> bytes:
        live = {"dmx": {"addr": self.dmx_address}, "offset": self.realtime_offset}
        info = {"live": self.live, "leds": {"count": self.count}}
        status = {"state": {"lor": int(self.overridden)}, "info": info}
        return json.dumps({"if": {"live": live}} if b"/json/cfg" in request else status).encode()
