"""The life of `faro-table run`: start the table, start it again after a restore, or show why it cannot."""

import logging
from collections.abc import Callable
from threading import Event

from faro_table.app.launch import BadConfig, Launch
from faro_table.app.process import serve
from faro_table.app.rescue import Rescue, with_remedy
from faro_table.app.running import App, running_table
from faro_table.config import Config
from faro_table.journal.entry import Damaged
from faro_table.language.text import Text
from faro_table.web.api.restoring import Restoring

log = logging.getLogger(__name__)


class Service:
    def __init__(self, launch: Launch, stop: Event, announce: Callable[[App], None]) -> None:
        self._launch = launch
        self._stop = stop
        self._announce = announce
        self._restoring = Restoring(launch.folder)

    def run_at_terminal(self) -> None:
        """Whatever stops the table is raised."""
        config, folder = self._launch.config(), self._launch.folder
        try:
            self._run(config)
        except Damaged as damage:
            raise with_remedy(damage, config, folder) from None

    def run_unattended(self) -> None:
        """Whatever stops the table is shown on every page, since at a venue it has no terminal."""
        rescue = Rescue(self._launch, self._stop)
        while not self._stop.is_set():
            reading = rescue.read()
            try:
                if reading.faults and not self._launch.accepted(reading):
                    raise BadConfig("\n".join(reading.faults))
                self._run(reading.file, reading.faults, rescue.started)
            except Exception as error:
                rescue.show(error, reading)

    def _run(
        self, config: Config, left_out: tuple[str, ...] = (), started: Callable[[], None] = lambda: None
    ) -> None:
        while not self._stop.is_set():
            with running_table(config, self._launch.folder) as app:
                started()
                app.site.restoring = self._restoring
                if left_out:
                    self._tell(app, Text("Part of the config file is left out. {cause}", cause=left_out[0]))
                if self._restoring.outcome:
                    self._tell(app, self._restoring.outcome)
                self._announce(app)
                serve(app.server, self._stop, done=lambda: self._restoring.due)
            self._restoring.carry_out(app.table, app.site.config.backup.of(self._launch.folder))
            config = config.listening_on(None, app.port)

    @staticmethod
    def _tell(app: App, words: str) -> None:
        log.warning("%s", words)
        app.table.notice(words)
