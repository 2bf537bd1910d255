"""From the indices seen in a picture to an answer. A wrong answer is far worse than none.

Faro needs only the rank, so the rank is decided first. The suit is added only when it is beyond doubt.
"""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from faro_table.game.cards import DECK, RANKS, Card, Rank, Suit
from faro_table.vision.network import FOREIGN, MIRRORED, Chances
from faro_table.vision.places import IndexPlace

PRESENT = 0.8  # An answer needs this chance that there is an index at all.
SURE, SURE_ALONE = 0.9, 0.97  # Its letter needs the first, or the second if the card's other end is not seen.
SURE_OF_SUIT = 0.98  # A suit needs more, because small spades and clubs are easily confused.
CREDIBLE = 0.5  # An index that is at least this likely is taken into account.
IMPOSSIBLE = 0.05  # A credible index rules out any rank to which it gives less chance than this.
NO_SUIT_IN_COMMON = 0.005  # Two indices with less chance of one suit are two cards, even if neither is sure.
FAINT = 0.02  # A guess with less chance is not offered.
SAME_TABLE = 2  # The indices of two cards on one table usually differ in size by less than this factor.
CLEARER = 0.1  # One index is clearer than another if its strength is greater by this much.
SAME_LETTER = 0.25  # In steps. Two indices whose ranks are this near share one letter.
MAX_SKEW, CARD_LENGTH = 0.6, (2, 20)  # A card's ends differ this much in turn or size, so many steps apart.

_SUITS = tuple(Suit)


class Index(NamedTuple):
    """Something that looks like a corner index."""

    place: IndexPlace
    presence: float  # The chance that it is one.
    ranks: Chances  # If so, the chance of each rank, then of `FOREIGN` and `MIRRORED`.
    suits: Chances

    @property
    def strength(self) -> float:
        """The chance that it is an index of its likeliest rank."""
        return self.presence * float(self.ranks[self.ranks.argmax()])

    @property
    def suit(self) -> Suit | None:
        likeliest = self.suits.argmax()
        return _SUITS[likeliest] if self.suits[likeliest] >= SURE_OF_SUIT else None

    @property
    def cards(self) -> Chances:
        """The chance that it is the index of each card of `DECK`."""
        return (self.presence * self.suits[:, None] * self.ranks[: len(RANKS)]).ravel()


class Guess(NamedTuple):
    card: Card
    confidence: float


@dataclass(frozen=True)
class Reading:
    card: Card | None = None  # It is given only if both rank and suit are sure.
    confidence: float = 0.0  # Of the answer, or else of the best guess.
    guesses: tuple[Guess, ...] = ()  # There are at most three, the best first.
    where: tuple[IndexPlace, ...] = ()  # The indices behind the best guess.
    conflict: bool = False  # Two different cards are in view.
    rank: Rank | None = None  # None means that there is no answer.
    foreign: bool = False  # The index has a letter that the named deck does not have.
    mirrored: bool = False  # The index is in mirror writing.

    def __post_init__(self) -> None:
        if self.card:
            object.__setattr__(self, "rank", self.card.rank)

    @property
    def answer(self) -> Card | None:
        """What can be dealt: the card, or else its rank with no suit."""
        return self.card or (Card(self.rank) if self.rank else None)


