"""Joins journal, table, devices and web server into a running table, and takes them apart again."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from threading import Event, Thread

from faro_table.app import logs
from faro_table.appliance.upkeep import Upkeep
from faro_table.appliance.voltage import VoltageWatch
from faro_table.casekeeper.buttons import Press
from faro_table.config import Config
from faro_table.console.console import Console
from faro_table.console.logo import fetch_logo
from faro_table.devices.factory import DeviceFactory, Devices, Rig
from faro_table.devices.reader_search import ReaderSearch
from faro_table.devices.supervisor import Supervisor
from faro_table.errors import FaroError, Unavailable
from faro_table.game.commands import NewDeal, Undo
from faro_table.journal.folder import DataFolder
from faro_table.journal.opening import open_journal
from faro_table.journal.receipts import SYNC_SECONDS, Receipts
from faro_table.recorder.pickups import record
from faro_table.recorder.tape import RecordedTable
from faro_table.settings.in_force import keep_in_force
from faro_table.settings.live import LiveSettings
from faro_table.settings.pins import Pins
from faro_table.settings.stored import load_stored
from faro_table.spare.neighbour import Neighbour
from faro_table.state_file import KeyFile
from faro_table.table.orders import Sender
from faro_table.table.table import Table
from faro_table.table.view_types import TaskView
from faro_table.web.api.losses import show_losses
from faro_table.web.app import create_app
from faro_table.web.auth.access import Access
from faro_table.web.pages.first_start import progress_file
from faro_table.web.putting_away import forget_if_put_away
from faro_table.web.routes import Routes
from faro_table.web.server.serving import WebServer, listen
from faro_table.web.site import Site

TICK_SECONDS = 0.2
LOGO_SECONDS = 1.0
LOSSES_SECONDS = 2.0
"""How often to look for a state file that a device or a command has set aside."""

log = logging.getLogger(__name__)

Extra = Callable[[Table, Supervisor], Iterable[Routes]]
"""Adds devices and pages of its own to a table that is about to be served."""


class App:
    """A table that is being served. Enter `running_table` to get one."""

    table: RecordedTable
    supervisor: Supervisor
    site: Site
    server: WebServer
    host: str
    port: int

    def __init__(
        self,
        stack: ExitStack,
        file: Config,
        folder: DataFolder,
        rig: Rig,
        extra: Extra | None,
        skip_pin: bool,
    ) -> None:
        factory = DeviceFactory(
            folder,
            rig,
            self._press,
            lambda *run: self.site.hall.attend(*run),
            lambda *advice: self.table.show_chips(*advice),
        )
        stack.enter_context(folder.locked())
        pins = Pins(folder, file.web)
        pins.store()
        stored = load_stored(file, folder)
        config = stored.over(file)
        devices = factory.make(config)
        listener = stack.enter_context(listen(config.web.host, config.web.port))
        self.host, self.port = listener.getsockname()[:2]
        forget_if_put_away(config.backup.of(folder))
        receipts = Receipts(folder.receipts)
        stack.callback(receipts.sync)
        self.table = RecordedTable(open_journal(config.backup.of(folder), receipts), config.rules)
        stack.callback(self.table.close)
        self.table.raffle_key = _kept_key(folder, self.table.raffle_key)
        stack.enter_context(_repeating(receipts.sync, SYNC_SECONDS, "receipts"))
        self.site = Site(self.table, Access.to(folder, pins), folder, config, skip_pin, devices)
        stack.enter_context(logs.keeping_log_of(self.site))

        self.supervisor = Supervisor(self.table)  # made before the server, so lamps change before screens
        stack.callback(self.supervisor.stop)
        self.site.settings = LiveSettings(
            file, stored, pins, devices, factory, self.supervisor, self.table, self._use
        )
        self.site.console = Console(self.table, self.site.hall, self.site.settings, folder)
        self.site.hall.status = lambda: self.site.console.status().model_dump()
        record(self.table, devices.shoe, config, folder.path)
        self._use(config, devices)
        self.supervisor.start(**devices.named, power=VoltageWatch())
        self.site.catch_up()
        stack.enter_context(_repeating(self._tick, TICK_SECONDS, "supervisor"))
        self.site.reader_search = ReaderSearch(
            self.table,
            self.supervisor,
            settings=lambda: self.site.config,
            keep=lambda shoe: self.site.settings.change({"shoe": shoe}),
        )
        stack.callback(self.site.reader_search.stop)

        site = self.site
        site.neighbour = Neighbour(
            self.table, site.hall, folder, lambda: site.config, site.settings.change, self.host, self.port
        )
        stack.enter_context(site.neighbour.running())

        extra_routes = extra(self.table, self.supervisor) if extra else ()
        self.server = WebServer(create_app(self.site, extra_routes), listener)
        progress_file(folder).load()  # so that the dealer is told at once if it is damaged
        show_losses(self.site)
        stack.enter_context(_repeating(lambda: show_losses(self.site), LOSSES_SECONDS, "losses"))
        stack.enter_context(_repeating(self._fetch_logo, LOGO_SECONDS, "logo"))
        self.server.start()
        stack.callback(self.server.stop)

    @property
    def devices(self) -> Devices:
        return self.site.devices

    def _use(self, config: Config, devices: Devices) -> None:
        site = self.site
        site.access.note_pins()
        if devices.shoe is not site.devices.shoe:
            record(self.table, devices.shoe, config, site.folder.path)
        site.config, site.devices = config, devices
        keep_in_force(config, site.access.pins, site.folder)
        site.hall.use(config.table.name, config.hall)
        self.table.show_dealer(
            betting=config.table.betting, buy_in=config.table.buy_in, chip_sizes=list(config.table.chip_sizes)
        )

    def _tick(self) -> None:
        self.supervisor.tick()
        self.site.catch_up()
        self.site.putting_away.tick(self.site.restarts, self.site.config)
        self.devices.shoe.tasks.keep()
        summary = self.devices.shoe.tasks.summary()
        task = TaskView(words=summary.words, page=summary.page) if summary else None
        if task != self.table.snapshot.dealer.extras.get("task"):
            self.table.show_dealer(task=task)

    def _fetch_logo(self) -> None:
        fetch_logo(self.table.state.face.logo, self.site.folder, self.site.hall.members)

    def _press(self, press: Press) -> None:
        try:
            if press is Press.SHUTDOWN:
                Upkeep().shut_down()
            else:
                self.site.catch_up()
                self.table.submit(NewDeal() if press is Press.NEW_DEAL else Undo(), Sender("button"))
        except FaroError as error:
            self.table.notice(error.message)


@contextmanager
def running_table(
    config: Config,
    folder: DataFolder,
    rig: Rig | None = None,
    extra: Extra | None = None,
    skip_pin: bool = False,
) -> Iterator[App]:
    """`config` is the file's. What has been changed on the tablet is laid over it here."""
    with ExitStack() as stack:
        yield App(stack, config, folder, rig or Rig(), extra, skip_pin)


def _kept_key(folder: DataFolder, new: bytes) -> bytes:
    """The key of the raffle's seeds, which must outlast a restart. A failing disk is reported elsewhere."""
    file = KeyFile(folder.path / "raffle-key", len(new))
    if not (key := file.load()):
        with suppress(Unavailable):
            file.save(new)
    return key or new


@contextmanager
def _repeating(tick: Callable[[], None], seconds: float, name: str) -> Iterator[None]:
    def repeat() -> None:
        while not stop.wait(seconds):
            try:
                tick()
            except Exception:
                log.exception("The %s thread failed", name)

    stop = Event()
    thread = Thread(target=repeat, name=name, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
