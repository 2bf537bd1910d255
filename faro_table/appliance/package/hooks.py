"""What dpkg calls, through the package's `prerm` and `postinst`. Each is safe to repeat."""

from pathlib import Path

from faro_table.appliance import places
from faro_table.appliance.package import change, copies
from faro_table.appliance.package.releases import PYTHON, Releases, home_of, is_packaged
from faro_table.errors import FaroError
from faro_table.journal.folder import DataFolder
from faro_table.journal.reader import read


def before_upgrade(releases: Releases, new_version: str) -> None:
    """The outgoing release runs this. If it raises, dpkg gives the upgrade up and calls `carry_on`."""
    if releases.in_service() != PYTHON:
        return
    releases.stop()
    if new_version != releases.version:
        _back_up(releases, releases.keep_program())


def carry_on(releases: Releases) -> None:
    """An upgrade or a removal was given up, so the table goes on as it was."""
    if releases.in_service():
        releases.start()
    elif releases.has_systemd and releases.service_is_wanted:
        releases.put_in_service(PYTHON)


def configure(releases: Releases, first: bool) -> None:
    """The incoming release runs this, once its files are in place."""
    outgoing, wanted = releases.in_service(), first or releases.service_is_wanted
    try:
        if outgoing != PYTHON and releases.machine.file(places.DATA).exists():
            releases.stop()
            _back_up(releases, outgoing)
        if not (wanted and releases.has_systemd):
            releases.say("The table is not running. To have it start at boot: sudo faro-table install")
            return
        _warn_of_a_newer_journal(releases)
        releases.put_in_service(PYTHON)
    except FaroError:
        releases.start()
        raise
    backup = copies.before_last_upgrade(releases.machine)
    releases.delete_kept_programs(but=backup.python if backup else None)
    if outgoing and not is_packaged(outgoing):
        releases.say(f"The package has taken over from {home_of(outgoing)}, which is kept for a rollback.")


def before_removal(releases: Releases) -> None:
    """A service that runs from pip's install is not the package's to remove."""
    python = releases.in_service()
    if python and is_packaged(python):
        releases.take_out_service()
        releases.say("The table has stopped. Restart the Pi to end its hotspot.")
    releases.delete_kept_programs()
    change.clear_away(releases.machine)  # A power cut at the end of a change leaves its program behind.


def _back_up(releases: Releases, python: Path | None) -> None:
    copy = copies.make(releases.machine, "upgrade", python)
    way_back = " To go back: sudo faro-table rollback" if python else ""
    releases.say(f"The journal, decks and settings are backed up in {copy.path}.{way_back}")


def _warn_of_a_newer_journal(releases: Releases) -> None:
    try:
        with read(DataFolder(releases.machine.file(places.DATA)).journal):
            pass
    except FaroError as error:
        if error.code == "newer_format":
            releases.say(
                "WARNING: this release cannot open the journal, which a newer one has written. "
                "It is unchanged, and the table will not deal. Install the newer package again, or choose "
                "on the tablet to carry on from a backup."
            )
