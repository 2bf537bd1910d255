"""A simulated dealing box: cards go in, and come out through a shoe that the table reads."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterable
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Event
from typing import Any, Protocol

from faro_table.decks.deck_store import DeckStore
from faro_table.decks.reader_tasks import CodeRouter
from faro_table.decks.tasks import TaskSlot
from faro_table.devices.shoe import Shoe
from faro_table.game.cards import Card
from faro_table.language.text import Text
from faro_table.shoe.source import Lookout, Read
from faro_table.sim.tags import DemoTags

READ_SECONDS = 1.0
"""Ample for a reader to report a code."""


class Box(Protocol):
    @property
    def shoe(self) -> Shoe: ...

    @property
    def tasks(self) -> TaskSlot[Any]: ...

    def load(self, cards: list[Card], /) -> None:
        """Empty the box and put these in, the next to show first."""

    def draw(self) -> object:
        """Show the next card to the shoe, without waiting for it to be read."""

    def check_can_offer(self, wrong: bool) -> None:
        """Raise `Refused` if there is no such card for the active task."""

    def offer(self, wrong: bool) -> float:
        """Show the active task its wanted card, or a wrong one. Gives the most seconds that it needs."""

    def put_away(self, all_cards: bool) -> None:
        """Take the offered cards out of the shoe's sight, or all cards."""

    def close(self) -> None: ...


class CodeBox(ABC):
    """A box whose cards are read by their codes."""

    def __init__(self, router: CodeRouter, id_bytes: tuple[int, ...]) -> None:
        self.tasks = router.tasks
        self._tags = DemoTags(router, id_bytes)
        self.deck = self._tags.first_deck
        self._cards: deque[Card] = deque()

    @abstractmethod
    def present(self, code: str) -> None:
        """Pass a code across the reader, without waiting for it to be read."""

    def load(self, cards: Iterable[Card]) -> None:
        self._cards = deque(cards)

    def draw(self) -> Card | None:
        if not self._cards:
            return None
        self.present(self._tags.code(card := self._cards.popleft()))
        return card

    def check_can_offer(self, wrong: bool) -> None:
        self._tags.choose(wrong)

    def offer(self, wrong: bool) -> float:
        self.present(self._tags.choose(wrong))
        return READ_SECONDS

    def put_away(self, all_cards: bool) -> None:  # noqa: B027
        """No card is ever left on the reader."""


class MockBox(CodeBox, Shoe):
    """The box of the mock shoe. There is no wire: it is its own shoe."""

    def __init__(self, data_folder: Path) -> None:
        self.router = CodeRouter(DeckStore(data_folder))
        super().__init__(self.router, id_bytes=(4,))
        self.shoe = self
        self._codes: SimpleQueue[str] = SimpleQueue()

    def present(self, code: str) -> None:
        self._codes.put(code)

    def close(self) -> None:
        self._cards.clear()

    def run(self, lookout: Lookout, stop: Event) -> None:
        lookout.health("shoe", True, Text("The mock shoe is ready."))
        while not stop.is_set():
            try:
                code = self._codes.get(timeout=0.4)
            except Empty:
                continue
            if not self.router.intercept(code) and (known := self.router.store.identify(code)):
                lookout.see(Read(known.card))

    def new_deal(self) -> None:
        self.tasks.interrupt()
