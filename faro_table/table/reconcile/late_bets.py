"""Bets that were placed or changed after a losing card was drawn, but before its read reached the table."""

from collections.abc import Reversible
from itertools import takewhile

from faro_table.errors import Refused
from faro_table.game import commands as do
from faro_table.game.apply import apply
from faro_table.game.bets import Bet
from faro_table.game.decide import decide
from faro_table.game.history import Action
from faro_table.game.state import State
from faro_table.game.trail import Stake, stake_of
from faro_table.language.text import Text

LateBets = tuple[Action, ...]
"""The actions that changed the bets, oldest first."""


def changes_since(row: int, standing: Reversible[Action]) -> LateBets:
    """The changes to bets after that row and after the latest turn. None, if they cancel each other out."""
    since = takewhile(lambda action: action.seq > row and _in_one_turn(action), reversed(standing))
    changes = tuple(filter(_changes_a_live_bet, since))[::-1]
    return changes if changes and _reversal(changes) else ()


def refusal(changes: LateBets, state: State) -> list[do.Wager]:
    """The commands that refuse these changes. They are tried first, so that all are played or none is.

    The game may not take a stake back: its owner has cashed out, or it is outside the limits for a new bet.
    """
    commands = _reversal(changes)
    try:
        for command in commands:
            state = apply(state, decide(state, command))
    except Refused:
        raise Refused(
            Text("These changes cannot be refused in one tap. Undo them, or allow them."), "held"
        ) from None
    return commands


def _reversal(changes: LateBets) -> list[do.Wager]:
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
