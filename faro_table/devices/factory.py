"""The devices of one table: making them from the settings, and making again those whose settings change."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from faro_table.casekeeper.buttons import Buttons, Press
from faro_table.casekeeper.header import Header
from faro_table.casekeeper.lamps import Lamps
from faro_table.devices.backups import BackupWorker
from faro_table.devices.casekeeper import ButtonsDevice, LampsDevice
from faro_table.devices.contract import Device, Finding, Grade, Helper
from faro_table.devices.hall import Attend, HallDevice
from faro_table.devices.settings import DeviceSettings
from faro_table.devices.shoe import ShoeDevice
from faro_table.errors import FaroError
from faro_table.journal.folder import DataFolder
from faro_table.shoe.source import Shoe


@dataclass(frozen=True)
class Rig:
    """Stand-ins for the hardware that the settings name, as in the demo and in tests."""

    shoe: Shoe | None = None
    """Used until the shoe's settings change."""
    header: Header | None = None
    """The Pi's pins, for the lamps and buttons."""


@dataclass(frozen=True)
class Devices:
    settings: DeviceSettings
    header: Header
    lamps: LampsDevice
    shoe: ShoeDevice
    buttons: ButtonsDevice
    backup: BackupWorker
    hall: HallDevice

    def by_name(self) -> dict[str, Device]:
        """In the order in which they get each snapshot. The lamps are first, so that players see no delay."""
        return {
            "lamps": self.lamps,
            "shoe": self.shoe,
            "buttons": self.buttons,
            "backup": self.backup,
            "hall": self.hall,
        }


def changed(old: DeviceSettings, new: DeviceSettings) -> set[str]:
    """The names of the devices that the new settings would replace."""

    def differ(*sections: str) -> bool:
        return any(getattr(old, section) != getattr(new, section) for section in sections)

    replaced = {
        "lamps": differ("casekeeper"),
        "shoe": differ(*new.shoe_kind.sections),
        "buttons": differ("buttons") or old.casekeeper.gpio_chip != new.casekeeper.gpio_chip,
        "backup": differ("backup"),
        "hall": differ("hall"),
    }
    return {name for name, differs in replaced.items() if differs}


@dataclass(frozen=True)
class DeviceFactory:
    folder: DataFolder
    rig: Rig = Rig()
    on_press: Callable[[Press], None] = lambda press: None
    attend_hall: Attend = lambda settings, lookout, stop: None

    def make(self, settings: DeviceSettings) -> Devices:
        """No hardware is opened yet, so only a bad deck or script raises."""
        header = self._header(settings)
        return Devices(
            settings,
            header,
            self._lamps(settings, header),
            ShoeDevice(settings, self.folder.path, self.rig.shoe),
            self._buttons(settings, header),
            self._backup(settings),
            self._hall(settings),
        )

    def remake(self, old: Devices, settings: DeviceSettings) -> Devices:
        """Like `make`, but each device whose settings are the same is kept."""
        names = changed(old.settings, settings)
        same_chip = old.settings.casekeeper.gpio_chip == settings.casekeeper.gpio_chip
        header = old.header if same_chip else self._header(settings)
        return Devices(
            settings,
            header,
            self._lamps(settings, header) if "lamps" in names else old.lamps,
            ShoeDevice(settings, self.folder.path) if "shoe" in names else old.shoe,
            self._buttons(settings, header) if "buttons" in names else old.buttons,
            self._backup(settings) if "backup" in names else old.backup,
            self._hall(settings) if "hall" in names else old.hall,
        )

    def check(self, settings: DeviceSettings, helper: Helper | None) -> Iterator[Finding]:
        """Try each device in turn. One that cannot be made has failed, and the rest are still tried."""
        header = self._header(settings)
        makers: dict[str, Callable[[], Device]] = {
            settings.shoe_kind.title: partial(ShoeDevice, settings, self.folder.path, self.rig.shoe),
            "Lamps": partial(self._lamps, settings, header),
            "Buttons": partial(self._buttons, settings, header),
            "Backups": partial(self._backup, settings),
            "Hall": partial(self._hall, settings),
        }
        for title, make in makers.items():
            try:
                yield from make().check(helper)
            except FaroError as error:
                yield Finding(title, Grade.FAILED, error.message)

    def _header(self, settings: DeviceSettings) -> Header:
        return self.rig.header or Header(settings.casekeeper.gpio_chip)

    def _lamps(self, settings: DeviceSettings, header: Header) -> LampsDevice:
        return LampsDevice(Lamps(settings.casekeeper, header))

    def _buttons(self, settings: DeviceSettings, header: Header) -> ButtonsDevice:
        return ButtonsDevice(Buttons(settings.buttons, header, self.on_press))

    def _hall(self, settings: DeviceSettings) -> HallDevice:
        return HallDevice(settings.hall, self.attend_hall)

    def _backup(self, settings: DeviceSettings) -> BackupWorker:
        return BackupWorker(settings.backup.of(self.folder))
