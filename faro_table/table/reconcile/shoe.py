"""The next log, after a report from the shoe."""

from dataclasses import replace

from faro_table.game.cards import DECK
from faro_table.game.commands import DealCard
from faro_table.game.deal import Deal
from faro_table.language.text import Text
from faro_table.shoe.source import Verdict
from faro_table.table.reconcile.log import Draw, Loose, ShoeLog, Step
from faro_table.table.reconcile.rulings import READER_LAG_SECONDS, Entered, Hold, Ignored, New, in_words, rule

MOST_WAITING = 2 * len(DECK)
IDS_REMEMBERED = 8
EARLY_SODA_SECONDS = 15.0
"""Seconds. A card that was read up to this long before New deal may have been the soda."""

BETWEEN_DEALS = Text("A card was read between deals, and does not count. Tap New deal, then draw the soda.")
SODA_UNREAD = Text("The soda may have passed unread, before the card that you have just drawn.")
TOO_OLD = Text("The shoe sent cards that it had read before this deal. They were ignored.")


def hear(log: ShoeLog, deal: Deal | None, draw: Draw) -> Step:
    if draw.id in log.heard:
        return _heard_again(log, deal, draw)
    if draw.id:
        log = replace(log, heard=(*log.heard, draw.id)[-IDS_REMEMBERED:])
    if deal is None or deal.voided:
        return _stray(log, draw, BETWEEN_DEALS)
    if draw.at < log.began:
        return replace(_stray(log, draw, TOO_OLD), verdict=Verdict.REPEAT)  # too late for a beep
    if draw.cards == 0:
        return _stray(log, draw, "") if deal.over else Step(log.with_question(draw.doubt, len(deal.cards)))
    if len(log.waiting) >= MOST_WAITING:
        return Step(
            log.with_question(Text("Too many cards waited behind the hold, so some were dropped."), 0)
        )
    line = log if deal.over else _after_loose_card(log, deal, draw)
    if line.question and deal.soda_hidden and not (deal.cards or line.waiting):
        # The dealer cannot check a hidden soda on the screen, so this must be settled first.
        line = replace(line, waiting=(Draw(draw.at, doubt=SODA_UNREAD),))
    if not line.waiting:
        return take_first(replace(line, waiting=(draw,)), deal)
    if draw.card and draw.card.suit and draw.card == line.waiting[-1].card:
        return Step(line, Verdict.REPEAT)
    return Step(replace(line, waiting=(*line.waiting, draw)), Verdict.HELD)


def take_first(log: ShoeLog, deal: Deal) -> Step:
    """Carry out the ruling on the first waiting draw."""
    draw, without = log.waiting[0], replace(log, waiting=log.waiting[1:])
    match rule(log, deal):
        case New(card):
            if log.taps and not log.taps[-1].at_hold and log.taps[-1].at > draw.at - READER_LAG_SECONDS:
                without = without.with_question(
                    Text("The shoe read a card just after you entered another."), len(deal.cards)
                )
            return Step(replace(without, last=draw), Verdict.DEALT, command=DealCard(card), draw=draw)
        case Hold():
            return Step(log, Verdict.HELD)
        case Entered(index, notice, unsure):
            log = log.matched(deal.cards, index)
            return Step(log.with_question(notice, index) if unsure else log, Verdict.REPEAT, notice)
        case Ignored(notice, since):
            repeat = Verdict.STRAY if notice else Verdict.REPEAT
            without = replace(without, loose=Loose(draw)) if deal.over else without
            return Step(without if since is None else without.with_question(notice, since), repeat, notice)
        case _:
            return _stray(without, draw, BETWEEN_DEALS)


def _stray(log: ShoeLog, draw: Draw, notice: str) -> Step:
    """It is no card of this deal, but it is remembered: it may be the next deal's soda."""
    loose = log.loose if log.loose and draw.cards == 0 else Loose(draw)
    return Step(replace(log, loose=loose), Verdict.STRAY, notice if draw.card else "")


def _heard_again(log: ShoeLog, deal: Deal | None, draw: Draw) -> Step:
    """A repeat is not dealt. But it shows that a loose card is still lying on the reader."""
    loose = log.loose
    if not (deal and draw.card and loose) or deal.over or loose.lying or loose.draw.id != draw.id:
        return Step(log, Verdict.REPEAT)
    log = replace(log, loose=replace(loose, lying=True))
    if not deal.cards and not log.waiting:
        return Step(replace(log, waiting=(_was_it_drawn(loose, log, deal),)), Verdict.HELD)
    notice = Text(
        "{card} is on the reader, but not on record. Tap its rank when you draw it.",
        card=in_words(draw.card, log, deal),
    )
    return Step(log, Verdict.REPEAT, notice)


def _after_loose_card(log: ShoeLog, deal: Deal, draw: Draw) -> ShoeLog:
    """A card that is already on the reader is not read again when drawn. It may have come before `draw`."""
    if (loose := log.loose) is None:
        return log
    others = tuple(each for each in log.waiting if not (each.doubt and each.card))
    if loose.draw.card and loose.draw.card == draw.card:
        return replace(log, waiting=others, loose=loose if loose.corrected else None)
    log = replace(log, loose=None)
    if loose.lying:
        return replace(log, waiting=(_was_it_drawn(loose, log, deal), *others))
    if loose.draw.id and loose.draw.at > log.began - EARLY_SODA_SECONDS:
        return log.with_question(Text("The shoe has read a card that is not on record."), len(deal.cards))
    return log


def _was_it_drawn(loose: Loose, log: ShoeLog, deal: Deal) -> Draw:
    card = loose.draw.card
    assert card is not None
    doubt = Text(
        "{card} has been lying on the reader, and is not on record. Have you drawn it?",
        card=in_words(card, log, deal),
    )
    return replace(loose.draw, doubt=doubt, guesses=(card,))
