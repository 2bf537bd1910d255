"""Plain LEDs on a chain of 74HC595s, on SPI. Chip select, rising after each transfer, is the latch."""

from collections.abc import Sequence
from math import ceil

from gpiozero import PWMOutputDevice

from faro_table.casekeeper.colours import DARK, Colour
from faro_table.casekeeper.header import Header
from faro_table.casekeeper.settings import CasekeeperSettings
from faro_table.errors import Unavailable
from faro_table.language.text import Text

DIMMER_HZ = 400
DIMMER_STEP = 0.01
"""The duty is rounded to this on its way to the pin, perhaps upwards."""


class ShiftRegister:
    def __init__(self, settings: CasekeeperSettings, header: Header) -> None:
        self._settings = settings
        self._positions = settings.positions
        self._chips = ceil(settings.length / 8)
        self._dimmer = None
        peak = len(self._positions) * settings.led_milliamps
        if not settings.dimmer_pin and peak > settings.max_milliamps:
            raise Unavailable(
                Text(
                    "The lamps can draw {milliamps} mA, over casekeeper.max_milliamps, and cannot be dimmed. "
                    "Wire a casekeeper.dimmer_pin, or raise the cap if the supply allows.",
                    milliamps=round(peak),
                )
            )
        self._bus = header.spi(settings.spi_hz)
        if settings.dimmer_pin:
            try:
                self._dimmer = PWMOutputDevice(
                    settings.dimmer_pin, active_high=False, frequency=DIMMER_HZ, pin_factory=header.factory()
                )
            except Exception:
                self._bus.close()
                raise

    def write(self, colours: Sequence[Colour]) -> None:
        lit = [place for place, colour in zip(self._positions, colours, strict=True) if colour != DARK]
        full = max(len(lit), 1) * self._settings.led_milliamps
        duty = min(self._settings.brightness, self._settings.max_milliamps / full - DIMMER_STEP)
        # Dim before more lamps light, and brighten after they go out, so the current never passes its limit.
        if self._dimmer and duty < self._dimmer.value:
            self._dimmer.value = duty
        # The first bit sent travels furthest, so LED 0 is the lowest bit of the last byte.
        self._bus.write(sum(1 << place for place in lit).to_bytes(self._chips, "big"))
        if self._dimmer and duty > self._dimmer.value:
            self._dimmer.value = duty

    def close(self) -> None:
        self._bus.close()
        if self._dimmer:
            self._dimmer.close()
