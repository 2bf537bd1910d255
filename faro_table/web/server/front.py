"""Takes each request before Flask does. It refuses bad ones early, and reserves threads for the dealer."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from typing import Any, cast
from urllib.parse import parse_qs

from a2wsgi import WSGIMiddleware
from flask import Flask
from werkzeug.http import parse_cookie

from faro_table.errors import FaroError, Malformed
from faro_table.files import MIB
from faro_table.journal import portable
from faro_table.language.catalogue import ENGLISH, Language, find
from faro_table.language.text import Text
from faro_table.reports import logos
from faro_table.table.table import Table
from faro_table.web.api.failures import body_of, status_of
from faro_table.web.auth.access import DEALER_COOKIE, SEAT_COOKIE, NotLoggedIn
from faro_table.web.auth.origins import check_origin
from faro_table.web.auth.sharing import answer_preflight, may_read, shared_with
from faro_table.web.server.asgi import App, Message, Quota, Receive, Scope, Send, send_json
from faro_table.web.server.connection import Connection
from faro_table.web.server.events import Events
from faro_table.web.server.probes import answer_probe
from faro_table.web.server.stream import Pick, Streams
from faro_table.web.site import Site

MOST_BODY_BYTES = 64 * 1024
SMALL_BODY_BYTES = 2048
"""No page of the room sends more. Only a few larger bodies from strangers are waited for at once."""
EVENTS = "/api/events"
UPLOADS = "/api/decks"
"""Under here the dealer may send a whole deck file."""
ORGANISERS_UPLOADS = {"/api/restore/check": portable.MOST_BYTES, "/api/face/logo": logos.MOST_BYTES}
"""Here the organiser may send a whole backup, or a picture."""

_LIMITS = {
    MOST_BODY_BYTES: "64 KiB for a request body",
    MIB + MOST_BODY_BYTES: "1 MiB for a deck file",
    portable.MOST_BYTES: portable.LIMIT,
    logos.MOST_BYTES: logos.LIMIT,
}
_BUSY = Text("The table is busy. Try again in a moment.")


class WorkerPool:
    """Threads for one kind of caller, so that many callers of one kind never delay another kind."""

    def __init__(self, app: Flask, threads: int, most_waiting: int) -> None:
        self._app = cast(App, WSGIMiddleware(cast(Any, app), workers=threads))
        self._waiting = Quota(most_waiting, _BUSY)

    async def serve(self, scope: Scope, body: bytes, send: Send) -> None:
        async def receive() -> Message:
            return {"type": "http.request", "body": body}

        framing = (b"content-length", b"transfer-encoding")
        headers = [pair for pair in scope["headers"] if pair[0] not in framing]
        with self._waiting:
            await self._app({**scope, "headers": [*headers, (framing[0], b"%d" % len(body))]}, receive, send)


class AsgiFront:
    def __init__(self, site: Site, app: Flask) -> None:
        self.site = site
        self._dealers, self._players, self._strangers = (
            WorkerPool(app, 6, 256),
            WorkerPool(app, 2, 256),
            WorkerPool(app, 2, 256),
        )
        self._large_bodies = Quota(16, _BUSY)
        self.streams = Streams(Events(site), lambda: site.devices.lamps.wait_until_lit())
        site.table.watch(self.streams.events.follow)
        self._views: dict[str, tuple[Table, Pick, bool]] = {}
        for api, table in (("/api", site.table), *((each.api, each.table) for each in site.practices.all)):
            self._views[f"{api}/dealer"] = table, lambda now: now, True
            table.watch(self.streams.changed)
        self._views["/api"] = site.table, lambda now: now.public, False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
        if may_read(scope, headers, self.site.config.web.origins):
            send = shared_with(headers["origin"], send)
            if scope["method"] == "OPTIONS":
                return await answer_preflight(send)
        try:
            await self._serve(scope, headers, receive, send)
        except FaroError as error:
            await send_json(send, status_of(error), body_of(error, _language_asked(scope)))

    async def _serve(self, scope: Scope, headers: dict[str, str], receive: Receive, send: Send) -> None:
        if await answer_probe(scope, headers.get("host", ""), send):
            return None
        check_origin(scope["method"], headers, {name.lower() for name in self.site.config.web.names})
        cookies = parse_cookie(headers["cookie"]) if "cookie" in headers else None
        is_dealer = partial(self.site.access.is_dealer, cookies.get(DEALER_COOKIE) if cookies else None)

        view, _, last = scope["path"].rpartition("/")
        if (last in ("state", "stream") and view in self._views) or scope["path"] == EVENTS:
            return await self._show(view, last, is_dealer, scope, receive, send)

        dealer = is_dealer()
        limit = MIB + MOST_BODY_BYTES if dealer and scope["path"].startswith(UPLOADS) else MOST_BODY_BYTES
        upload = ORGANISERS_UPLOADS.get(scope["path"])
        if upload and cookies and self.site.access.is_organiser(cookies.get(DEALER_COOKIE)):
            limit = upload
        promised = int(headers.get("content-length", limit if "transfer-encoding" in headers else 0))
        with self._large_bodies if SMALL_BODY_BYTES < promised <= limit and not dealer else nullcontext():
            body = await _whole_body(receive, limit, promised)
        seated = bool(cookies and self.site.table.player_of(cookies.get(SEAT_COOKIE, "")))
        pool = self._dealers if dealer else self._players if seated else self._strangers
        return await pool.serve(scope, body, send)

    async def _show(
        self, view: str, how: str, is_dealer: Callable[[], bool], scope: Scope, receive: Receive, send: Send
    ) -> None:
        table, pick, private = self._views[view]
        channel = self.streams.channel(table, pick, language := _language_asked(scope))
        if scope["method"] != "GET":
            wrong = FaroError("This address answers only to GET.", "method_not_allowed")
            await send_json(send, 405, body_of(wrong), (b"allow", b"GET"))
        elif private and not is_dealer():
            raise NotLoggedIn("Log in as the dealer first.")
        elif how == "state":
            await send_json(send, 200, channel.json)
        elif how == "events":
            with self.streams.place(is_dealer()):
                await self.streams.events.serve(Connection.of(scope), receive, send, language)
        else:
            with self.streams.place(is_dealer()):
                await channel.serve(Connection.of(scope), receive, send, is_dealer if private else None)


def _language_asked(scope: Scope) -> Language:
    asked = parse_qs(scope["query_string"].decode("latin-1")).get("lang")
    return (asked and find(asked[0])) or ENGLISH


async def _whole_body(receive: Receive, limit: int, promised: int) -> bytes:
    """Read here, so that a caller who stalls halfway holds no thread."""
    body, more = bytearray(), True
    too_large = promised > limit
    while more and not too_large:
        message = await receive()
        if message["type"] == "http.disconnect":
            raise Malformed(Text("The body did not arrive. Send it again."))
        body += message.get("body", b"")
        more, too_large = message.get("more_body", False), len(body) > limit
    if too_large:
        raise Malformed(f"The limit is {_LIMITS[limit]}.", "too_large")
    return bytes(body)
