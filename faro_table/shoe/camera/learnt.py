"""What the camera has learnt in place, on disk: a list, and a JPEG of each example beside it."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field, ValidationError

from faro_table.errors import Malformed
from faro_table.files import read_text, write_atomically
from faro_table.game.cards import Rank

log = logging.getLogger(__name__)

PictureName = Annotated[str, Field(pattern=r"^[0-9]{9}-[0-9a-f]{8}\.jpg$")]


class Seen(BaseModel):
    """One picture of a card on top of the box."""

    rank: Rank | None = None
    """What the record says of it. None while it is not on record, and then it is no example."""
    read_as: Rank | None = None
    """What the camera made of it."""
    next_in_the_box: bool = False
    """It was a face, and came straight after the picture before it."""

    @property
    def misread(self) -> bool:
        return None not in (self.rank, self.read_as) and self.rank is not self.read_as


class Learnt(BaseModel):
    format: Literal[1] = 1
    deck: str = ""
    """Stands for the settings that say what deck is in use."""
    deal: int | None = None
    of_this_deal: list[PictureName] = []
    """The pictures whose ranks still follow the record."""
    pictures: dict[PictureName, Seen] = {}
    """The oldest first."""


class LearntFolder:
    """All of this can be learnt again, so a fault of the disk is only logged."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._list = folder, folder / "learnt.json"

    def load(self) -> Learnt:
        try:
            return Learnt.model_validate_json(read_text(self._list)) if self._list.exists() else Learnt()
        except (ValidationError, Malformed):
            log.warning("%s cannot be read, so the deck will be learnt again.", self._list)
            return Learnt()

    def save(self, learnt: Learnt) -> None:
        """Pictures that are not listed are deleted."""
        with self._logging_faults():
            try:
                write_atomically(self._list, learnt.model_dump_json().encode(), 0o600)
            except OSError:
                self._list.unlink(missing_ok=True)  # it may hold a rank that has now been corrected
                raise
            for path in self._folder.glob("*.jpg"):
                if path.name not in learnt.pictures:
                    path.unlink()

    def keep_picture(self, name: str, jpeg: bytes) -> None:
        with self._logging_faults():
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            (self._folder / name).write_bytes(jpeg)

    def picture(self, name: str) -> bytes:
        """Empty if it is lost."""
        with self._logging_faults():
            return (self._folder / name).read_bytes()
        return b""

    @contextmanager
    def _logging_faults(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            log.warning("Cannot use %s: %s", self._folder, error.strerror)
