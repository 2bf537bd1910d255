"""`first-start.json` in the data folder: how far first start has come. It holds no setting."""

from enum import StrEnum
from threading import Lock
from typing import Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from faro_table.errors import Malformed, Unavailable
from faro_table.files import read_text, write_atomically
from faro_table.journal.folder import DataFolder

FILE_NAME = "first-start.json"

_writing = Lock()


class StepName(StrEnum):
    PIN = "pin"
    NAMES = "names"
    SHOE = "shoe"
    LAMPS = "lamps"
    DECK = "deck"
    READY = "ready"


class Progress(BaseModel):
    model_config = ConfigDict(frozen=True)

    format: Literal[1] = 1
    stage: Literal["new", "begun", "finished"] = "new"
    step: StepName = StepName.PIN
    lamp_answers: tuple[str, ...] | None = None
    """While the lamps' order is being set: what has been seen so far."""


def read_progress(folder: DataFolder) -> Progress:
    """A file that is missing or damaged loses only the place."""
    try:
        return Progress.model_validate_json(read_text(folder.path / FILE_NAME))
    except (ValidationError, Malformed):
        return Progress()


def save_progress(folder: DataFolder, **changes: object) -> None:
    with _writing:
        progress = read_progress(folder).model_copy(update=changes)
        try:
            write_atomically(folder.path / FILE_NAME, progress.model_dump_json().encode() + b"\n")
        except OSError as error:
            raise Unavailable(f"That cannot be saved: {error.strerror}. Check the disk.") from None
