"""Ranks, suits and cards, and how they are written."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum

from faro_table.errors import Malformed, check_type, quote


class Rank(IntEnum):
    """Ace low, as the high-card bet counts them. `str()` gives `A`, `2` … `10`, `J`, `Q`, `K`."""

    ACE = 1
    DEUCE = 2
    THREE = 3
    FOUR = 4
    FIVE = 5
    SIX = 6
    SEVEN = 7
    EIGHT = 8
    NINE = 9
    TEN = 10
    JACK = 11
    QUEEN = 12
    KING = 13

    def __str__(self) -> str:
        return _LABELS[self - 1]

    def __format__(self, spec: str) -> str:
        return format(_LABELS[self - 1], spec)

    @property
    def word(self) -> str:
        return self.name.lower()

    @staticmethod
    def parse(text: str) -> "Rank":
        try:
            return _RANK_SPELLINGS[check_type(text, str, "rank").strip().upper()]
        except KeyError:
            raise Malformed(f"{quote(text)} is not a rank. Write A, 2 to 10, J, Q or K.") from None


class Suit(StrEnum):
    SPADES = "S"
    HEARTS = "H"
    DIAMONDS = "D"
    CLUBS = "C"

    @property
    def symbol(self) -> str:
        return "♠♥♦♣"["SHDC".index(self)]

    @property
    def red(self) -> bool:
        return self in (Suit.HEARTS, Suit.DIAMONDS)


@dataclass(frozen=True, slots=True)
class Card:
    """A card. The suit never affects a bet, and is None when the card was given by rank alone."""

    rank: Rank
    suit: Suit | None = None

    def __str__(self) -> str:
        return _LABELS[self.rank - 1] + (self.suit or "")

    @property
    def words(self) -> str:
        return f"{self.rank.word} of {self.suit.name.lower()}" if self.suit else self.rank.word

    def could_be(self, other: "Card | None") -> bool:
        """Whether both can be one card: the ranks are the same, and so are the suits if both are known."""
        if other is None or self.rank is not other.rank:
            return False
        return None in (self.suit, other.suit) or self.suit is other.suit

    @staticmethod
    def parse(text: str) -> "Card":
        """Read `AS`, `10h`, `T♦` or a bare rank."""
        check_type(text, str, "card")
        try:
            return _CARD_SPELLINGS[text.strip().upper().removesuffix(_EMOJI_STYLE)]
        except KeyError:
            raise Malformed(
                f"{quote(text)} is not a card. Write a rank (A, 2 to 10, J, Q, K) "
                "and, if it is known, a suit (S, H, D, C): 10H."
            ) from None


RANKS = tuple(Rank)
DECK = tuple(Card(rank, suit) for suit in Suit for rank in Rank)

_LABELS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
_EMOJI_STYLE = "\N{VARIATION SELECTOR-16}"  # phone keyboards put it after a suit symbol
_RANK_SPELLINGS = {str(rank): rank for rank in Rank} | {"T": Rank.TEN}
_SUIT_SPELLINGS = {"": None} | {text: suit for suit in Suit for text in (suit.value, suit.symbol)}
_CARD_SPELLINGS = {
    rank_text + suit_text: Card(rank, suit)
    for rank_text, rank in _RANK_SPELLINGS.items()
    for suit_text, suit in _SUIT_SPELLINGS.items()
}
