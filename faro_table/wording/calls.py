"""What the dealer says: the call of a turn, and what to do with each stake."""

from functools import lru_cache

from faro_table.game.bets import Outcome, Result
from faro_table.game.card_words import several, the
from faro_table.game.deal import BEFORE_HOCK, Deal
from faro_table.language.text import Noun, Text, joined

_STEPS = {
    "pay": Text("pay {chips}"),
    "take": Text("take {chips}"),
    "leave": Text("leave {chips}"),
    "hand back": Text("hand back {chips}"),
    "put back": Text("put back {chips}"),
    "give": Text("give {chips}"),
    "move": Text("move {chips}"),
    "collect": Text("collect {chips}"),
    "cash out": Text("cash out {chips}"),
    "write off": Text("write off {chips}"),
}


def call_of_turn(deal: Deal, turn: int) -> Text:
    loser, winner = (card.rank for card in deal.pair(turn))
    if loser != winner:
        return Text("Take the {losers}, pay the {winners}", losers=several(loser), winners=several(winner))
    if deal.rules.split == "all":
        return Text("Split: take all of the {ranks}", ranks=several(loser))
    return Text("Split: take half of the {ranks}", ranks=several(loser))


def call_now(deal: Deal | None, *, corrected: bool = False) -> Text:
    """What to say to the table at this moment. After a correction, the latest turn is not to be paid."""
    if deal is None:
        return Text("Waiting for the first deal")
    if deal.voided:
        return (
            Text("The void deal is corrected") if corrected else Text("The deal is void: all stakes go back")
        )
    if deal.locked:
        loser = deal.cards[-1]
        assert loser is not None
        return Text("{card} loses. Bets are closed", card=the(loser.rank))
    if deal.turns and corrected:
        lost, won = (card.rank for card in deal.pair(len(deal.turns)))
        if lost == won:
            return Text("Corrected: the {ranks} split", ranks=several(lost))
        return Text("Corrected: {loser} lost, {winner} won", loser=the(lost), winner=the(won))
    if deal.turns:
        return call_of_turn(deal, len(deal.turns))
    if not deal.cards:
        return Text("Place your bets")
    if soda := deal.shown[0]:
        return Text("The soda is {card}. Place your bets", card=the(soda.rank))
    return Text("The soda is hidden. Place your bets")


def position_in_words(position: int) -> Noun:
    """A card's place in the deal, counted from 1."""
    if position in (1, BEFORE_HOCK + 1):
        return Noun("the soda") if position == 1 else Noun("the hock")
    turn = position // 2
    return Noun("turn {turn}'s winner", turn=turn) if position % 2 else Noun("turn {turn}'s loser", turn=turn)


def to_do(outcome: Outcome) -> Text:
    """What the dealer does at one stake: "take 1, leave 2"."""
    stake, gain, left = outcome.bet.chips, outcome.gain, outcome.left
    back = stake + min(gain, 0) - left
    return steps_in_words(("pay", gain), ("take", -gain), ("leave", left), ("hand back", back))


@lru_cache(maxsize=1024)
def steps_in_words(*steps: tuple[str, int]) -> Text:
    """Each step is a verb and a number of chips."""
    return joined((step_in_words(verb, chips) for verb, chips in steps if chips > 0), ", ")


@lru_cache(maxsize=1024)
def step_in_words(verb: str, chips: int) -> Text:
    return Text(_STEPS[verb], chips=chips)


def in_order_of_settling(outcomes: tuple[Outcome, ...]) -> list[Outcome]:
    """First the losing stakes, then the winning ones, and last those that only stay or go back."""
    order = {Result.LOST: 0, Result.SPLIT: 0, Result.WON: 1}
    return sorted(outcomes, key=lambda outcome: order.get(outcome.result, 2))
