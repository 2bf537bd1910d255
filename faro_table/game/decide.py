"""A command in, its events out, or a refusal that changes nothing."""

from collections.abc import Sequence
from dataclasses import replace
from typing import assert_never

from faro_table.errors import Refused
from faro_table.game import betting, corrections, dealing
from faro_table.game import commands as do
from faro_table.game import events as ev
from faro_table.game.chips import Sizes, check_amount
from faro_table.game.guests.book import GuestBook, counts_under
from faro_table.game.guests.cashier import at_the_cashier
from faro_table.game.guests.commands import CashierCommand
from faro_table.game.state import State
from faro_table.language.text import Text


def decide(state: State, command: do.Command, others: Sequence[GuestBook] = ()) -> ev.Events:
    """`others` are the books of the hall's other tables."""
    if isinstance(command, CashierCommand):
        return (at_the_cashier([state.book, *others], command),)
    events = _at_the_table(state, command)
    return tuple(_after(state, others, event) for event in events) if others else events


def for_real_chips(command: do.Command, sizes: Sizes) -> do.Command:
    """A command as a table with these chips plays it. Refuses an amount that they cannot make."""
    if isinstance(command, do.NewDeal) and sizes:
        return do.NewDeal(sizes)
    if isinstance(command, do.BuyIn | do.Goodwill):
        check_amount(command.chips, sizes)
    return command


def _after(state: State, others: Sequence[GuestBook], event: ev.Event) -> ev.Event:
    if isinstance(event, ev.BoughtIn | ev.CashedOut):
        counts = counts_under(event.player, [state.book, *others])
        return replace(event, heard=max(book.latest for book in others), counts_heard=counts)
    return event


def _at_the_table(state: State, command: do.TableCommand) -> ev.Events:
    match command:
        case do.DealCard(card):
            return dealing.deal_card(state, card)
        case do.PlaceBet() | do.TakeBet() | do.MoveBet() | do.BarBet() | do.ClaimBet():
            return betting.wager(state, command)
        case do.LateBet():
            return betting.late_bet(state, command)
        case do.PlaceBets():
            return betting.place_bets(state, command)
        case do.BuyIn() | do.CashOut() | do.Goodwill():
            return betting.at_the_rack(state, command)
        case do.FixCard() | do.InsertCard() | do.RemoveCard() | do.SwapCards():
            return corrections.correct(state, command)
        case do.NewDeal(chip_sizes):
            return dealing.new_deal(state, chip_sizes)
        case do.BurnSoda():
            return dealing.burn_soda(state)
        case do.Void():
            return dealing.void(state)
        case do.ChooseRules(rules):
            state.check_between_deals()
            return (ev.RulesChosen(replace(rules, chip_sizes=state.rules.chip_sizes)),)
        case do.NewEvening(name):
            return dealing.new_evening(state, name)
        case do.Undo():
            if state.before is None:
                raise Refused(
                    Text("There is nothing to undo since the start of the deal."), "nothing_to_undo"
                )
            return (ev.Undone(state.opens_deal),)
    assert_never(command)
