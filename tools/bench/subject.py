"""The table under measurement: `run` with mock pins under its lamps, and a busy camera if one is set."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import click

from faro_table import config as configuration
from faro_table.app.process import serve, until_signalled
from faro_table.app.running import running_table
from faro_table.cli.options import config_option, data_option
from faro_table.cli.serving import announce
from faro_table.devices.contract import Job
from faro_table.devices.factory import Rig
from faro_table.devices.supervisor import Supervisor
from faro_table.journal.folder import DataFolder
from faro_table.shoe.source import Seen, Verdict
from faro_table.sim.lamps import SimulatedLamps
from faro_table.table.table import Table
from faro_table.web.routes import Routes, Who


class Tally:
    """Takes the camera's cards in place of the table, whose own come by the serial port."""

    def __init__(self) -> None:
        self.cards = 0

    def see(self, seen: Seen) -> Verdict:
        self.cards += 1
        return Verdict.DEALT

    def notice(self, message: str) -> None: ...

    def health(self, device: str, ok: bool, message: str) -> None: ...


@click.command()
@config_option
@data_option
def main(config_path: Path, data_path: Path) -> None:
    stop, strip, tally = until_signalled(), SimulatedLamps(), Tally()
    config = configuration.load(config_path).model_copy(update={"casekeeper": strip.settings})

    def instruments(table: Table, supervisor: Supervisor) -> Iterator[Routes]:
        if config.camera.file:
            from faro_table.shoe.camera.shoe import CameraShoe

            supervisor.start(camera=Job(partial(CameraShoe(config.camera, data_path).run, tally)))
        probe = Routes("probe")

        @probe.get("/probe", Who.ANYONE)
        def readings() -> dict[str, object]:
            return {"lit_at": strip.lit_at, "camera_cards": tally.cards}

        yield probe

    rig = Rig(header=strip.header)
    with running_table(config, DataFolder(data_path), rig, instruments) as running:
        announce(running, "in the config")
        serve(running.server, stop)


if __name__ == "__main__":
    main()
