"""What each country's decks print for each rank, in the corner index."""

from collections.abc import Mapping
from typing import Literal

from faro_table.game.cards import Rank

Indices = Literal["en", "de", "da", "nl", "fr"]

_NUMBERS = {str(rank): rank for rank in Rank if rank <= Rank.TEN}


def _with_courts(jack: str, queen: str, king: str) -> dict[str, Rank]:
    return _NUMBERS | {jack: Rank.JACK, queen: Rank.QUEEN, king: Rank.KING}


RANK_OF_LETTER: Mapping[Indices, Mapping[str, Rank]] = {
    "en": _with_courts("J", "Q", "K"),
    "de": _with_courts("B", "D", "K"),
    "da": _with_courts("B", "D", "K"),
    "nl": _with_courts("B", "V", "H"),
    "fr": _with_courts("V", "D", "R") | {"1": Rank.ACE},
}
"""The letters clash (V is a Dutch queen and a French jack), so a deck's country must be named."""
