"""The state as Server-Sent Events: whole snapshots, each serialised once. Only the newest is sent."""

import asyncio
from collections.abc import Callable, Collection
from functools import partial

from faro_table.language.catalogue import Language
from faro_table.table.snapshot import Public, Snapshot
from faro_table.table.table import Table
from faro_table.web.asgi import Quota, Receive, Scope, Send, start
from faro_table.web.connection import Connection

MOST_STREAMS = 500
MOST_DEALER_STREAMS = 32
HEARTBEAT_SECONDS = 1.0


def _chunk(text: bytes) -> bytes:
    """One piece of an HTTP body that is sent in chunks. An empty one ends the body."""
    return b"%x\r\n%s\r\n" % (len(text), text)


_BEAT, _END = _chunk(b":\n\n"), _chunk(b"")

Pick = Callable[[Snapshot], Snapshot | Public]
LoggedIn = Callable[[], bool]
"""Whether a viewer of a private stream may still see it."""


def _end(viewer: Connection) -> None:
    viewer.offer(_END)
    viewer.transport.close()


class Channel:
    """One view of one table in one language, for any number of viewers. A slow viewer only skips snapshots.

    It writes to the connections directly: waking an ASGI task for each would take longer than the writing.
    """

    def __init__(self, table: Table, pick: Pick, language: Language) -> None:
        self._table = table
        self._pick = pick
        self._language = language
        self._shown: Snapshot | Public | None = None
        self._chunk = b""
        self._viewers: dict[Connection, bytes] = {}
        """Each with the snapshot that it was last sent."""
        self._logins: dict[Connection, LoggedIn] = {}

    @property
    def json(self) -> bytes:
        return self._pick(self._table.snapshot).json_in(self._language)

    def refresh(self) -> None:
        self._end_logged_out()
        self._send_newest(self._viewers)

    def beat(self) -> None:
        self._end_logged_out()
        for viewer in self._viewers:
            viewer.offer(_BEAT)

    def close(self) -> None:
        for viewer in self._viewers:
            _end(viewer)

    async def serve(
        self, viewer: Connection, receive: Receive, send: Send, logged_in: LoggedIn | None
    ) -> None:
        await send(start(200, b"text/event-stream"))
        self._viewers[viewer] = b""
        if logged_in:
            self._logins[viewer] = logged_in
        viewer.on_drained = catch_up = partial(self._send_newest, [viewer])
        try:
            catch_up()
            while (await receive())["type"] != "http.disconnect":
                pass
        finally:
            viewer.on_drained = None
            del self._viewers[viewer]
            self._logins.pop(viewer, None)

    def _end_logged_out(self) -> None:
        for viewer, logged_in in self._logins.items():
            if not logged_in():
                _end(viewer)

    def _send_newest(self, viewers: Collection[Connection]) -> None:
        if viewers and (view := self._pick(self._table.snapshot)) is not self._shown:
            self._shown, self._chunk = view, _chunk(b"data: %s\n\n" % view.json_in(self._language))
        chunk, sent = self._chunk, self._viewers
        for viewer in viewers:
            if sent[viewer] is not chunk and viewer.offer(chunk):
                sent[viewer] = chunk


class Streams:
    """Every channel, with the limits on how many may listen. The dealer has a separate limit."""

    def __init__(self, wait_for_lamps: Callable[[], None]) -> None:
        self._wait_for_lamps = wait_for_lamps
        self._channels: dict[tuple[Table, Pick, Language], Channel] = {}
        self._for_room, self._for_dealer = (
            Quota(most, f"The limit is {most} open streams. Close one, or try again later.")
            for most in (MOST_STREAMS, MOST_DEALER_STREAMS)
        )
        self._loop: asyncio.AbstractEventLoop | None = None

    def channel(self, table: Table, pick: Pick, language: Language) -> Channel:
        if (key := (table, pick, language)) not in self._channels:
            self._channels[key] = Channel(*key)
        return self._channels[key]

    def changed(self, _: Snapshot) -> None:
        """A table's watcher: any thread may call it."""
        if loop := self._loop:
            loop.call_soon_threadsafe(self._refresh)

    async def beat(self, also: Callable[[], None]) -> None:
        self._loop = asyncio.get_running_loop()
        while True:
            also()
            await asyncio.sleep(HEARTBEAT_SECONDS)
            for channel in self._channels.values():
                channel.beat()

    def close(self) -> None:
        self._loop = None
        for channel in self._channels.values():
            channel.close()

    async def serve(
        self,
        channel: Channel,
        dealer: bool,
        scope: Scope,
        receive: Receive,
        send: Send,
        logged_in: LoggedIn | None,
    ) -> None:
        with self._for_dealer if dealer else self._for_room:
            await channel.serve(Connection.of(scope), receive, send, logged_in)

    def _refresh(self) -> None:
        self._wait_for_lamps()
        for channel in self._channels.values():
            channel.refresh()
