"""The dealer's Setup page: `doctor` for a running table, the table card, backups, and shutting down."""

from dataclasses import asdict
from urllib.parse import urlsplit

from flask import Response, render_template, request

from faro_table.appliance import card, checks
from faro_table.appliance.hotspot import ADDRESS
from faro_table.appliance.power import PowerSwitch
from faro_table.appliance.wifi import Wifi
from faro_table.casekeeper.colours import WALK_WORDS
from faro_table.errors import Refused
from faro_table.journal import losses, portable
from faro_table.table.branding_view import face_view
from faro_table.table.view import Json
from faro_table.web.addresses import addresses, url_of
from faro_table.web.language import language
from faro_table.web.routes import (
    Nothing,
    Routes,
    Who,
    caller_is,
)
from faro_table.web.site import site

TRYING_SECONDS = 30
EVERYWHERE = "0.0.0.0"


routes = Routes("setup")


@routes.get("/setup", Who.DEALER)
def page() -> str:
    devices = site().devices
    return render_template(
        "setup.html",
        shoe=devices.shoe,
        has_lamps=devices.lamps.fitted,
        walk={"words": WALK_WORDS, "remedy": devices.lamps.walk_remedy},
        buttons=devices.buttons,
        trying_seconds=TRYING_SECONDS,
        organiser=caller_is(Who.ORGANISER),
        restoring=site().restoring,
        upload={"bytes": portable.MOST_BYTES, "limit": portable.LIMIT},
        can_shut_down=PowerSwitch.from_environment().request is not None,
    )


@routes.get("/setup/table-card.svg", Who.DEALER, translated=True)
def table_card() -> Response:
    wifi = Wifi.from_environment()
    hotspot = None if wifi.at_venue else wifi.hotspot
    url = url_of(ADDRESS, site().best_port) if hotspot else _reached_at()
    face = face_view(site().table.state.face)
    return Response(card.draw(url, hotspot, face, language()), mimetype="image/svg+xml")


@routes.get("/api/setup", Who.DEALER)
def status() -> Json:
    """How each device is, and the presses of each button."""
    table, buttons = site().table, site().devices.buttons
    desk, trial = table.snapshot.desk, site().devices.shoe.trial
    restoring = site().restoring
    return {
        "restores": restoring.count if restoring else 0,
        "restored": restoring.outcome if restoring else "",
        "losses": [loss.words for loss in losses.current(site().folder)],
        "devices": desk["devices"],
        "notices": desk["notices"],
        "dealing": table.state.dealing,
        "shoe": {
            "heard": trial.said,
            "count": trial.count,
            "must_ask": trial.must_ask,
            "asked": trial.asked,
        },
        "trying": buttons.trying,
        "buttons": {
            press: {"down": switch.closed, "presses": switch.presses}
            for press, switch in buttons.switches.items()
        },
    }


@routes.post("/api/setup/check", Who.DEALER)
def check() -> Json:
    """Check the free disk, the time to commit and the power supply."""
    return {"findings": [asdict(finding) for finding in checks.computer(site().folder.path)]}


@routes.post("/api/setup/shoe", Who.DEALER)
def try_shoe() -> Nothing:
    """Name the next card that is read between deals in /api/setup, even where the soda is hidden."""
    if site().table.state.dealing:
        raise Refused("A deal is under way. Try the shoe when it has ended.")
    site().devices.shoe.trial.ask()
    return {}


@routes.post("/api/setup/walk", Who.DEALER)
def walk() -> Nothing:
    """Light each lamp in turn. The next card cuts it short."""
    device = site().devices.lamps
    if not device.fitted:
        raise Refused("This table has no lamps. Choose their kind in Settings.")
    device.walk()
    return {}


@routes.post("/api/setup/buttons", Who.DEALER)
def try_buttons() -> Nothing:
    """For half a minute, count the buttons' presses and act on none."""
    device = site().devices.buttons
    if not device.fitted:
        raise Refused("This table has no buttons. Turn them on in Settings.")
    device.try_out(TRYING_SECONDS)
    return {}


@routes.post("/api/setup/shutdown", Who.ORGANISER)
def shut_down() -> Nothing:
    """Turn the Pi off. Only the installed service can."""
    PowerSwitch.from_environment().shut_down()
    return {}


def _reached_at() -> str:
    """The address that the dealer used, unless some phones could not look it up or reach it."""
    host, here = urlsplit(request.host_url).hostname or "", site()
    if host in ("localhost", "127.0.0.1", "::1") and here.config.web.host == EVERYWHERE:
        return addresses(EVERYWHERE, here.best_port)[0].rstrip("/")
    if request.server and (host == request.server[0] or host.endswith(".local")):
        return url_of(request.server[0], here.best_port)
    return request.host_url.rstrip("/")
