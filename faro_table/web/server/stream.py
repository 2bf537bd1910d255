"""The state as Server-Sent Events: whole snapshots, each serialised once. Only the newest is sent."""

import asyncio
from collections.abc import Callable, Collection
from functools import partial

from faro_table.language.catalogue import Language
from faro_table.language.text import Text
from faro_table.table.snapshot import Public, Snapshot
from faro_table.table.table import Table
from faro_table.web.server.asgi import Quota, Receive, Send
from faro_table.web.server.connection import Connection
from faro_table.web.server.events import Events
from faro_table.web.server.sse import BEAT, begin, chunk, end, until_it_leaves

MOST_STREAMS = 500
MOST_DEALER_STREAMS = 32
HEARTBEAT_SECONDS = 1.0


Pick = Callable[[Snapshot], Snapshot | Public]
LoggedIn = Callable[[], bool]
"""Whether a viewer of a private stream may still see it."""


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
            viewer.offer(BEAT)

    def close(self) -> None:
        for viewer in self._viewers:
            end(viewer)

    async def serve(
        self, viewer: Connection, receive: Receive, send: Send, logged_in: LoggedIn | None
    ) -> None:
        await begin(send)
        self._viewers[viewer] = b""
        if logged_in:
            self._logins[viewer] = logged_in
        viewer.on_drained = catch_up = partial(self._send_newest, [viewer])
        try:
            catch_up()
            await until_it_leaves(receive)
        finally:
            viewer.on_drained = None
            del self._viewers[viewer]
            self._logins.pop(viewer, None)

    def _end_logged_out(self) -> None:
        for viewer, logged_in in self._logins.items():
            if not logged_in():
                end(viewer)

    def _send_newest(self, viewers: Collection[Connection]) -> None:
        if viewers and (view := self._pick(self._table.snapshot)) is not self._shown:
            self._shown, self._chunk = view, chunk(b"data: %s\n\n" % view.json_in(self._language))
        newest, sent = self._chunk, self._viewers
        for viewer in viewers:
            if sent[viewer] is not newest and viewer.offer(newest):
                sent[viewer] = newest


class Streams:
    """Every channel, with the limits on how many may listen. The dealer has a separate limit."""

    def __init__(self, events: Events, wait_for_lamps: Callable[[], None]) -> None:
        self.events = events
        self._wait_for_lamps = wait_for_lamps
        self._channels: dict[tuple[Table, Pick, Language], Channel] = {}
        self._for_room, self._for_dealer = (
            Quota(most, Text("The limit is {most} open streams. Close one, or try again later.", most=most))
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
            for channel in self._all:
                channel.beat()

    def close(self) -> None:
        self._loop = None
        for channel in self._all:
            channel.close()

    def place(self, dealer: bool) -> Quota:
        """Hold it for as long as a stream is open."""
        return self._for_dealer if dealer else self._for_room

    @property
    def _all(self) -> list[Channel | Events]:
        return [*self._channels.values(), self.events]

    def _refresh(self) -> None:
        self._wait_for_lamps()
        for channel in self._all:
            channel.refresh()
