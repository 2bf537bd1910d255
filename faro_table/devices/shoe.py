"""Any `Shoe` as a device."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name
from threading import Event

from faro_table.decks.deck_store import DeckStore
from faro_table.decks.reader_tasks import CodeRouter
from faro_table.devices import trials
from faro_table.devices.contract import Device, Finding, Grade, Helper
from faro_table.devices.settings import DeviceSettings
from faro_table.devices.shoe_trial import ShoeTrial, TriedLookout
from faro_table.shoe.extras import Extras
from faro_table.shoe.ports import keyboards, serial_ports
from faro_table.shoe.source import Lookout, Shoe
from faro_table.table.snapshot import Snapshot


def make_shoe(settings: DeviceSettings, data: Path) -> Shoe | None:
    """None when every card is entered by hand. Raises a `FaroError` for a bad deck or script."""
    maker = settings.shoe_kind.maker
    return resolve_name(maker)(settings, data) if maker else None


class ShoeDevice(Device):
    def __init__(self, settings: DeviceSettings, data: Path, stand_in: Shoe | None = None) -> None:
        self._type = settings.shoe.type
        self.kind = settings.shoe_kind
        self._shoe = stand_in or make_shoe(settings, data)
        self.fitted = self._shoe is not None
        self.extras: Extras = getattr(self._shoe, "extras", Extras())
        self.router = self.extras.router or CodeRouter(DeckStore(data), has_reader=False)
        """Decks can be imported and labels printed with any shoe."""
        self.trial = ShoeTrial()
        self._last: Snapshot | None = None

    def run(self, lookout: Lookout, stop: Event) -> None:
        self.extras.tasks.restore()
        for problem in self.extras.tasks.problems:
            lookout.notice(problem)
        if self._shoe:
            self._shoe.run(TriedLookout(lookout, self.trial), stop)

    def on_snapshot(self, now: Snapshot) -> None:
        last, self._last = self._last, now
        state = now.public.state
        self.trial.follow(state)
        self.extras.tasks.follow(state.dealing)
        self.extras.follow(state, now.public.frame.held)
        if last is None or state.deal is not last.public.state.deal:
            self.extras.follow_record(state.deal, now.pictures)
        if self._shoe is None or last is None or _deal_number(last) == _deal_number(now):
            return
        # The deal's number changed: by New deal if a deal is now live, or else by an undo or a new event.
        if state.dealing:
            self._shoe.new_deal()
        elif last.public.state.dealing:
            self.extras.take_back_deal()

    def check(self, helper: Helper | None) -> Iterator[Finding]:
        if self._shoe and self.kind.hardware:
            finding = trials.try_shoe(self.kind.title, self._shoe, helper, self.extras.no_card_remedy)
        else:
            finding = Finding(self.kind.title, Grade.SKIPPED, f'shoe.type is "{self._type}".')
        if finding.grade is not Grade.OK and not self.extras.camera:
            finding = replace(finding, message=finding.message + _plugged_in())
        yield finding


def _deal_number(snapshot: Snapshot) -> int | None:
    deal = snapshot.public.state.deal
    return deal.number if deal else None


def _plugged_in() -> str:
    ports = [*(port for port in serial_ports() if port.usb), *keyboards()]
    listed = "".join(f"\n{port.path} ({port.description})" for port in ports)
    return listed and f" Plugged in:{listed}"
