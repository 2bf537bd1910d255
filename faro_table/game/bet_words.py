"""The names of bets."""

from functools import lru_cache

from faro_table.game.bets import Place
from faro_table.game.spots import Call, HighCard, Ranks
from faro_table.language.text import Text

BET_NAMES = {
    "high": Text("high card"),
    "order": Text("{loser} then {winner}"),
    "call": Text("the call {order}"),
    "heeled": Text("{win} heeled to {lose}"),
    "copper": Text("{bet} coppered"),
}
"""The pages name a bet from these too, since they must do so before the table has heard of it."""


@lru_cache(maxsize=1024)
def place_in_words(place: Place) -> str:
    words: str
    match place.spot:
        case HighCard():
            words = BET_NAMES["high"]
        case Call(loser, winner):
            words = Text(BET_NAMES["call"], order=Text(BET_NAMES["order"], loser=loser, winner=winner))
        case Ranks(win, lose) if lose:
            words = Text(BET_NAMES["heeled"], win=Ranks(win), lose=Ranks(lose))
        case spot:
            words = str(spot)
    return Text(BET_NAMES["copper"], bet=words) if place.copper else words
