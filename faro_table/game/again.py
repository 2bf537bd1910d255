"""Betting again: last deal's first bets before turn 1, and after any turn the stakes that it took away."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from faro_table.errors import Refused
from faro_table.game import commands as do
from faro_table.game.bets import Bet
from faro_table.game.betting import check_live, from_the_rack, open_deal
from faro_table.game.state import Player, State


class Offer(NamedTuple):
    """One player's bets that can be made again."""

    player: Player
    bets: tuple[Bet, ...]
    wanted: tuple[Bet, ...]
    """Those not yet back. Empty once the player has put chips anywhere else: they chose otherwise."""


class Again(NamedTuple):
    placed: tuple[do.PlaceBet, ...]
    left_out: tuple[tuple[Bet, Refused], ...]


def offers(state: State, but: Collection[str] = ()) -> list[Offer]:
    """In the order of sitting down, for every player except those named in `but`."""
    if state.deal is None or state.deal.over or state.deal.locked:
        return []
    if state.deal.turns:
        gone = [outcome.bet for outcome in state.deal.turns[-1].outcomes if not outcome.left]
    else:
        gone = [bet for habit in state.habits.values() for bet in habit.opening]
    by_player: dict[str, list[Bet]] = {}
    for bet in gone:
        by_player.setdefault(bet.player, []).append(bet)
    chose_otherwise = {
        name
        for (name, place), origin in state.trail.now.items()
        if origin.added and all(bet.place != place for bet in by_player.get(name, ()))
    }
    return [
        Offer(
            player,
            tuple(bets),
            () if name in chose_otherwise else tuple(bet for bet in bets if not player.bet_at(bet.place)),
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
