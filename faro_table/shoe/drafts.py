"""An unfinished deck task on disk, so that it outlives a restart."""

from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path
from typing import ClassVar, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from faro_table.errors import FaroError, Malformed
from faro_table.files import read_text, write_atomically
from faro_table.language.text import Text, joined


class Draft(BaseModel):
    """What every such file holds."""

    model_config = ConfigDict(strict=True)

    format: int
    paused: bool = False
    """A deal stopped the task, so it waits for the dealer to carry on."""


Task = TypeVar("Task")
Model = TypeVar("Model", bound=Draft)


class DraftFile(ABC, Generic[Task, Model]):
    FORMAT: ClassVar[int]
    not_resumed: ClassVar[Text]
    """What the dealer is told of a file that cannot be used."""
    model: type[Model]

    def __init__(self, path: Path) -> None:
        self.path = path
        self._on_disk: Model | None = None

    @abstractmethod
    def draft_of(self, task: Task) -> Model | None:
        """None for a task that is not worth keeping."""

    @abstractmethod
    def task_of(self, draft: Model) -> Task | None:
        """None if it turns out to have been finished. Raises a `FaroError` if it cannot go on."""

    def load(self) -> tuple[Task | None, bool]:
        """The task, and whether it was paused. An unusable file is set aside, and an error says why."""
        if not self.path.exists():
            return None, False
        try:
            self._on_disk = draft = self._read()
            return self.task_of(draft), draft.paused
        except FaroError as error:
            self._on_disk = None
            with suppress(OSError):
                self.path.replace(self.path.with_suffix(".unusable"))
            raise Malformed(joined([self.not_resumed, error.message])) from None

    def keep(self, task: Task | None, paused: bool) -> None:
        """Make the disk agree, if it does not already. Raises OSError."""
        if draft := self.draft_of(task) if task else None:
            draft.paused = paused
        if draft != self._on_disk:
            self._write(draft)
            self._on_disk = draft

    def _write(self, draft: Model | None) -> None:
        if draft:
            write_atomically(self.path, draft.model_dump_json(indent=1).encode() + b"\n")
        else:
            self.path.unlink(missing_ok=True)

    def _read(self) -> Model:
        try:
            text = read_text(self.path)
            if Draft.model_validate_json(text).format <= self.FORMAT:
                return self.model.model_validate_json(text)
        except (ValidationError, Malformed):
            raise Malformed(Text("Its file is damaged. Begin it again.")) from None
        raise Malformed(Text("A newer Faro Table began it. Begin it again."))
