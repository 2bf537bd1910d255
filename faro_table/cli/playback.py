"""`faro-table playback`: play the recording in a problem report."""

from pathlib import Path

import click

from faro_table.recorder.playback import play_back


@click.command()
@click.argument("report", type=click.Path(path_type=Path, readable=False))
def playback(report: Path) -> None:
    """Play a problem report back through the shoe and the table.

    REPORT is the zip that Report a problem gave. The exit status is 1 if a decision is not as recorded.
    """
    result = play_back(report)
    for line in "\n".join([*result.lines, "", result.difference or ""]).rstrip().split("\n"):
        # A stranger's file must not send commands to the terminal.
        click.echo("".join(letter if letter.isprintable() else "?" for letter in line))
    if result.difference:
        raise click.exceptions.Exit(1)
    click.echo(f"\nThe decisions are the same as those recorded ({len(result.played)} of them).")
