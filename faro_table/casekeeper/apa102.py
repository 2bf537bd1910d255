"""An APA102 or SK9822 strip on SPI.

Each LED has a 5-bit level as well as its 8-bit colours. An SK9822 lowers its current to suit the level. An
APA102 switches on and off about 440 times a second, which flickers, so the level is normally left at full.
"""

from collections.abc import Sequence
from math import ceil

from faro_table.casekeeper.colours import Colour
from faro_table.casekeeper.header import Header
from faro_table.casekeeper.settings import CasekeeperSettings
from faro_table.casekeeper.strip import FULL, Steps, Strip

LEVELS = 31
LED_MARK = 0xE0


class Apa102:
    def __init__(self, settings: CasekeeperSettings, header: Header) -> None:
        self._strip = Strip(settings)
        self._fine = settings.fine_dimming
        self._order = ["rgb".index(letter) for letter in settings.colour_order]
        # Four bytes make an SK9822 show this frame and not the last; the rest clock it down the strip.
        self._tail = bytes(4 + ceil(settings.length / 16))
        self._bus = header.spi(settings.spi_hz)

    def write(self, colours: Sequence[Colour]) -> None:
        if self._fine:
            leds = [_at_lowest_level(led) for led in self._strip.light(colours)]
        else:
            leds = [(LEVELS, steps) for steps in self._strip.steps(colours)]
        first, second, third = self._order
        words = (
            bytes([LED_MARK | level, steps[first], steps[second], steps[third]]) for level, steps in leds
        )
        self._bus.write(bytes(4) + b"".join(words) + self._tail)

    def close(self) -> None:
        self._bus.close()


def _at_lowest_level(led: Colour) -> tuple[int, Steps]:
    """The lowest level that is enough leaves the most steps for the hue. Rounding down keeps to the cap."""
    level = ceil(max(led) * LEVELS)
    gain = FULL * LEVELS / level if level else 0
    return level, tuple(int(channel * gain) for channel in led)
