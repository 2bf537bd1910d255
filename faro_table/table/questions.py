"""What the dealer is asked about the cards: a hold, or a question that stops nothing."""

import logging
import re
from functools import lru_cache, partial

from faro_table.game.card_words import the
from faro_table.game.cards import Card
from faro_table.game.deal import Cards, Deal
from faro_table.game.history import Action
from faro_table.game.script import format_line
from faro_table.language.text import Text, joined, plural, with_facts_changed
from faro_table.table.reconcile.log import Draw, Question, ShoeLog
from faro_table.table.reconcile.rulings import Hold, ask_for_soda
from faro_table.table.view_types import AccountsView, HoldView, QuestionView
from faro_table.wording.calls import position_in_words
from faro_table.wording.narrator import headline

MOST_CARDS_ASKED = 6
MOST_BETS_NAMED = 12

log = logging.getLogger(__name__)


def hold_view(hold: Hold | None, shoe: ShoeLog, deal: Deal | None) -> HoldView | None:
    """The panel that takes the place of the turn's cards. A burnt soda that is due has it too."""
    if deal and deal.soda_to_name and not deal.voided:
        soda = ask_for_soda(deal)
        return _panel(
            Text("Turn up the soda"), soda.reason, Text("Tap its rank here."), soda.guesses, keys=False
        )
    if hold is None or deal is None:
        return None
    draw, *behind = shoe.waiting
    if hold.edit and hold.index is not None:
        return _dispute(hold, hold.index, shoe, deal)
    secret = deal.soda_hidden and not deal.cards
    guesses = () if secret else hold.guesses
    may_show_soda = secret or (deal.soda_hidden and hold.index == 0)
    ask = Text("If that was the soda, tap Burn.") if secret and draw.cards == 1 else _ask(draw, guesses)
    if behind:
        ask = joined(
            [ask, plural("{count} more waiting behind it.", "{count} more waiting behind it.", len(behind))]
        )
    dismiss = (
        Text("Dismiss: it was no new card") if draw.cards == 1 else Text("Dismiss: no more cards passed")
    )
    return _panel(Text("Table held"), hold.reason, ask, guesses) | {
        "picture": None if may_show_soda else draw.picture,
        "behind": len(behind),
        "dismiss": dismiss,
    }


def question_view(question: Question | None, deal: Deal | None) -> QuestionView | None:
    """`from` is the position of the first card that the dealer must compare with the real ones."""
    if question is None or deal is None or deal.voided:
        return None
    first = max(0, min(question.since, len(deal.cards)) - 1)
    return {"reasons": list(question.reasons), "ask": _compare(deal, first), "from": first + 1}


def _compare(deal: Deal, first: int) -> Text:
    cards, last = deal.shown[first:], position_in_words(len(deal.cards))
    match cards:
        case ():
            return Text("Is the soda still to be drawn?")
        case (None,):
            return Text("Has only the soda been drawn?")
        case (Card() as card,):
            return Text("Is {card} showing? It is {position}.", card=the(card), position=last)
    if len(cards) > MOST_CARDS_ASKED:
        return Text("Do the piles under Problem match the real ones?")
    names = (
        f"{card.rank}{card.suit.symbol if card.suit else ''}" if card else Text("the soda") for card in cards
    )
    return Text(
        "Were the last cards drawn {cards}, ending with {position}?", cards=joined(names, ", "), position=last
    )


def without_codes(message: str, deal: Deal | None) -> str:
    """A message quotes what the reader sent. While a hidden soda is due, that may spell it."""
    due = deal is not None and deal.soda_hidden and not deal.cards and not deal.voided
    return with_facts_changed(message, partial(re.sub, r'".*"', '"…"')) if due else message


def late_bets_in_words(bets: list[Action]) -> str:
    named, more = list(map(safe_headline, bets[:MOST_BETS_NAMED])), len(bets) - MOST_BETS_NAMED
    if more > 0:
        named.append(plural("And {count} more.", "And {count} more.", more))
    return Text(
        "This came after the losing card was drawn: {bets} To refuse it, undo back to it.", bets=joined(named)
    )


@lru_cache(maxsize=1)
def safe_headline(action: Action) -> str:
    """An error in wording must not stop the game."""
    try:
        return headline(action)
    except Exception:
        log.exception("Row %d of the journal cannot be put into words", action.seq)
        return format_line(action.command).split()[0]


def _panel(title: str, reason: str, ask: str, guesses: tuple[Card, ...], keys: bool = True) -> HoldView:
    return {
        "title": title,
        "reason": reason,
        "ask": ask,
        "guesses": [str(card) for card in guesses],
        "picture": None,
        "behind": 0,
        "dismiss": None,
        "keys": keys,
        "accounts": None,
    }


def _ask(draw: Draw, guesses: tuple[Card, ...]) -> Text:
    if draw.cards is None:
        return Text("Tap each card that is missing on the keys below, in order. Then dismiss.")
    if draw.several and draw.named:
        return Text("Tap the second card's rank on the keys below.")
    if draw.several:
        return Text("Tap the first card's rank on the keys below.")
    return Text("Tap the card, or its rank below.") if guesses else Text("Tap its rank on the keys below.")


def _dispute(hold: Hold, index: int, shoe: ShoeLog, deal: Deal) -> HoldView:
    read = (*deal.shown[:index], *(draw.card for draw in shoe.waiting))
    read = (None, *read[1:]) if deal.soda_hidden else read
    accounts: AccountsView = {
        "from": index + 1,
        "entered": _texts(deal.shown[index:]),
        "shoe": _texts(read[index:]),
    }
    ask = Text("Tap the real card for {position}.", position=position_in_words(index + 1))
    guesses = tuple(card for card in (read[index], deal.shown[index]) if card)
    return _panel(Text("Table held"), hold.reason, ask, guesses) | {
        "accounts": accounts,
        "dismiss": Text("Keep my card"),
    }


def _texts(cards: Cards) -> list[str | None]:
    return [str(card) if card else None for card in cards]
