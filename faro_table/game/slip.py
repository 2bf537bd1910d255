"""What a player may put on a spot, worked out before they try: the terms on a phone's betting slip."""

from collections.abc import Collection
from typing import NamedTuple

from faro_table.errors import FaroError
from faro_table.game import commands as do
from faro_table.game.bets import Place
from faro_table.game.betting import add_chips, limit_on, open_deal, wager
from faro_table.game.chips import rounded_up
from faro_table.game.rules import MAX_CHIPS, Rules
from faro_table.game.state import Player, State
from faro_table.language.text import Text

_IN_SHORT = {
    "no_deal": Text("Bets open with the next deal"),
    "bets_closed": Text("Bets are closed for this turn"),
    "dead_spot": Text("Dead: no card is left for it"),
    "over_limit": Text("This bet is at the house’s limit"),
    "under_limit": Text("That is under the least bet"),
    "short_of_chips": Text("Ask the dealer for more chips"),
    "not_offered": Text("This table takes simple bets only"),
    "no_change": Text("That bet is there already"),
}
"""A refusal's words, short enough for the slip's button."""
_USUAL_SIZES = (1, 2, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10_000, 25_000, 50_000, 100_000)
_USUAL_SHOWN = 5


class Terms(NamedTuple):
    least: int
    most: int
    """`least` and `most` limit the new chips that may go on the spot."""
    hindrance: str | None
    """Why no chips may go there, or None if some may."""


def chip_sizes(chosen: Collection[int], rules: Rules) -> list[int]:
    """The organiser's sizes that the limits allow, or else usual amounts from the least bet up."""
    least, most = max(1, rules.min_bet), rules.max_bet or MAX_CHIPS
    if allowed := sorted(size for size in chosen if least <= size <= most):
        return allowed
    real = rules.with_chips(chosen).chip_sizes if chosen else ()
    usual = {rounded_up(size, real) for size in (least, *_USUAL_SIZES)}
    return sorted(size for size in usual if least <= size <= most)[:_USUAL_SHOWN]


def terms(state: State, player: Player, place: Place, moving: Place | None = None, *, held: bool) -> Terms:
    """The terms for new chips on `place`, or for the player's bet that is `moving` there."""
    there = bet.chips if (bet := player.bet_at(place)) else 0
    limit = limit_on(place.spot, state.live_deal()) if state.dealing else 0
    rules = state.rules_in_force
    least = rounded_up(max(1, rules.min_bet - there), rules.chip_sizes)
    most = max(least, min(player.rack, limit - there if limit else MAX_CHIPS, MAX_CHIPS))
    if held and state.dealing:
        return Terms(least, most, _IN_SHORT["bets_closed"])
    try:
        if moving:
            wager(state, do.MoveBet(player.name, moving, place))
        else:
            add_chips(player, least, place, open_deal(state))  # More chips would not cure this refusal.
            wager(state, do.PlaceBet(player.name, least, place))
    except FaroError as refusal:
        return Terms(least, most, _IN_SHORT.get(refusal.code, refusal.message))
    return Terms(least, most, None)
