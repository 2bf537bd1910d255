"""What the colour strips share: where each lamp is, the brightness, and the cap on the current."""

from collections.abc import Sequence

from faro_table.casekeeper.colours import DARK, Colour
from faro_table.casekeeper.settings import IDLE_MILLIAMPS, CasekeeperSettings

COLOUR_MILLIAMPS = 20
FULL = 255

Steps = tuple[int, ...]
"""An LED's red, green and blue, each from 0 to `FULL`."""


class Strip:
    def __init__(self, settings: CasekeeperSettings) -> None:
        self._positions = settings.positions
        self._length = settings.length
        self._brightness = settings.brightness
        self._budget = (settings.max_milliamps - self._length * IDLE_MILLIAMPS) / COLOUR_MILLIAMPS

    def light(self, colours: Sequence[Colour]) -> list[Colour]:
        """The light of each LED along the strip, given that of each lamp."""
        wanted = sum(map(sum, colours))
        scale = min(self._brightness, self._budget / wanted) if wanted else 0
        dimmed = {colour: colour.dimmed(scale) for colour in set(colours)}
        leds = [DARK] * self._length
        for position, colour in zip(self._positions, colours, strict=True):
            leds[position] = dimmed[colour]
        return leds

    def steps(self, colours: Sequence[Colour]) -> list[Steps]:
        """The same in 8 bits. Lamps raised to one step may pass the cap, and then the rest are dimmed."""
        leds, scale = self.light(colours), 1.0
        while True:
            rounded = {led: _in_steps(led.dimmed(scale)) for led in set(leds)}
            steps = [rounded[led] for led in leds]
            if sum(map(sum, steps)) <= self._budget * FULL:
                return steps
            scale *= 0.98


def _in_steps(led: Colour) -> Steps:
    """However faint a lamp is, it stays lit. Rounding down keeps faint hues apart for colour-blind eyes."""
    if not (strongest := max(led)):
        return 0, 0, 0
    top = max(1, int(strongest * FULL))
    return tuple(int(channel / strongest * top) for channel in led)
