"""What `run` and `demo` print once the table is up."""

from collections.abc import Sequence
from contextlib import suppress

import click
import segno

from faro_table.app.running import App
from faro_table.web.addresses import addresses


def announce(app: App, pin: str, beside: Sequence[App] = ()) -> None:
    first, *others = addresses(app.host, app.port)
    click.echo(f"Faro Table is at {first}" + "".join(f"\n          and at {other}" for other in others))
    click.echo(f"The board for the room is at {first}board\nThe dealer's PIN is {pin}")
    for other in beside:
        click.echo(
            f"Another table, {other.site.config.table.name}, is at {addresses(other.host, other.port)[0]}"
        )
    with suppress(UnicodeEncodeError):  # a terminal that cannot draw it still has the address
        segno.make(first, micro=False).terminal(compact=True, border=2)
    click.echo("Press Ctrl-C to stop.")