def decide(indices: Sequence[Index]) -> Reading:
    if not indices:
        return Reading()
    indices = sorted(indices, key=lambda index: -index.strength)
    indices = [one for n, one in enumerate(indices) if not any(_same(one, other) for other in indices[:n])]
    best, *others = indices
    partner = next((other for other in others if _opposite(best, other) and _agree(best, other)), None)
    whole = _together(best, partner) if partner else best
    where = tuple(index.place for index in (best, partner) if index and index.presence > CREDIBLE)
    witnesses = [other for other in others if _credible(other, best) and not _shares_a_rank(other, indices)]
    if rivals := [other for other in witnesses if _another_card(other, best)]:
        chances = np.max([index.cards for index in (whole, *rivals)], axis=0)
        return _no_answer(chances / max(float(chances.sum()), 1), where, conflict=whole.strength >= SURE)
    top = int(whole.ranks.argmax())
    if whole.presence < PRESENT or whole.ranks[top] < (SURE if partner else SURE_ALONE):
        return _no_answer(whole.cards, where)
    if top in (FOREIGN, MIRRORED):
        return Reading(where=where, foreign=top == FOREIGN, mirrored=top == MIRRORED)
    guesses = _guesses(whole.cards)
    if whole.suit and all(other.suits[whole.suits.argmax()] > IMPOSSIBLE for other in witnesses):
        return Reading(*guesses[0], guesses, where)
    return Reading(None, whole.strength, guesses, where, rank=RANKS[top])


def _guesses(chances: Chances) -> tuple[Guess, ...]:
    ranked = np.argsort(-chances, kind="stable")[:3]
    return tuple(Guess(DECK[n], float(chances[n])) for n in ranked if chances[n] > FAINT)


def _no_answer(chances: Chances, where: tuple[IndexPlace, ...], conflict: bool = False) -> Reading:
    guesses = _guesses(chances)
    return Reading(None, guesses[0].confidence if guesses else 0.0, guesses, where, conflict)


def _another_card(rival: Index, best: Index) -> bool:
    if len({rival.suit, best.suit} - {None}) > 1:
        return True
    return bool(rival.ranks[best.ranks.argmax()] < IMPOSSIBLE or rival.suits @ best.suits < NO_SUIT_IN_COMMON)


def _credible(rival: Index, best: Index) -> bool:
    """Cards on one table are about the same size, so a rival of another size needs to be clearer."""
    ratio = math.hypot(*rival.place[2:]) / math.hypot(*best.place[2:])
    return rival.strength > (
        CREDIBLE if 1 / SAME_TABLE < ratio < SAME_TABLE else min(best.strength, SURE) - CLEARER
    )


def _shares_a_rank(rival: Index, indices: Sequence[Index]) -> bool:
    """Whether a rival is only the rank of a much clearer index, paired with some other pip."""
    return any(
        index.strength > rival.strength + CLEARER
        and math.dist(index.place[:2], rival.place[:2]) < SAME_LETTER * math.hypot(*index.place[2:])
        for index in indices
    )


def _points(index: Index) -> tuple[complex, complex]:
    """The middle of the index's rank, and its step."""
    return complex(*index.place[:2]), complex(*index.place[2:])


def _same(one: Index, other: Index) -> bool:
    """Whether rank and pip are both within half a step of the other's."""
    (rank, step), (other_rank, other_step) = _points(one), _points(other)
    apart = rank - other_rank
    return max(abs(apart), abs(apart + step - other_step)) < abs(other_step) / 2


def _opposite(one: Index, other: Index) -> bool:
    """Whether these could be the two ends of a card: alike in size, and pointing at each other."""
    (rank, step), (other_rank, other_step) = _points(one), _points(other)
    turn, away = -other_step / step, (other_rank - rank) / step
    return abs(cmath.log(turn)) < MAX_SKEW and away.real > CARD_LENGTH[0] and abs(away) < CARD_LENGTH[1]


def _agree(one: Index, other: Index) -> bool:
    return float(one.ranks @ other.ranks) > IMPOSSIBLE


def _together(one: Index, other: Index) -> Index:
    """Both ends of a card as one index.

    They are averaged, not multiplied: the ends share a font and a blur, so they tend to be misread alike.
    """
    weight = 0.5 * other.presence
    ranks, suits = (
        (mine * theirs**weight) ** (1 / (1 + weight)) for mine, theirs in zip(one[2:], other[2:], strict=True)
    )
    presence = 1 - (1 - one.presence) * (1 - other.presence)
    return Index(one.place, presence, ranks / ranks.sum(), suits / suits.sum())
