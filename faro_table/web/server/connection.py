"""uvicorn's HTTP connection, with bounds on what a caller can make the table hold for it."""

import asyncio
from collections.abc import Callable
from typing import ClassVar, cast

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle

from faro_table.web.server.asgi import Scope

MOST_HEADER_BYTES = 32 * 1024
MOST_UNSERVED = 1024
REQUEST_TIMEOUT_SECONDS = 15.0


class Connection(HttpToolsProtocol):
    _unserved: ClassVar[dict["Connection", None]] = {}
    """Those that are idle or still sending a request, oldest first. At the limit, the oldest is closed."""

    _header_bytes: int | None = None
    _timeout: asyncio.TimerHandle | None = None
    _earlier: RequestResponseCycle | None = None
    on_drained: Callable[[], None] | None = None
    """Called when a caller who was too far behind for `offer` has caught up."""

    @staticmethod
    def of(scope: Scope) -> "Connection":
        return cast(Connection, scope["state"]["connection"])

    def offer(self, data: bytes) -> bool:
        """Send bytes as they are, unless the caller has left or has too much still to read."""
        if self.flow.write_paused or self.transport.is_closing():
            return False
        self.transport.write(data)
        return True

    def resume_writing(self) -> None:
        super().resume_writing()
        if self.on_drained:
            self.on_drained()

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._await_request()
        self._join_unserved()

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        if self._header_bytes is not None:
            self._header_bytes += len(data)
            if self._header_bytes > MOST_HEADER_BYTES:
                self.transport.abort()

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self.scope["state"]["connection"] = self
        self._await_request()

    def on_headers_complete(self) -> None:
        if self.pipeline:  # a prompt caller can be one request ahead of its answers, but no further
            raise ConnectionError
        self._header_bytes, self._earlier = None, self.cycle
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        super().on_message_complete()
        self._stop_waiting()

    def on_response_complete(self) -> None:
        if not self.pipeline and not self.transport.is_closing():
            self._join_unserved()
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_waiting()
        if self._earlier and not self._earlier.response_complete:  # uvicorn tells only the newest request
            self._earlier.disconnected = True
            self._earlier.message_event.set()
        super().connection_lost(exc)

    def _await_request(self) -> None:
        self._header_bytes = 0
        self._timeout = self._timeout or self.loop.call_later(REQUEST_TIMEOUT_SECONDS, self.transport.abort)

    def _join_unserved(self) -> None:
        self._unserved[self] = None
        if len(self._unserved) > MOST_UNSERVED:
            del self._unserved[oldest := next(iter(self._unserved))]
            oldest.loop.call_soon_threadsafe(oldest.transport.abort)

    def _stop_waiting(self) -> None:
        if self._timeout:
            self._timeout.cancel()
        self._timeout = None
        self._unserved.pop(self, None)
