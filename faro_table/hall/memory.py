"""`hall.json` in the data folder, so that a table which starts with the broker down still has the hall."""

import logging
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict

from faro_table.files import write_atomically
from faro_table.hall.messages import Id, Number, Signed

FILE_NAME = "hall.json"

log = logging.getLogger(__name__)


class Memory(BaseModel):
    """It holds no chips: all of it can be lost, and the other tables then tell most of it again."""

    model_config = ConfigDict(defer_build=True)

    format: Literal[1] = 1
    table: Id = ""
    """This table's id."""
    number: Number = 0
    """Of a recent message from this table."""
    ended: tuple[Id, ...] = ()
    ended_after: str = ""
    """The past record at whose end `ended` was worked out."""
    removed: dict[Id, Number] = {}
    summaries: tuple[str, ...] = ()
    """As they were signed."""

    @classmethod
    def read(cls, folder: Path) -> Self:
        try:
            return cls.model_validate_json((folder / FILE_NAME).read_bytes())
        except FileNotFoundError:
            return cls()
        except (OSError, ValueError):
            log.warning("%s cannot be read, so the hall is learnt again", FILE_NAME)
            return cls()

    def signed(self) -> Iterator[Signed]:
        for message in self.summaries:
            with suppress(ValueError):
                yield Signed.read(message.encode())

    def save(self, folder: Path) -> None:
        with suppress(OSError):  # the dealer is told of a failing disk by the journal
            write_atomically(folder / FILE_NAME, self.model_dump_json().encode(), 0o600)
