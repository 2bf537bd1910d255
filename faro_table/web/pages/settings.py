"""The organiser's Settings page."""

from pathlib import Path
from typing import Literal

from flask import render_template
from typing_extensions import TypedDict

from faro_table.settings.keys import RULES, all_values, without_secrets
from faro_table.settings.plugged_in import sticks
from faro_table.shoe.ports import PortInfo, keyboards, serial_ports, usb_cameras
from faro_table.table.view_types import HealthView
from faro_table.web.api.settings import waiting_in_words
from faro_table.web.pages.settings_form import columns
from faro_table.web.routes import (
    Routes,
    Who,
)
from faro_table.web.site import site

routes = Routes("settings")


class PortView(TypedDict):
    path: str
    words: str


class SettingsPageView(TypedDict):
    values: dict[str, bool | float | str | list[int] | list[str] | None]
    """By keys such as `shoe.port`."""
    sources: dict[str, Literal["default", "file", "tablet"]]
    waiting: list[str]
    waiting_words: str
    found: dict[str, list[PortView]]
    """What is plugged in, by key, and where it matters, by the kind of device."""
    devices: dict[str, HealthView]
    two_pins: bool


@routes.get("/settings", Who.ORGANISER)
def page() -> str:
    return render_template("settings.html", columns=columns())


@routes.get("/api/settings/page", Who.ORGANISER)
def page_view() -> SettingsPageView:
    """All that the Settings page shows. It may change with that page."""
    settings = site().settings
    values, waiting = without_secrets(all_values(settings.chosen)), settings.waiting
    del values[RULES]  # they have a page of their own
    return {
        "values": values,
        "sources": {key: settings.source_of(key) for key in values},
        "waiting": waiting,
        "waiting_words": waiting_in_words(waiting),
        "found": {
            "shoe.port serial": _offered(serial_ports()),
            "shoe.port keyboard": _offered(keyboards()),
            "camera.device usb": _offered(usb_cameras()),
            "backup.folder": _offered(sticks()),
        },
        "devices": site().table.snapshot.desk["devices"],
        "two_pins": len(site().access.pins.roles) > 1,
    }


def _offered(ports: list[PortInfo]) -> list[PortView]:
    return [{"path": port.path, "words": f"{port.description} ({Path(port.path).name})"} for port in ports]
