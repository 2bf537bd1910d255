"""Frames in, dealt cards out, each once. Counting comes before naming.

A card in the box lies still, however briefly. Each such rest is another card, unless its ink is that of the
card before it, of the card after it, or of the one sliding off the other. A reading only gives it a name.

The tracker knows nothing of which cards are left in the deck, so it cannot bend a reading towards them.
"""

from collections import deque
from dataclasses import dataclass
from enum import Enum, auto

from faro_table.game.cards import Card
from faro_table.vision.look import Difference, Look, Looker
from faro_table.vision.lost_time import RELOAD_SECONDS, LostTime
from faro_table.vision.pictures import Picture
from faro_table.vision.placing import NUDGE, is_half_off, is_leaving, place
from faro_table.vision.recognizer import Reading
from faro_table.vision.rests import Rest, Rests
from faro_table.vision.taught import PictureReader

VOTES = 3
"""Frames that must name a card. One fewer will do for a card that has gone again."""
SHORTEST_REST_SECONDS = 0.12
"""Ink that lies still for this long is a card, whether or not it was named."""
UNREAD_SECONDS = 0.9
"""How long a card may lie unnamed before it is reported as it is."""
HALF_OFF_SECONDS = 5.0
"""The same, while part of the card before it seems to be in view."""
QUICKEST_CARD_SECONDS = 0.33
"""A dealer is asked to let each card lie for this long."""

_MOST_WAITING = 60
_MOST_MOVING = 60
_SLIDE_FRAMES = 12


@dataclass(frozen=True, slots=True)
class Sighting:
    """A card that has come to the top of the box."""

    card: Card | None
    """It has no suit if only the rank is sure."""
    guesses: tuple[Card, ...]
    picture: Picture
    lost_for: float = 0
    """Seconds out of sight since the card before: frames were missing, or held no card."""
    may_be_a_back: bool = False
    second_look: bool = False
    """No new card: this names the last sighting, which had no name."""
    again: bool = False
    """It looks like the last sighting, but `RELOAD_SECONDS` were lost, so it may be another deck's."""
    first: bool = False
    """The tracker has seen no card before it."""
    reading: Reading = Reading()  # noqa: RUF009
    """One of its readings. `where` has the place of its index."""


class _Is(Enum):
    """What a rest is, beside a known card."""

    SAME = auto()
    PART = auto()
    """Only a part of that card is in view, or of one very like it."""
    UNSURE = auto()
    """The ink says one thing and the reading another."""
    TWIN = auto()
    """The ink is the same, but that card seemed to slide off."""
    ANOTHER = auto()


@dataclass(slots=True)
class _Known:
    card: Card | None
    rest: Rest


