"""Whether the first waiting draw is a new card, one that is on record already, or the dealer's to decide."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from typing import Literal

from faro_table.game.card_words import the
from faro_table.game.cards import Card
from faro_table.game.deal import ALREADY_DEALT, BEFORE_LAST_TURN, Cards, Deal, Phase, unseen
from faro_table.language.text import Noun, Text, with_facts_changed
from faro_table.table.reconcile.late_bets import LateBets
from faro_table.table.reconcile.log import Draw, ShoeLog

READER_LAG_SECONDS = 2.0
"""A card drawn up to this long after a tap can be the card that was tapped."""
RECENT_CARDS = 3
"""If one of the last three cards is read again, its first read may have come too early."""

Edit = Literal["swap", "fix", "insert", "remove"]


@dataclass(frozen=True, slots=True)
class New:
    card: Card


@dataclass(frozen=True, slots=True)
class Entered:
    """The draw is the card that the dealer entered at `index`."""

    index: int
    notice: str = ""
    unsure: bool = False


@dataclass(frozen=True, slots=True)
class Ignored:
    notice: str = ""
    check_since: int | None = None
    """If the draw casts doubt on the record, the index of the first card that the dealer must check."""


@dataclass(frozen=True, slots=True)
class AfterTheDeal:
    """The cards are being gathered, or the next deck is going in."""


@dataclass(frozen=True, slots=True)
class Hold:
    reason: str
    guesses: tuple[Card, ...] = ()
    index: int | None = None
    """Where the card is on record, if the dealer says that it is no new one."""
    edit: Edit | None = None
    """Where the shoe and the dealer disagree: the correction at `index` that follows the shoe."""
    maybe_burnt: bool = False
    """The card is either the burnt soda or the card after it."""
    late_bets: LateBets = ()
    """If there are any, the dealer is asked about these bets and not about the card."""


Ruling = New | Entered | Ignored | AfterTheDeal | Hold


def rule(log: ShoeLog, deal: Deal, late_bets: LateBets = ()) -> Ruling:
    """`late_bets` are the changes to bets since the first waiting draw passed the shoe."""
    draw, ruling = log.waiting[0], _what_it_is(log.waiting[0], log, deal)
    if late_bets and deal.phase is Phase.LOSER and not draw.bets_ruled_on and _may_be_next(draw, ruling):
        return Hold(Text("Bets changed after the losing card was drawn."), late_bets=late_bets)
    return ruling


def _may_be_next(draw: Draw, ruling: Ruling) -> bool:
    """Whether the draw may be the next card. One that lay on the reader has no known time, so it is not."""
    if isinstance(ruling, Hold):
        return not (ruling.edit or ruling.maybe_burnt or (draw.doubt and draw.card))
    return isinstance(ruling, New) or (isinstance(ruling, Entered) and ruling.unsure and bool(draw.card))


def _what_it_is(draw: Draw, log: ShoeLog, deal: Deal) -> Ruling:
    if entered := _among_taps(draw, log, deal):
        return entered
    if deal.over:
        return _hock(draw.card, log, deal) if draw.card else AfterTheDeal()
    if deal.soda_to_name:
        return New(draw.card) if draw.card and _is_burnt(draw.card, log) else ask_for_soda(deal)
    if draw.doubt or draw.card is None:
        return Hold(draw.doubt, draw.guesses)
    if log.on_record(draw.card, deal.cards):
        return _again(draw.card, draw.certain, log, deal)
    if draw.was_there and deal.cards and _may_be_showing(draw.card, deal):
        reason = Text("The card that the camera now sees may be the last one on record. Is it a new card?")
        return Hold(reason, (draw.card,) if deal.shown[-1] else (), len(deal.cards) - 1)
    if hold := _maybe_passed_again(draw.card, draw, log, deal):
        return hold
    if not unseen(deal.cards)[draw.card.rank]:
        return Hold(
            Text(
                "The shoe read {card}, which by the record cannot still be in the box. "
                "Tap Problem, and fix the earlier card that is wrong.",
                card=the(draw.card),
            )
        )
    return New(draw.card)


def ask_for_soda(deal: Deal) -> Hold:
    ranks = tuple(Card(rank) for rank in +unseen(deal.cards))
    return Hold(Text("Turn up the soda that you burnt, before you draw again."), ranks)


def in_words(card: Card, deal: Deal) -> Noun:
    """While the soda is hidden, no card is named. Naming only the others would give the soda away."""
    return Noun("a card") if deal.soda_hidden else the(card)


def without_codes(message: str, deal: Deal | None) -> str:
    """A message quotes what the reader sent. The quote is left out while it may spell a hidden soda."""
    if deal and deal.hidden_soda_due:
        return with_facts_changed(message, partial(re.sub, r'".*"', '"…"'))
    return message


def length_in_common(one: Sequence[object], other: Sequence[object]) -> int:
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False)))


def _among_taps(draw: Draw, log: ShoeLog, deal: Deal) -> Ruling | None:
    """Pair a draw with the card that the dealer entered for it. The times say which that is."""
    if not log.taps:
        return None
    first = len(deal.cards) - len(log.taps)
    taps = {index: tap.at for index, tap in enumerate(log.taps, first) if not tap.at_hold}
    about_then = [index for index, at in taps.items() if at > draw.at - READER_LAG_SECONDS]
    after = [index for index in about_then if taps[index] > draw.at]
    if (card := draw.card) is None:
        if after and draw.cards:
            return Entered(after[0], Text("The shoe could not read a card that you entered."), unsure=True)
        return None
    if draw.doubt or log.on_record(card, deal.cards):
        same = next((index for index in taps if deal.cards[index] == card and not draw.certain), None)
        if same is None:
            return None
        return _dispute(after[0], log, deal) if after and after[0] < same else Entered(same)
    just_burnt = len(deal.cards) == 1 or 0 in about_then or all(tap.at_hold for tap in log.taps)
    if first == 0 and deal.cards[0] is None and just_burnt and not (draw.certain or log.burnt):
        return Hold(
            Text("The shoe has read its first card since you tapped Burn."), index=0, maybe_burnt=True
        )
    for index in (*after[:1], *(index for index in about_then if index not in after)):
        if card.could_be(deal.cards[index]):
            entered = Noun("the soda") if index == 0 else the(card.rank)
            notice = Text(
                "{card} was taken for {entered} that you entered.",
                card=in_words(card, deal),
                entered=entered,
            )
            return Entered(index, notice, unsure=index not in after)
    disputed = after or (about_then if draw.late else ())
    return _dispute(disputed[0], log, deal) if disputed else None


def _dispute(index: int, log: ShoeLog, deal: Deal) -> Hold:
    """Choose the one correction after which the entered cards and the shoe's agree for longest."""
    entered, read = _ranks(deal.cards[index:]), _ranks(tuple(draw.card for draw in log.waiting))

    def agreeing(entered_from: int, read_from: int) -> int:
        return length_in_common(entered[entered_from:], read[read_from:])

    edits: dict[Edit, int] = {
        "swap": 2 + agreeing(2, 2) if entered[:2] == read[1::-1] != read[:2] else -1,
        "fix": agreeing(1, 1),
        "insert": agreeing(0, 1),
        "remove": agreeing(1, 0),
    }
    card = log.waiting[0].card
    if card and card.suit and card in deal.cards:  # It was entered further on, and cannot be on record twice.
        del edits["fix"], edits["insert"]
    reason = Text("The shoe read other cards than you entered. Which are on the table?")
    return Hold(reason, (), index, max(edits, key=edits.__getitem__))


