"""One bet's exact chances on the next turn, from the cards that the room has seen."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from faro_table.errors import Refused
from faro_table.game.bets import Place, Result
from faro_table.game.cards import Rank
from faro_table.game.deal import Deal, unseen
from faro_table.game.odds import split_cost
from faro_table.game.settlement import judge
from faro_table.game.spots import Call
from faro_table.language.text import Text


@dataclass(frozen=True, slots=True)
class Chances:
    win: Fraction
    lose: Fraction
    split: Fraction
    stand: Fraction
    """The turn leaves the bet as it is: it has no bearing on it, or is a wash or a push."""
    pays: int
    """The odds that a win pays: 4 means 4 to 1."""
    edge: Fraction
    """What the bank can expect from this turn, for each chip staked."""


def chances(place: Place, deal: Deal) -> Chances:
    """For a deal in progress. Once the losing card has shown, these are the chances of its own turn."""
    pays = 1
    if isinstance(place.spot, Call):
        if place.copper or place.spot not in deal.calls:
            raise Refused(
                Text("{place} cannot be called now, so it has no chances.", place=place), "bad_call"
            )
        pays = deal.call_pays or 0
    ways: Counter[Result | None] = Counter()
    for loser, winner, count in _next_turns(deal):
        ways[judge(place, loser, winner, deal.rules)] += count
    win, lose, split = (
        Fraction(ways[each], ways.total()) for each in (Result.WON, Result.LOST, Result.SPLIT)
    )
    edge = lose + split * split_cost(deal.rules) - win * pays
    return Chances(win, lose, split, 1 - win - lose - split, pays, edge)


def _next_turns(deal: Deal) -> Iterator[tuple[Rank, Rank, int]]:
    """Each loser and winner, with the number of ways to draw them. A hidden soda is one more unseen card."""
    left = unseen(deal.shown)
    if deal.locked and (showing := deal.shown[-1]):
        return ((showing.rank, winner, count) for winner, count in left.items())
    return (
        (loser, winner, left[loser] * (left[winner] - (loser == winner))) for loser in left for winner in left
    )
