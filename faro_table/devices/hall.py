"""The link to the hall's other tables, as a device."""

import time
from collections.abc import Callable, Iterator
from threading import Event

from faro_table.devices.contract import Device, Finding, Grade, Helper
from faro_table.hall.link import MqttLink
from faro_table.hall.settings import HallSettings
from faro_table.shoe.source import Lookout

Attend = Callable[[HallSettings, Lookout, Event], None]

CHECK_SECONDS = 8.0


class HallDevice(Device):
    def __init__(self, settings: HallSettings, attend: Attend) -> None:
        self._settings, self._attend = settings, attend
        self.fitted = settings.in_hall

    def run(self, lookout: Lookout, stop: Event) -> None:
        self._attend(self._settings, lookout, stop)

    def check(self, helper: Helper | None) -> Iterator[Finding]:
        if not self.fitted or self._settings.serve:
            return
        deadline = time.monotonic() + CHECK_SECONDS
        with MqttLink(
            self._settings, "doctor", will=lambda _: b"", wake=lambda: None, own_brokers=set()
        ) as link:
            while not (link.connection or link.fault) and time.monotonic() < deadline:
                time.sleep(0.05)
            connected, fault = link.connection, link.fault
        if connected:
            yield Finding("Hall", Grade.OK, f"The broker at {self._settings.broker} lets this table in.")
        else:
            yield Finding("Hall", Grade.FAILED, fault or "The broker does not answer.")
