"""`faro-table reset-pin`: the way back in for an organiser who has lost the PIN."""

from pathlib import Path

import click

from faro_table import config as configuration
from faro_table.cli.options import config_option, data_option
from faro_table.errors import Refused
from faro_table.journal.folder import DataFolder
from faro_table.settings.pins import Pins


@click.command("reset-pin")
@config_option
@data_option
def reset_pin(config_path: Path | None, data_path: Path | None) -> None:
    """Forget the PINs that were chosen on the tablet, and make a new first PIN."""
    folder = DataFolder.at(data_path)
    if not folder.journal.exists():
        raise Refused(f"No table has run on {folder.path}. Give its data folder with --data.")
    pins = Pins(folder, configuration.load(config_path).web)
    pins.reset()
    click.echo(f"The dealer's PIN is {pins.first or 'in the config'}")
    click.echo("Restart the table to use it. On a Pi: sudo systemctl restart faro-table")
