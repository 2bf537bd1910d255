"""The names of ranks and cards. Each form is written out, since gender and article vary by language."""

from functools import cache
from typing import NamedTuple

from faro_table.game.cards import Card, Rank, Suit
from faro_table.language.text import Noun, Text


class _Forms(NamedTuple):
    bare: Text
    several: Text
    definite: Noun
    of_suit: Noun


_RANKS = (
    _Forms(Text("ace"), Text("aces"), Noun("the ace"), Noun("the ace of {suit}")),
    _Forms(Text("deuce"), Text("deuces"), Noun("the deuce"), Noun("the deuce of {suit}")),
    _Forms(Text("three"), Text("threes"), Noun("the three"), Noun("the three of {suit}")),
    _Forms(Text("four"), Text("fours"), Noun("the four"), Noun("the four of {suit}")),
    _Forms(Text("five"), Text("fives"), Noun("the five"), Noun("the five of {suit}")),
    _Forms(Text("six"), Text("sixes"), Noun("the six"), Noun("the six of {suit}")),
    _Forms(Text("seven"), Text("sevens"), Noun("the seven"), Noun("the seven of {suit}")),
    _Forms(Text("eight"), Text("eights"), Noun("the eight"), Noun("the eight of {suit}")),
    _Forms(Text("nine"), Text("nines"), Noun("the nine"), Noun("the nine of {suit}")),
    _Forms(Text("ten"), Text("tens"), Noun("the ten"), Noun("the ten of {suit}")),
    _Forms(Text("jack"), Text("jacks"), Noun("the jack"), Noun("the jack of {suit}")),
    _Forms(Text("queen"), Text("queens"), Noun("the queen"), Noun("the queen of {suit}")),
    _Forms(Text("king"), Text("kings"), Noun("the king"), Noun("the king of {suit}")),
)
SUITS = {
    Suit.SPADES: Text("spades"),
    Suit.HEARTS: Text("hearts"),
    Suit.DIAMONDS: Text("diamonds"),
    Suit.CLUBS: Text("clubs"),
}


@cache
def bare(card: Card | Rank) -> Text:
    """As in "nine" or "nine of hearts"."""
    if isinstance(card, Rank):
        return _RANKS[card - 1].bare
    rank = bare(card.rank)
    return Text("{rank} of {suit}", rank=rank, suit=SUITS[card.suit]) if card.suit else rank


def several(rank: Rank) -> Text:
    """As in "nines"."""
    return _RANKS[rank - 1].several


@cache
def the(card: Card | Rank) -> Noun:
    """As in "the nine" or "the nine of hearts"."""
    if isinstance(card, Rank):
        return _RANKS[card - 1].definite
    return Noun(_RANKS[card.rank - 1].of_suit, suit=SUITS[card.suit]) if card.suit else the(card.rank)
