"""Work that borrows the shoe between deals: enrolling, checking or teaching a deck."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import RLock
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from faro_table.errors import FaroError, Malformed, Refused
from faro_table.files import read_text, write_atomically
from faro_table.game.cards import Card
from faro_table.language.text import Text, joined


class Draft(BaseModel):
    """What every such file holds."""

    model_config = ConfigDict(strict=True)

    format: int
    paused: bool = False
    """A deal stopped the task, so it waits for the dealer to carry on."""


Task = TypeVar("Task", bound="DeckTask")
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


DOUBLE_TAP_SECONDS = 0.7


class Summary(NamedTuple):
    """A task as every page of the dealer shows it."""

    words: str
    page: str
    """The address of the page that steers it."""


class DeckTask(ABC):
    """While one is active, the cards that pass the shoe go to it and not to the table."""

    note = ""
    """Shown on its page for as long as it lasts."""

    @property
    def done(self) -> bool:
        return False

    @property
    @abstractmethod
    def wanted(self) -> Card | None:
        """A card that it still needs."""

    @property
    @abstractmethod
    def taken(self) -> Sequence[Card]:
        """The cards that `step_back` would forget, the newest last."""

    @abstractmethod
    def step_back(self) -> None:
        """Forget the newest card. Called only when there is one."""

    @abstractmethod
    def summary(self) -> Summary: ...


class TaskSlot(Generic[Task]):
    """A shoe's one task. A live deal always stops it, and what it had learnt is kept for `resume`."""

    def __init__(
        self, file: DraftFile[Task, Any] | None = None, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.task: Task | None = None
        self.lock = RLock()
        """Held by whoever works on the task. `follow` and `interrupt` skip it, as they must not wait."""
        self._file = file
        self._clock = clock
        self._restored = False
        self._unreadable = self._unwritable = ""
        self._dealing = False
        self._interruptions = 0
        self._interruptions_at_start = 0
        self._last_step_back: tuple[float, Sequence[Card]] = (-math.inf, ())
        """When it was, and the cards that it left."""

    @property
    def problems(self) -> list[str]:
        """What went wrong in keeping a task through a restart."""
        return [problem for problem in (self._unreadable, self._unwritable) if problem]

    @property
    def active(self) -> Task | None:
        task = self.task
        undisturbed = not self._dealing and self._interruptions == self._interruptions_at_start
        return task if task and undisturbed and not task.done else None

    @property
    def interrupted(self) -> Task | None:
        task = self.task
        return task if task and not task.done and not self.active else None

    def follow(self, dealing: bool) -> None:
        """Called after every change, with whether a deal is live. An undo can also make a deal live."""
        self._dealing = dealing
        if dealing:
            self.interrupt()

    def interrupt(self) -> None:
        self._interruptions += 1

    def check_between_deals(self) -> None:
        if self._dealing:
            raise Refused("A deal is under way. Finish or void it first.")

    def restore(self) -> None:
        """Take up the task that was open before a restart, and keep tasks on disk from now on.

        Only a running table does this. `doctor` and the `deck` commands leave its file alone.
        """
        with self.changing():
            if self._restored or not self._file:
                return
            self._restored, interruptions = True, self._interruptions
            try:
                task, paused = self._file.load()
            except FaroError as error:
                self._unreadable = error.message
                return
            if task and not self.task:
                kept = "1 card" if len(task.taken) == 1 else f"{len(task.taken)} cards"
                task.note = f"Resumed after a restart, with {kept} kept. {task.note}".rstrip()
                self.task, self._interruptions_at_start = task, interruptions
                if paused or self._dealing:
                    self.interrupt()

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Hold the lock, and have the change on disk before anyone can see it."""
        with self.lock:
            yield
            self.keep()

    def keep(self) -> None:
        """Call now and then as well, since a deal stops a task without waiting for the disk."""
        with self.lock:
            if not (self._restored and self._file):
                return
            task = self.task if self.task and not self.task.done else None
            try:
                self._file.keep(task, paused=self.interrupted is not None)
                self._unwritable = ""
            except OSError as error:
                self._unwritable = Text(
                    "Cannot write {path}: {cause}. A restart would lose the newest cards.",
                    path=self._file.path,
                    cause=error.strerror,
                )

    def begin(self, task: Task) -> None:
        with self.changing():
            interruptions = self._interruptions
            self.check_between_deals()
            if self.active:
                raise Refused("The shoe is busy with another deck. Finish or cancel that first.")
            self.task, self._interruptions_at_start = task, interruptions
            self._unreadable, self._last_step_back = "", (-math.inf, ())

    def resume(self) -> None:
        with self.lock:
            if task := self.interrupted:
                self.begin(task)
            elif not self.active:
                raise Refused("There is nothing to carry on with.")

    def tap_step_back(self, newest: Card | None = None) -> None:
        """Step back once, however many taps and tablets ask at the same moment.

        `newest` is the card that the dealer's screen showed as the newest.
        """
        with self.changing():
            task = self.active
            taken = tuple(task.taken) if task else ()
            then, left = self._last_step_back
            again = taken == left and self._clock() - then < DOUBLE_TAP_SECONDS
            if task and (again or (newest and newest not in taken)):
                return
            if not (task and taken):
                raise Refused("There is no card to step back to.")
            if newest and newest != taken[-1]:
                raise Refused("Another card has come since that tap. Look again.", "stale")
            task.step_back()
            self._last_step_back = self._clock(), taken[:-1]

    def cancel(self) -> None:
        with self.changing():
            self.task = None

    def summary(self) -> Summary | None:
        with self.lock:
            return task.summary() if (task := self.active) else None
