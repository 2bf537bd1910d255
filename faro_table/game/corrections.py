"""Mending the record of a deal, and moving the chips that the real cards would have moved."""

from collections.abc import Iterator
from dataclasses import replace

from faro_table.errors import Refused
from faro_table.game import commands as do
from faro_table.game import events as ev
from faro_table.game.bets import Bet, Result
from faro_table.game.cards import DECK
from faro_table.game.deal import Cards, Deal, check_in_box, turns_in
from faro_table.game.dealing import clear_layout, missing_from_layout, return_stakes
from faro_table.game.resettling import Resettlement
from faro_table.game.seating import seat
from faro_table.game.state import State
from faro_table.game.trail import stake_of
from faro_table.language.text import Text


def correct(state: State, command: do.Correction) -> ev.Events:
    if (recorded := state.deal) is None:
        raise Refused(Text("There is no deal to correct."), "no_deal")
    real = replace(recorded, cards=_edit(recorded, command))
    again = Resettlement(state, real, command.position // 2)
    owed = tuple((name, chips) for name, chips in again.differences.items() if chips)
    awaits_winner = len(real.cards) == 2 * turns_in(real.cards) + 2
    if not command.settle:
        turns = tuple(again.left_as_paid.items())
        reopened = recorded.reopened if awaits_winner else ()
        return (
            ev.Corrected(real.cards, turns, owed, False, reopened),
            *return_stakes(state.bets if real.over else ()),
        )
    turns, reopened = tuple(again.paid_afresh.items()), again.reopened if awaits_winner else ()
    layout = {stake_of(bet): bet for bet in again.layout}
    if real.locked and len(recorded.turns) > turns_in(real.cards):
        layout |= {stake_of(bet): bet for bet in _handed_back_too_soon(state, recorded, reopened)}
    emptied = (replace(bet, chips=0) for bet in state.bets if stake_of(bet) not in layout)
    unchanged = set(state.bets)
    return (
        *seat(state, [name for name, _ in owed]),
        ev.Corrected(real.cards, turns, owed, True, reopened, again.claims),
        *(ev.Staked(bet) for bet in (*emptied, *layout.values()) if bet not in unchanged),
        *clear_layout(tuple(layout.values()), real),
    )


def _handed_back_too_soon(state: State, recorded: Deal, reopened: tuple[Bet, ...]) -> Iterator[Bet]:
    """The stakes to put back on the layout, because the turn that handed them back has not really ended."""
    won = (each for each in recorded.turns[-1].outcomes if each.result is Result.WON and not each.left)
    gone = {stake_of(outcome.bet) for outcome in (*won, *recorded.handed_back)}
    return missing_from_layout(state, tuple(bet for bet in reopened if stake_of(bet) in gone))


def _edit(deal: Deal, command: do.Correction) -> Cards:
    cards, inserting = deal.cards, isinstance(command, do.InsertCard)
    for position in (command.position, command.position + isinstance(command, do.SwapCards)):
        if not 1 <= position <= len(cards) + inserting:
            raise Refused(
                Text(
                    "There is no card {position}: this deal has {number} on record, the soda first.",
                    position=position,
                    number=len(cards),
                ),
                "no_such_card",
            )
    index = command.position - 1
    before, after = cards[:index], cards[index if inserting else index + 1 :]
    if isinstance(command, do.RemoveCard):
        return before + after
    if isinstance(command, do.SwapCards):
        if cards[index] is None:
            raise Refused(
                Text("A soda that was burnt unread cannot be swapped. Fix each card."), "soda_dealt"
            )
        return (*before, after[0], cards[index], *after[1:])
    if len(before + after) == len(DECK):
        raise Refused(Text("This deal has all 52 cards. Remove the wrong one first."), "deal_full")
    if None in after:
        raise Refused(Text("Nothing comes before a burnt soda. Insert the card after it."), "soda_dealt")
    check_in_box(command.card, before + after, soda_hidden=deal.soda_hidden)
    return (*before, command.card, *after)
