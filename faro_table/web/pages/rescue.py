"""The page that stands at every address while the table cannot start. No game is shown or played."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from threading import Event, Lock

from flask import Blueprint, Flask, render_template, request
from flask.typing import ResponseReturnValue

from faro_table.errors import Refused, Unavailable
from faro_table.table.view import Json
from faro_table.web.api.bodies import Body
from faro_table.web.api.failures import body_of, status_of
from faro_table.web.app import create_app
from faro_table.web.pages.bundle import download_logs
from faro_table.web.server.asgi import Receive, Scope, Send, send_json
from faro_table.web.server.front import AsgiFront
from faro_table.web.site import Site, body_as, is_organiser, organiser_only

_STILL_SERVED = ("/api/login", "/api/logout", "/api/rescue", "/api/logs")


@dataclass(frozen=True)
class WayOut:
    name: str
    label: str
    consequence: str
    take: Callable[[], object]


@dataclass(frozen=True)
class Trouble:
    """Anyone on the Wi-Fi can read it, so it holds no secret."""

    code: str
    title: str
    details: tuple[str, ...]
    way_out: WayOut
    retry_seconds: float = inf
    """For what may pass with no file being changed."""

    @property
    def words(self) -> str:
        return " ".join((f"{self.title}.", *self.details))


class TakeWayOut(Body):
    trouble: str | None = None
    """As the page gave it. If the trouble has changed since, nothing is done."""


class _Front(AsgiFront):
    """Answers the API itself, so that nothing of the site's empty table gets out."""

    def __init__(self, site: Site, app: Flask, refusal: Refused) -> None:
        super().__init__(site, app)
        self._refusal = refusal

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if "api" in scope["path"].split("/") and scope["path"] not in _STILL_SERVED:
            await send_json(send, status_of(self._refusal), body_of(self._refusal))
        else:
            await super().__call__(scope, receive, send)


def rescue_front(site: Site, trouble: Trouble, done: Event) -> AsgiFront:
    """`done` is set once the organiser has taken the way out."""
    pages, taking = Blueprint("rescue", __name__), Lock()
    refusal = Refused(f"The table has not started. {trouble.words}", trouble.code)

    @pages.before_app_request
    def page() -> ResponseReturnValue | None:
        if request.path in _STILL_SERVED or request.endpoint == "static":
            return None
        html = render_template(
            "rescue.html", trouble=trouble, refusal=refusal, access=site.access, logged_in=is_organiser()
        )
        return html, 200 if request.method in ("GET", "HEAD") else status_of(refusal)

    @pages.post("/api/rescue")
    @organiser_only
    def take_way_out() -> Json:
        if request.get_data() and body_as(TakeWayOut).trouble not in (None, refusal.message):
            raise Refused("The trouble is now another. Read the page again.", "stale")
        with taking:
            if not done.is_set():
                try:
                    trouble.way_out.take()
                except OSError as error:
                    raise Unavailable(f"The table’s disk refused: {error.strerror}.", "disk") from None
                done.set()
        return {}

    pages.add_url_rule("/api/logs", view_func=download_logs)
    return _Front(site, create_app(site, [pages]), refusal)
