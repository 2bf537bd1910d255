"""What every page and route can reach, and the guards on the dealer's and the organiser's."""

from collections.abc import Callable
from dataclasses import InitVar, dataclass, field
from functools import wraps
from typing import ParamSpec, TypeVar, cast

from flask import Response, current_app, redirect, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, ValidationError

from faro_table.config import Config
from faro_table.devices.factory import DeviceFactory, Devices
from faro_table.devices.reader_search import ReaderSearch
from faro_table.errors import Forbidden, Malformed, quote
from faro_table.hall.hall import Hall
from faro_table.journal.folder import DataFolder
from faro_table.language.text import Text
from faro_table.settings.live import LiveSettings
from faro_table.table.table import Table
from faro_table.web.api.restoring import Restoring
from faro_table.web.auth.access import DEALER_COOKIE, SEAT_COOKIE, Access, NotLoggedIn
from faro_table.web.auth.login_record import Role
from faro_table.web.pages.practice import Practices

P = ParamSpec("P")
Model = TypeVar("Model", bound=BaseModel)

_COOKIE_SECONDS = 30 * 24 * 3600


@dataclass(eq=False)
class Site:
    """`config` and `devices` are replaced when settings change, so look them up at each request."""

    table: Table
    access: Access
    folder: DataFolder
    config: Config
    skip_pin: bool = False
    """Whoever opens the dealer's page is the dealer. Only for the demo, on loopback."""
    given_devices: InitVar[Devices | None] = None
    practices: Practices = field(default_factory=Practices)
    settings: LiveSettings = field(init=False)
    """Only a whole running table has them."""
    reader_search: ReaderSearch = field(init=False)
    restoring: Restoring | None = None
    """Only a table that can be restarted has this."""
    best_port: int = 0
    """For the addresses that are given out: 80 if the server has it, and else its own."""

    def __post_init__(self, given_devices: Devices | None) -> None:
        self.devices = given_devices or DeviceFactory(self.folder).make(Config())
        self.hall = Hall(self.table, self.folder.path)


def site() -> Site:
    return cast(Site, current_app.extensions["faro"])


def is_dealer() -> bool:
    return site().access.is_dealer(request.cookies.get(DEALER_COOKIE))


def is_organiser() -> bool:
    """True of the dealer too, where the organiser has no PIN apart."""
    return site().access.is_organiser(request.cookies.get(DEALER_COOKIE))


def seat_token() -> str | None:
    """The token of the calling phone, if the dealer has admitted it."""
    token = request.cookies.get(SEAT_COOKIE)
    return token if token and site().table.player_of(token) else None


def dealer_only(view: Callable[P, ResponseReturnValue]) -> Callable[P, ResponseReturnValue]:
    """Sends a browser to the login page, and refuses any other caller: 403 for a player, else 401."""
    return _guarded(view, Role.DEALER)


def organiser_only(view: Callable[P, ResponseReturnValue]) -> Callable[P, ResponseReturnValue]:
    """Like `dealer_only`. Where the organiser has a PIN, the dealer is asked for it, or gets 403."""
    return _guarded(view, Role.ORGANISER)


_ONLY = {
    Role.DEALER: Text("Only the dealer can do that."),
    Role.ORGANISER: Text("Only the organiser can do that."),
}
_LOG_IN = {
    Role.DEALER: Text("Log in as the dealer first."),
    Role.ORGANISER: Text("Log in as the organiser first."),
}


def require(role: Role) -> None:
    if not _has(role):
        who = site().access.highest_role if role is Role.ORGANISER else role
        if is_dealer():
            raise Forbidden(
                Text("Only the organiser can do that. Give their PIN under Menu → Settings first.")
            )
        if seat_token():
            raise Forbidden(_ONLY[who])
        raise NotLoggedIn(_LOG_IN[who])


def _has(role: Role) -> bool:
    return is_organiser() if role is Role.ORGANISER else is_dealer()


def _guarded(view: Callable[P, ResponseReturnValue], role: Role) -> Callable[P, ResponseReturnValue]:
    @wraps(view)
    def guarded(*args: P.args, **kwargs: P.kwargs) -> ResponseReturnValue:
        if not _has(role) and request.method == "GET" and wants_a_page():
            asked = role if role is site().access.highest_role is Role.ORGANISER else None
            return redirect(url_for("login.login_page", next=request.path, role=asked))
        require(role)
        return view(*args, **kwargs)

    return guarded


def wants_a_page() -> bool:
    return "/api/" not in request.path and "text/html" in request.accept_mimetypes.values()


def set_cookie(response: Response, name: str, value: str) -> Response:
    response.set_cookie(name, value, max_age=_COOKIE_SECONDS, httponly=True, samesite="Lax")
    return response


def json_body() -> bytes:
    if not request.is_json:
        raise Malformed("Send the body as JSON, with Content-Type: application/json.")
    return request.get_data()


def body_as(model: type[Model]) -> Model:
    """The request's JSON body, or a 400 that says what is wrong with it."""
    try:
        return model.model_validate_json(json_body())
    except ValidationError as error:
        raise malformed(error) from None


def malformed(error: ValidationError) -> Malformed:
    first = error.errors(include_url=False, include_input=False)[0]
    if first["type"] == "union_tag_not_found":
        return Malformed('The body has no "type". Say which action it is, such as "deal".')
    where = quote(first["loc"][-1]) if first["loc"] else "The body"
    return Malformed(f"{where} is not right: {first['msg'].removeprefix('Value error, ')[:400].rstrip('.')}.")
