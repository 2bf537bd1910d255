"""The cashier's page, and the routes that give an event's guests and its prizes."""

from flask import Blueprint, render_template, request

from faro_table.game.commands import MAX_NAME
from faro_table.game.guests.search import search
from faro_table.game.guests.standings import Guest
from faro_table.game.names import tidy_name
from faro_table.game.rules import MAX_CHIPS
from faro_table.hall.hall import Hall
from faro_table.hall.parts import disputed_counts
from faro_table.table.newcomers import numbered
from faro_table.web.api.described import ANYONE, described
from faro_table.web.api.guest_views import (
    GuestsQuery,
    GuestsView,
    GuestView,
    PrizesView,
    guest_view,
    leader_view,
    raffle_view,
)
from faro_table.web.site import dealer_only, site

MOST_LISTED = 100
MOST_LEADERS = 10

cashier_pages = Blueprint("cashier", __name__)


@cashier_pages.get("/cashier")
@dealer_only
def cashier() -> str:
    return render_template("cashier.html", longest_name=MAX_NAME, most_chips=MAX_CHIPS)


@cashier_pages.get("/api/guests")
@described("The event's guests, each with their one figure.", query=GuestsQuery)
@dealer_only
def guests() -> GuestsView:
    table, typed = site().table, request.args.get("find", "")[: 2 * MAX_NAME]
    standings = table.standings
    everyone, found, exact = standings.guests, search(standings, typed), standings.find(typed)
    players = {guest.names: name for name in table.state.players if (guest := standings.find(name))}

    def view(guest: Guest) -> GuestView:
        return guest_view(guest, players.get(guest.names))

    return {
        "guests": [view(guest) for guest in found[:MOST_LISTED]],
        "more": max(0, len(found) - MOST_LISTED),
        "exact": view(exact) if exact else None,
        "free_name": numbered(tidy_name(typed), standings.find) if exact else None,
        "total": len(everyone),
        "counted": sum(guest.counted for guest in everyone),
        "seated": sum(guest.seated and not guest.counted for guest in everyone),
        "tickets_owed": sum(max(0, (guest.tickets or 0) - guest.handed) for guest in everyone),
        "chips_per_ticket": standings.chips_per_ticket,
        "starting_chips": standings.starting_chips,
        "needs_starting_chips": any(guest.chips and not guest.bought for guest in everyone),
        "warnings": _warnings(site().hall),
    }


def _warnings(hall: Hall) -> list[str]:
    silent = (
        f"{name} is out of touch, so its play and its counts may be missing here."
        for name in hall.out_of_touch
    )
    return [*silent, *disputed_counts(hall.tables)]


@cashier_pages.get("/api/prizes")
@described("The leading guests, and the newest raffle.", who=ANYONE)
def prizes() -> PrizesView:
    state, standings = site().table.state, site().table.standings
    shown, raffle = standings.prizes_shown, None
    if shown is None:
        shown = bool(standings.guests) and not any(guest.seated for guest in standings.guests)
    if standings.raffles:
        raffle = raffle_view(standings.raffles[-1], outdated=standings.raffles[-1].left != standings.entrants)
    return {
        "shown": shown and not state.dealing,
        "leaders": [leader_view(guest) for guest in standings.guests[:MOST_LEADERS]],
        "raffle": raffle,
        "out_of_touch": site().hall.out_of_touch,
    }