class Tracker:
    def __init__(self, reader: PictureReader, looker: Looker | None = None) -> None:
        self._looker = looker or Looker()
        self._rests = Rests(reader)
        self._top: _Known | None = None
        self._before: _Known | None = None
        self._waiting: list[Rest] = []
        """Rests that ended undecided, since the top card was last seen."""
        self._moving: deque[tuple[float, Look]] = deque(maxlen=_MOST_MOVING)
        """Frames since then that were part of no rest, with their times."""
        self._judged: tuple[Rest, Card | None, int] | None = None
        self._sightings: list[Sighting] = []
        self._time = LostTime()
        self._top_seen_at = 0.0

    def watch(self, picture: Picture, at: float, hurried: bool = False) -> list[Sighting]:
        """Take the next frame, and its time in seconds. Every frame must be the same size.

        `hurried` says that more frames are waiting. They are all counted, but fewer are read.
        """
        look, last, at = self._looker.at(picture), self._rests.current, self._time.follow(at)
        broken = bool(last and last.settled and self._was_reloaded(at))
        rest = self._rests.follow(picture, look, at, broken, hurried)
        if last and last is not rest:
            self._close(last, at)
        self._judge(rest)
        if rest.settled:
            self._top_seen_at = rest.until
        expected = not self._top or self._top.rest.look.printed
        self._time.note(card_in_view=self.top_in_sight or not expected or _is_lying(rest))
        sightings, self._sightings = self._sightings, []
        return sightings

    @property
    def reading(self) -> Reading:
        """The latest reading of any frame, for the aiming page."""
        return self._rests.reading

    @property
    def top_in_sight(self) -> bool:
        """Whether the card that was reported last is what the camera sees now."""
        return self._top is not None and self._top_seen_at == self._time.now

    def _was_reloaded(self, until: float) -> bool:
        return self._time.longest(self._top_seen_at, until) >= RELOAD_SECONDS

    def _close(self, rest: Rest, at: float) -> None:
        if rest.settled:
            return
        # A gap is reported only between two sightings, so a first card that a gap cuts short must count.
        cut_short = not self._top and rest.seconds > 0 and self._time.longest(rest.until, at)
        lay_still = rest.seconds >= SHORTEST_REST_SECONDS or cut_short
        if not (rest.name(VOTES - 1) or (lay_still and (_shows_a_card(rest) or self._has_new_ink(rest)))):
            self._moving.append((rest.since, rest.look))
        elif len(self._waiting) < _MOST_WAITING:
            self._waiting.append(rest)
        else:
            self._arrive(rest, None)

    def _has_new_ink(self, rest: Rest) -> bool:
        """Ink that is too faint or too fine to prove a card may still differ from the card before."""
        before = self._waiting[-1] if self._waiting else self._top and self._top.rest
        long_enough = rest.seconds >= 1.5 * SHORTEST_REST_SECONDS
        return bool(before and long_enough and before.look.difference(rest.look).both_ways)

    def _judge(self, rest: Rest) -> None:
        """Decide which card the present rest is. Comparing is slow, so it is done only when there is news."""
        card, top = rest.name(VOTES), self._top
        waited = (rest.seconds >= UNREAD_SECONDS - 1e-6) + (rest.seconds >= HALF_OFF_SECONDS)
        if self._judged == (rest, card, waited) or not (card or waited):
            return
        self._judged = (rest, card, waited)
        if top and rest.settled:
            self._name_top(top, rest, card)
        elif not (card or _shows_a_card(rest)):
            return
        elif top is None:
            self._arrive(rest, card)
        else:
            match self._beside_top(top, rest, card):
                case _Is.SAME:
                    self._top_is_back(top, rest, card)
                case _Is.ANOTHER:
                    self._arrive(rest, card)
                case _Is.TWIN:
                    self._arrive(rest, None)
                case _Is.UNSURE if waited:
                    self._arrive(rest, None)
                case _Is.PART if waited > 1 and not _is_covered(top, rest, card):
                    self._arrive(rest, None)

    def _beside_top(self, top: _Known, rest: Rest, card: Card | None) -> _Is:
        verdict, before = _compare(top, rest, card), self._before
        if top.card and card and not card.could_be(top.card):
            return verdict
        if verdict is _Is.SAME:
            return _Is.TWIN if not _proven(card, top.card) and self._slid_off(top.rest, rest) else verdict
        if before and is_half_off(before.rest.look, rest.look, top.rest.look, both_show=True):
            return _Is.SAME  # the top card was reported while the one before still lay partly over it
        back = before and _may_be(top, before) and _compare(before, rest, card) is _Is.SAME
        if before and back and (_proven(card, before.card) or not self._slid_off(top.rest, rest)):
            top.card = before.card
            return _Is.SAME  # what was reported was only something that lay on the card before
        return verdict

    def _slid_off(self, rest: Rest, later: Rest) -> bool:
        """Whether a card was seen to leave before a later rest. That is then another, however alike."""
        moving = [look for at, look in self._moving if rest.until < at < later.since][-_SLIDE_FRAMES:]
        paused = [each.look for each in self._waiting if rest.until < each.since < later.since]
        return any(is_leaving(rest.look, look) for look in moving + paused)

    def _top_is_back(self, top: _Known, rest: Rest, card: Card | None) -> None:
        """Whatever was seen meanwhile lay on the top card, which has not gone."""
        if self._was_reloaded(rest.since):
            self._report(rest, card or top.card, again=True)
        else:
            if rest.look.inked >= 0.9 * top.rest.look.inked:
                top.rest = rest
            self._name_top(top, rest, card)
        self._settle(rest)

    def _name_top(self, top: _Known, rest: Rest, card: Card | None) -> None:
        if card and top.card is None:
            self._sightings.append(Sighting(card, rest.guesses, rest.picture, second_look=True))
        if card and not (top.card and top.card.suit):
            top.card = card

    def _arrive(self, rest: Rest, card: Card | None) -> None:
        """Report a new top card, and first any that came and went before it."""
        passed = [_Known(card, rest)]
        for earlier in reversed(self._waiting):
            if not self._explained(earlier, passed[-1]):
                passed.append(_Known(earlier.name(VOTES - 1), earlier))
        for each in passed[:0:-1]:
            if self._top and _compare(self._top, each.rest, each.card) is not _Is.ANOTHER:
                each.card = None
            self._report(each.rest, each.card)
        if passed[1:] and self._top and _compare(self._top, rest, card) is not _Is.ANOTHER:
            card = None
        self._report(rest, card)
        self._settle(rest)

    def _explained(self, rest: Rest, under: _Known) -> bool:
        """Whether a rest that came and went was only the top card, the card under it, or a moment between."""
        top, card = self._top, rest.name(VOTES - 1)
        if self._one_card(under, rest):
            return True
        if not _shows_a_card(rest) and self._was_reloaded(under.rest.since):
            return True  # it may be the empty box, and the time out of sight is reported anyway
        if top is None:  # the first thing seen may have been there before the deck was put in
            return rest is self._waiting[0] and under.rest.since - rest.until >= RELOAD_SECONDS
        if self._one_card(top, rest):
            return True
        sharp = min(top.rest.look.sharpness, under.rest.look.sharpness)
        if not card and rest.seconds < 2 * SHORTEST_REST_SECONDS and rest.look.sharpness < sharp / 2:
            return True  # smeared by its motion
        return is_half_off(top.rest.look, under.rest.look, rest.look)

    def _one_card(self, known: _Known, rest: Rest) -> bool:
        """Whether a rest is only another sight of the known card, before it or after."""
        card = rest.name(VOTES - 1)
        if _compare(known, rest, card) is not _Is.SAME:
            return _is_covered(known, rest, card)
        earlier, later = sorted((known.rest, rest), key=lambda each: each.since)
        return _proven(card, known.card) or not self._slid_off(earlier, later)

    def _report(self, rest: Rest, card: Card | None, again: bool = False) -> None:
        # Frames that were missing matter only if there was time for a card to come and go.
        in_time = self._top and rest.since - self._top_seen_at >= QUICKEST_CARD_SECONDS
        in_time = in_time or self._was_reloaded(rest.since)
        lost_for = self._time.longest(self._top_seen_at, rest.since) if in_time else 0
        back = card is None and rest.may_be_a_back
        guesses = rest.guesses or tuple(filter(None, [rest.name(1)]))
        self._sightings.append(
            Sighting(card, guesses, rest.picture, lost_for, back, False, again, not self._top, rest.reading)
        )
        self._before, self._top = self._top, _Known(card, rest)
        self._top_seen_at = rest.until

    def _settle(self, rest: Rest) -> None:
        rest.settled = True
        self._waiting.clear()
        self._moving.clear()


