"""The demo's cards between deals, passed to whichever deck task the visitor has opened."""

from queue import Empty, Queue
from threading import Event
from time import monotonic
from typing import Literal

from faro_table.decks.tasks import DeckTask
from faro_table.errors import Refused, TooMany
from faro_table.sim.box import Box

Cards = Literal["next", "rest", "wrong"]

MAX_ASKED = 60
LOOK_SECONDS = 0.05
TRIES = 3


class CardPasser:
    def __init__(self, box: Box) -> None:
        self._box = box
        self._asked: Queue[tuple[DeckTask, Cards]] = Queue(MAX_ASKED)
        self._task: DeckTask | None = None

    def ask(self, cards: Cards) -> None:
        """Any thread may call. "rest" goes on until the task has them all, or more is asked for."""
        with self._box.tasks.lock:
            self._box.tasks.check_between_deals()
            if not (task := self._box.tasks.active):
                raise Refused("Nothing is waiting for cards. Begin to enrol, check or teach a deck first.")
            self._box.check_can_offer(wrong=cards == "wrong")
            if self._asked.full():
                raise TooMany("A whole deck is still waiting to be passed.")
            self._asked.put((task, cards))

    def run(self, stop: Event) -> None:
        while not stop.is_set():
            try:
                task, cards = self._asked.get(timeout=LOOK_SECONDS)
            except Empty:
                self._follow_the_task()
                continue
            self._follow_the_task()
            if cards == "rest":
                self._pass_the_rest(task, stop)
            else:
                self._pass(task, cards == "wrong", stop)

    def _follow_the_task(self) -> None:
        """A task must not find the last deal's card in the box, nor a deal the task's."""
        if (task := self._box.tasks.active) is not self._task:
            self._task = task
            self._box.put_away(all_cards=task is not None)

    def _pass_the_rest(self, task: DeckTask, stop: Event) -> None:
        failures = 0
        while failures < TRIES and self._asked.empty() and (wanted := self._wanted(task)):
            self._pass(task, False, stop)
            failures = failures + 1 if self._wanted(task) == wanted else 0

    def _pass(self, task: DeckTask, wrong: bool, stop: Event) -> None:
        """Offer one card, and wait until the task has made something of it."""
        tasks = self._box.tasks
        with tasks.lock:
            if tasks.active is not task or stop.is_set():
                return
            try:
                self._box.check_can_offer(wrong)
            except Refused:  # the task has moved on since this was asked for
                return
            wanted, give_up_at = task.wanted, monotonic() + self._box.offer(wrong)
        while not stop.wait(LOOK_SECONDS) and monotonic() < give_up_at and self._wanted(task) == wanted:
            pass

    def _wanted(self, task: DeckTask) -> object:
        with self._box.tasks.lock:
            return self._box.tasks.active is task and task.wanted
