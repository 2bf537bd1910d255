"""A deck as a reader knows it: a code for each card."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from faro_table.errors import Malformed, Refused
from faro_table.game.cards import DECK, Card
from faro_table.shoe.printout import Claim, mentions

_SPACED_HEX = re.compile(r"[0-9A-F]{2}([ :-])[0-9A-F]{2}(\1[0-9A-F]{2}){2,}")
_PREFIXED_HEX = re.compile(r"0X[0-9A-F]{8,}")
_SHORTEST_UNPADDED = 5


def fingerprint(code: str) -> str:
    """What two spellings of one code share: `04:a2:1b:5c` is `04A21B5C`, and `0012` is `12`.

    Leading zeros are ignored, because a spreadsheet silently drops them.
    """
    code = code.strip().upper()
    if _SPACED_HEX.fullmatch(code):
        code = code.replace(code[2], "")
    elif _PREFIXED_HEX.fullmatch(code):
        code = code[2:]
    return (code.lstrip("0") or "0") if code.isdigit() else code


def in_words(cards: Iterable[Card]) -> str:
    """`AS, 2S and 3S`, cut short where it would be too long to read."""
    names = [str(card) for card in cards]
    if len(names) > 13:
        names[12:] = [f"{len(names) - 12} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def check_suit(card: Card) -> Card:
    if card.suit is None:
        raise Malformed(f"Say which {card.words} it is, such as {card}H.")
    return card


class Deck:
    def __init__(self, cards: Mapping[str, Card], jokers: int = 0) -> None:
        self.jokers = jokers
        """How many its file listed. Faro has none, so they are in no deck."""
        self.codes = {card: code for code, card in cards.items()}
        self._cards = {fingerprint(code): card for code, card in cards.items()}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Deck) and self._cards == other._cards

    def card(self, code: str) -> Card | None:
        return self._cards.get(fingerprint(code)) or self._other_spellings.get(fingerprint(code))

    def with_code(self, card: Card, code: str) -> "Deck":
        return Deck({code: card for card, code in (self.codes | {card: code}).items()})

    def swapped(self, one: Card, other: Card) -> "Deck":
        """For two cards that were enrolled the wrong way round."""
        if check_suit(one) == check_suit(other):
            raise Malformed(f"Both are the {one.words}. Name two different cards.")
        for card in (one, other):
            if card not in self.codes:
                raise Refused(f"The {card.words} has not been enrolled yet.")
        partners = {one: other, other: one}
        return Deck({code: partners.get(card, card) for card, code in self.codes.items()})

    @cached_property
    def _other_spellings(self) -> dict[str, Card]:
        """Other ways to write the deck's codes, leaving out any that would match two cards."""
        cards = defaultdict(set)
        for card, code in self.codes.items():
            for spelling in _respellings(code):
                cards[fingerprint(spelling)].add(card)
        return {spelling: card for spelling, (card, *others) in cards.items() if not others}


def _respellings(code: str) -> Iterator[str]:
    """Other forms of a code: the ID inside a whole line, and the ID without each byte's leading zero."""
    for mention in mentions(code):
        if mention.claim is Claim.TAG:
            yield (id := mention.spellings[0])
            unpadded = "".join(id[at : at + 2].removeprefix("0") for at in range(0, len(id), 2))
            if len(id) % 2 == 0 and len(unpadded.lstrip("0")) >= _SHORTEST_UNPADDED:
                yield unpadded


class LabelledDeck(Deck):
    """The printed labels, whose code is the card's own name.

    A rank alone is no card here: one byte of noise could spell it, and a split would look like a repeat.
    """

    def __init__(self) -> None:
        super().__init__({str(card): card for card in DECK})

    def card(self, code: str) -> Card | None:
        try:
            card = Card.parse(code)
        except Malformed:
            return None
        return card if card.suit else None
