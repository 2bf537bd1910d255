"""The mock shoe: cards in a known order, with no hardware."""

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from itertools import islice
from numbers import Real
from typing import cast

from faro_table.errors import Malformed, check_type, quote
from faro_table.game.cards import DECK, Card
from faro_table.game.commands import DealCard, NewDeal
from faro_table.game.script import parse_script

_NO_LIST_OF_CARDS = (str, bytes, Set, Mapping)
"""These can be looped over, but give letters, numbers or no fixed order."""


class MockShoe:
    """Each pass over it is one deal: the given decks in turn, then seeded shuffles.

    `MockShoe(7)` shuffles from a seed. `MockShoe(["3H", "QS"])` stacks the first deal: those cards, then the
    rest of the deck. A stacked shoe deals the same cards in every run.
    """

    def __init__(
        self, seed: float | Iterable[Card | str] | None = None, decks: Sequence[Sequence[Card]] = ()
    ) -> None:
        if not isinstance(decks, Sequence) or not all(isinstance(deck, Sequence) for deck in decks):
            raise Malformed(f"decks must be a list of lists of cards, not {quote(decks)}.")
        self._decks = [[as_card(card) for card in deck] for deck in decks]
        self._deals = 0
        if isinstance(seed, Iterable) and not isinstance(seed, _NO_LIST_OF_CARDS):
            self._seed: float = 0
            self._decks.insert(0, _stacked(seed, self._shuffled(1)))
        else:
            self._seed = _as_seed(seed)

    @staticmethod
    def from_script(text: str, seed: int | None = None) -> "MockShoe":
        """A shoe that holds the cards of a deal script's `deal` lines, a deck for each `new`."""
        decks: list[list[Card]] = []
        for _, command in parse_script(check_type(text, str, "script")):
            if isinstance(command, NewDeal) or (isinstance(command, DealCard) and not decks):
                decks.append([])
            if isinstance(command, DealCard):
                decks[-1].append(command.card)
        if not any(decks):
            raise Malformed("The script deals no cards. Add a line such as: deal 3H QS 9D")
        return MockShoe(_as_seed(seed), decks)

    def deck(self, deal: int) -> list[Card]:
        """The cards of a deal, counted from 1. They are the same whenever it is asked."""
        if type(deal) is not int or deal < 1:
            raise Malformed(f"{quote(deal)} is not a deal's number. Deals count from 1.")
        if deal <= len(self._decks):
            return list(self._decks[deal - 1])
        return self._shuffled(deal)

    def __iter__(self) -> Iterator[Card]:
        self._deals += 1
        return iter(self.deck(self._deals))

    def _shuffled(self, deal: int) -> list[Card]:
        return random.Random(f"{self._seed}/{deal}").sample(DECK, len(DECK))


def as_card(card: object) -> Card:
    """A program's card: a `Card`, or its name."""
    if isinstance(card, str):
        return Card.parse(card)
    if not isinstance(card, Card):
        raise Malformed(f'{quote(card)} is not a card. Give each card as a Card or as text, such as "10H".')
    return card


def _as_seed(seed: object) -> float:
    if seed is None:
        return random.getrandbits(64)
    if isinstance(seed, bool) or not isinstance(seed, Real):
        raise Malformed(
            f"{quote(seed)} is neither a seed nor a list of cards. "
            'Write MockShoe(7), or MockShoe(["3H", "QS", "9D"]).'
        )
    return cast(float, seed)


def _stacked(cards: Iterable[Card | str], deck: list[Card]) -> list[Card]:
    """`cards`, then the others of `deck`. A rank alone uses up one card of that rank."""
    top = [as_card(card) for card in islice(cards, len(deck) + 1)]
    for card in sorted(top, key=lambda card: card.suit is None):
        left = [other for other in deck if card in (other, Card(other.rank))]
        if not left:
            raise Malformed(f"The {card.words} is stacked more often than one deck holds it. Take one out.")
        deck.remove(left[0])
    return top + deck
