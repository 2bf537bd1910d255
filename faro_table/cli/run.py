"""`faro-table run`: the real table."""

import os
from pathlib import Path

import click

from faro_table.app.launch import Launch
from faro_table.app.process import until_signalled
from faro_table.app.running import App
from faro_table.app.service import Service
from faro_table.cli.options import config_option, data_option, host_option, port_option
from faro_table.cli.serving import announce
from faro_table.journal.folder import DataFolder
from faro_table.settings.stored import Role


@click.command()
@config_option
@data_option
@host_option("Default: every interface.")
@port_option
@click.option(
    "--rescue",
    is_flag=True,
    help="If the table cannot start, serve the page that says why and offers a way out, as the service does.",
)
def run(
    config_path: Path | None, data_path: Path | None, host: str | None, port: int | None, rescue: bool
) -> None:
    """Run the real table. With no config, cards are entered by hand and the lamps are on screen."""
    service = Service(Launch(config_path, DataFolder.at(data_path), host, port), until_signalled(), _announce)
    if rescue or "NOTIFY_SOCKET" in os.environ:
        service.run_unattended()
    else:
        service.run_at_terminal()


def _announce(app: App) -> None:
    pins, logged = app.site.access.pins, "JOURNAL_STREAM" in os.environ
    if pins.first:  # systemd's log is no place for a PIN
        announce(app, f"in {app.site.folder.pin_file}" if logged else pins.first)
    else:
        announce(app, "in the config" if pins.readable(Role.DEALER) else "the one chosen in Settings")
