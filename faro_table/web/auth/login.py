"""Logging in: the dealer or the organiser gives a PIN, and a player's phone asks for a seat."""

import re

from flask import Blueprint, Response, jsonify, redirect, render_template, request
from flask.typing import ResponseReturnValue
from pydantic import Field

from faro_table.errors import Unavailable
from faro_table.table.view_types import SeatView
from faro_table.web.api.answers import LoginView
from faro_table.web.api.bodies import Body
from faro_table.web.api.described import ANYONE, described
from faro_table.web.auth.access import DEALER_COOKIE, SEAT_COOKIE
from faro_table.web.auth.login_record import Role
from faro_table.web.language import translated_page
from faro_table.web.site import body_as, is_dealer, is_organiser, organiser_only, set_cookie, site

login = Blueprint("login", __name__)

_OWN_PATH = re.compile(r"(/[a-z0-9_-]+)+")


class Login(Body):
    pin: str = Field(max_length=256)


class AskForSeat(Body):
    name: str
    request: str | None = Field(
        default=None, max_length=3, description="The number that it had before a restart. Kept if it is free."
    )


@login.get("/login")
@translated_page
def login_page() -> ResponseReturnValue:
    wanted = request.args.get("next", "")
    next_page = wanted if _OWN_PATH.fullmatch(wanted) else "/"
    for_organiser = request.args.get("role") == site().access.highest_role == Role.ORGANISER
    if is_organiser() if for_organiser else is_dealer():
        return redirect(next_page)
    if site().skip_pin and not for_organiser:
        return set_cookie(Response("", 302, {"Location": next_page}), DEALER_COOKIE, site().access.cookie())
    return render_template(
        "login.html",
        next_page=next_page,
        numeric=site().access.numeric,
        for_organiser=for_organiser,
        first_pin=site().config.web.pin is None and not for_organiser,
        dealing=is_dealer(),
    )


@login.post("/api/login")
@described(
    "Set the cookie of the dealer or the organiser, by the PIN.", who=ANYONE, answer=LoginView, body=Login
)
def log_in() -> Response:
    held = request.cookies.get(DEALER_COOKIE)
    return _logged_in(site().access.log_in(body_as(Login).pin, request.remote_addr or "", held))


@login.post("/api/logout")
@described("End this login, for every copy of its cookie.", who=ANYONE, answer=LoginView)
def log_out() -> Response:
    _end_login()
    response = jsonify(dealer=False, organiser=False)
    response.delete_cookie(DEALER_COOKIE)
    return response


@login.post("/api/logout/organiser")
@described("End the organiser's login, and leave the caller logged in as the dealer.", answer=LoginView)
@organiser_only
def hand_back() -> Response:
    _end_login()
    return _logged_in(site().access.cookie(Role.DEALER))


def _logged_in(cookie: str) -> Response:
    answer = jsonify(dealer=True, organiser=site().access.is_organiser(cookie))
    return set_cookie(answer, DEALER_COOKIE, cookie)


def _end_login() -> None:
    try:
        site().access.log_out(request.cookies.get(DEALER_COOKIE))
    except Unavailable as error:
        site().table.notice(error.message)


@login.get("/api/seat")
@described("This phone's player, the request under which it waits, or why it left.", who=ANYONE)
def seat() -> SeatView:
    return site().table.seat_of(request.cookies.get(SEAT_COOKIE, ""))


@login.post("/api/seat")
@described("Ask the dealer for a seat.", who=ANYONE, answer=SeatView, body=AskForSeat)
def ask_for_seat() -> Response:
    table, asked, token = site().table, body_as(AskForSeat), request.cookies.get(SEAT_COOKIE, "")
    token = table.ask_for_seat(asked.name, request.remote_addr or "", token, asked.request)
    return set_cookie(jsonify(table.seat_of(token)), SEAT_COOKIE, token)


@login.post("/api/seat/cancel")
@described("Stop waiting for a seat.", who=ANYONE)
def stop_asking() -> SeatView:
    site().table.stop_asking(token := request.cookies.get(SEAT_COOKIE, ""))
    return site().table.seat_of(token)
