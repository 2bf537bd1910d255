"""Copies of the journal: made after each deal, checked, pruned, and put back without losing anything."""

import filecmp
import logging
import os
import re
import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from threading import Thread

from faro_table.errors import FaroError, Unavailable
from faro_table.files import folder_lock, make_folder, move_durably, remove_durably
from faro_table.journal import portable
from faro_table.journal.entry import Damaged
from faro_table.journal.folder import DataFolder
from faro_table.journal.reader import read
from faro_table.journal.receipts import HASH_DIGITS, Receipts
from faro_table.journal.verify import verify
from faro_table.journal.writer import Journal
from faro_table.language.text import Text

_NAME = re.compile(r"backup-(\d+)-row-\d+\.sqlite3")
_DRAFT = ".backup-draft"
_PENDING = ".restore-into-"
"""Begins the name of a journal that is being put in place. The rest names the folder for the old one."""
STICK_READ_SECONDS = 10.0

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Backups:
    """Backups are numbered, since the clock may be wrong. Each is one file, as `portable` writes it."""

    data: DataFolder
    keep: int = 10
    also: Path | None = None
    """A second folder, such as a USB stick. It is never created here: missing means unplugged."""

    def newest_first(self) -> list[Path]:
        """A stick may hold another table's backups too, so those that match none of ours come last."""
        ours = _backups_in(self.data.backups)
        numbers = {_rows(path): _number(path) for path in ours}
        ranked = [(_number(path), 1, 0, path) for path in ours]
        ranked += [(numbers.get(_rows(path), -1), 0, _number(path), path) for path in _backups_in(self.also)]
        return [path for *_, path in sorted(ranked, reverse=True)]

    def newest_good(self) -> Path | None:
        """The newest backup that passes `verify`.

        A stick may be shared, so another table's backups are passed over. A table with no journal of its own,
        such as one on a new SD card, takes any.
        """
        ours = _backups_in(self.data.backups)
        if ours and _is_good(ours[-1]):
            return ours[-1]
        receipts = [receipt.origin for receipt in Receipts(self.data.receipts).read()[-1:]]
        origin = next(filter(None, [*receipts, *map(_origin, [*ours[::-1], self.data.journal])]), None)
        stick_answers = _answers(partial(_backups_in, self.also))
        for path in self.newest_first() if stick_answers else ours[::-1]:
            if path not in ours:
                stick_answers = stick_answers and _answers(path.read_bytes)
                if not stick_answers or (origin and _origin(path) != origin):
                    continue
            if _is_good(path):
                return path
        return None

    def newest_holds(self, digest: str | None, row: int) -> bool:
        """Whether the newest backup goes as far as `row`, and has an entry with this hash."""
        for newest in _backups_in(self.data.backups)[-1:]:
            with suppress(FaroError), read(newest) as reader:
                return reader.head().seq >= row and (digest is None or reader.has_hash(digest))
        return False

    def check_journal(self) -> None:
        """Raise if the newest backup has rows that the journal lacks, since those have been lost."""
        if not (backups := _backups_in(self.data.backups)):
            return
        backed_up, digest = _rows(backups[-1]), None
        if not self.data.journal.exists():
            raise Damaged("The journal is missing, though there are backups of it.")
        with suppress(FaroError), read(backups[-1]) as reader:
            if reader.hash_of(backed_up) == reader.head().hash:  # or else it is the backup that is damaged
                digest = reader.head().hash
        with read(self.data.journal) as reader:
            if (rows := reader.head().seq) < backed_up:
                raise Damaged(f"The journal has {rows} rows, but had {backed_up} at its last backup.")
            if digest and reader.hash_of(backed_up) != digest:
                raise Damaged("The journal is not the record that was last backed up here.")

    def make(self) -> list[Path]:
        """Back up, even while the table runs. A damaged journal raises before any backup is deleted."""
        return [path for path in (self.make_local(), self.copy_newest()) if path]

    def make_local(self) -> Path:
        self.check_journal()
        return self._make(self.data.journal, self.keep)

    def copy_newest(self) -> Path | None:
        """See that the second folder has the newest backup. Raises if it could not take one."""
        if self.also is None:
            return None
        ours, theirs = _backups_in(self.data.backups), _backups_in(self.also)
        if ours and theirs and _same(ours[-1], theirs[-1]):
            return theirs[-1]
        if not os.access(self.also, os.W_OK):
            raise Unavailable(
                Text("Cannot write to {path}. Check that it is there, and is not read-only.", path=self.also)
            )
        if not ours:
            return None
        origins = (_origin(ours[-1]), "")  # another table's backups are not ours to delete
        number = max([_number(ours[-1]), *(_number(path) + 1 for path in theirs)])
        copy = _write(self.also / _name(number, _rows(ours[-1])), partial(shutil.copyfile, ours[-1]))
        _prune([path for path in _backups_in(self.also) if _origin(path) in origins], self.keep)
        return copy

    def restore(self, backup: Path | None, *, verified: bool = False) -> Path | None:
        """Put `backup`, or an empty journal, in the journal's place, and say where the old one is kept."""
        with self.data.locked():
            if backup and not verified:
                verify(backup)
            with read(backup) if backup else closing(Journal.in_memory()) as reader:
                incoming = _write(self.data.path / ".restoring", reader.copy_to)
            portable.unpack(incoming, self.data)
            for stale in self.data.path.glob(f"{_PENDING}*"):
                stale.unlink()
            pending = self.data.path / f"{_PENDING}{self.data.next_replaced().name}"
            move_durably(incoming, pending)  # from here on, the next start finishes what a power cut stops
            try:
                self._back_up_restored(pending)
            except (FaroError, OSError):  # the disk is full, and nothing has been moved yet
                remove_durably(pending)
                raise
            return self._put_in_place(pending)

    def finish_restore(self) -> None:
        """Finish a restore that a power cut stopped. The caller holds the folder's lock."""
        for pending in self.data.path.glob(f"{_PENDING}*"):
            self._back_up_restored(pending)
            self._put_in_place(pending)

    def _back_up_restored(self, pending: Path) -> None:
        """Back the restored journal up, or `check_journal` would take a newer backup for a sign of loss."""
        self._make(pending, keep=len(_backups_in(self.data.backups)) + 1)

    def _put_in_place(self, pending: Path) -> Path | None:
        """The old journal's receipts and losses go with it, so a restore is never taken for a loss."""
        old = [self.data.receipts, self.data.losses, *self.data.journal_files()]
        into = self.data.path / pending.name.removeprefix(_PENDING)
        kept = self.data.set_aside(*(path.name for path in old), into=into)
        move_durably(pending, self.data.journal)
        return kept

    def _make(self, journal: Path, keep: int) -> Path:
        with read(journal) as reader:
            reader.check_file()
            reader.check_chain()
            make_folder(self.data.backups, 0o700)
            with folder_lock(self.data.backups, wait=True):
                number = max(map(_number, _backups_in(self.data.backups)), default=0) + 1
                fill = partial(portable.write, reader, self.data)
                made = _write(self.data.backups / _name(number, reader.head().seq), fill)
                _prune(_backups_in(self.data.backups), keep)
        return made


