"""A simulated WLED strip: it listens for DDP on a real UDP port of this computer."""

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
        self._port = 0
        self._heard_at = -inf
        self._socket = self._bind()
        super().__init__(CasekeeperSettings(type="wled", address=f"127.0.0.1:{self._port}", **keys))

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
        self._socket.close()
        self.wire = b""

    def plug_in(self) -> None:
        self._socket = self._bind()
        self.__enter__()

    @property
    def live(self) -> bool:
        """Whether it shows what it was sent, and not an effect of its own."""
        return monotonic() - self._heard_at < REALTIME_TIMEOUT_SECONDS

    @property
    def leds(self) -> list[Colour]:
        wire = (self.wire if self.live else b"").ljust(3 * self.settings.length, b"\0")
        return [Colour(*wire[3 * n : 3 * n + 3]).dimmed(1 / 255) for n in range(self.settings.length)]

    def _bind(self) -> socket.socket:
        listener = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        listener.bind(("127.0.0.1", self._port))
        listener.settimeout(0.05)
        self._port = listener.getsockname()[1]
        return listener

    def _listen(self) -> None:
        """Like WLED, it drops what is past the end of the strip, and shows nothing until a push."""
        pixels = bytearray(3 * self.settings.length)
        while not self._stop.is_set():
            with suppress(TimeoutError):
                packet = self._socket.recv(1500)
                offset, length = int.from_bytes(packet[4:8]), int.from_bytes(packet[8:10])
                data = packet[10 : 10 + length][: max(0, len(pixels) - offset)]
                pixels[offset : offset + len(data)] = data
                self._heard_at = monotonic()
                if packet[0] & 1:
                    self._receive(bytes(pixels))
