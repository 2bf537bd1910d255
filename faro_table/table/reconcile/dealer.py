"""The next log, after the dealer enters a card, answers a hold, or changes the record."""

from dataclasses import replace
from itertools import takewhile

from faro_table.game import commands as do
from faro_table.game.cards import Card
from faro_table.game.deal import Cards, Deal, unseen
from faro_table.game.history import Action
from faro_table.language.text import Text
from faro_table.table.reconcile.log import Draw, Loose, ShoeLog, Step, Tap
from faro_table.table.reconcile.rulings import Hold, length_in_common


def enter(log: ShoeLog, deal: Deal, hold: Hold | None, command: do.DealCard | do.BurnSoda) -> Step:
    """A card by hand. It is the burnt soda if that is asked for, and otherwise any card that is held."""
    card = command.card if isinstance(command, do.DealCard) else None
    if card is None and hold is None and log.loose and log.loose.lying:
        log = replace(log, burnt=log.loose.draw.card, last=log.loose.draw)
        return Step(log, command=command, why="the soda is burnt while it lies on the reader")
    if card is None and hold is None and log.loose:
        # The loose card may be the soda, so nothing that the dealer enters later may be compared with it.
        log = replace(log, loose=Loose(replace(log.loose.draw, card=None)))
    if hold is None or deal.soda_to_name:
        log = _with_suit(log, log.loose.draw, card) if log.loose else log
        return Step(log, command=command, why="a card is entered by hand")
    if hold.edit and card:
        return _end_dispute(log, deal, hold, card)
    draw = log.waiting[0]
    if card is None and draw.card:
        log = replace(log, burnt=draw.card, last=draw)
    log = _with_suit(log.one_card_named(), draw, card)
    return Step(log, command=command, draw=draw, why="the held card is named")


def dismiss(log: ShoeLog, deal: Deal, hold: Hold) -> Step:
    """The draw that holds the table is no new card. In a dispute, the dealer's own card stands."""
    if hold.late_bets:
        return _rule_on_bets(log, Text("The dealer refuses the bets that came late."))
    if hold.index is None or hold.edit == "insert":
        log = replace(log, waiting=log.waiting[1:])
    elif hold.edit == "remove":
        log = log.reported_up_to(deal.cards, hold.index)
    else:
        log = log.matched(deal.cards, hold.index)
    if hold.edit and hold.index is not None:
        log = log.with_question(Text("You kept your own card against the shoe's."), hold.index)
    return Step(log, why=Text("The dealer dismisses the held card."))


def confirm(log: ShoeLog, deal: Deal, hold: Hold | None) -> Step | None:
    """The dealer's yes to whatever the screen asks. None if nothing is open that a yes can answer."""
    if hold and hold.late_bets:
        return _rule_on_bets(log, Text("The dealer allows the bets that came late."))
    if hold and hold.maybe_burnt:
        why = Text("The dealer says that the held card is not the burnt soda.")
        return Step(log.reported_up_to(deal.cards, 0), why=why)
    if log.question:
        return Step(replace(log, question=None), why=Text("The dealer confirms the cards on record."))
    return None


def logs_after(
    log: ShoeLog, last: ShoeLog | None, action: Action, now: float, draw: Draw | None
) -> tuple[ShoeLog, ShoeLog | None]:
    """This deal's log and the previous deal's, after any action of the game."""
    before, after = action.before.deal, action.after.deal
    if after is before:
        return log, last
    if before and after and before.number == after.number:
        tap = Tap(now) if draw is None else Tap(now, at_hold=True) if draw.several else None
        return record_changed(log, action.command, before, after, tap), last
    if action.undone:
        return for_another_deal(last or ShoeLog(), log), None
    return for_another_deal(ShoeLog(began=now), log), log


def for_another_deal(log: ShoeLog, was: ShoeLog) -> ShoeLog:
    """`log` takes over from `was`, after New deal or its undo. What lies on the reader has not changed."""
    loose = Loose(was.loose.draw) if was.loose and was.loose.may_be_missed else None
    return replace(log, heard=was.heard, loose=loose)