def _prune(backups: list[Path], keep: int) -> None:
    for old in backups[:-keep]:
        with suppress(OSError):
            old.unlink()


def _write(path: Path, fill: Callable[[Path], object]) -> Path:
    draft = path.with_name(_DRAFT)
    try:
        for stale in path.parent.glob(f"{_DRAFT}*"):  # from a backup that a power cut ended
            stale.unlink(missing_ok=True)
        draft.touch(0o600)
        fill(draft)
        move_durably(draft, path)
    except (OSError, sqlite3.Error) as error:
        with suppress(OSError):
            draft.unlink()
        cause = getattr(error, "strerror", error)
        raise Unavailable(
            Text(
                "Cannot write to {path}: {cause}. Check that it is there and has room.",
                path=path.parent,
                cause=cause,
            )
        ) from None
    return path


def _backups_in(folder: Path | None) -> list[Path]:
    """The backups in a folder, oldest first."""
    try:
        found = [path for path in folder.iterdir() if _NAME.fullmatch(path.name)] if folder else []
    except OSError:
        return []
    return sorted(found, key=_number)


def _is_good(path: Path) -> bool:
    try:
        verify(path)
    except FaroError:
        return False
    return True


def _origin(journal: Path) -> str | None:
    """The hash of entry 1, which tells journals apart. It is empty with no entry, and None if unreadable."""
    with suppress(FaroError, OSError), read(journal) as reader:
        return reader.hash_of(1)[:HASH_DIGITS]
    return None


def _answers(look: Callable[[], object]) -> bool:
    """Whether `look` returns in time, even with an error. A failing USB stick can hang for ever."""

    def quietly() -> None:
        with suppress(OSError):
            look()

    thread = Thread(target=quietly, name="backup stick", daemon=True)
    thread.start()
    thread.join(STICK_READ_SECONDS)
    if hung := thread.is_alive():
        log.warning("The backup stick is not answering, so its backups are passed over")
    return not hung


def _same(ours: Path, theirs: Path) -> bool:
    try:
        return filecmp.cmp(ours, theirs, shallow=False)  # it remembers the answer while neither file changes
    except OSError:
        return False


def _name(number: int, rows: int) -> str:
    return f"backup-{number:04}-row-{rows}.sqlite3"


def _number(path: Path) -> int:
    return int(path.name.split("-")[1])


def _rows(path: Path) -> int:
    return int(path.stem.rpartition("-")[2])
