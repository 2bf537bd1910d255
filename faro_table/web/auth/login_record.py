"""`logins.json` in the data folder: what must be remembered so that an ended login stays ended."""

import hashlib
import secrets
from collections.abc import Mapping
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from threading import Lock
from typing import Literal

from pydantic import BaseModel, ValidationError

from faro_table.errors import Malformed, Unavailable
from faro_table.files import read_text, write_atomically
from faro_table.language.text import Text

MOST_ENDED = 10_000
"""After this many, the list is emptied and everyone logs in again."""


class Role(StrEnum):
    DEALER = "dealer"
    ORGANISER = "organiser"


class _Record(BaseModel):
    format: Literal[1] = 1
    ended: set[str] = set()
    pins: dict[Role, str] = {}
    """A keyed hash of each, by which a change is noticed."""
    salts: dict[Role, str] = {}
    """Signed into each cookie. A new one ends every login of the role."""


class LoginRecord:
    """Any thread may call. With no path, nothing is stored."""

    def __init__(self, path: Path | None = None) -> None:
        self._path = path
        self._lock = Lock()
        try:
            self._record = (
                _Record.model_validate_json(read_text(path)) if path and path.exists() else _Record()
            )
        except (ValidationError, Malformed):  # nobody knows now which had ended
            self._record = _with_all_ended({})

    def salt(self, role: Role) -> str:
        return self._record.salts.get(role, "")

    def has_ended(self, login: str) -> bool:
        return login in self._record.ended

    def end(self, login: str) -> None:
        with self._lock:
            self._record.ended.add(login)
            if len(self._record.ended) > MOST_ENDED:
                self._record = _with_all_ended(self._record.pins)
            self._save()

    def note_pins(self, hashes: Mapping[Role, str]) -> None:
        """A new salt follows from the old, so if it cannot be saved the next start comes to the same one."""
        with self._lock:
            record = self._record
            if record.pins == hashes:
                return
            for role, new in hashes.items():
                if record.pins.get(role, new) != new:
                    record.salts[role] = hashlib.sha256((self.salt(role) + new).encode()).hexdigest()
            record.pins = dict(hashes)
            with suppress(Unavailable):
                self._save()

    def _save(self) -> None:
        try:
            if self._path:
                write_atomically(self._path, self._record.model_dump_json().encode() + b"\n", 0o600)
        except OSError as error:
            raise Unavailable(
                Text(
                    "A log out could not be saved: {cause}. It holds only until the table restarts.",
                    cause=error.strerror,
                )
            ) from None


def _with_all_ended(pins: dict[Role, str]) -> _Record:
    return _Record(pins=pins, salts={role: secrets.token_hex(8) for role in Role})
