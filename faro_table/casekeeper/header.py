"""The Pi's pins. gpiozero would try one pin library after another; here it is lgpio or an error."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

from gpiozero import SPI, Factory, PinUnknownPi, SPISoftwareFallback
from gpiozero.pins import local

from faro_table.casekeeper.mock_pins import MockPins
from faro_table.errors import Unavailable, quote
from faro_table.language.text import Text

HEADER_LABELS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")
"""The kernel's name for the header's GPIO chip on a Pi 5, a Pi 4 and older ones. Its number varies."""
MAX_CHIPS = 256
"""Linux has no /dev/gpiochipN beyond these."""


class Header:
    """The Pi's GPIO header, opened on first use. Lamps and buttons share one, and so one pin factory."""

    def __init__(self, chip: int | None = None, factory: Factory | None = None) -> None:
        self._chip = chip
        self._factory = factory
        self._lock = Lock()

    def factory(self) -> Factory:
        with self._lock:
            if self._factory is None:
                self._factory = self._choose()
            return self._factory

    def close(self) -> None:
        """Let go of the GPIO chip."""
        with self._lock:
            if self._factory is not None:
                self._factory.close()
                self._factory = None

    def spi(self, hz: int) -> SPI:
        """The kernel's SPI0. By default gpiozero would fall back to slow software SPI on the same pins."""
        warnings.simplefilter("error", SPISoftwareFallback)
        try:
            bus = self.factory().spi(port=0, device=0)
        except SPISoftwareFallback as fallback:
            cause = str(fallback.__context__)
        else:
            bus.rate = hz
            return bus
        # Raised out here, because a chained traceback would keep the half-opened bus and its pins.
        raise Unavailable(
            Text(
                "Cannot open /dev/spidev0.0 ({cause}). Turn SPI on with `faro-table install` or "
                'raspi-config and restart the Pi; this user must be in the "spi" group.',
                cause=cause,
            )
        )

    def _choose(self) -> Factory:
        name = os.environ.get("GPIOZERO_PIN_FACTORY", "lgpio").lower()
        if name == "mock":
            return MockPins()
        if name != "lgpio":
            raise Unavailable(
                Text(
                    "GPIOZERO_PIN_FACTORY is {name}, but the table drives its pins only through lgpio. "
                    'Unset it, or set it to "mock" to run without a Pi.',
                    name=quote(name),
                )
            )
        return self._lgpio()

    def _lgpio(self) -> Factory:
        """lgpio is imported here because it is installed only on a Pi."""
        try:
            from gpiozero.pins.lgpio import LGPIOFactory
        except (ImportError, AttributeError):  # the second is from lgpio 0.0.0.2, an empty package
            raise Unavailable(
                Text(
                    "lgpio is not installed. On a Pi, run `sudo apt install python3-lgpio` and make the "
                    "virtual environment with --system-site-packages. "
                    "Elsewhere, set GPIOZERO_PIN_FACTORY=mock."
                )
            ) from None
        except OSError as error:
            raise Unavailable(
                Text(
                    "lgpio cannot start ({cause}). It needs a folder to write in: name one in LG_WD.",
                    cause=error,
                )
            ) from None
        try:
            local.get_pi_revision()
        except PinUnknownPi:
            raise Unavailable(
                Text("This is not a Raspberry Pi. Set GPIOZERO_PIN_FACTORY=mock to run without its pins.")
            ) from None
        chip = _find_chip() if self._chip is None else self._chip
        try:
            return LGPIOFactory(chip=chip)
        except Exception as error:  # lgpio's and gpiozero's errors have no common base
            raise Unavailable(
                Text(
                    'Cannot open GPIO chip {chip} ({cause}). This user must be in the "gpio" group. If it '
                    "is, leave the GPIO chip number (gpio_chip) empty in Settings, "
                    "and the chip is found by itself.",
                    chip=chip,
                    cause=error,
                )
            ) from None


def _find_chip() -> int:
    """The number of the header's chip. gpiozero would try only 4 and 0, and take whichever is there."""
    import lgpio

    others = []
    for number in range(MAX_CHIPS):
        try:
            handle = lgpio.gpiochip_open(number)
            try:
                _status, _lines, _name, label = lgpio.gpio_get_chip_info(handle)
            finally:
                lgpio.gpiochip_close(handle)
        except lgpio.error:  # there is no such chip, or this user may not open it
            continue
        if label in HEADER_LABELS:
            return number
        others.append(f"{number} ({label})")
    if not others:
        raise Unavailable(Text('No GPIO chip can be opened. This user must be in the "gpio" group.'))
    raise Unavailable(
        Text(
            "No GPIO chip is labelled as the Pi's header. These were found: {chips}. "
            "If one of them is the header, give Settings its GPIO chip number (gpio_chip).",
            chips=", ".join(others),
        )
    )


@contextmanager
def explaining_pins() -> Iterator[None]:
    """Turn a fault of the pins into `Unavailable`. Any other error is a bug, and passes unchanged."""
    try:
        yield
    except Exception as error:  # the pin libraries' errors have no common base
        if isinstance(error, OSError) or type(error).__module__.startswith(("gpiozero", "lgpio")):
            raise Unavailable(
                Text("The pins failed ({cause}). Check that no other program is using them.", cause=error)
            ) from None
        raise
