"""Letting the pages of listed origins read the public routes. No cookie is ever shared with them."""

from collections.abc import Collection, Mapping

from faro_table.web.server.asgi import Message, Scope, Send

PUBLIC = frozenset(f"/api/{name}" for name in ("state", "stream", "events", "hall", "audit", "chances"))

_PREFLIGHT = [
    (b"access-control-allow-methods", b"GET"),
    (b"access-control-allow-headers", b"cache-control, content-type, last-event-id"),
    (b"access-control-allow-private-network", b"true"),
]


def may_read(scope: Scope, headers: Mapping[str, str], origins: Collection[str]) -> bool:
    reading = scope["method"] in ("GET", "HEAD", "OPTIONS")
    return headers.get("origin") in origins and reading and scope["path"] in PUBLIC


def shared_with(origin: str, send: Send) -> Send:
    added = [(b"access-control-allow-origin", origin.encode()), (b"vary", b"Origin")]

    async def send_shared(message: Message) -> None:
        if message["type"] == "http.response.start":
            message = {**message, "headers": [*message["headers"], *added]}
        await send(message)

    return send_shared


async def answer_preflight(send: Send) -> None:
    await send({"type": "http.response.start", "status": 204, "headers": _PREFLIGHT})
    await send({"type": "http.response.body"})
