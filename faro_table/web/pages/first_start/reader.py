"""The routes that find the reader: they list the ports, and listen to one for a card."""

from flask import Blueprint
from pydantic import Field
from typing_extensions import TypedDict

from faro_table.devices.reader_search import Stage
from faro_table.settings.paths import LONGEST, check_paths
from faro_table.shoe.ports import keyboards, serial_ports
from faro_table.web.api.bodies import Body
from faro_table.web.api.described import described
from faro_table.web.site import body_as, organiser_only, site

reader_search_pages = Blueprint("reader_search", __name__)


class PortToTry(Body):
    port: str = Field(max_length=LONGEST, description="A serial port, or a keyboard under /dev/input.")


class ReaderPortView(TypedDict):
    path: str
    description: str


class ReaderSearchView(TypedDict):
    ports: list[ReaderPortView]
    stage: Stage
    port: str
    words: str
    """What to do now, or how the search ended."""


@reader_search_pages.get("/api/reader/search")
@described("The ports that may have a reader, and how the latest search stands.")
@organiser_only
def search() -> ReaderSearchView:
    return _view()


@reader_search_pages.post("/api/reader/search")
@described(
    "Between deals, listen to a port for one card. A reader that is heard is put in use.", body=PortToTry
)
@organiser_only
def begin() -> ReaderSearchView:
    port = body_as(PortToTry).port.strip()
    check_paths({"shoe.port": port}, site().folder)
    site().reader_search.begin(port)
    return _view()


@reader_search_pages.post("/api/reader/search/stop")
@described("Stop listening, and leave the shoe as it was.")
@organiser_only
def stop() -> ReaderSearchView:
    site().reader_search.stop()
    return _view()


def _view() -> ReaderSearchView:
    latest = site().reader_search.latest
    ports = [
        *((port.path, port.description) for port in serial_ports()),
        *((port.path, f"{port.description}, which types like a keyboard") for port in keyboards()),
    ]
    return ReaderSearchView(
        ports=[ReaderPortView(path=path, description=description) for path, description in ports],
        stage=latest.stage,
        port=latest.port,
        words=latest.words,
    )
