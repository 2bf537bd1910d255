"""A shoe with a serial or keyboard reader in it."""

import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from threading import Event

from faro_table.decks.deck_store import DeckStore
from faro_table.decks.reader_tasks import CodeRouter, EnrolmentFile
from faro_table.devices.contract import STOP_SECONDS
from faro_table.devices.shoe import Shoe
from faro_table.shoe.link import Link
from faro_table.shoe.ports import Port, open_keyboard, open_serial
from faro_table.shoe.protocols import PROTOCOLS
from faro_table.shoe.protocols.base import Protocol
from faro_table.shoe.protocols.keys import Keys
from faro_table.shoe.settings import ShoeSettings
from faro_table.shoe.source import Lookout


class ReaderShoe(Shoe):
    remedy = (
        "Check the reader in Settings or with `faro-table doctor --detect`, and that the deck is enrolled."
    )
    retry_seconds = 0.25

    def __init__(
        self,
        open_port: Callable[[], Port],
        protocol: Protocol,
        router: CodeRouter,
        linger: float | None = None,
    ) -> None:
        self.router, self.tasks = router, router.tasks
        self.open_port = open_port
        self._link = Link(protocol, router, linger)

    def run(self, lookout: Lookout, stop: Event) -> None:
        with closing(self.open_port()) as port:
            self._link.connect(lookout, port.write, port.path)
            while not stop.is_set():
                self._link.hear(port.read(wait_for(self._link.deadline)))

    def new_deal(self) -> None:
        self._link.new_deal()


def wait_for(deadline: float | None) -> float:
    """How long to wait for bytes."""
    return STOP_SECONDS if deadline is None else min(deadline - time.monotonic(), STOP_SECONDS)


def open_reader(settings: ShoeSettings, data_folder: Path) -> ReaderShoe:
    """The shoe that the config describes. Its port is first opened by `run`."""
    store = DeckStore(data_folder, settings.deck)
    router = CodeRouter(store, file=EnrolmentFile(data_folder, store))
    if settings.type == "keyboard":
        return ReaderShoe(partial(open_keyboard, settings.port), Keys(), router, settings.linger)
    protocol = PROTOCOLS[settings.protocol]()
    open_port = partial(open_serial, settings.port, settings.baud or protocol.baud)
    return ReaderShoe(open_port, protocol, router, settings.linger)
