"""`hall.json` in the data folder, so that a table which starts with the broker down still has the hall."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel

from faro_table.errors import Unavailable
from faro_table.hall.messages import Id, Number, Signed
from faro_table.state_file import StateFile

FILE_NAME = "hall.json"


class Memory(BaseModel):
    """It holds no chips: all of it can be lost, and the other tables then tell most of it again."""

    format: Literal[1] = 1
    table: Id = ""
    """This table's id."""
    number: Number = 0
    """Of a recent message from this table."""
    ended: tuple[Id, ...] = ()
    ended_after: str = ""
    """The id of this table's last finished evening, for which `ended` has been filled in."""
    removed: dict[Id, Number] = {}
    summaries: tuple[str, ...] = ()
    """As they were signed."""

    @classmethod
    def read(cls, folder: Path) -> Self:
        return StateFile(folder / FILE_NAME, cls).load() or cls()

    def signed(self) -> Iterator[Signed]:
        for message in self.summaries:
            with suppress(ValueError):
                yield Signed.read(message.encode())

    def save(self, folder: Path) -> None:
        with suppress(Unavailable):  # the dealer is told of a failing disk by the journal
            StateFile(folder / FILE_NAME, Memory).save(self)
