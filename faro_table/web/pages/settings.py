"""The organiser's settings, over the API and as a page."""

from pathlib import Path

from flask import Blueprint, Response, jsonify, render_template, request
from pydantic import JsonValue, RootModel

from faro_table.settings.keys import RULES, all_values, as_toml, in_sections, without_secrets
from faro_table.settings.plugged_in import sticks, usb_cameras
from faro_table.shoe.ports import PortInfo, keyboards, serial_ports
from faro_table.table.view import Json
from faro_table.web.api.answers import PortView, SettingsPageView
from faro_table.web.api.described import described
from faro_table.web.api.settings_types import SettingsChange, SettingsOutcome, SettingsView
from faro_table.web.auth.access import DEALER_COOKIE
from faro_table.web.pages.settings_form import columns
from faro_table.web.site import body_as, is_organiser, organiser_only, set_cookie, site

settings_pages = Blueprint("settings", __name__)


@settings_pages.before_app_request
def catch_up() -> None:
    """However soon New deal is tapped, what waited for the last deal's end comes first."""
    site().settings.catch_up()


@settings_pages.get("/settings")
@organiser_only
def page() -> str:
    return render_template("settings.html", columns=columns())


@settings_pages.get("/api/settings/page")
@described("All that the Settings page shows. It may change with that page.")
@organiser_only
def page_view() -> SettingsPageView:
    settings = site().settings
    values, waiting = without_secrets(all_values(settings.chosen)), settings.waiting
    del values[RULES]  # they have a page of their own
    return {
        "values": values,
        "sources": {key: settings.source_of(key) for key in values},
        "waiting": waiting,
        "waiting_words": _waiting_in_words(waiting),
        "found": {
            "shoe.port serial": _offered(serial_ports()),
            "shoe.port keyboard": _offered(keyboards()),
            "camera.device usb": _offered(usb_cameras()),
            "backup.folder": _offered(sticks()),
        },
        "devices": site().table.snapshot.desk["devices"],
        "two_pins": site().config.web.organiser_pin is not None,
    }


@settings_pages.get("/api/settings")
@described("The settings, without the PINs. For the organiser.", answer=SettingsView)
@organiser_only
def settings() -> Json:
    return _sections()


@settings_pages.post("/api/settings")
@described("Change any of them. null gives the default.", answer=SettingsOutcome, body=SettingsChange)
@organiser_only
def change() -> Response:
    site().settings.change(body_as(RootModel[dict[str, JsonValue]]).root)
    return still_logged_in(jsonify(_outcome()))


@settings_pages.post("/api/settings/now")
@described("Make the changes to the shoe that are waiting for the deal's end.", answer=SettingsOutcome)
@organiser_only
def change_shoe_now() -> Json:
    site().settings.change_shoe_now()
    return _outcome()


@settings_pages.get("/api/settings.toml")
@described("The settings as a config file, without the PINs.", files=("application/toml",))
@organiser_only
def download() -> Response:
    attachment = {"Content-Disposition": 'attachment; filename="table.toml"'}
    return Response(as_toml(site().settings.chosen), mimetype="application/toml", headers=attachment)


def still_logged_in(response: Response) -> Response:
    """A new PIN ends the logins of its role. Whoever changed it gets a new one."""
    access = site().access
    if is_organiser():
        return response
    held = request.cookies.get(DEALER_COOKIE)
    return set_cookie(response, DEALER_COOKIE, access.cookie(access.highest_role, held))


def _sections() -> Json:
    config = site().settings.chosen
    rules = {RULES: {"preset": config.rules.preset, **config.rules.options}}
    return in_sections(without_secrets(all_values(config)) | rules)


def _outcome() -> Json:
    waiting = site().settings.waiting
    message = f"Saved. {_waiting_in_words(waiting)}" if waiting else "Saved, and in force."
    return _sections() | {"waiting": waiting, "message": message}


def _waiting_in_words(keys: list[str]) -> str:
    parts = sorted({"the house rules" if key == RULES else "the shoe" for key in keys})
    return f"The change to {' and '.join(parts)} waits until this deal is over." if keys else ""


def _offered(ports: list[PortInfo]) -> list[PortView]:
    return [{"path": port.path, "words": f"{port.description} ({Path(port.path).name})"} for port in ports]
