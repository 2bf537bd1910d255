"""Reporting sightings to the table, and telling the end of one deck from the start of the next."""

from collections import Counter
from collections.abc import Callable

from faro_table.game.card_words import the
from faro_table.game.cards import DECK, Card
from faro_table.game.deal import unseen
from faro_table.game.state import State
from faro_table.language.text import Text
from faro_table.shoe.camera.picture_store import PictureStore
from faro_table.shoe.source import Doubt, Lookout, Read, Verdict
from faro_table.vision.lost_time import RELOAD_SECONDS
from faro_table.vision.tracker import Sighting

UNREAD = Text("The camera saw a card but could not read it.")
LOST_SIGHT = Text("The camera lost sight of the box, and other cards may have passed before this one.")
HOCK_OR_SODA = Text(
    "This may still be the last deal's card. Name it if it is the new soda, or else dismiss it."
)

_BEFORE_HOCK = len(DECK) - 1
_WHOLE_DECK = Counter(card.rank for card in DECK)


class SightingReporter:
    def __init__(self, pictures: PictureStore, on_picture: Callable[[str, Sighting], None]) -> None:
        self.game = State()
        """It tells what may be in the box when the camera begins to watch. Any thread may set it."""
        self._on_picture = on_picture
        self._pictures = pictures
        self._shown: list[Card | None] = []
        """The cards so far of the deck in the box, once the table has taken one of them."""
        self._old_deck = False
        """A deal has begun, and the last deal's deck has not been seen to leave."""
        self._soda: Read | Doubt | None = None
        """The report to send about the card on top of the box, if a deal begins now."""
        self._soda_due = False
        """A deal has begun. `_soda` is sent when the next frame shows that the card is still there."""
        self._held = False

    @property
    def deck_in_play(self) -> bool:
        return bool(self._shown)

    @property
    def _all_shown(self) -> bool:
        return Counter(card.rank for card in self._shown if card) >= _WHOLE_DECK

    def sighted(self, sighting: Sighting, lookout: Lookout, age: float = 0) -> None:
        """`age` is how long its frame has waited."""
        card, reloaded = sighting.card, sighting.lost_for >= RELOAD_SECONDS
        if self._soda_due and reloaded:
            self.forget()
        self.still_there(lookout)
        same = bool(self._shown) and (sighting.again or bool(card and card.suit and card == self._shown[-1]))
        same |= self._old_deck and self._may_be_left_over(sighting)
        if sighting.second_look and (self._shown or self._soda):
            self._name_unread_card(sighting, lookout)
        elif same and not reloaded:
            pass
        elif self._old_deck and not reloaded and not self._all_shown:
            self._shown = [*DECK, card]  # whatever comes next is the new deck's
            lookout.notice(_taken_for_hock(card))
        else:
            self._report(sighting, same, lookout, age)

    def new_deal(self) -> None:
        """The soda was usually seen before New deal, when the table ignored it, so it must be sent again."""
        self._soda_due = self._soda is not None
        self._old_deck = self._soda is None and bool(self._shown)

    def take_back_deal(self) -> None:
        """New deal was undone, so the deck in the box may be dealt on."""
        self._old_deck = self._soda_due = False

    def still_there(self, lookout: Lookout) -> None:
        """The card that was sighted last has not been taken out of the box."""
        if self._soda_due and (soda := self._soda):
            self.forget()
            self._held = lookout.see(soda) is Verdict.HELD
            self._shown = [soda.card if isinstance(soda, Read) else None]

    def forget(self) -> None:
        """Forget the deck that was in the box."""
        self._shown, self._soda = [], None
        self._old_deck = self._soda_due = False

    def _report(self, sighting: Sighting, same: bool, lookout: Lookout, age: float) -> None:
        card, reloaded, begun = sighting.card, sighting.lost_for >= RELOAD_SECONDS, self._old_deck
        used_up = self._all_shown or (reloaded and len(self._shown) >= _BEFORE_HOCK)
        if begun or used_up:
            self.forget()
        if sighting.may_be_a_back and not self._shown:
            self._soda = None
            return
        picture = self._pictures.keep(sighting.picture)
        if picture:
            self._on_picture(picture, sighting)
        age = age if self._shown else 0  # a soda counts whether it came before New deal or after
        new_deck = sighting.first or (reloaded and not self._shown)
        plain: Read | Doubt = Doubt(UNREAD, sighting.guesses, picture, age=age)
        if card:
            plain = Read(card, certain=True, picture=picture, age=age, was_there=new_deck)
        question = Doubt(HOCK_OR_SODA, (card,) if card else (), picture)
        left_over = self._may_be_left_over(sighting)
        if (begun and same) or (left_over and self.game.dealing):
            verdict = lookout.see(question)
        elif same and not (card and card.suit):  # only by its suit could the table know it again
            verdict = Verdict.HELD if self._held else Verdict.REPEAT
        else:
            if sighting.lost_for and 0 < len(self._shown) < _BEFORE_HOCK and not same:
                lookout.see(Doubt(LOST_SIGHT, (card,) if card else (), picture, age=age, cards=None))
            verdict = lookout.see(plain)

        self._held = verdict is Verdict.HELD
        if verdict is Verdict.STRAY and (reloaded or not self._shown):
            self._shown, self._soda = [], question if left_over else plain
            return
        # A new soda can be the same card as the last hock. The table then thinks it is that hock, so ask.
        self._soda = question if reloaded and not begun and (same or used_up) else None
        if not (same and self._shown):
            self._shown.append(card)

    def _may_be_left_over(self, sighting: Sighting) -> bool:
        """Whether the camera's first card may be of the last deal's deck: it has not seen that deck leave."""
        state, card = self.game, sighting.card
        while state.dealing and state.deal and not state.deal.cards and state.before:
            state = state.before
        if state.dealing or not (sighting.first and card and state.deal) or sighting.lost_for:
            return False
        gone = state.deal.cards[:-1]
        return bool(state.deal.cards and unseen(gone)[card.rank]) and not (card.suit and card in gone)

    def _name_unread_card(self, sighting: Sighting, lookout: Lookout) -> None:
        assert sighting.card is not None
        if self._shown:
            self._shown[-1] = sighting.card
        elif self._soda:
            self._soda = Read(sighting.card, certain=True, picture=self._soda.picture)
        if self._held:
            lookout.notice(
                Text(
                    "The card that the camera could not read now looks like {card}.", card=the(sighting.card)
                )
            )


def _taken_for_hock(card: Card | None) -> Text:
    if card is None:
        return Text("A card was taken for the last deal's hock. If it is the soda, enter it by hand.")
    return Text(
        "{card} was taken for the last deal's hock. If it is the soda, enter it by hand.", card=the(card)
    )
