"""The `[casekeeper]` and `[buttons]` sections of the config."""

import re
from collections import Counter
from typing import Annotated, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    PlainValidator,
    StringConstraints,
    field_validator,
    model_validator,
)

from faro_table.casekeeper.frame import LAMPS_PER_RANK
from faro_table.errors import Malformed
from faro_table.game.cards import RANKS, Rank

# SPI0, by BCM number. The kernel owns these five once `faro-table install` has turned SPI on.
DATA_PIN = 10
CLOCK_PIN = 11
LATCH_PIN = 8
SPI_PINS = frozenset({7, LATCH_PIN, 9, DATA_PIN, CLOCK_PIN})

IDLE_MILLIAMPS = 1
"""What a dark LED of a colour strip draws."""

UNUSED = "-"
"""In a row, one LED that is no lamp."""
MAX_UNUSED = 100
BACKWARDS = "<"
"""After a rank whose lamps are wired against the direction of their row."""

_ADDRESS = re.compile(r"(?:http://)?((?:[\w-]{1,63}\.)*[\w-]{1,63}(?::(\d{1,5}))?)/?", re.ASCII)
MAX_ADDRESS_LENGTH = 253


def _pin(value: object) -> int | None:
    if value is False or value is None:
        return None
    number = str(value).strip().upper().removeprefix("GPIO").strip()
    if number in map(str, range(2, 28)):
        return int(number)
    raise ValueError("Give a GPIO (BCM) number from 2 to 27, or false if nothing is fitted.")


Pin = Annotated[int | None, PlainValidator(_pin)]


class CasekeeperSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    type: Annotated[str, StringConstraints(to_lower=True)] = "none"
    """One of the kinds in `devices/registry.py`."""
    brightness: float = Field(default=0.5, ge=0.05, le=1)
    quiet: bool = False
    """Steady lamplight with no marks, for living-history events."""
    max_milliamps: int = Field(default=1500, ge=100, le=10_000)

    rows: tuple[str, ...] = ("A 2 3 4 5 6 7", "K Q J 10 9 8")
    """The ranks as the players see them. The strip starts at the left of the first row.

    A `-` is one unused LED, and `8<` is an eight that is wired against the direction of its row.
    """
    serpentine: bool = True
    """Every second row is wired from right to left."""
    offset: int = Field(default=0, ge=0, le=100)
    """Unused LEDs before the first lamp."""
    rank_gap: int = Field(default=0, ge=0, le=20)
    """Unused LEDs between the ranks of a row."""
    row_gap: int = Field(default=0, ge=0, le=40)
    """Unused LEDs between one row and the next."""

    address: str | None = Field(default=None, max_length=MAX_ADDRESS_LENGTH)
    """A WLED controller's name or IPv4 number, with `:port` if that is not DDP's own."""
    fine_dimming: bool = False
    """Use each LED's 5-bit level too. It suits an SK9822, but makes an APA102 flicker."""
    colour_order: Literal["bgr", "brg", "gbr", "grb", "rbg", "rgb"] = "bgr"
    led_milliamps: float = Field(default=8, gt=0, le=25)
    """What one plain LED on a shift register draws."""
    dimmer_pin: Pin = 18
    """Wired to the shift registers' output enable."""
    spi_hz: int = Field(default=1_000_000, ge=50_000, le=8_000_000)
    gpio_chip: int | None = Field(default=None, ge=0, le=99)
    """The N of /dev/gpiochipN, for the buttons too. Left out, it is found by its label."""

    @field_validator("colour_order", mode="before")
    @classmethod
    def _in_either_case(cls, order: object) -> object:
        return order.lower() if isinstance(order, str) else order

    @field_validator("address")
    @classmethod
    def _as_host_and_port(cls, address: str | None) -> str | None:
        """It may be pasted from a browser that shows WLED's own page."""
        if not (address := (address or "").strip().lower()):
            return None
        parts = _ADDRESS.fullmatch(address)
        if not parts or not 0 < int(parts[2] or 1) < 2**16:
            raise ValueError("Give a name or a number, such as wled-faro.local or 10.42.0.50.")
        return parts[1]

    @field_validator("rows")
    @classmethod
    def _name_each_rank_once(cls, rows: tuple[str, ...]) -> tuple[str, ...]:
        try:
            named = Counter(rank for row in rows for rank in _ranks(row))
        except Malformed as error:
            raise ValueError(error.message) from None
        for rank in RANKS:
            if named[rank] != 1:
                fault = "repeated" if named[rank] else "missing"
                raise ValueError(f"The {rank.word} is {fault}. Name each rank once.")
        if not all(map(_ranks, rows)):
            raise ValueError("A row is empty. Leave it out.")
        if sum(_words(row).count(UNUSED) for row in rows) > MAX_UNUSED:
            raise ValueError(f'The limit is {MAX_UNUSED} unused LEDs, written as "{UNUSED}".')
        return rows

    @model_validator(mode="after")
    def _leave_current_for_light(self) -> Self:
        if self.max_milliamps < (least := self.least_milliamps):
            raise ValueError(f"A strip of {self.length} LEDs needs a max_milliamps of at least {least}.")
        return self

    @property
    def least_milliamps(self) -> int:
        """A colour strip's dark LEDs take their current from the cap. As much again is left for light."""
        return 2 * self.length * IDLE_MILLIAMPS if self.type in ("apa102", "wled") else 0

    @property
    def positions(self) -> tuple[int, ...]:
        """Where each of a frame's lamps is along the strip. A rank fills from left to right."""
        places: dict[Rank, range] = {}
        start = self.offset
        for number, row in enumerate(self.rows):
            direction = -1 if self.serpentine and number % 2 else 1
            for word in _words(row)[::direction]:
                if word == UNUSED:
                    start += 1
                    continue
                leds = range(start, start + LAMPS_PER_RANK)[::direction]
                places[_rank(word)] = leds[::-1] if word.endswith(BACKWARDS) else leds
                start += LAMPS_PER_RANK + self.rank_gap
            start += self.row_gap - self.rank_gap
        return tuple(place for rank in RANKS for place in places[rank])

    @property
    def length(self) -> int:
        """The LEDs on the strip, unused ones included."""
        return max(self.positions) + 1


class ButtonSettings(BaseModel):
    """Each button joins its pin to ground."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    enabled: bool = False
    new_deal: Pin = 17
    undo: Pin = 27
    shutdown: Pin = 22
    debounce_ms: int = Field(default=40, ge=1, le=500)
    shutdown_hold_seconds: float = Field(default=3, ge=0.5, le=30)


def check_pins(casekeeper: CasekeeperSettings, buttons: ButtonSettings) -> None:
    """Raise ValueError if a pin has two jobs."""
    taken = dict.fromkeys(SPI_PINS, "SPI, for the lamps")
    wanted: dict[str, int | None] = {}
    if casekeeper.type == "shift-register":
        wanted["casekeeper.dimmer_pin"] = casekeeper.dimmer_pin
    if buttons.enabled:
        wanted |= {f"buttons.{key}": getattr(buttons, key) for key in ("new_deal", "undo", "shutdown")}
    for key, pin in wanted.items():
        if pin in taken:
            raise ValueError(f"{key} is GPIO {pin}, which is taken by {taken[pin]}. Choose a free pin.")
        if pin:
            taken[pin] = key


def _words(row: str) -> list[str]:
    return row.replace(",", " ").split()


def _rank(word: str) -> Rank:
    return Rank.parse(word.removesuffix(BACKWARDS))


def _ranks(row: str) -> list[Rank]:
    return [_rank(word) for word in _words(row) if word != UNUSED]