def _ranks(cards: Cards) -> bytes:
    return bytes(card.rank if card else 0 for card in cards)


def _again(card: Card, certain: bool, log: ShoeLog, deal: Deal) -> Ruling:
    if _is_last(card, log, deal):
        return Ignored()
    words = in_words(card, deal)
    if certain:
        return Hold(Text(ALREADY_DEALT, card=words))
    since = None if card in deal.cards[:-RECENT_CARDS] else len(deal.cards) - RECENT_CARDS + 1
    return Ignored(Text("{card} was read again, and was ignored.", card=words), since)


def _maybe_passed_again(card: Card, draw: Draw, log: ShoeLog, deal: Deal) -> Hold | None:
    """A read that may be a new card, or one that the dealer has dealt with and then passed again."""
    last = len(deal.cards) - 1
    taps = enumerate(log.taps, len(deal.cards) - len(log.taps))
    places = [index for index, tap in taps if index == last or tap.at_hold or draw.late]
    soda_turned_up = len(deal.cards) == BEFORE_LAST_TURN and deal.rules.soda == "hidden"
    if soda_turned_up and not (log.burnt or draw.certain):
        # The soda may brush a reader as it is turned up, but it never lies in a camera's box.
        places.append(0)
    index = next((index for index in places if card.could_be(deal.cards[index])), None)
    corrected = log.loose and log.loose.corrected and log.loose.draw.card == card
    if index is None and not corrected:
        return None
    if index is None:
        reason = Text("The shoe read {card} again after you corrected it. Is it a new card?")
    else:
        reason = Text("The shoe read {card} after you entered one like it by hand. Is it a new card?")
    return Hold(Text(reason, card=in_words(card, deal)), (card,), index)


def _hock(card: Card, log: ShoeLog, deal: Deal) -> Ruling:
    if _is_last(card, log, deal) and not log.waiting[0].id:  # Under a new id, it may be the next soda.
        return Ignored()
    if deal.hock_to_read and card.suit and card == deal.cards[-2] and not log.loose:
        return _again(card, False, log, deal)
    if not deal.hock_to_read or log.on_record(card, deal.cards):
        return AfterTheDeal()
    if unseen(deal.cards)[card.rank] and not deal.soda_to_name:
        return New(card)
    if log.loose or log.question or card.could_be(deal.cards[-1]):
        return AfterTheDeal()
    return Ignored(Text("The shoe read {card}, which by the record is not the hock.", card=the(card)), 0)


def _is_last(card: Card, log: ShoeLog, deal: Deal) -> bool:
    """Whether this is the last card again. A rank alone cannot show that, as the next card may share it."""
    return card.suit is not None and card in (deal.cards[-1], log.last and log.last.card)


def _is_burnt(card: Card, log: ShoeLog) -> bool:
    return card.suit is not None and card == log.burnt


def _may_be_showing(card: Card, deal: Deal) -> bool:
    """Whether a card can be the last on record. A hidden soda's rank must not decide what is asked."""
    return deal.shown[-1] is None or card.could_be(deal.cards[-1])
