"""The hall: its leaderboard for anyone, and its tables for the organiser."""

from flask import Blueprint
from typing_extensions import TypedDict

from faro_table.hall.parts import Part, disputed_counts
from faro_table.web.api.bodies import Body
from faro_table.web.api.described import ANYONE, described
from faro_table.web.site import body_as, organiser_only, site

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


class HallPartView(HallTableView):
    key: str
    words: str


class HallTablesView(TypedDict):
    tables: list[HallPartView]
    troubles: list[str]
    warning: str | None
    """Why prizes should wait."""


class TableToRemove(Body):
    key: str


@hall_pages.app_template_global()
def in_hall() -> bool:
    return site().config.hall.broker is not None


@hall_pages.get("/api/hall")
@described("The event's tables, and its guests with the best result first.", who=ANYONE)
def hall() -> HallView:
    return {
        "tables": [{"name": each.name, "online": each.online} for each in site().hall.tables],
        "guests": [{"name": each.name, "result": each.result} for each in site().table.standings.guests],
    }


@hall_pages.get("/api/hall/tables")
@described("What Close up shows of the hall. It may change with that page.")
@organiser_only
def tables() -> HallTablesView:
    parts, troubles = site().hall.tables, site().hall.troubles
    whole = not troubles and all(each.online for each in parts) and not any(disputed_counts(parts))
    return {
        "tables": [
            {"key": each.key, "name": each.name, "online": each.online, "words": _in_words(each)}
            for each in parts
        ],
        "troubles": troubles,
        "warning": None if whole else "Some results may be old or missing: see the warnings above.",
    }


@hall_pages.post("/api/hall/remove")
@described("Stop counting a table that is out of touch, until it comes back.", body=TableToRemove)
@organiser_only
def remove() -> HallView:
    site().hall.remove(body_as(TableToRemove).key)
    return hall()


def _in_words(part: Part) -> str:
    seated = f"Players seated: {len(part.book.racks)}."
    if part.here:
        return f"This table. {seated}"
    return (
        f"In touch. {seated}"
        if part.online
        else "Out of touch, or at another event. It counts as last heard."
    )
