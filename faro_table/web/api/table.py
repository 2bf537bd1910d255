"""The routes that act on a table or ask about it. They serve the real table and the practice one alike."""

from flask import Blueprint, Response, request

from faro_table.errors import Malformed
from faro_table.game import commands as do
from faro_table.game.apply import apply
from faro_table.game.decide import decide
from faro_table.game.events import Corrected
from faro_table.game.guests.commands import OrganiserCommand
from faro_table.game.history import Action
from faro_table.language.text import Text
from faro_table.table.moves_view import lines_view
from faro_table.table.orders import Sender
from faro_table.table.table import Table
from faro_table.table.view_types import StateView
from faro_table.web.api.answers import PreviewView
from faro_table.web.api.described import described
from faro_table.web.api.history import add_history
from faro_table.web.api.requests import Command, parse_request
from faro_table.web.auth.access import NotLoggedIn, RateLimiter
from faro_table.web.auth.login_record import Role
from faro_table.web.language import language
from faro_table.web.site import dealer_only, is_dealer, json_body, require, seat_token, site


def table_api(name: str, table: Table) -> Blueprint:
    api = Blueprint(name, __name__)
    phones = RateLimiter(burst=60, seconds=0.1)

    @api.post("/commands")
    @described(
        "One action. Answers once it is on disk.", who=("dealer", "phone"), answer=StateView, body=Command
    )
    def commands() -> Response:
        token = None
        if not is_dealer():
            if (token := seat_token()) is None:
                raise NotLoggedIn(Text("Log in as the dealer, or ask the dealer for a seat."))
            phones.spend(token, Text("taps from one phone"))
        asked = parse_request(json_body())
        if isinstance(order := asked.order(), do.NewEvening | OrganiserCommand) and table is site().table:
            require(Role.ORGANISER)
        snapshot = table.submit(order, Sender(id=asked.id, seen=asked.seen, token=token))
        with_desk = token is None and "desk" in request.args
        shown = snapshot if with_desk else snapshot.public
        return Response(shown.json_in(language()), mimetype="application/json")

    @api.post("/preview")
    @described("Each player's difference under a correction, and the chips that it would move.", body=Command)
    @dealer_only
    def preview() -> PreviewView:
        order = parse_request(json_body()).order()
        if not isinstance(order, do.Correction):
            raise Malformed("Only fix, insert, remove and swap can be previewed.")
        events = decide(state := table.state, order)
        (corrected,) = (event for event in events if isinstance(event, Corrected))
        return {
            "differences": [{"player": name, "chips": chips} for name, chips in corrected.differences],
            "lines": lines_view(Action(0, order, events, state, apply(state, events))),
        }

    add_history(api, table)
    return api
