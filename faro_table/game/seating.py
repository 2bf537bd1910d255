"""Chips that pass between a player and the bank other than by a bet."""

from collections.abc import Iterable

from faro_table.errors import Refused
from faro_table.game import commands as do
from faro_table.game import events as ev
from faro_table.game.bets import Bet
from faro_table.game.betting import open_deal
from faro_table.game.names import tidy_name
from faro_table.game.state import State
from faro_table.language.text import Text

MAX_PLAYERS = 64


def at_the_rack(state: State, command: do.BuyIn | do.CashOut | do.Goodwill) -> ev.Events:
    match command:
        case do.BuyIn(name, chips):
            player = state.find(name)
            name = player.name if player else tidy_name(do.check_name(name))
            return *seat(state, [name]), ev.BoughtIn(name, do.check_chips(chips))
        case do.CashOut(name, counted):
            player = state.player(name)
            if player.bets:
                open_deal(state)
            down = (ev.Staked(Bet(player.name, bet.place, 0)) for bet in player.bets)
            return *down, ev.CashedOut(player.name, player.rack + player.staked, counted)
        case do.Goodwill(name, chips, reason):
            return (ev.GoodwillPaid(state.player(name).name, do.check_chips(chips), do.check_reason(reason)),)


def seat(state: State, names: Iterable[str]) -> ev.Events:
    """Give a seat to each of these who has none."""
    newcomers = [name for name in names if name not in state.players]
    if len(state.players) + len(newcomers) > MAX_PLAYERS:
        raise Refused(
            Text("The limit is {limit} players seated. Cash someone out first.", limit=MAX_PLAYERS), "limit"
        )
    return tuple(ev.Seated(name, number) for name, number in zip(newcomers, state.free_seats(), strict=False))
