"""The history of a table in plain words."""

from collections.abc import Iterator, Sequence

from faro_table.game import commands as do
from faro_table.game import events as ev
from faro_table.game.bets import Bet, Outcome, Result
from faro_table.game.cards import Card
from faro_table.game.deal import BEFORE_HOCK, BEFORE_LAST_TURN, Deal
from faro_table.game.guests.events import CashierEvent
from faro_table.game.guests.words import entry_in_words
from faro_table.game.history import Action
from faro_table.game.rules import Rules
from faro_table.game.settlement import one_for_each_stake
from faro_table.game.state import State
from faro_table.game.words import call_of_turn, in_order_of_settling, place_in_words, to_do

_FATES = {
    Result.WON: "wins",
    Result.LOST: "loses",
    Result.SPLIT: "is split",
    Result.WASH: "is a wash",
    Result.PUSH: "is a push",
    Result.DEAD: "is dead",
    Result.RETURNED: "is undecided",
}


def tell(action: Action, hide: int = 0) -> list[str]:
    """A headline, then a line for each stake that it settled. A hidden soda is never named.

    Nor are the deal's first `hide` cards. That is for telling an action later: see `cards_to_hide`.
    """
    details = () if action.undone else _details(action.events, action.before, action.after, hide)
    return [headline(action, hide), *details]


def headline(action: Action, hide: int = 0) -> str:
    if action.undone:
        (hidden_again,) = cards_to_hide([action])
        return f"Undone: {headline(action.undone, max(hide, hidden_again))}"
    if isinstance(entry := action.events[0], CashierEvent):
        return entry_in_words(entry)
    if isinstance(action.command, do.Correction):
        return f"Correction: card {action.command.position} {correction_in_words(action, hide)}."
    return _headline(action.command, action.events, action.before, action.after, hide)


def cards_to_hide(actions: Sequence[Action]) -> list[int]:
    """For each action, how many of the deal's first cards must not be named, as one may be the hidden soda.

    An undo can hide a soda again, and a correction can make another card the soda.
    """
    deal = actions[-1].after.deal if actions else None
    hide, counts = int(deal is not None and deal.soda_hidden), []
    for action in reversed(actions):
        command = (action.undone or action).command
        if (
            isinstance(command, do.InsertCard | do.RemoveCard | do.SwapCards)
            and 1 <= command.position <= hide
        ):
            hide += 1
        counts.append(hide)
    return counts[::-1]


def correction_in_words(action: Action, hide: int = 0) -> str:
    """What was wrong with the card at the correction's position: "was the nine, not the eight"."""
    command, before, after = action.command, action.before.deal, action.after.deal
    assert isinstance(command, do.Correction) and before and after
    position = command.position
    match command:
        case do.FixCard() if _seen(after, position, hide) is None:
            return "was on record wrongly"
        case do.FixCard():
            return f"was {_named(after, position, hide)}, not {_named(before, position, hide)}"
        case do.InsertCard():
            return f"was missed: {_named(after, position, hide)}"
        case do.RemoveCard():
            return f"was never dealt: {_named(before, position, hide)}"
        case do.SwapCards():
            first, second = (_named(after, each, hide) for each in (position, position + 1))
            return f"and the next were the wrong way round: {first}, then {second}"


def corrected_turn(deal: Deal, number: int, hide: int = 0, back: tuple[Outcome, ...] = ()) -> list[str]:
    """A settled turn as a correction has left it. `back` is the stakes handed back as that turn ended."""
    turn = deal.turns[number - 1]
    cards = f"{_named(deal, 2 * number, hide)} loses and {_named(deal, 2 * number + 1, hide)} wins"
    if turn.paid_on is not None:
        return [f"Turn {number}, corrected on the record alone: {cards}. Its bets were not settled again."]
    return [f"Turn {number}, corrected: {cards}.", *_outcomes(one_for_each_stake(turn.outcomes, back))]


def rules_in_words(rules: Rules) -> str:
    changes = ", ".join(f"{name} {str(value).lower()}" for name, value in rules.changes.items())
    return f"{rules.preset} rules" + (f" with {changes}" if changes else "")


def _headline(command: do.Command, events: ev.Events, before: State, after: State, hide: int) -> str:
    if isinstance(command, do.Wager):
        return _wager(command, before)
    if isinstance(command, do.DealCard | do.BurnSoda):
        assert after.deal is not None
        return _card(events[0], after.deal, hide)
    match events[-1]:
        case ev.EveningBegun(name):
            return f"A new event begins: {name}."
        case ev.RulesChosen(rules):
            return f"The house chooses {rules_in_words(rules)}."
        case ev.DealBegun(number, rules):
            return f"Deal {number} begins, under {rules_in_words(rules)}."
        case ev.BoughtIn(player, chips):
            return f"{player} {'tops up with' if player in before.players else 'buys in for'} {chips}."
        case ev.CashedOut(player, chips, counted):
            leaves = f"cashes out {chips}" if chips >= 0 else f"leaves owing {-chips}"
            return f"{player} {leaves}" + ("." if counted is None else f", with {counted} counted.")
        case ev.GoodwillPaid(player, chips, reason):
            return f"The bank pays {player} {chips} in goodwill: {reason}"
    return "The deal is voided."


