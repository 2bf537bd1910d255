"""The hall's tables, and the organiser's taps that change which is which."""

from typing_extensions import TypedDict

from faro_table.appliance.own_addresses import own_addresses
from faro_table.game.book.prizes import Prizes
from faro_table.hall.broker import LISTENER, listeners_password
from faro_table.hall.outlook import Member
from faro_table.hall.settings import USUAL_PORT
from faro_table.web.routes import Body, Routes, Who
from faro_table.web.site import site

routes = Routes("hall")


class HallTableView(TypedDict):
    name: str
    online: bool


class HallGuestView(TypedDict):
    name: str
    result: int


class HallView(TypedDict):
    tables: list[HallTableView]
    guests: list[HallGuestView]


class MemberView(HallTableView):
    id: str
    here: bool
    head: bool
    awaited: bool
    words: str


class HallTablesView(TypedDict):
    in_hall: bool
    tables: list[MemberView]
    joinable: list[MemberView]
    """The tables at another event, which this table could join."""
    troubles: list[str]
    warning: str | None
    """Why prizes should wait."""
    doubts_to_check: list[str]
    """At the head table, the warnings that last until the organiser has checked them."""
    head_fault: str | None
    """Why the cashier's entries cannot be saved from here."""
    stood_down: bool
    broker: str | None
    """How to reach the broker, if this table runs it."""


class ChosenTable(Body):
    table: str


class ChosenDoubt(Body):
    words: str


@routes.blueprint.app_template_global()
def in_hall() -> bool:
    return site().config.hall.in_hall


@routes.get("/api/hall", Who.ANYONE, shared=True)
def hall() -> HallView:
    """The event's tables, and its guests with the best result first."""
    standings = site().table.standings
    guests = () if Prizes(standings).are_secret else standings.guests
    return {
        "tables": [{"name": member.name, "online": member.online} for member in site().hall.members],
        "guests": [{"name": guest.name, "result": guest.result} for guest in guests],
    }


@routes.get("/api/hall/tables", Who.ORGANISER)
def tables() -> HallTablesView:
    """What the organiser's pages show of the hall. It may change with those pages."""
    hall, standings = site().hall, site().table.standings
    seated = {play.life.table: play.seated for play in standings.plays}
    unsure = hall.troubles or standings.warnings
    return {
        "in_hall": in_hall(),
        "tables": [_view(member, _in_words(member, seated.get(member.id, 0))) for member in hall.members],
        "joinable": [
            _view(member, "At another event.") for member in hall.strangers if member.id in hall.joinable
        ],
        "troubles": hall.troubles,
        "warning": "Some results may be old or missing: see the warnings above." if unsure else None,
        "doubts_to_check": hall.doubts_to_check,
        "head_fault": hall.head_fault,
        "stood_down": hall.stood_down,
        "broker": _broker_in_words(),
    }


@routes.post("/api/hall/head", Who.ORGANISER)
def take_head() -> HallTablesView:
    """Make this table the head, which takes the cashier's and the organiser's entries."""
    site().hall.exchange.take_head()
    return tables()


@routes.post("/api/hall/join", Who.ORGANISER)
def join(body: ChosenTable) -> HallTablesView:
    """Take this table, with its guests, to the event that another table is at."""
    site().hall.exchange.join(body.table)
    return tables()


@routes.post("/api/hall/retire", Who.ORGANISER)
def retire(body: ChosenTable) -> HallTablesView:
    """Stop waiting for a table that is gone for good. Its last known results still count."""
    site().hall.exchange.retire(body.table)
    return tables()


@routes.post("/api/hall/checked", Who.ORGANISER)
def mark_as_checked(body: ChosenDoubt) -> HallTablesView:
    """End one of `doubts_to_check`. The report still tells of it."""
    site().hall.exchange.mark_as_checked(body.words)
    return tables()


@routes.post("/api/hall/new-table", Who.ORGANISER)
def become_new_table() -> HallTablesView:
    """Use this Pi as one more table, after a spare has taken its place."""
    site().hall.exchange.become_new_table()
    return tables()


def _view(member: Member, words: str) -> MemberView:
    return {
        "id": member.id,
        "name": member.name,
        "online": member.online,
        "here": member.here,
        "head": member.head,
        "awaited": member.awaited,
        "words": words,
    }


def _in_words(member: Member, seated: int) -> str:
    head = "It is the head table. " if member.head else ""
    if not member.online:
        return f"{'Gone for good' if member.retired else 'Out of touch'}. {head}Its last known results count."
    return f"{'This table' if member.here else 'In touch'}. {head}Players seated: {seated}."


def _broker_in_words() -> str | None:
    port, password = site().hall.broker_port, site().config.hall.password
    if not (port and password):
        return None
    ending = "" if port == USUAL_PORT else f":{port}"
    addresses = " or ".join(host + ending for host in own_addresses()) or f"this Pi’s address{ending}"
    return (
        f"At each other table, give the address {addresses}, and the hall’s password. "
        f"A listening program logs in as “{LISTENER}”, with the password {listeners_password(password)}"
    )