def _shows_a_card(rest: Rest) -> bool:
    return rest.look.printed or rest.has_likely_guess


def _is_lying(rest: Rest) -> bool:
    """Whether a card lies in view. Cards that never lie still cannot be counted."""
    return rest.seconds > 0 and rest.look.printed


def _proven(card: Card | None, other: Card | None) -> bool:
    """Whether both were read as one card, suit and all. A deck has it only once."""
    return bool(card and card.suit and card == other)


def _may_be(held: _Known, other: _Known) -> bool:
    """Whether a card was reported with no name, and nothing that was read of it tells it from the other."""
    name = held.rest.name(1)
    return not held.card and (name.could_be(other.card) if name else not held.rest.has_likely_guess)


def _is_covered(known: _Known, rest: Rest, card: Card | None) -> bool:
    """Whether a rest is the known card in its place, mostly hidden."""
    named_another = card and known.card and not card.could_be(known.card)
    return not named_another and known.rest.look.leads_to(rest.look)


def _compare(known: _Known, rest: Rest, card: Card | None) -> _Is:
    """What a rest that was read as `card` is, beside a known card."""
    name, look = known.card or known.rest.name(VOTES - 1), known.rest.look
    if card and name and not card.could_be(name):
        misread = look.printed and look.leads_to(rest.look) and look.inked > rest.look.inked * 0.9
        return _Is.UNSURE if misread else _Is.ANOTHER
    placing = place(look, rest.look)
    if _proven(card, name):  # the same, unless one is misread: then much of the ink differs
        return _Is.SAME if min(placing.difference) <= look.inked / 20 else _Is.UNSURE
    if placing.fits and placing.found > 0.2:
        return _Is.SAME if placing.found > 0.6 and placing.distance <= NUDGE else _Is.PART
    if placing.fits and not placing.distance:
        return _Is.PART
    return (
        _Is.UNSURE if card and name and not _is_a_split(look, rest.look, placing.difference) else _Is.ANOTHER
    )


def _is_a_split(one: Look, other: Look, difference: Difference) -> bool:
    """Whether two looks of one rank are clearly two cards. A shadow, a hand or noise must not make one."""
    if not 0.4 < (one.inked + 1) / (other.inked + 1) < 2.5:
        return False
    other_colour = not 0.8 < (one.redness + 0.1) / (other.redness + 0.1) < 1.25
    changed = sum(difference)
    return other_colour or (difference.both_ways and one.inked / 40 < changed < 30 * min(difference))
