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
from flask import Flask
from uvicorn.loops.auto import auto_loop_factory

from faro_table.appliance.places import SECOND_PORT_VARIABLE
from faro_table.errors import Unavailable
from faro_table.web.auth.certificate import Certificate
from faro_table.web.server.connection import MAX_HEADER_BYTES, Connections
from faro_table.web.server.front import Front
from faro_table.web.server.streams import Streams
from faro_table.web.site import site_of

VANISHED_AFTER_MS = 10_000
SEND_BUFFER = 64 * 1024
"""Without this limit, the kernel would queue megabytes of old states for a viewer that has stalled."""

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
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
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


class WebServer:
    def __init__(self, app: Flask, listener: socket.socket) -> None:
        self.site = site_of(app)
        self._listeners = [listener, *_listen_on_second_port(listener)]
        self.site.best_port = self._listeners[-1].getsockname()[1]
        self._loop = auto_loop_factory()()
        self._connections = Connections(Certificate(self.site.folder))
        self._streams = Streams(self.site, self._loop)
        config = uvicorn.Config(
            Front(app, self._connections, self._streams),
            http=cast(type[asyncio.Protocol], self._connections.protocol),
            h11_max_incomplete_event_size=MAX_HEADER_BYTES,
            ws="none",
            lifespan="off",
            log_config=None,
            log_level="error",
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=75,
        )
        self._uvicorn = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._run, name="web", daemon=True)
        self._alive_at = time.monotonic()

    @property
    def responsive(self) -> bool:
        return self._thread.is_alive() and time.monotonic() - self._alive_at < 10

    def start(self) -> None:
        """The socket is listening already, so a caller who comes early only waits for a moment."""
        self._thread.start()

    def stop(self) -> None:
        """Answers that are under way get a moment to finish. Then every caller is cut off."""
        if self._thread.is_alive():
            self._streams.close()
            self._loop.call_soon_threadsafe(self._loop.call_later, 0.3, self._connections.close)
            self._uvicorn.should_exit = True
            self._thread.join(0.8)

    async def _serve(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            beside = [tasks.create_task(self._streams.run()), tasks.create_task(self._show_life())]
            await self._uvicorn.serve(self._listeners)
            for task in beside:
                task.cancel()

    async def _show_life(self) -> None:
        while True:
            self._alive_at = time.monotonic()
            await asyncio.sleep(1)

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve())
