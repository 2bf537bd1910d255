"""Server-Sent Events, written straight to a connection."""

from faro_table.web.server.asgi import Receive, Send, start
from faro_table.web.server.connection import Connection


def chunk(text: bytes) -> bytes:
    """One piece of an HTTP body that is sent in chunks. An empty one ends the body."""
    return b"%x\r\n%s\r\n" % (len(text), text)


BEAT = chunk(b":\n\n")


async def begin(send: Send) -> None:
    await send(start(200, b"text/event-stream"))


async def until_it_leaves(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


def end(viewer: Connection) -> None:
    viewer.offer(chunk(b""))
    viewer.transport.close()
