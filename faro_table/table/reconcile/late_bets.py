"""Bets that were placed or changed after a losing card was drawn, but before its read reached the table."""

from collections.abc import Reversible
from itertools import takewhile

from faro_table.game import commands as do
from faro_table.game.bets import Bet
from faro_table.game.history import Action
from faro_table.game.trail import Stake, stake_of

LateBets = tuple[Action, ...]
"""The actions that changed the bets, oldest first."""


def changes_since(row: int, standing: Reversible[Action]) -> LateBets:
    """The changes to bets after that row and after the latest turn. None, if they cancel each other out."""
    since = takewhile(lambda action: action.seq > row and _in_one_turn(action), reversed(standing))
    changes = tuple(filter(_changes_a_live_bet, since))[::-1]
    return changes if changes and reversal(changes) else ()


def reversal(changes: LateBets) -> list[do.Wager]:
    """The commands that put every stake back as it was. Takes come first, since they fill the racks."""
    before: dict[Stake, Bet | None] = {}
    after: dict[Stake, Bet | None] = {}
    for action in changes:
        old, new = ({stake_of(bet): bet for bet in state.bets} for state in (action.before, action.after))
        for stake in old | new:
            if old.get(stake) != new.get(stake):
                before.setdefault(stake, old.get(stake))
                after[stake] = new.get(stake)
    takes, puts = list[do.Wager](), list[do.Wager]()
    for (player, place), was in before.items():
        now = after[player, place]
        more = (now.chips if now else 0) - (was.chips if was else 0)
        if more > 0:
            takes.append(do.TakeBet(player, place, more if was else None))
        elif more < 0:
            puts.append(do.PlaceBet(player, -more, place))
        if was and was.barred != bool(now and now.barred):
            puts.append(do.BarBet(player, place, was.barred))
    return takes + puts


def _in_one_turn(action: Action) -> bool:
    return not (action.begins_list and isinstance(action.command, do.Dealing))


def _changes_a_live_bet(action: Action) -> bool:
    """Only a dead bet can be claimed, and no card decides that."""
    command = action.command
    by_a_player = isinstance(command, do.Betting | do.CashOut) and not isinstance(command, do.ClaimBet)
    return by_a_player and action.before.bets != action.after.bets
