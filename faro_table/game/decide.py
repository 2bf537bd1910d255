"""A command in, its events out, or a refusal that changes nothing."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import assert_never

from faro_table.errors import Refused
from faro_table.game import betting, corrections, dealing
from faro_table.game import commands as do
from faro_table.game import events as ev
from faro_table.game.book.commands import BookCommand
from faro_table.game.book.decide import entries_for, spelt_out
from faro_table.game.book.standings import Standings
from faro_table.game.chips import Sizes, check_amount
from faro_table.game.script import format_line
from faro_table.game.state import State
from faro_table.language.text import Text

AboutGuests = BookCommand | do.BuyIn | do.CashOut | do.NewEvening
"""Only these commands need a standpoint."""


@dataclass(frozen=True, slots=True)
class Standpoint:
    """What a running table knows beyond the game's state. A script is played without one."""

    standings: Standings
    id: str
    """No other action, at any table, has this id."""
    phones: Mapping[str, str] = field(default_factory=dict)
    """By player, the hash of the secret of each phone that has a seat."""
    raffle_key: bytes = field(default=b"", repr=False)
    """The secret from which a raffle's seeds are made."""


def decide(state: State, command: do.Command, standpoint: Standpoint | None = None) -> ev.Events:
    if isinstance(command, BookCommand):
        standpoint = standpoint or Standpoint(Standings(state.book, state.play()), str(state.book.highest))
        return (_written(command, standpoint),)
    events = _at_the_table(state, command)
    return (*events[:-1], _identified(state, events[-1], standpoint)) if standpoint else events


def for_real_chips(command: do.Command, sizes: Sizes) -> do.Command:
    """A command as a table with these chips plays it. Refuses an amount that they cannot make."""
    if isinstance(command, do.NewDeal) and sizes:
        return do.NewDeal(sizes)
    if isinstance(command, do.BuyIn | do.Goodwill):
        check_amount(command.chips, sizes)
    return command


def _written(command: BookCommand, standpoint: Standpoint) -> ev.Written:
    standings = standpoint.standings
    entries = entries_for(command, standings, standpoint.raffle_key)
    script = format_line(spelt_out(command, entries, standings))
    return ev.Written((standings.book.next_line(standpoint.id, standings.own.life.id, script, entries),))


def _identified(state: State, event: ev.Event, standpoint: Standpoint) -> ev.Event:
    """The event with its ids, and with what the table knows of its guest."""
    standings = standpoint.standings
    if isinstance(event, ev.EveningBegun):
        return event if event.id else replace(event, id=standpoint.id, head=standings.own.life.table)
    if not isinstance(event, ev.BoughtIn | ev.CashedOut):
        return event
    seat, proof = state.sittings.open.get(event.player), standpoint.phones.get(event.player, "")
    if isinstance(event, ev.CashedOut):
        id, event = seat.guest if seat else "", replace(event, phone=bool(proof), proof=proof)
    else:
        id = seat.guest if seat else event.guest or standings.identify(event.player)[0]
        event = replace(event, phone=bool(proof), guest=id, sitting=standpoint.id)
    if standings.others is None:
        return event
    guest = standings.find(id)
    moves = [move for sitting in (guest.sittings if guest else ()) for move in sitting.entered_moves]
    seen = max((move.seen for move in moves), default=event.seen)
    return replace(event, seen=seen, after=max((move.step for move in moves), default=0), known=len(moves))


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
        case do.NewEvening():
            return dealing.new_evening(state, command)
        case do.Undo():
            if state.before is None:
                raise nothing_to_undo()
            return (ev.Undone(state.opens_deal),)
    assert_never(command)


def nothing_to_undo() -> Refused:
    return Refused(Text("There is nothing to undo since the start of the deal."), "nothing_to_undo")
