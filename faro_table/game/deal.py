"""One pass through the deck: soda, 25 turns and hock."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import permutations

from faro_table.errors import Refused
from faro_table.game.bets import Bet, Outcome
from faro_table.game.card_words import several, the
from faro_table.game.cards import DECK, RANKS, Card, Rank
from faro_table.game.rules import Rules
from faro_table.game.spots import Call, Ranks, Spot
from faro_table.language.text import Text

TURNS = 25
BEFORE_LAST_TURN = 49
"""Cards out of the box when three are left, and the turn can be called."""
BEFORE_HOCK = 51

FATES = "S" + "LW" * TURNS + "H"
"""The fate of each card of a deal: Soda, Lost, Won, Hock."""

Cards = tuple[Card | None, ...]
"""A deal's cards in order. Only the first can be None: a hidden soda."""
ALREADY_DEALT = Text("{card} is already in this deal. Look at the card again, or fix the earlier one.")


class Phase(StrEnum):
    """Where a deal stands. Except for `waiting` and `over`, each value names the card that comes next."""

    WAITING = "waiting"
    SODA = "soda"
    LOSER = "loser"
    WINNER = "winner"
    OVER = "over"


@dataclass(frozen=True, slots=True)
class Turn:
    """A settled turn remembers the bets that stood on it, so that it can be corrected."""

    stood: tuple[Bet, ...]
    """The bets that were on the layout for this turn. No correction changes these."""
    outcomes: tuple[Outcome, ...]
    """What was really paid. A correction that moves no chips does not change these."""
    paid_on: Cards | None = None
    """The cards on record when this turn was paid. Set only after a correction that moved no chips."""

    def as_paid_on(self, cards: Cards) -> "Turn":
        """This turn with its payments unchanged, and a note that they were made for `cards`."""
        return Turn(self.stood, self.outcomes, cards) if self.paid_on is None else self


