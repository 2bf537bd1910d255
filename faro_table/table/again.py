"""Betting again in one tap: what the dealer's screen offers, and what the tap becomes.

A player with a phone places their own bets, so nothing is offered for them.
"""

from faro_table.errors import Refused
from faro_table.game import commands as do
from faro_table.game.again import Offer, bet_again, offers
from faro_table.game.bet_words import place_in_words
from faro_table.game.bets import Bet
from faro_table.game.state import State
from faro_table.language.text import Text, joined
from faro_table.table.ledger import Ledger
from faro_table.table.view_types import AgainView, UsualStakeView

MOST_EXPLAINED = 3
"""Bets that could not be placed. Any more are named without their reasons."""


def again_view(ledger: Ledger) -> list[AgainView]:
    """An offer stays listed once it is used, so that no other moves under the dealer's finger."""
    deal, views = ledger.state.deal, list[AgainView]()
    for player, bets, wanted in _offers(ledger):
        assert deal is not None
        if live := [bet for bet in bets if not deal.is_dead(bet.place.spot)]:
            waiting = [bet for bet in live if bet in wanted]
            stakes = ((*bet.place, bet.chips) for bet in waiting or live)
            views.append(
                {
                    "player": player.name,
                    "seat": player.seat,
                    "bets": [{"spot": str(spot), "copper": copper, "chips": n} for spot, copper, n in stakes],
                    "used": not waiting,
                }
            )
    return views


def usual_stakes(state: State) -> list[UsualStakeView]:
    """Each player's latest stake, if the limits still allow it."""
    rules = state.rules_in_force
    return [
        {"player": habit.player, "chips": habit.stake}
        for habit in state.habits.values()
        if rules.min_bet <= habit.stake <= (rules.max_bet or habit.stake)
    ]


def bets_for(ledger: Ledger, player: str | None) -> tuple[do.PlaceBets, str]:
    """The one action that bets again for a player or for all, and words for whatever it leaves out."""
    state = ledger.state
    name = player and state.player(player).name
    placed, left_out = bet_again(
        state, (each for each in _offers(ledger) if name in (None, each.player.name))
    )
    words = _left_out_in_words(left_out)
    if not placed:
        raise Refused(words or Text("There is nothing to bet again."), "nothing_to_repeat")
    return do.PlaceBets(placed), words


def _offers(ledger: Ledger) -> list[Offer]:
    return offers(ledger.state, but={player for _, player in ledger.side_state.seats})


def _left_out_in_words(left_out: tuple[tuple[Bet, Refused], ...]) -> str:
    sentences: list[str] = []
    for bet, refusal in left_out:
        place = place_in_words(bet.place)
        sentences.append(
            Text("Not placed: {name}’s {chips} on {place}.", name=bet.player, chips=bet.chips, place=place)
        )
        if len(left_out) <= MOST_EXPLAINED:
            sentences.append(refusal.message)
    return joined(sentences) if sentences else ""
