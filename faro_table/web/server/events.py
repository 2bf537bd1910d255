"""The table's announcements, sent to each listener of `/api/events` and to the hall's broker."""

from collections import deque

from faro_table.language.catalogue import ENGLISH, Language
from faro_table.table.announcements import announcements
from faro_table.table.snapshot import Public, Snapshot
from faro_table.web.server.asgi import Receive, Send
from faro_table.web.server.connection import Connection
from faro_table.web.server.sse import BEAT, begin, chunk, end, until_it_leaves
from faro_table.web.site import Site

MOST_UNSENT = 256


class Events:
    """Unlike a state, an event cannot be skipped. So a listener that falls behind is cut off."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._announced = site.table.snapshot.public
        self._unsent: deque[Public] = deque(maxlen=MOST_UNSENT)
        self._listeners: dict[Connection, Language] = {}

    def follow(self, snapshot: Snapshot) -> None:
        """The table's watcher. The work waits for `refresh`, after the screens have had their card."""
        self._unsent.append(snapshot.public)

    def refresh(self) -> None:
        while self._unsent:
            before, self._announced = self._announced, self._unsent.popleft()
            for name, facts in announcements(before, self._announced):
                self._send(name, {"table": self._site.config.table.name, **facts})

    def beat(self) -> None:
        for listener in self._listeners:
            listener.offer(BEAT)

    def close(self) -> None:
        for listener in self._listeners:
            end(listener)

    async def serve(self, listener: Connection, receive: Receive, send: Send, language: Language) -> None:
        await begin(send)
        self._listeners[listener] = language
        try:
            listener.offer(BEAT)  # from here on, the listener knows that it misses nothing
            await until_it_leaves(receive)
        finally:
            del self._listeners[listener]

    def _send(self, name: str, facts: dict[str, object]) -> None:
        chunks = {
            language: chunk(b"event: %s\ndata: %s\n\n" % (name.encode(), language.to_json(facts)))
            for language in set(self._listeners.values())
        }
        for listener, language in self._listeners.items():
            if not listener.offer(chunks[language]):
                listener.transport.abort()
        self._site.hall.publish(name, ENGLISH.to_json(facts))
