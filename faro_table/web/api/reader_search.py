"""The routes that find the reader: they list the ports, and listen to one for a card."""

from pydantic import Field
from typing_extensions import TypedDict

from faro_table.devices.reader_search import Stage
from faro_table.settings.paths import MAX_PATH, check_paths
from faro_table.shoe.ports import keyboards, serial_ports
from faro_table.web.routes import (
    Body,
    Routes,
    Who,
)
from faro_table.web.site import site

routes = Routes("reader_search")


class PortToTry(Body):
    port: str = Field(max_length=MAX_PATH, description="A serial port, or a keyboard under /dev/input.")


class ReaderPortView(TypedDict):
    path: str
    description: str


class ReaderSearchView(TypedDict):
    ports: list[ReaderPortView]
    stage: Stage
    port: str
    words: str
    """What to do now, or how the search ended."""


@routes.get("/api/reader/search", Who.ORGANISER)
def search() -> ReaderSearchView:
    """The ports that may have a reader, and how the latest search stands."""
    return _view()


@routes.post("/api/reader/search", Who.ORGANISER)
def begin(body: PortToTry) -> ReaderSearchView:
    """Between deals, listen to a port for one card. A reader that is heard is put in use."""
    port = body.port.strip()
    check_paths({"shoe.port": port}, site().folder)
    site().reader_search.begin(port)
    return _view()


@routes.post("/api/reader/search/stop", Who.ORGANISER)
def stop() -> ReaderSearchView:
    """Stop listening, and leave the shoe as it was."""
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
