"""The ASGI types and helpers that `asgi_front` and `stream` share."""

from collections.abc import Awaitable, Callable, MutableMapping
from typing import Any

from faro_table.errors import TooMany

Message = MutableMapping[str, Any]
Scope = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
App = Callable[[Scope, Receive, Send], Awaitable[None]]


class Quota:
    """`with quota:` takes one of a few places, or refuses at once. For the event loop alone."""

    def __init__(self, places: int, refusal: str) -> None:
        self._free = places
        self._refusal = refusal

    def __enter__(self) -> None:
        if not self._free:
            raise TooMany(self._refusal)
        self._free -= 1

    def __exit__(self, *_: object) -> None:
        self._free += 1


def start(status: int, kind: bytes, *headers: tuple[bytes, bytes]) -> Message:
    usual = [
        (b"content-type", kind),
        (b"cache-control", b"no-store"),
        (b"x-content-type-options", b"nosniff"),
    ]
    return {"type": "http.response.start", "status": status, "headers": [*usual, *headers]}


async def send_json(send: Send, status: int, body: bytes, *headers: tuple[bytes, bytes]) -> None:
    await send(start(status, b"application/json", (b"content-length", b"%d" % len(body)), *headers))
    await send({"type": "http.response.body", "body": body})
