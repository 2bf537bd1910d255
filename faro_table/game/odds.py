"""The bank's edge under a set of rules, and one bet's chances on the next turn, as exact fractions.

A split is taken to cost an exact half.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import perm
from typing import NamedTuple

from faro_table.errors import Refused
from faro_table.game.bets import Place, Result
from faro_table.game.cards import DECK, Rank
from faro_table.game.deal import TURNS, Deal, unseen
from faro_table.game.rules import Rules
from faro_table.game.settlement import judge
from faro_table.game.spots import Call
from faro_table.language.text import Text

SPLIT = Fraction(3, len(DECK) - 1)
"""The chance that any one turn is a split: three of the other 51 cards match its loser."""
SPLITS_PER_DEAL = TURNS * SPLIT

_CALL_ORDERS, _CATHOP_ORDERS = 6, 3
"""The equally likely ways in which the last turn can fall."""


@dataclass(frozen=True, slots=True)
class Figure:
    key: str
    title: str
    meaning: str
    value: Fraction | None
    """None for a bet that the rules do not offer. An edge below zero is the players'."""

    @property
    def exact(self) -> str:
        return "" if self.value is None else str(self.value)

    @property
    def rounded(self) -> str:
        if self.value is None:
            return "not offered"
        return f"{float(self.value):.2f}" if self.key == "splits_per_deal" else f"{float(self.value):.2%}"


def figures(rules: Rules) -> list[Figure]:
    """The splits to expect in a deal, then the bank's edge on each kind of bet."""
    share = split_cost(rules)
    return [
        Figure("splits_per_deal", "Splits in a deal", "on average, in 25 turns", SPLITS_PER_DEAL),
        Figure(
            "flat",
            Text("Flat bet"),
            "every rank on every turn, of the stakes decided",
            share * _flat_splits(),
        ),
        Figure(
            "opening", Text("Opening bet"), "from the first turn until decided", share * _opening_splits()
        ),
        Figure(
            "high_card",
            Text("High card"),
            "each bet, over all turns",
            share * SPLIT if rules.high_card_pair == "split" else Fraction(0),
        ),
        Figure(
            "call", Text("Calling the turn"), "three ranks left", _call(rules, rules.call_pays, _CALL_ORDERS)
        ),
        Figure(
            "cathop", Text("Cat-hop"), "a pair among them", _call(rules, rules.cathop_pays, _CATHOP_ORDERS)
        ),
    ]


class Overpaid(NamedTuple):
    """A house option that gives the players the edge."""

    option: str
    bet: str
    pays: int
    fair: int
    edge: Fraction
    """The players'."""


def overpaid(rules: Rules) -> list[Overpaid]:
    calls = (
        ("call_pays", Text("Calling the turn"), rules.call_pays, _CALL_ORDERS),
        ("cathop_pays", Text("Cat-hop"), rules.cathop_pays, _CATHOP_ORDERS),
    )
    return [
        Overpaid(option, bet, pays, orders - 1, -edge)
        for option, bet, pays, orders in calls
        if (edge := _call(rules, pays, orders)) and edge < 0
    ]


def warnings(rules: Rules) -> list[str]:
    """For the command line, which knows an option by its key."""
    bets = {"call_pays": "calling the turn", "cathop_pays": "a cat-hop"}
    return [
        f"{option} {pays} gives the players a {float(edge):.1%} edge on {bets[option]}. {fair} to 1 is fair."
        for option, _, pays, fair, edge in overpaid(rules)
    ]


def split_cost(rules: Rules) -> Fraction:
    """The part of a stake that a split costs."""
    return Fraction(1) if rules.split == "all" else Fraction(1, 2)


# Wins and losses cancel, since a turn's two cards are as likely one way round as the other. So outside
# the call, the bank's edge is the cost of a split times the share of bets that end in one.


def _flat_splits() -> Fraction:
    """The share of decided bets that end in a split. A split decides one rank, and other turns two."""
    return SPLIT / (SPLIT + 2 * (1 - SPLIT))


def _opening_splits() -> Fraction:
    """The chance that a rank with all four cards behind the soda first shows as a split."""
    box = len(DECK) - 1
    others = box - 4
    return sum(
        (Fraction(perm(others, 2 * turn) * perm(4, 2), perm(box, 2 * turn + 2)) for turn in range(TURNS)),
        Fraction(0),
    )


def _call(rules: Rules, pays: int, orders: int) -> Fraction | None:
    return 1 - Fraction(pays + 1, orders) if rules.has_calls else None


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
        Fraction(ways[result], ways.total()) for result in (Result.WON, Result.LOST, Result.SPLIT)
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
