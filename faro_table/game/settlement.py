"""What one turn does to one bet."""

from collections.abc import Sequence
from dataclasses import replace

from faro_table.game.bets import Bet, Outcome, Place, Result
from faro_table.game.cards import Rank
from faro_table.game.chips import smaller_half
from faro_table.game.deal import TURNS, Deal
from faro_table.game.rules import Rules
from faro_table.game.spots import Call, HighCard, Ranks


def judge(place: Place, loser: Rank, winner: Rank, rules: Rules) -> Result | None:
    """How a turn decides a bet, or None if it has no bearing on it."""
    match place.spot:
        case Ranks(win, lose):
            right = winner in win or loser in lose
            wrong = loser in win or winner in lose
            if right and wrong:
                return Result.SPLIT if loser == winner else Result.WASH
            if not (right or wrong):
                return None
        case HighCard():
            if loser == winner:
                return Result.SPLIT if rules.high_card_pair == "split" else Result.PUSH
            right = winner > loser
        case Call() as call:
            right = call == Call(loser, winner)
    return Result.WON if right != place.copper else Result.LOST


def split_share(chips: int, rules: Rules) -> int:
    """What the bank takes of a stake on a split."""
    if rules.split == "all":
        return chips
    smaller = smaller_half(chips, rules.chip_sizes)
    return chips - smaller if rules.odd_chip == "bank" else smaller


def settle(bets: tuple[Bet, ...], deal: Deal, turn: int) -> tuple[Outcome, ...]:
    """The outcomes of those bets that a turn of `deal` bears on."""
    loser, winner = deal.pair(turn)
    outcomes = []
    for bet in bets:
        if bet.barred or (bet.is_call and turn != TURNS):
            continue
        if result := judge(bet.place, loser.rank, winner.rank, deal.rules):
            outcomes.append(_outcome(bet, result, deal))
    return tuple(outcomes)


def _outcome(bet: Bet, result: Result, deal: Deal) -> Outcome:
    stays = deal.rules.stakes_stay
    match result:
        case Result.WON if bet.is_call:
            # A correction can leave a call on a turn that cannot be called; it then pays nothing.
            return Outcome(bet, result, bet.chips * (deal.call_pays or 0), 0)
        case Result.WON:
            return Outcome(bet, result, bet.chips, bet.chips if stays else 0)
        case Result.LOST:
            return Outcome(bet, result, -bet.chips, 0)
        case Result.SPLIT:
            taken = split_share(bet.chips, deal.rules)
            return Outcome(bet, result, -taken, bet.chips - taken if stays else 0)
        case _:
            return Outcome(bet, result, 0, bet.chips)


def hand_back(bets: tuple[Bet, ...], why: Result) -> tuple[Outcome, ...]:
    return tuple(Outcome(bet, why, 0, 0) for bet in bets)


def one_for_each_stake(settled: tuple[Outcome, ...], handed_back: tuple[Outcome, ...]) -> tuple[Outcome, ...]:
    """Join each stake's two outcomes: "pay 10, leave 10" and "hand back 10" make "pay 10, hand back 10"."""
    outcomes = {(outcome.bet.player, outcome.bet.place): outcome for outcome in settled}
    for back in handed_back:
        first = outcomes.get(stake := (back.bet.player, back.bet.place))
        outcomes[stake] = replace(first, left=0) if first and first.left == back.bet.chips else back
    return tuple(outcomes.values())


def still_standing(bets: tuple[Bet, ...], outcomes: Sequence[Outcome]) -> tuple[Bet, ...]:
    """The bets as they lie once the outcomes have been paid."""
    if not outcomes:
        return bets
    left = {(outcome.bet.player, outcome.bet.place): outcome.left for outcome in outcomes}
    standing = []
    for bet in bets:
        chips = left.get((bet.player, bet.place), bet.chips)
        if chips:
            standing.append(bet if chips == bet.chips else Bet(bet.player, bet.place, chips, bet.barred))
    return tuple(standing)
