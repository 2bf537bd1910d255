"""What the organiser has shown and told the chip camera: `chip-camera.json` in the data folder."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from faro_table.chip_camera.reading import COLOURS
from faro_table.game.names import tidy_name
from faro_table.game.rules import MAX_CHIPS
from faro_table.language.text import Text
from faro_table.state_file import StateFile

NOT_SET_UP = Text("It is not set up. Between deals, open Menu → Chip camera.")


def _known(name: str) -> str:
    if name not in COLOURS:
        raise ValueError(f"it should be one of {', '.join(COLOURS)}")
    return name


def _one_line(name: str) -> str:
    if not (tidy := tidy_name(name)).isprintable():
        raise ValueError("it should be one line of plain text")
    return tidy


ColourName = Annotated[str, AfterValidator(_known)]


class Colour(BaseModel):
    """One colour of chip, and what it stands for."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)

    name: ColourName
    value: int = Field(1, ge=1, le=MAX_CHIPS)
    player: Annotated[str, Field(max_length=40), AfterValidator(_one_line)] = ""
    """The one guest who plays with this colour. It is empty if anyone may."""


def _all_different(colours: tuple[Colour, ...]) -> tuple[Colour, ...]:
    if len({colour.name for colour in colours}) < len(colours):
        raise ValueError("it names a colour twice")
    return colours


Colours = Annotated[
    tuple[Colour, ...], Field(min_length=1, max_length=len(COLOURS)), AfterValidator(_all_different)
]
"""In the order of the sample: the first stands on the ace."""
_Pixel = Annotated[float, Field(ge=-10_000, le=10_000)]
Touches = Annotated[dict[Annotated[str, Field(max_length=8)], tuple[_Pixel, _Pixel]], Field(max_length=15)]
"""The pixel at the middle of some cards of the empty layout, as `find_layout` takes them."""


class SetUp(BaseModel):
    """Each step of the set-up fills in one more field. The pictures are JPEGs."""

    model_config = ConfigDict(
        frozen=True, serialize_by_alias=True, ser_json_bytes="base64", val_json_bytes="base64"
    )

    format: Literal[1] = 1
    empty: bytes | None = None
    touches: Touches | None = Field(None, alias="marks")
    """None unless the organiser has corrected the cards by touch."""
    sample: bytes | None = None
    colours: Colours = (Colour(name="white"), Colour(name="red", value=5), Colour(name="blue", value=10))

    def changed(self, **fields: object) -> "SetUp":
        return self.model_copy(update=fields)


def setup_file(data: Path) -> StateFile[SetUp]:
    return StateFile(data / "chip-camera.json", SetUp)


def forget_players(data: Path) -> None:
    """Take the guests' names out of the set-up, when their event is put away."""
    if setup := setup_file(data).load():
        colours = tuple(Colour(name=colour.name, value=colour.value) for colour in setup.colours)
        setup_file(data).save(setup.changed(colours=colours))