def record_changed(log: ShoeLog, command: do.Command, before: Deal, after: Deal, tap: Tap | None) -> ShoeLog:
    """The log after cards were added, corrected or taken back. Each added card gets `tap`, if given."""
    if isinstance(command, do.DealCard) and not (tap or log.taps or log.loose or before.soda_to_name):
        return log  # It is a card from the shoe, with nothing to reconcile.
    burnt = log.burnt if log.burnt and after.cards[:1] in ((None,), (Card(log.burnt.rank),)) else None
    taps = _taps_after(log.taps, before.cards, after.cards, tap)
    log = replace(log, taps=taps, seen=_still_seen(log.seen, after.cards), burnt=burnt)
    if isinstance(command, do.Correction) and log.waiting[1:] and log.waiting[0].doubt:
        log = log.with_question(Text("Cards were waiting while you mended the record."), len(after.cards))
    if before.over and not after.over and log.loose:
        log = log.with_question(Text("The shoe saw a card while the deal was closed."), len(after.cards))
    if log.last and log.last.card and _taken_back(log.last.card, log, before, after):
        return replace(log, last=None, loose=Loose(log.last, corrected=isinstance(command, do.Correction)))
    loose = log.loose.draw.card if log.loose else None
    if loose and log.on_record(loose, after.cards):
        return replace(log, loose=None, waiting=tuple(draw for draw in log.waiting if draw.card != loose))
    return log


def _rule_on_bets(log: ShoeLog, why: Text) -> Step:
    draw, *behind = log.waiting
    return Step(replace(log, waiting=(replace(draw, bets_ruled_on=True), *behind)), why=why)


def _taken_back(card: Card, log: ShoeLog, before: Deal, after: Deal) -> bool:
    if card.suit:
        return not log.on_record(card, after.cards)
    return unseen(after.cards)[card.rank] > unseen(before.cards)[card.rank]


def _with_suit(log: ShoeLog, draw: Draw, card: Card | None) -> ShoeLog:
    """If the dealer enters the card that the shoe saw, the shoe must know it when it comes again."""
    if draw.card and card in (draw.card, Card(draw.card.rank)):
        return replace(log, seen=(*log.seen, draw.card), last=draw)
    return log


def _end_dispute(log: ShoeLog, deal: Deal, hold: Hold, card: Card) -> Step:
    """The dealer names the real card at the first place where the two accounts differ."""
    read = log.waiting[0].card
    assert read is not None and hold.index is not None
    position, entered = hold.index + 1, deal.cards[hold.index]
    if card.rank is not read.rank and entered and card.rank is entered.rank:
        return dismiss(log, deal, hold)
    corrections: dict[str | None, do.Correction] = {
        "swap": do.SwapCards(position, settle=True),
        "insert": do.InsertCard(position, card, settle=True),
        "remove": do.RemoveCard(position, settle=True),
    }
    edit = hold.edit if card.rank is read.rank else "fix"
    command = corrections.get(edit, do.FixCard(position, card, settle=True))
    return Step(log, command=command, why="the record is corrected where the shoe and the dealer differed")


def _taps_after(taps: tuple[Tap, ...], before: Cards, after: Cards, new: Tap | None) -> tuple[Tap, ...]:
    if len(before) == len(after) or not (taps or new):
        return taps
    start = length_in_common(before, after)
    tail = length_in_common(before[start:][::-1], after[start:][::-1])
    by_card: list[Tap | None] = [*[None] * (len(before) - len(taps)), *taps]
    by_card[start : len(before) - tail] = [new] * (len(after) - tail - start)
    return tuple(filter(None, takewhile(bool, reversed(by_card))))[::-1]


def _still_seen(seen: tuple[Card, ...], cards: Cards) -> tuple[Card, ...]:
    """The seen cards that still stand for a card on record by rank alone. The oldest are kept first."""
    left, kept = list(cards), []
    for card in seen:
        if Card(card.rank) in left and card not in cards and card not in kept:
            left.remove(Card(card.rank))
            kept.append(card)
    return tuple(kept)
