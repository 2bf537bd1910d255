"""The listening socket, and uvicorn on a thread of its own."""

import asyncio
import errno
import logging
import os
import socket
import threading
import time
from typing import Any, cast

import uvicorn
import uvloop

from faro_table.appliance.places import SECOND_PORT_VARIABLE
from faro_table.errors import Unavailable
from faro_table.web.server.connection import Connection
from faro_table.web.server.front import AsgiFront

VANISHED_AFTER_MS = 10_000
SEND_BUFFER = 64 * 1024
"""Left to itself the kernel would queue megabytes of old snapshots for a viewer that has stalled."""

log = logging.getLogger(__name__)


def listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(cast(Any, address), family=family, backlog=1024)
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise Unavailable(
                f"Port {port} is in use. Stop what is using it, or choose another --port."
            ) from None
        raise Unavailable(
            f"Cannot listen on {host}, port {port}: {error}. Check --host and --port."
        ) from None
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER)
    if hasattr(socket, "TCP_USER_TIMEOUT"):  # a phone that walks off never closes its stream
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, VANISHED_AFTER_MS)
    return listener


def _listen_on_second_port(first: socket.socket) -> list[socket.socket]:
    """The installed table has port 80 too. If another program has it, the table does without."""
    host, port = first.getsockname()[:2]
    second = os.environ.get(SECOND_PORT_VARIABLE, "")
    if not second.isdecimal() or int(second) == port:
        return []
    try:
        return [listen(host, int(second))]
    except Unavailable:
        log.warning("Port %s cannot be listened on, so the table is on port %s alone", second, port)
        return []


class WebServer(uvicorn.Server):
    def __init__(self, front: AsgiFront, listener: socket.socket) -> None:
        super().__init__(
            uvicorn.Config(
                front,
                http=Connection,
                ws="none",
                lifespan="off",
                interface="asgi3",
                log_config=None,
                log_level="error",
                access_log=False,
                proxy_headers=False,
                server_header=False,
                timeout_keep_alive=75,
            )
        )
        self.site = front.site
        self._front = front
        self._listeners = [listener, *_listen_on_second_port(listener)]
        self.site.best_port = self._listeners[-1].getsockname()[1]
        self._loop = uvloop.new_event_loop()
        self._serving = threading.Event()
        self._leaving = asyncio.Event()
        self._thread = threading.Thread(target=self._run, name="web", daemon=True)
        self._last_beat = time.monotonic()

    @property
    def responsive(self) -> bool:
        return self._thread.is_alive() and time.monotonic() - self._last_beat < 10

    def start(self) -> None:
        self._thread.start()
        self._serving.wait()

    def stop(self) -> None:
        if self._thread.is_alive():
            self._loop.call_soon_threadsafe(self._leaving.set)
            self._thread.join(0.8)

    async def main_loop(self) -> None:
        """In place of uvicorn's, which polls, and would then wait for the streams to end by themselves."""
        beat = asyncio.ensure_future(self._front.streams.beat(self._note_beat))
        await asyncio.sleep(0)
        self._serving.set()
        await self._leaving.wait()
        beat.cancel()
        self._front.streams.close()
        self._loop.call_later(0.3, self._hang_up)

    def _hang_up(self) -> None:
        for connection in list(self.server_state.connections):
            cast(Connection, connection).transport.abort()

    def _note_beat(self) -> None:
        self._last_beat = time.monotonic()

    def _run(self) -> None:
        try:
            self._loop.run_until_complete(self.serve(self._listeners))
        finally:
            self._serving.set()
            self._loop.close()
