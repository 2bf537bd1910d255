"""The codes on the demo's cards: those that it deals, and those that it offers to a deck task."""

import random
import re
from collections.abc import Iterator

from faro_table.decks.deck import PRINTED_LABELS, Deck
from faro_table.decks.deck_store import LABELS
from faro_table.decks.reader_tasks import CodeRouter, Enrolment
from faro_table.errors import Refused, quote
from faro_table.game.cards import DECK, Card

DECK_NAME = "simulated tags"

_SENDABLE = re.compile(r"[0-9A-Za-z]{1,40}")


def tagged_deck(id_bytes: tuple[int, ...], seed: int | str = 0) -> Deck:
    """A deck with a made-up tag in each card, or the printed labels for a reader of no tags."""
    return Deck(dict(zip(_made_up(id_bytes, seed), DECK, strict=False))) if id_bytes else PRINTED_LABELS


class DemoTags:
    """It deals the deck that was enrolled last, as it is stored now, so a changed card is dealt too."""

    def __init__(self, router: CodeRouter, id_bytes: tuple[int, ...]) -> None:
        self._router = router
        self._id_bytes = id_bytes or (4,)
        self.first_deck = tagged_deck(id_bytes)
        self._enrolled: list[str] = []
        self._add_first_deck()

    def code(self, card: Card) -> str:
        return self._router.store.decks[self._deck_to_deal()].codes[card]

    def choose(self, wrong: bool) -> str:
        """The code to offer the active task. Call with the tasks' lock held."""
        task = self._router.tasks.active
        assert task is not None
        progress, wanted = task.progress(), task.wanted
        if progress.kind == "check" and wrong:
            return next(self._unknown(f"foreign {len(progress.foreign)}"))
        if wanted is None:
            raise Refused("No more cards are wanted.")
        if isinstance(task, Enrolment):
            return self._to_enrol(task, wrong)
        if progress.kind == "replace" and not wrong:
            return next(self._unknown(f"new {wanted}"))
        name = self._router.store.find(progress.deck or self._deck_to_deal())
        card = DECK[DECK.index(wanted) - 1] if wrong else wanted
        code = self._router.store.decks[name].codes[card]
        if not _SENDABLE.fullmatch(code):
            raise Refused(f"The demo has no cards like those of {quote(name)}. Try a deck enrolled here.")
        return code

    def _to_enrol(self, task: Enrolment, wrong: bool) -> str:
        """The wrong card is the one after the wanted one, as in a badly sorted deck."""
        if task.deck not in self._enrolled[-1:]:
            self._enrolled.append(task.deck)
        deck = zip(self._unknown(f"deck {task.deck}"), DECK, strict=False)
        left = [code for code, _ in deck if code not in task.codes]
        return [*left, *task.codes][1 if wrong else 0]

    def _unknown(self, seed: str) -> Iterator[str]:
        codes = _made_up(self._id_bytes, seed)
        return (code for code in codes if not self._router.store.identify(code))

    def _deck_to_deal(self) -> str:
        decks = self._router.store.decks
        return (
            next((name for name in reversed(self._enrolled) if name in decks), None) or self._add_first_deck()
        )

    def _add_first_deck(self) -> str:
        """Again, if the visitor has removed it."""
        if self.first_deck is PRINTED_LABELS:
            return LABELS
        store = self._router.store
        return DECK_NAME if DECK_NAME in store.decks else store.add(DECK_NAME, self.first_deck)


def _made_up(id_bytes: tuple[int, ...], seed: int | str) -> Iterator[str]:
    chance = random.Random(seed)
    while True:
        yield "04" + chance.randbytes(chance.choice(id_bytes) - 1).hex().upper()
