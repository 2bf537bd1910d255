"""Low voltage, which slows a Pi, drops its USB devices and can damage its SD card."""

import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path
from threading import Event
from time import monotonic

from faro_table.devices.contract import Device
from faro_table.language.text import Text
from faro_table.shoe.source import Lookout

HWMON = Path("/sys/class/hwmon")
UNDER_VOLTAGE_NOW, UNDER_VOLTAGE_SINCE_BOOT = 1 << 0, 1 << 16
REMEDY = Text("Use the official supply (3 A for a Pi 4, 5 A for a Pi 5), and give the lamps their own.")
TOO_LOW = Text("The Pi's voltage is too low. {remedy}", remedy=REMEDY)

POLL_SECONDS = 1.0
"""The kernel shows even the shortest dip for two seconds, so none is missed."""
STEADY_SECONDS = 10.0
"""The fault stays for this long after a dip, so that the dealer can read it and it does not blink."""


class VoltageWatch(Device):
    """Reports the health of `power`, from the first dip on."""

    def __init__(self, clock: Callable[[], float] = monotonic) -> None:
        self._clock = clock
        self._low_at: float | None = None

    def run(self, lookout: Lookout, stop: Event) -> None:
        while not stop.wait(POLL_SECONDS):
            self.look(lookout)

    def look(self, lookout: Lookout) -> None:
        flags = kernel_flags(HWMON)
        if flags is None:
            flags = firmware_flags() or 0
        if flags & UNDER_VOLTAGE_NOW:
            self._low_at = self._clock()
            lookout.health("power", False, TOO_LOW)
        elif self._low_at is not None and self._clock() - self._low_at >= STEADY_SECONDS:
            self._low_at = None
            lookout.health("power", True, Text("The Pi's voltage is back to normal."))


def firmware_flags() -> int | None:
    if not shutil.which("vcgencmd"):
        return None
    try:
        answer = subprocess.run(["vcgencmd", "get_throttled"], capture_output=True, text=True, timeout=3)
        return int(answer.stdout.removeprefix("throttled="), 16)
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return None


def kernel_flags(hwmon: Path) -> int | None:
    for sensor in hwmon.glob("*"):
        try:
            if (sensor / "name").read_text().strip() == "rpi_volt":
                return int((sensor / "in0_lcrit_alarm").read_text())
        except (OSError, ValueError):
            continue
    return None
