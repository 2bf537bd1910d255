"""Work that borrows the shoe between deals: enrolling, checking or teaching a deck."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from threading import RLock
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict

from faro_table.errors import FaroError, Refused, Unavailable
from faro_table.game.cards import Card
from faro_table.language.text import Text, joined
from faro_table.state_file import StateFile

DOUBLE_TAP_SECONDS = 0.7


class Summary(NamedTuple):
    """A task as every page of the dealer shows it."""

    words: str
    page: str
    """The address of the page that steers it."""


class DeckTask(ABC):
    """While one is active, the cards that pass the shoe go to it and not to the table."""

    note = ""
    """A sentence that the task's page shows for as long as the task lasts."""

    @property
    def done(self) -> bool:
        return False

    @property
    @abstractmethod
    def wanted(self) -> Card | None:
        """A card that the task still needs."""

    @property
    def taken(self) -> Sequence[Card]:
        """The cards that `step_back` would forget, the newest last."""
        return ()

    def step_back(self) -> None:  # noqa: B027
        """Forget the newest card. Called only when there is one."""

    @abstractmethod
    def summary(self) -> Summary: ...


class Draft(BaseModel):
    """An unfinished task as it is stored."""

    model_config = ConfigDict(strict=True)

    format: Literal[1] = 1
    paused: bool = False
    """A deal stopped the task, so it waits for the dealer to carry on."""


Task = TypeVar("Task", bound=DeckTask)
Model = TypeVar("Model", bound=Draft)


class DraftFile(StateFile[Model], ABC, Generic[Task, Model]):
    """Keeps an unfinished task, so that it outlives a restart."""

    @abstractmethod
    def draft_of(self, task: Task) -> Model | None:
        """None for a task that is not worth keeping."""

    @abstractmethod
    def task_of(self, draft: Model) -> Task | None:
        """None if the task turns out to have been finished. Raises a `FaroError` if it cannot go on."""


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
        self._on_disk: Draft | None = None
        self.problems: list[str] = []
        """Says so while the task cannot be written to disk."""
        self._dealing = False
        self._stopped = False
        self._last_step_back: tuple[float, Sequence[Card]] = (-math.inf, ())
        """The time of the last step back, and the cards that were left after it."""

    @property
    def active(self) -> Task | None:
        task = self.task
        return task if task and not (self._stopped or self._dealing or task.done) else None

    @property
    def interrupted(self) -> Task | None:
        task = self.task
        return task if task and not task.done and not self.active else None

    def follow(self, dealing: bool) -> None:
        """Called after every change, with whether a deal is live. An undo can also make a deal live."""
        if dealing or self._dealing:  # The deal's end also stops a task that began in the same instant.
            self.interrupt()
        self._dealing = dealing

    def interrupt(self) -> None:
        self._stopped = True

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
            self._restored = True
            try:
                self._on_disk = draft = self._file.load()
                task = self._file.task_of(draft) if draft else None
            except FaroError:
                self._file.set_aside()
                return
            if draft and task and not self.task:
                kept = "1 card" if len(task.taken) == 1 else f"{len(task.taken)} cards"
                task.note = f"Resumed after a restart, with {kept} kept. {task.note}".rstrip()
                self.task, self._stopped = task, draft.paused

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
            if draft := self._file.draft_of(self.task) if self.task and not self.task.done else None:
                draft.paused = self.interrupted is not None
            try:
                if draft != self._on_disk:
                    self._file.save(draft) if draft else self._file.remove()
                self._on_disk, self.problems = draft, []
            except Unavailable as error:
                self.problems = [joined([error.message, Text("A restart would lose the newest cards.")])]

    def begin(self, task: Task) -> None:
        with self.changing():
            self.check_between_deals()
            if self.active:
                raise Refused("The shoe is busy with another deck. Finish or cancel that first.")
            self.task, self._stopped = task, False
            self._last_step_back = (-math.inf, ())

    def resume(self) -> None:
        with self.lock:
            if task := self.interrupted:
                self.begin(task)
            elif not self.active:
                raise Refused("There is nothing to carry on with.")

    def step_back(self) -> None:
        with self.changing():
            if not ((task := self.active) and task.taken):
                raise Refused("There is no card to step back to.")
            task.step_back()

    def tap_step_back(self, newest: Card | None = None) -> None:
        """Step back once, however many taps and tablets ask at the same moment.

        `newest` is the card that the dealer's screen showed as the newest.
        """
        with self.lock:
            task = self.active
            taken = tuple(task.taken) if task else ()
            then, left = self._last_step_back
            again = taken == left and self._clock() - then < DOUBLE_TAP_SECONDS
            if task and (again or (newest and newest not in taken)):
                return
            if newest in taken[:-1]:
                raise Refused("Another card has come since that tap. Look again.", "stale")
            self.step_back()
            self._last_step_back = self._clock(), taken[:-1]

    def cancel(self) -> None:
        with self.changing():
            self.task = None

    def summary(self) -> Summary | None:
        with self.lock:
            return task.summary() if (task := self.active) else None
