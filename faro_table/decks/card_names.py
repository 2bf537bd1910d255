"""Cards as people and their programs name them: `QS`, `SQ`, `Queen of Spades`, `queen_spades`, `♠Q`."""

import re

from faro_table.game.cards import Card, Rank, Suit

_RANKS = {name: rank for rank in Rank for name in (str(rank), rank.name, f"{rank.value:02}")}
_RANKS |= {"T": Rank.TEN, "TWO": Rank.DEUCE, "TREY": Rank.THREE, "KNAVE": Rank.JACK}
_RANKS |= {str(rank.value): rank for rank in Rank}
_SUITS = {
    name: suit
    for suit, outline in zip(Suit, "♤♡♢♧", strict=True)
    for name in (suit.value, suit.name, suit.name.removesuffix("S"), suit.symbol, outline)
}
_RANK, _SUIT = "|".join(_RANKS), "|".join(_SUITS)
_BETWEEN = r"[\s_.-]*"
_RANK_FIRST = re.compile(rf"(?P<rank>{_RANK}){_BETWEEN}(OF{_BETWEEN})?(?P<suit>{_SUIT})")
_SUIT_FIRST = re.compile(rf"(?P<suit>{_SUIT}){_BETWEEN}(?P<rank>{_RANK})")
_JOKER = re.compile(r"joker|🃏|^(JK|JO|JKR)[ _-]?[12RB]?$", re.I)
_LONGEST = 40

IN_WORDS = re.compile(rf"\b({_RANK})[ _-](of[ _-])?(spade|heart|diamond|club)s?\b", re.I)
"""Finds `Queen of Spades` in a longer text."""


def rank_named(text: str) -> Rank | None:
    return _RANKS.get(_plain(text))


def suit_named(text: str) -> Suit | None:
    return _SUITS.get(_plain(text))


def card_named(text: str) -> Card | None:
    """A card with both its rank and its suit."""
    if len(text) > _LONGEST:
        return None
    name = _RANK_FIRST.fullmatch(_plain(text)) or _SUIT_FIRST.fullmatch(_plain(text))
    return Card(_RANKS[name["rank"]], _SUITS[name["suit"]]) if name else None


def is_joker(text: str) -> bool:
    return bool(_JOKER.search(text))


def _plain(text: str) -> str:
    return text.replace("\N{VARIATION SELECTOR-16}", "").strip().upper()