def _wager(command: do.Wager, before: State) -> str:
    name, place = before.player(command.player).name, place_in_words(command.place)
    match command:
        case do.PlaceBet(_, chips):
            return f"{name} bets {chips} on {place}."
        case do.TakeBet(_, _, chips):
            return f"{name} takes {'down the bet on' if chips is None else f'{chips} off'} {place}."
        case do.MoveBet(_, _, to):
            return f"{name} moves the bet on {place} to {place_in_words(to)}."
        case do.BarBet(_, _, barred):
            return f"{name} {'bars' if barred else 'unbars'} the bet on {place}."
        case do.ClaimBet(_, owner):
            return f"{name} claims {before.player(owner).name}'s dead bet on {place}."


def _seen(deal: Deal, position: int, hide: int) -> Card | None:
    return deal.shown[position - 1] if position > hide else None


def _named(deal: Deal, position: int, hide: int) -> str:
    if card := _seen(deal, position, hide):
        return f"the {card.words}"
    return "the hidden soda" if position == 1 else "a card"


def _card(event: ev.Event, deal: Deal, hide: int) -> str:
    if isinstance(event, ev.SodaNamed):
        return _turned_up(deal, hide)
    position = len(deal.cards)
    card, turn = _named(deal, position, hide), position // 2
    if position == 1:
        return f"The soda is {card}." if _seen(deal, 1, hide) else "The soda is hidden."
    if position > BEFORE_HOCK:
        return f"The hock is {card}."
    if deal.locked:
        return f"Turn {turn}: {card} loses."
    return f"Turn {turn}: {card} wins." + (f" {call_of_turn(deal, turn)}." if 2 * turn > hide else "")


def _turned_up(deal: Deal, hide: int) -> str:
    return "The soda is turned up." if hide else f"The soda is turned up: {_named(deal, 1, hide)}."


def _details(events: ev.Events, before: State, after: State, hide: int) -> Iterator[str]:
    was, deal = before.deal, after.deal
    if was is None or deal is None:
        return
    # A stake that is handed back as a turn ends is told with that turn, so that it gets one line.
    ends_turn = len(deal.turns) > len(was.turns) and deal.turns[-1].paid_on is None
    back = events[-1].outcomes if ends_turn and isinstance(events[-1], ev.HandedBack) else ()
    for event in events:
        match event:
            case ev.TurnSettled(outcomes):
                yield from _outcomes(one_for_each_stake(outcomes, back))
            case ev.HandedBack(outcomes) if not back:
                yield from _outcomes(outcomes)
            case ev.Corrected():
                yield from _corrected(event, was, deal, hide, back)
            case ev.Staked(bet) if deal.corrections > was.corrections:
                stake = f"{bet.player}'s bet on {place_in_words(bet.place)}"
                yield f"{stake} now stands at {bet.chips}." if bet.chips else f"{stake} comes off the layout."
    if len(deal.cards) > len(was.cards):
        if len(deal.cards) == BEFORE_LAST_TURN and deal.rules.soda == "hidden" and deal.cards[0]:
            yield _turned_up(deal, hide)
        if len(deal.cards) == BEFORE_HOCK and deal.hock:
            yield f"The deal is over, with the {deal.hock.words} in hock."


def _corrected(
    event: ev.Corrected, was: Deal, deal: Deal, hide: int, back: tuple[Outcome, ...]
) -> Iterator[str]:
    for name, chips in event.differences:
        owed = f"{name} is owed {chips}" if chips > 0 else f"{name} owes {-chips}"
        yield f"{owed}: {'settled with the bank' if event.settled else 'not settled'}."
    for number, _ in event.turns:
        yield from corrected_turn(deal, number, hide, back if number == len(deal.turns) else ())
    if len(deal.turns) < len(was.turns):
        yield f"Turn {len(was.turns)}, corrected: its winner had not shown."


def _outcomes(outcomes: tuple[Outcome, ...]) -> Iterator[str]:
    for outcome in in_order_of_settling(outcomes):
        yield f"{_stake(outcome.bet)} {_FATES[outcome.result]}: {to_do(outcome)}."


def _stake(bet: Bet) -> str:
    return f"{bet.player}'s {bet.chips} on {place_in_words(bet.place)}"
