"""The room's side: the board, players' phones, and what they may ask. None of it needs a login."""

import io
from functools import lru_cache
from ipaddress import ip_address
from pathlib import Path
from typing import cast
from urllib.parse import urlsplit

import segno
from flask import Blueprint, Response, render_template, request

from faro_table.errors import Forbidden, Malformed, Refused, quote
from faro_table.game.bets import Place
from faro_table.game.chances import chances
from faro_table.game.deal import Deal
from faro_table.game.slip import chip_sizes, terms
from faro_table.game.spots import parse_spot
from faro_table.game.state import Player, State
from faro_table.journal.reader import read
from faro_table.language.text import Text
from faro_table.reports.deals import DealSummary, latest_deal_summary
from faro_table.reports.results import results
from faro_table.web.api.answers import (
    AuditView,
    ChancesQuery,
    ChancesView,
    JoinView,
    NoAuditView,
    ResultsView,
    ResultView,
    SlipView,
)
from faro_table.web.api.described import ANYONE, described
from faro_table.web.auth.access import SEAT_COOKIE
from faro_table.web.language import translated_page
from faro_table.web.server.addresses import addresses
from faro_table.web.site import site

room_pages = Blueprint("room", __name__)

_EVERYWHERE = ("0.0.0.0", "::")


@room_pages.get("/board")
@translated_page
def board() -> str:
    return render_template("board.html")


@room_pages.get("/overlay")
@translated_page
def overlay() -> str:
    return render_template("overlay.html")


@room_pages.get("/join")
@translated_page
def phone() -> str:
    return render_template("phone.html", chip_sizes=_chip_sizes(site().table.state))


@room_pages.get("/api/join")
def where_to_join() -> JoinView:
    """The address at which phones can join, or why they cannot."""
    try:
        return {"address": _join_address(), "problem": None}
    except Refused as error:
        return {"address": None, "problem": error.message}


@room_pages.get("/join.svg")
def join_code() -> Response:
    drawing = io.BytesIO()
    segno.make(_join_address(), micro=False).save(drawing, kind="svg", border=3, light="#fff", omitsize=True)
    return Response(drawing.getvalue(), mimetype="image/svg+xml")


@room_pages.get("/api/chances")
@described("A bet's exact chances on the next turn.", who=ANYONE, query=ChancesQuery)
def next_turn_chances() -> ChancesView:
    place = _place_asked("spot", "copper")
    state = site().table.state
    found = chances(place, state.live_deal() if state.dealing else Deal(0, state.rules))
    return {
        "win": str(found.win),
        "lose": str(found.lose),
        "split": str(found.split),
        "stand": str(found.stand),
        "edge": str(found.edge),
        "pays": found.pays,
    }


@room_pages.get("/api/audit")
@described("The account of the deal that has just ended. Otherwise `deal` is null.", who=ANYONE)
def audit() -> AuditView | NoAuditView:
    seal = site().table.snapshot.public.seal
    deal = _sealed(site().folder.journal, seal) if seal else None
    if deal is None or deal.seal is None:
        return {"deal": None}
    return {
        "deal": deal.number,
        "ending": deal.ending,
        "cards": len(deal.cards),
        "splits": deal.splits,
        "corrections": list(deal.corrections),
        "cards_undone": deal.cards_undone,
        "hash": deal.seal,
    }


@room_pages.get("/api/seat/results")
def seat_results() -> ResultsView:
    """What has become of this phone's bets in the latest deal, and why, newest first."""
    player = _own_player(state := site().table.state)
    return {"results": [cast(ResultView, told._asdict()) for told in results(state, player.name)]}


@room_pages.get("/api/seat/slip")
def slip_terms() -> SlipView:
    """What this phone may put on `spot` and `copper`: new chips, or its bet at `from` and `from_copper`."""
    public = site().table.snapshot.public
    player = _own_player(public.state)
    moving = _place_asked("from", "from_copper") if "from" in request.args else None
    found = terms(public.state, player, _place_asked("spot", "copper"), moving, held=public.frame.held)
    sizes = _chip_sizes(public.state)
    return {"least": found.least, "most": found.most, "hindrance": found.hindrance, "chip_sizes": sizes}


def _chip_sizes(state: State) -> list[int]:
    return chip_sizes(site().config.table.chip_sizes, state.rules_in_force)


def _own_player(state: State) -> Player:
    name = site().table.player_of(request.cookies.get(SEAT_COOKIE, ""))
    if name is None or (player := state.find(name)) is None:
        raise Forbidden(Text("This phone has no seat. Ask the dealer for one."))
    return player


def _place_asked(spot: str, copper: str) -> Place:
    """The place that the query gives under these two keys."""
    if (coppered := request.args.get(copper, "false")) not in ("true", "false"):
        raise Malformed(f"{copper} cannot be {quote(coppered)}. Use true or false.")
    return Place(parse_spot(request.args.get(spot, "")), coppered == "true")


@lru_cache(maxsize=1)
def _sealed(journal: Path, seal: str) -> DealSummary | None:
    """The summary of the deal that ended with this hash. It is cached, as many screens ask for it."""
    with read(journal) as reader:
        return latest_deal_summary(reader)


def _join_address() -> str:
    reached_at, _ = request.server or ("127.0.0.1", None)
    return join_address(site().config.web.host, reached_at, site().best_port)


def join_address(listening_on: str, reached_at: str, port: int) -> str:
    """The address for phones. It uses an IP address, since phones often cannot look up a local name.

    If the board is on another device, its address works. If it is on the table's own computer, find another.
    """
    if ip_address(reached_at).is_loopback and listening_on not in _EVERYWHERE:
        raise Refused(
            Text(
                "Phones cannot join: the table listens on this computer only. Start it with --host 0.0.0.0."
            ),
            "loopback_only",
        )
    address = addresses(listening_on if ip_address(reached_at).is_loopback else reached_at, port)[0]
    if ip_address(urlsplit(address).hostname or "").is_loopback:
        raise Refused(
            Text("Phones cannot join: the table is on no network. Connect it to the Wi-Fi."), "no_network"
        )
    return f"{address}join"
