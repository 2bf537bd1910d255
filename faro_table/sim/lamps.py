"""Simulated lamps: what the real drivers send to mock pins, read back as light."""

from collections.abc import Callable
from math import dist
from threading import Condition
from time import monotonic

from faro_table.casekeeper.colours import DARK, HUES, WHITE, Colour
from faro_table.casekeeper.frame import OFF
from faro_table.casekeeper.header import Header
from faro_table.casekeeper.mock_pins import MockPins
from faro_table.casekeeper.settings import CasekeeperSettings


class SimulatedLamps:
    """Give `settings` and `header` to `Lamps`. Only the last transfer is kept, and it is read on demand."""

    def __init__(self, settings: CasekeeperSettings | None = None) -> None:
        self.settings = settings or CasekeeperSettings(type="apa102")
        self.header = Header(factory=MockPins(self._receive))
        self.wire = b""
        """The bytes of the last transfer."""
        self.lit_at = 0.0
        """The `monotonic()` at which they last changed."""
        self.broken = False
        """Set it, and every transfer fails."""
        self._changed = Condition()

    @property
    def leds(self) -> list[Colour]:
        """The light of each LED, in the strip's order."""
        wire, count = self.wire, self.settings.length
        if not wire:
            return [DARK] * count
        if self.settings.type == "shift-register":
            return [WHITE if int.from_bytes(wire) >> n & 1 else DARK for n in range(count)]
        red, green, blue = (1 + self.settings.colour_order.index(letter) for letter in "rgb")
        words = (wire[4 * n : 4 * n + 4] for n in range(1, count + 1))
        return [Colour(w[red], w[green], w[blue]).dimmed((w[0] & 31) / 31 / 255) for w in words]

    @property
    def letters(self) -> str:
        """What a player would read from the hues of a colour strip, in the form of `LampFrame.lamps`."""
        leds = self.leds
        return "".join(_letter(leds[position]) for position in self.settings.positions)

    def wait_for(self, condition: Callable[[], bool], timeout: float = 10) -> bool:
        """Wait until the lamps make `condition` true."""
        with self._changed:
            return self._changed.wait_for(condition, timeout)

    def _receive(self, data: bytes) -> None:
        if self.broken:
            raise OSError("SPI transfer error")
        if data != self.wire:
            with self._changed:
                self.wire, self.lit_at = data, monotonic()
                self._changed.notify_all()


def _letter(light: Colour) -> str:
    if light != DARK:
        for letter, hue in HUES.items():
            if hue != DARK and dist(_hue(light), _hue(hue)) < 0.15:  # a faint lamp has few steps for its hue
                return letter
    return OFF


def _hue(colour: Colour) -> Colour:
    return colour.dimmed(1 / max(colour))
