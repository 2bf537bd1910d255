"""Betting again in one tap: what the dealer's screen offers, and what the tap becomes.

A player with a phone places their own bets, so nothing is offered for them.
"""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from faro_table.errors import Refused
from faro_table.game import commands as do
from faro_table.game.bets import Bet, place_in_words
from faro_table.game.betting import check_live, from_the_rack, open_deal
from faro_table.game.state import Player, State
from faro_table.game.trail import stake_of
from faro_table.language.text import Text, joined
from faro_table.table.view_types import AgainView, UsualStakeView

MAX_EXPLAINED = 3
"""If more bets than this cannot be placed, they are named without their reasons."""


class Offer(NamedTuple):
    """One player's bets that can be made again."""

    player: Player
    bets: tuple[Bet, ...]
    wanted: tuple[Bet, ...]
    """The bets that are not back yet. There are none once the player has put chips anywhere else."""


class Again(NamedTuple):
    placed: tuple[do.PlaceBet, ...]
    left_out: tuple[tuple[Bet, Refused], ...]


def offers(state: State, but: Collection[str] = ()) -> list[Offer]:
    """An offer for each player who is not named in `but`, in the order of sitting down."""
    if state.deal is None or state.deal.over or state.deal.locked:
        return []
    if state.deal.turns:
        gone = [outcome.bet for outcome in state.deal.turns[-1].outcomes if not outcome.left]
    else:
        gone = [bet for habit in state.habits.values() for bet in habit.opening]
    by_player: dict[str, list[Bet]] = {}
    for bet in gone:
        by_player.setdefault(bet.player, []).append(bet)
    offered = {stake_of(bet) for bet in gone}
    origins = state.trail.now if gone else {}
    chose_otherwise = {stake[0] for stake, origin in origins.items() if origin.added and stake not in offered}
    standing = set(map(stake_of, state.bets))
    return [
        Offer(
            player,
            tuple(bets),
            () if name in chose_otherwise else tuple(bet for bet in bets if stake_of(bet) not in standing),
        )
        for name, player in state.players.items()
        if (bets := by_player.get(name)) and name not in but
    ]


def bet_again(state: State, taken_up: Iterable[Offer]) -> Again:
    """Each bet goes down whole or not at all, by the same rules as any other, and never on a dead spot."""
    deal = open_deal(state)
    placed: list[do.PlaceBet] = []
    left_out = []
    for player, _, wanted in taken_up:
        for bet in wanted:
            try:
                do.check_bets_at_once(len(placed) + 1)
                check_live(bet.place.spot, deal)
                player, _ = from_the_rack(player, bet.chips, bet.place, deal)
            except Refused as refusal:
                left_out.append((bet, refusal))
            else:
                placed.append(do.PlaceBet(player.name, bet.chips, bet.place))
    return Again(tuple(placed), tuple(left_out))


def again_view(state: State, on_phones: Collection[str]) -> list[AgainView]:
    """An offer stays listed once it is used, so that no other moves under the dealer's finger."""
    deal, views = state.deal, list[AgainView]()
    for player, bets, wanted in offers(state, but=on_phones):
        assert deal is not None
        if live := [bet for bet in bets if not deal.is_dead(bet.place.spot)]:
            waiting = [bet for bet in wanted if not deal.is_dead(bet.place.spot)]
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


def bets_for(state: State, on_phones: Collection[str], player: str | None) -> tuple[do.PlaceBets, str]:
    """The one action that bets again for a player or for all, and words for whatever it leaves out."""
    name = player and state.player(player).name
    placed, left_out = bet_again(
        state, (offer for offer in offers(state, but=on_phones) if name in (None, offer.player.name))
    )
    words = _left_out_in_words(left_out)
    if not placed:
        raise Refused(words or Text("There is nothing to bet again."), "nothing_to_repeat")
    return do.PlaceBets(placed), words


def _left_out_in_words(left_out: tuple[tuple[Bet, Refused], ...]) -> str:
    sentences: list[str] = []
    for bet, refusal in left_out:
        place = place_in_words(bet.place)
        sentences.append(
            Text("Not placed: {name}’s {chips} on {place}.", name=bet.player, chips=bet.chips, place=place)
        )
        if len(left_out) <= MAX_EXPLAINED:
            sentences.append(refusal.message)
    return joined(sentences) if sentences else ""