@dataclass(frozen=True)
class Deal:
    number: int
    rules: Rules
    cards: Cards = ()
    """The true record, a hidden soda included. Anything that a player can see must use `shown`."""
    turns: tuple[Turn, ...] = ()
    handed_back: tuple[Outcome, ...] = ()
    """The stakes returned after the latest turn, or by a void."""
    reopened: tuple[Bet, ...] = ()
    """The bets of the turn in play, if it was settled once and a correction then took that back."""
    voided: bool = False
    corrections: int = 0
    paid_too_soon: Turn | None = None
    """The turn in play, if it was paid and then a correction that moved no chips removed its winner."""

    @property
    def over(self) -> bool:
        return self.voided or len(self.cards) >= BEFORE_HOCK

    @property
    def locked(self) -> bool:
        """A loser has shown, and its winner has not."""
        return bool(self.cards) and len(self.cards) % 2 == 0 and not self.over

    @property
    def hock_to_read(self) -> bool:
        return len(self.cards) == BEFORE_HOCK and not self.voided

    @property
    def soda_to_name(self) -> bool:
        """The soda was burnt unread, and it is time to turn it up."""
        return len(self.cards) >= BEFORE_LAST_TURN and self.cards[0] is None

    @property
    def soda_hidden(self) -> bool:
        """The room may not know the soda yet."""
        return self.rules.soda == "hidden" and len(self.cards) < BEFORE_LAST_TURN

    @property
    def hidden_soda_due(self) -> bool:
        """No card has been read yet, so whatever the reader sends now may spell the hidden soda."""
        return self.soda_hidden and not any(self.cards) and not self.voided

    @property
    def phase(self) -> Phase:
        if self.over:
            return Phase.OVER
        if not self.cards or self.soda_to_name:
            return Phase.SODA
        return Phase.WINNER if self.locked else Phase.LOSER

    @property
    def shown(self) -> Cards:
        """The cards as the room has seen them."""
        return (None, *self.cards[1:]) if self.cards and self.soda_hidden else self.cards

    @property
    def hock(self) -> Card | None:
        """The last card, as read or by elimination. Its suit is known if those of its rank were."""
        if len(self.cards) > BEFORE_HOCK:
            return self.cards[BEFORE_HOCK]
        if len(self.cards) < BEFORE_HOCK or self.cards[0] is None:
            return None
        (rank,) = unseen(self.cards).elements()
        left = [card for card in DECK if card.rank == rank and card not in self.cards]
        return left[0] if len(left) == 1 else Card(rank)

    @property
    def tab(self) -> dict[Rank, str]:
        """The fates of each rank's cards, in order."""
        tab = dict.fromkeys(RANKS, "")
        for card, fate in zip((*self.shown[:BEFORE_HOCK], self.hock), FATES, strict=False):
            if card:
                tab[card.rank] += fate
        return tab

    def pair(self, turn: int) -> tuple[Card, Card]:
        """The loser and the winner of a turn, counted from 1."""
        loser, winner = self.cards[2 * turn - 1 : 2 * turn + 1]
        assert loser and winner
        return loser, winner

    def ranks_of(self, turn: int) -> tuple[Rank, Rank]:
        loser, winner = self.pair(turn)
        return loser.rank, winner.rank

    def after_turn(self, turn: int) -> "Deal":
        """The deal as it stood when a turn had just been settled."""
        return Deal(self.number, self.rules, self.cards[: 2 * turn + 1], self.turns[:turn])

    def showing(self, card: Card | None) -> "Deal":
        """With one more card out of the box."""
        cards = (*self.cards, card)
        return Deal(
            self.number,
            self.rules,
            cards,
            self.turns,
            self.handed_back,
            self.reopened,
            self.voided,
            self.corrections,
            self.paid_too_soon,
        )

    def left(self, rank: Rank) -> int:
        """How many cards of a rank the room had not seen when the latest turn settled."""
        return 4 - self._ranks_settled.count(rank)

    @cached_property
    def _ranks_settled(self) -> bytes:
        settled = self.shown[:-1] if self.locked else self.shown[:BEFORE_HOCK]
        return bytes([card.rank for card in settled if card])

    @cached_property
    def dead_ranks(self) -> frozenset[Rank]:
        settled = self._ranks_settled
        return frozenset([rank for rank in RANKS if settled.count(rank) == 4])

    def is_dead(self, spot: Spot) -> bool:
        return isinstance(spot, Ranks) and self.dead_ranks.issuperset(spot.covered)

    def is_case(self, spot: Spot) -> bool:
        """Whether a live bet cannot be split, because none of its ranks has more than one card left."""
        return isinstance(spot, Ranks) and max(self.left(rank) for rank in spot.covered) == 1

    @cached_property
    def last_three(self) -> tuple[Rank, ...]:
        """The ranks of the last turn and the hock, in rank order; empty until the room knows them."""
        if len(self.cards) < BEFORE_LAST_TURN or self.cards[0] is None:
            return ()
        return tuple(unseen(self.cards[:BEFORE_LAST_TURN]).elements())

    @property
    def call_pays(self) -> int | None:
        """What a right call pays to 1, or None when the last turn cannot be called."""
        if not self.rules.has_calls:
            return None
        return {3: self.rules.call_pays, 2: self.rules.cathop_pays}.get(len(set(self.last_three)))

    @property
    def calls(self) -> tuple[Call, ...]:
        """The orders in which the last turn can fall, if it can be called."""
        orders = dict.fromkeys(permutations(self.last_three, 2)) if self.call_pays is not None else ()
        return tuple(Call(*order) for order in orders)


def turns_in(cards: Cards) -> int:
    """How many whole turns these cards make."""
    return max(0, (len(cards[:BEFORE_HOCK]) - 1) // 2)


def unseen(cards: Sequence[Card | None]) -> Counter[Rank]:
    """How many of each rank are not among `cards`."""
    left = Counter(dict.fromkeys(RANKS, 4))
    for card in cards:
        if card:
            left[card.rank] -= 1
    return left


def check_in_box(card: Card, out: Sequence[Card | None], *, soda_hidden: bool = False) -> None:
    """Refuse a card that cannot still be in the box when `out` have been dealt."""
    alike = [other for other in out if other and other.rank is card.rank]
    repeated = card.suit and card in alike
    if soda_hidden and (repeated or len(alike) == 4):
        raise Refused(
            Text("That card is already in this deal. Look at the card again, or fix an earlier one."),
            "card_dealt",
        )
    if repeated:
        raise Refused(Text(ALREADY_DEALT, card=the(card)), "card_dealt")
    if len(alike) == 4:
        raise Refused(
            Text(
                "All four {ranks} are already in this deal. Look at the card again, or fix an earlier one.",
                ranks=several(card.rank),
            ),
            "card_dealt",
        )
