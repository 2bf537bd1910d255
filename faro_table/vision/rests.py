"""Splitting video into rests, the runs of frames in which a card lay still, and reading the useful frames."""

from collections import Counter, defaultdict

import numpy as np

from faro_table.game.cards import Card
from faro_table.vision.look import Look
from faro_table.vision.pictures import Picture
from faro_table.vision.places import IndexPlace
from faro_table.vision.placing import is_shaken
from faro_table.vision.recognizer import Reading
from faro_table.vision.taught import PictureReader

RETRY_SECONDS = 0.1
"""The wait after a read with no answer. It doubles each time, because such a read searches the picture."""
LONGEST_RETRY_SECONDS = 0.8
REREAD_SECONDS = 0.25
"""Between reads of a card that has its name."""

_CLEAR = 0.8  # the share of a card's ink that must be in view for it to be read


class Rest:
    """Frames in which nothing on the card moved, and what was read in them."""

    def __init__(self, picture: Picture, look: Look, at: float) -> None:
        self.picture, self.look = picture, look
        """The frame that shows the card best."""
        self.since = self.until = at
        """The first and last frames that showed it."""
        self.reading = Reading()
        """Its latest reading that had an answer, or else its latest."""
        self.settled = False
        """It is known which card of the deal this is."""
        self._first = self._last = look
        self._merit = 0.0  # the first frame may be the end of a slide, so any other is better
        self._answers: Counter[Card] = Counter()
        self._confidences: defaultdict[Card, float] = defaultdict(float)
        self._reads = self._failures = 0
        self._read_at = at

    @property
    def seconds(self) -> float:
        return self.until - self.since

    def continues(self, look: Look) -> bool:
        """A hand may come over a known card. Before then, ink that goes may be the last card's, leaving."""
        if look is self._last:
            return True
        if not self.settled and look.inked < _CLEAR * self._first.inked:
            return False
        return self._first.leads_to(look) or is_shaken(self._first, look)

    def extend(self, picture: Picture, look: Look, at: float) -> None:
        if look.inked >= self.look.inked / 2:
            self.until = at
        # A frame that is just like the last is better than one in which a card may be ending its slide.
        merit, self._last = look.strength * (1.5 if look is self._last else 1), look
        if merit > self._merit:
            self.picture, self.look, self._merit = picture, look, merit

    def worth_reading(self, look: Look, at: float, hurried: bool) -> bool:
        if look.inked < _CLEAR * self.look.inked or (hurried and (self._failures or self.settled)):
            return False
        if self._failures:
            wait = min(RETRY_SECONDS * 2 ** min(self._failures - 1, 8), LONGEST_RETRY_SECONDS)
        else:
            wait = REREAD_SECONDS if self.settled or self._reads > 8 else 0
        return at - self._read_at >= wait - 1e-6

    def contradicts(self, reading: Reading) -> bool:
        name = self.name(1)
        return bool(self.settled and name and reading.answer and not name.could_be(reading.answer))

    def note(self, reading: Reading, at: float) -> None:
        self._reads, self._read_at = self._reads + 1, at
        self._failures = 0 if reading.answer else self._failures + 1
        if reading.answer:
            self._answers[reading.answer] += 1
        if reading.answer or not self._answers:
            self.reading = reading
        for guess in reading.guesses:
            self._confidences[guess.card] += guess.confidence

    def name(self, votes: int) -> Card | None:
        """The rank that `votes` frames gave, and `votes` more for each that disagrees. Likewise its suit."""
        ranks: Counter[Card] = Counter()
        for card, count in self._answers.items():
            ranks[Card(card.rank)] += count
        rank = _elected(ranks, votes)
        suits = Counter(
            {card: n for card, n in self._answers.items() if card.suit and Card(card.rank) == rank}
        )
        return _elected(suits, votes) or rank

    @property
    def guesses(self) -> tuple[Card, ...]:
        return tuple(sorted(self._confidences, key=lambda card: -self._confidences[card])[:3])

    @property
    def has_likely_guess(self) -> bool:
        """Whether the reader's average confidence in some card is over 0.3."""
        return bool(self._answers) or max(self._confidences.values(), default=0) > 0.3 * self._reads

    @property
    def may_be_a_back(self) -> bool:
        """Whether the reader has no likely guess, and there is too little bare paper for a face."""
        bare = np.count_nonzero(self.look.core & (self.look.ink < 12))
        return bool(bare < 0.4 * np.count_nonzero(self.look.core)) and not self.has_likely_guess


def _elected(ballot: Counter[Card], votes: int) -> Card | None:
    for card, count in ballot.most_common(1):
        if count >= votes * (1 + ballot.total() - count):
            return card
    return None


class Rests:
    """A frame is read only if it continues a rest, so no time is spent on a card in motion."""

    def __init__(self, reader: PictureReader) -> None:
        self.current: Rest | None = None
        self.reading = Reading()
        """The latest reading of any frame."""
        self._reader = reader
        self._hint: tuple[IndexPlace, ...] = ()

    def follow(self, picture: Picture, look: Look, at: float, broken: bool, hurried: bool = False) -> Rest:
        """Add the frame to the present rest, or begin another with it."""
        rest = self.current
        if rest is None or broken or not rest.continues(look):
            rest = self.current = Rest(picture, look, at)
            return rest
        if rest.worth_reading(look, at, hurried):
            self.reading = self._reader.read(picture, self._hint)
            if self.reading.answer:
                self._hint = self.reading.where
            if rest.contradicts(self.reading):
                rest = self.current = Rest(picture, look, at)
            rest.note(self.reading, at)
        rest.extend(picture, look, at)
        return rest
