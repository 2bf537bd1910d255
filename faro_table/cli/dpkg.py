"""The .deb's `prerm` and `postinst` run this module, with the arguments that dpkg gave them."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from faro_table.appliance.package import hooks
from faro_table.appliance.package.releases import Releases, run_release
from faro_table.appliance.steps import Machine, execute
from faro_table.errors import FaroError


def on_this_pi() -> Releases:
    return Releases(Machine(Path("/"), execute), run_release, click.echo)


def main(releases: Releases, arguments: Sequence[str]) -> int:
    try:
        match arguments:
            case ["upgrade", new_version, *_]:
                hooks.before_upgrade(releases, new_version)
            case ["failed-upgrade", *_]:  # `upgrade` has said why. Success here would skip the backup
                return 1
            case ["configure", *old_version]:
                hooks.configure(releases, first=not any(old_version))
            case ["remove", *_]:
                hooks.before_removal(releases)
            case ["abort-upgrade" | "abort-remove", *_]:
                hooks.carry_on(releases)
    except (FaroError, OSError) as error:
        click.echo(error, err=True)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(on_this_pi(), sys.argv[1:]))
