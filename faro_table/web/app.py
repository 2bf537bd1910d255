"""The Flask application: every page, and every route but the state and its stream."""

from collections.abc import Callable, Iterable
from functools import cache, partial

from flask import Blueprint, Flask, Response, render_template
from werkzeug.exceptions import HTTPException, MethodNotAllowed
from werkzeug.routing import Rule

from faro_table.errors import FaroError
from faro_table.language.text import Text
from faro_table.web.api.failures import body_of, status_of
from faro_table.web.api.openapi import description
from faro_table.web.api.table import table_api
from faro_table.web.auth.login import login
from faro_table.web.language import choose_language, language, speak_languages
from faro_table.web.pages.branding import face_pages
from faro_table.web.pages.camera import camera_pages
from faro_table.web.pages.cashier import cashier_pages
from faro_table.web.pages.closing import closing_pages
from faro_table.web.pages.dealer import dealer_pages
from faro_table.web.pages.decks import decks_pages
from faro_table.web.pages.first_start import FIRST_START
from faro_table.web.pages.hall import hall_pages
from faro_table.web.pages.room import room_pages
from faro_table.web.pages.settings import settings_pages
from faro_table.web.pages.setup import setup_pages
from faro_table.web.pages.wifi import wifi_pages
from faro_table.web.site import Site, wants_a_page

_POLICY = (
    "default-src 'self'; img-src 'self' blob:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)


class _Rule(Rule):
    """Werkzeug compiles two `url_for` functions a route. Here each waits until it is first called."""

    def _compile_builder(self, append_unknown: bool = True) -> Callable[..., tuple[str, str]]:
        builder = cache(partial(super()._compile_builder, append_unknown))
        return lambda rule, /, **values: builder()(rule, **values)


def table_pages() -> list[Blueprint]:
    """The same whatever the devices are. A route looks its device up at each request."""
    return [
        dealer_pages,
        room_pages,
        cashier_pages,
        closing_pages,
        face_pages,
        hall_pages,
        settings_pages,
        setup_pages,
        wifi_pages,
        decks_pages,
        camera_pages,
        *FIRST_START,
    ]


def create_app(site: Site, blueprints: Iterable[Blueprint] = ()) -> Flask:
    app = Flask(__name__)
    app.url_rule_class = _Rule
    app.extensions["faro"] = site
    speak_languages(app)
    app.register_blueprint(table_api("api", site.table), url_prefix="/api")
    for number, practice in enumerate(site.practices.all):
        app.register_blueprint(table_api(f"practice_{number}", practice.table), url_prefix=practice.api)
    for blueprint in (login, description, *blueprints):
        app.register_blueprint(blueprint)
    app.jinja_env.globals["has_page"] = lambda name: name in app.blueprints and _in_menu(site, name)
    app.register_error_handler(FaroError, lambda error: _failure(error, status_of(error)))
    app.register_error_handler(HTTPException, _http_failure)
    app.after_request(_add_headers)
    return app


def _in_menu(site: Site, page: str) -> bool:
    has_camera = site.devices.shoe.extras.camera is not None
    return {"camera": has_camera, "decks": not has_camera}.get(page, True)


def _failure(error: FaroError, status: int) -> Response:
    if wants_a_page():
        choose_language()
        return Response(render_template("failure.html", message=error.message), status)
    return Response(body_of(error, language()), status, mimetype="application/json")


def _http_failure(error: HTTPException) -> Response:
    status = error.code or 500
    message = Text("There is nothing at this address.") if status == 404 else error.description or error.name
    response = _failure(FaroError(message, error.name.lower().replace(" ", "_")), status)
    if isinstance(error, MethodNotAllowed):
        response.headers["Allow"] = ", ".join(error.valid_methods or ())
    return response


def _add_headers(response: Response) -> Response:
    response.headers.setdefault("Content-Security-Policy", _POLICY)
    response.headers.setdefault("Cache-Control", "no-store")
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    return response
