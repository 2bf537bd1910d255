"""The hall: its leaderboard for anyone, and its tables for the organiser."""

from flask import Blueprint
from typing_extensions import TypedDict

from faro_table.web.described import ANYONE, described
from faro_table.web.site import site

hall_pages = Blueprint("hall", __name__)


class HallTableView(TypedDict):
    name: str
    online: bool


class HallGuestView(TypedDict):
    name: str
    result: int


class HallView(TypedDict):
    tables: list[HallTableView]
    guests: list[HallGuestView]


@hall_pages.get("/api/hall")
@described("The event's tables, and its guests with the best result first.", who=ANYONE)
def hall() -> HallView:
    return {
        "tables": [{"name": each.name, "online": each.online} for each in site().hall.tables],
        "guests": [{"name": each.name, "result": each.result} for each in site().table.standings.guests],
    }
