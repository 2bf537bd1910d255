"""`faro-table verify`: check a stored event."""

from pathlib import Path

import click

from faro_table.cli.options import data_option
from faro_table.journal import losses
from faro_table.journal.folder import DataFolder
from faro_table.journal.opening import audit as audit_of


@click.command()
@data_option
@click.option(
    "--hash", "noted", metavar="HASH", help="A hash noted from the board, which must be in the chain."
)
def verify(data_path: Path | None, noted: str | None) -> None:
    """Check the stored journal: database, hash chain, chip totals, and that no row is lost."""
    folder = DataFolder.at(data_path)
    audit = audit_of(folder, noted)
    state = audit.state
    click.echo(f"The journal is sound: {audit.rows} rows, {audit.deals} deals.")
    click.echo(
        f"The chips add up: {state.bought} bought, {state.cashed} cashed out, "
        f"{state.bought - state.cashed - state.bank} with the players, the bank {state.bank:+}."
    )
    click.echo(f"Hash: {audit.hash}")
    for loss in losses.recorded(folder):
        click.echo(f"Earlier, after row {loss.ends_at}: {loss.words}")
    if audit.noted_row:
        click.echo(f"The noted hash is that of row {audit.noted_row}: nothing up to there has changed.")
