"""Restoring an uploaded backup. The table is stopped for it, and started again as after a pulled plug."""

import secrets
import shutil
from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import IO

from typing_extensions import TypedDict

from faro_table.errors import FaroError, Refused, Unavailable
from faro_table.journal import portable
from faro_table.journal.backups import Backups
from faro_table.journal.folder import DataFolder
from faro_table.journal.summary import losses, summarise
from faro_table.language.text import Text, joined
from faro_table.table.table import Table

_CHANGED = "Something was played after the backup was checked, so it was not restored. Choose it again."


class CheckedBackup(TypedDict):
    upload: str
    """Send this back to restore it."""
    holds: str
    replaces: str
    missing: str
    """What the present record has, and the backup has not."""
    decks: list[str]
    """The backup's decks that the table lacks. They are added."""


class Restoring:
    """It outlives the table that it replaces. Only the latest upload is kept."""

    def __init__(self, folder: DataFolder) -> None:
        self.due = False
        self.outcome = ""
        """Of the last restore."""
        self.count = 0
        self._folder = folder
        self._file = folder.path / ".uploaded-backup"
        self._lock = Lock()
        self._checked: CheckedBackup | None = None
        self._seq = 0
        """The journal's newest row when the upload was checked."""

    def check(self, upload: IO[bytes], table: Table) -> CheckedBackup:
        with self._lock:
            if self.due:
                raise Refused("A backup is being restored already.")
            _between_deals(table)
            self._discard()
            try:
                self._file.touch(0o600)
                with self._file.open("wb") as file:
                    shutil.copyfileobj(upload, file)
                portable.check(self._file)
                self._seq = table.snapshot.public.seq
                self._checked = self._described()
            except OSError as error:
                raise Unavailable(f"The backup cannot be stored: {error.strerror}.", "disk") from None
            finally:
                if not self._checked:
                    self._discard()
            return self._checked

    def ask(self, upload: str, table: Table) -> None:
        with self._lock:
            if not self._checked or self._checked["upload"] != upload:
                raise Refused("That upload is no longer here. Choose the backup again.", "stale")
            _between_deals(table)
            if table.snapshot.public.seq != self._seq:
                raise Refused(_CHANGED, "stale")
            self.due = True

    def carry_out(self, stopped: Table, backups: Backups) -> None:
        """Restore the backup, if that is due. Nothing can be played now, so the last look is made here."""
        with self._lock:
            if not (self.due and self._checked):
                return
            try:
                if stopped.snapshot.public.seq != self._seq:
                    raise Refused(_CHANGED)
                kept = backups.restore(self._file, verified=True)
                done = Text("A backup has been restored: {holds}.", holds=self._checked["holds"])
                where = kept and Text("The record that it replaced is kept in {folder}.", folder=kept.name)
                self.outcome = joined([done, where or ""])
            except (FaroError, OSError) as error:
                self.outcome = f"The backup was not restored. {error}"
            finally:
                self.due, self.count = False, self.count + 1
                self._discard()

    def _described(self) -> CheckedBackup:
        backup, journal = summarise(self._file), self._folder.journal
        added = map(Path, portable.new_files(self._file, self._folder))
        return CheckedBackup(
            upload=secrets.token_hex(8),
            holds=backup.words,
            replaces=summarise(journal).words,
            missing=losses(journal, backup),
            decks=[file.stem for file in added if file.suffix != ".jpg"],
        )

    def _discard(self) -> None:
        self._checked = None
        for path in self._folder.path.glob(f"{self._file.name}*"):
            with suppress(OSError):
                path.unlink()


def _between_deals(table: Table) -> None:
    if table.state.dealing:
        raise Refused("A deal is under way. Finish it or void it, then restore the backup.", "dealing")
