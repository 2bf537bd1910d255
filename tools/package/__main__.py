"""Build the .deb for each Raspberry Pi OS, or for those that are named, into dist/.

    python -m tools.package [bookworm] [trixie]

It needs a package index. Nothing is compiled for Arm, so any Linux machine will do.
"""

import subprocess

import click

from tools.check_pi_wheels import BY_NAME
from tools.constraints import PROJECT, Unresolved
from tools.package.build import build, commit_time
from tools.package.tree import Edition


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(BY_NAME), case_sensitive=False))
def main(names: tuple[str, ...]) -> None:
    for name in names or BY_NAME:
        try:
            built = build(Edition(BY_NAME[name], commit_time()), PROJECT.with_name("dist"))
        except (Unresolved, subprocess.CalledProcessError) as error:
            raise click.ClickException(f"The package for {name} was not built. {error}") from None
        click.echo(f"{built.relative_to(PROJECT.parent)}: {built.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
