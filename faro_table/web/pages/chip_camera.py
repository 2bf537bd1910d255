"""The chip camera's set-up page, and its pictures. None of them is public."""

from typing import TYPE_CHECKING, cast

from flask import Response, render_template
from typing_extensions import TypedDict

from faro_table.chip_camera import pictures
from faro_table.chip_camera.reading import COLOURS
from faro_table.chip_camera.settings import CHIP_CAMERA
from faro_table.chip_camera.setup import NOT_SET_UP, Colour, Colours, SetUp, Touches
from faro_table.errors import Refused
from faro_table.game.spots import is_simple
from faro_table.shoe.camera.picture_store import find_picture
from faro_table.web.pages.camera import as_jpeg
from faro_table.web.routes import Body, Nothing, Routes, Who, caller_is
from faro_table.web.site import site

# These load OpenCV, so the routes import what they need only once there is a camera.
if TYPE_CHECKING:
    from faro_table.chip_camera.device import ChipCamera

_SHOWN_SIDE = 1280

routes = Routes("chip_camera")


class CardTouches(Body):
    touches: Touches | None


class ChipColours(Body):
    colours: Colours


class FoundLayoutView(TypedDict):
    """Where the layout is in a picture, in pixels."""

    size: list[int]
    outlines: dict[str, list[list[int]]]
    """The corners of each card and of the high-card bar. It is empty if the cards were not found."""
    advice: list[str]


class ChipColourView(TypedDict):
    name: str
    value: int
    player: str


class ChipSetUpView(TypedDict):
    live: bool
    fault: str | None
    empty: FoundLayoutView | None
    has_sample: bool
    colours: list[ChipColourView]


@routes.get("/chip-camera", Who.DEALER)
def page() -> str:
    return render_template("chip_camera.html", colours=COLOURS, organiser=caller_is(Who.ORGANISER))


@routes.get("/chip-camera/live.jpg", Who.DEALER)
def live() -> Response:
    from faro_table.vision.pictures import jpeg

    picture = _camera().picture
    return Response(status=204) if picture is None else as_jpeg(jpeg(picture, _SHOWN_SIDE))


@routes.get("/chip-camera/empty.jpg", Who.DEALER)
def empty_layout() -> Response:
    return as_jpeg(_camera().setup.empty)


@routes.get("/chip-camera/pictures/<name>", Who.DEALER)
def picture_of_a_turn(name: str) -> Response:
    return as_jpeg(find_picture(site().folder.path, name, pictures.FOLDER))


@routes.get("/api/chip-camera", Who.DEALER)
def status() -> ChipSetUpView:
    """How far the chip camera's set-up has come."""
    camera = _camera() if site().devices.named[CHIP_CAMERA].fitted else None
    setup = camera.setup if camera else SetUp()
    health = site().table.snapshot.dealer.devices.get(CHIP_CAMERA)
    return {
        "live": camera is not None and camera.picture is not None,
        "fault": health["message"]
        if health and not health["ok"] and health["message"] != NOT_SET_UP
        else None,
        "empty": _found(setup.empty, setup.touches) if setup.empty else None,
        "has_sample": setup.sample is not None,
        "colours": [_colour(colour) for colour in setup.colours],
    }


@routes.get("/api/chip-camera/aim", Who.DEALER)
def aim() -> FoundLayoutView:
    """Where the layout is in the live picture, and how to aim the camera better."""
    return _found(_camera().photograph(), None)


@routes.post("/api/chip-camera/empty", Who.DEALER)
def take_empty() -> Nothing:
    """Take the picture of the empty layout. The sample must then be shown again."""
    _camera().take_empty()
    return {}


@routes.post("/api/chip-camera/cards", Who.DEALER)
def place_cards(body: CardTouches) -> Nothing:
    """Say at which pixels of the empty layout some cards are. With null, the camera finds them by itself."""
    _camera().place_cards(body.touches)
    return {}


@routes.post("/api/chip-camera/sample", Who.DEALER)
def take_sample(body: ChipColours) -> Nothing:
    """Take the picture of the sample, which has these colours from the ace onwards."""
    _camera().take_sample(body.colours)
    return {}


@routes.post("/api/chip-camera/colours", Who.DEALER)
def choose_colours(body: ChipColours) -> Nothing:
    """Give each colour its value or its player."""
    _camera().choose_colours(body.colours)
    return {}


def _camera() -> "ChipCamera":
    if not (device := site().devices.named[CHIP_CAMERA]).fitted:
        raise Refused("This table has no chip camera. Choose a camera first.")
    return cast("ChipCamera", device)


def _found(jpeg: bytes, touches: Touches | None) -> FoundLayoutView:
    from faro_table.chip_camera.calibration import survey_of

    size, layout, advice = survey_of(jpeg, touches)
    outlines = layout.outlines() if layout else {}
    return {
        "size": list(size),
        "outlines": {
            str(spot): corners.round().astype(int).tolist()
            for spot, corners in outlines.items()
            if is_simple(spot)
        },
        "advice": advice,
    }


def _colour(colour: Colour) -> ChipColourView:
    return {"name": colour.name, "value": colour.value, "player": colour.player}
