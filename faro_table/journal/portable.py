"""A backup's file: one whole journal, with the decks and the logos in tables of their own.

Whatever reads a journal reads this. Settings stay out: they describe one table's hardware, and hold its PINs.
"""

import hashlib
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import islice
from pathlib import Path

from faro_table.errors import Malformed, Refused, Unavailable
from faro_table.files import MIB, write_atomically
from faro_table.journal.entry import Damaged
from faro_table.journal.folder import DataFolder
from faro_table.journal.reader import FORMAT, JournalReader, format_of, read
from faro_table.journal.verify import verify

MAX_BYTES = 64 * MIB
LIMIT = f"{MAX_BYTES // MIB} MiB for a backup"
CHOOSE = "Choose a file that came from Download a backup, or from the table’s backup stick."

_TABLES = {
    "decks_1": (re.compile(r"decks/[^./\\\0][^/\\\0]{0,99}\.csv|camera/taught\.deck"), 200),
    "logos_1": (re.compile(r"logos-1/[0-9a-f]{16}\.jpg"), 20),
}
"""Which files of the data folder each table holds, and how many at most. The number is the table's format."""
_COLUMNS = "name TEXT PRIMARY KEY, data BLOB NOT NULL, sha256 TEXT NOT NULL"
_LAYOUT = {("table", "entries"), ("table", "head"), ("index", "ids"), ("index", "openings")}
_SQLITE = b"SQLite format 3\0"


def pack(folder: DataFolder, path: Path) -> None:
    """Write a backup as of now to `path`, and verify it. Safe beside a running table."""
    with read(folder.journal) as reader, _disk():
        write(reader, folder, path)
    verify(path)


def write(journal: JournalReader, folder: DataFolder, path: Path) -> None:
    """Copy the journal to `path`, with the folder's files."""
    journal.copy_to(path)
    with closing(sqlite3.connect(path)) as db, db:
        for table, (names, most) in _TABLES.items():
            db.execute(f"DROP TABLE IF EXISTS {table}")  # the journal may be a backup that was copied back
            if rows := [(name, data, _digest(data)) for name, data in islice(_files_in(folder, names), most)]:
                db.execute(f"CREATE TABLE {table} ({_COLUMNS})")
                db.executemany(f"INSERT INTO {table} VALUES (?, ?, ?)", rows)


def check(path: Path) -> None:
    """Raise, in words for whoever chose the file, unless it is a whole backup that this release reads."""
    with path.open("rb") as file:
        if file.read(len(_SQLITE)) != _SQLITE:
            raise Malformed(f"That file is not a backup of a Faro Table. {CHOOSE}", "not_a_backup")
    try:
        with closing(sqlite3.connect(path)) as db:
            (size,) = db.execute(
                "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
            ).fetchone()
            if path.stat().st_size < size:  # SQLite would read the missing end as zeros
                raise Damaged("It is cut short.")
            db.execute("PRAGMA journal_mode = DELETE")  # a copy of a live journal says that it has a log
            if _layout(db) != _LAYOUT and format_of(db) <= FORMAT:
                raise Malformed(f"That file is not a backup of a Faro Table. {CHOOSE}", "not_a_backup")
        verify(path)
        if any(data is None for _, data in _files_of(path)):
            raise Damaged("A file in the backup is damaged.")
    except Refused:
        raise Refused(
            "That backup is from a newer Faro Table. Upgrade this one first.", "newer_format"
        ) from None
    except (Damaged, sqlite3.Error, ValueError, TypeError):
        raise Malformed(
            "That backup is damaged or cut short. Copy it again, or choose another.", "damaged"
        ) from None


def new_files(path: Path, folder: DataFolder) -> dict[str, bytes]:
    """The backup's files that the folder lacks. A deck that is there stays, as it may have a new card."""
    return {name: data for name, data in _files_of(path) if data and not (folder.path / name).exists()}


def unpack(path: Path, folder: DataFolder) -> None:
    """Add the new files to the folder, and leave `path` a plain journal."""
    with _disk():
        for name, data in new_files(path, folder).items():
            write_atomically(folder.path / name, data)
        with closing(sqlite3.connect(path)) as db:
            for table in _TABLES:
                db.execute(f"DROP TABLE IF EXISTS {table}")


def _files_of(path: Path) -> Iterator[tuple[str, bytes | None]]:
    """The name and data of each file in a backup. The data is None if the file is damaged."""
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as db:
        for table, (names, most) in _TABLES.items():
            if db.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (table,)).fetchone():
                for name, data, digest in db.execute(f"SELECT name, data, sha256 FROM {table} LIMIT {most}"):
                    yield name, data if names.fullmatch(name) and _digest(data) == digest else None


def _files_in(folder: DataFolder, names: re.Pattern[str]) -> Iterator[tuple[str, bytes]]:
    """The folder's files with these names, newest first. An unreadable file must not stop the backup."""
    found = []
    for path in folder.path.glob("*/*"):
        with suppress(OSError):
            if names.fullmatch(name := str(path.relative_to(folder.path))) and path.is_file():
                found.append((path.stat().st_mtime, name))
    for _, name in sorted(found, reverse=True):
        with suppress(OSError):
            yield name, (folder.path / name).read_bytes()


def _layout(db: sqlite3.Connection) -> set[tuple[str, str]]:
    """The file is about to be written to, so it must bring no trigger or view of its own."""
    query = "SELECT type, name FROM sqlite_master WHERE type IN ('trigger', 'view') OR tbl_name IN (?, ?)"
    return set(db.execute(query, ("entries", "head")))


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


@contextmanager
def _disk() -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error):
        raise Unavailable("The table’s disk is full or failing, so nothing was done.", "disk") from None
