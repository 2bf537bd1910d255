"""Follows the chips through a deal: which stacks are a turn's bets, which are settled, and what went wrong.

It is given what the camera saw and what the table did, in the order in which they happened. It has no camera,
clock or disk of its own.
"""

from collections import deque
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from math import dist, inf
from typing import NamedTuple

from faro_table.chip_camera.advice import Advice, Bets, apart, at_place_of, spots_in_words
from faro_table.chip_camera.pictures import Moment, TurnId
from faro_table.chip_camera.reading import Stack
from faro_table.chip_camera.setup import Colour
from faro_table.game.deal import BEFORE_HOCK, Deal
from faro_table.language.text import Text
from faro_table.table.snapshot import Public
from faro_table.table.view_types import ChipAlertView
from faro_table.vision.pictures import Picture

MAX_BLIND_SECONDS = 0.7
"""In a longer time between two pictures, a hand could come and go unseen."""
MAX_STALE_SECONDS = 10.0
"""Stacks that have not been seen clearly for this long are taken off the map."""
TAP_SECONDS = 4.0
"""Nothing says when a tapped loser showed. So what changed this soon before the tap may have come late."""
MAX_RESTS = 5
"""So many of the latest are remembered. A loser that showed before them all has no bets."""
MAX_TOP_PIXELS = 4
"""A stack that cannot be counted has gained or lost chips if its top has moved further than this."""
MAX_PAYMENT_MM = 70
"""A dealer pays by setting a like stack down this near to the winner."""

Keep = Callable[[TurnId, Moment, Picture, Iterable[Stack]], str | None]
"""Stores a picture of a turn with a ring round some stacks, and gives its name."""


@dataclass(frozen=True, eq=False)
class Still:
    """A clear picture of the cloth at rest, and what was read in it."""

    picture: Picture
    stacks: tuple[Stack, ...]


@dataclass
class _Rest:
    """A time in which the cloth is known to have looked like one still."""

    still: Still
    since: float
    until: float


class _Closing(NamedTuple):
    """The cloth at the moment when bets closed."""

    still: Still | None
    picture: Picture | None
    maybe_late: tuple[Stack, ...] = ()


_UNSEEN = _Closing(None, None)


@dataclass
class _Turn:
    id: TurnId
    bets: Bets
    picture: str | None
    decided: Deal | None = None
    """The deal as it was at the turn's winner."""


class Watch:
    def __init__(self, colours: tuple[Colour, ...], keep: Keep) -> None:
        self._colours, self._keep = colours, keep
        self._public: Public | None = None
        self._picture: Picture | None = None
        self._seen_at = -inf
        self._rests = deque[_Rest](maxlen=MAX_RESTS)
        self._at_hold: _Closing | None = None
        """A card that holds the table has shown already, so bets closed when the hold began."""
        self._closed: dict[int, Bets | None] = {}
        """For each turn of this deal whose loser has shown: its bets, if they were seen."""
        self._turn: _Turn | None = None
        self._overdue: _Turn | None = None
        """The turn before, from the next card until a clear picture shows whether it was settled."""
        self._alerts: dict[Moment, ChipAlertView] = {}
        self._told: list[Stack] = []

    @property
    def advice(self) -> Advice:
        last = self._rests[-1] if self._rests else None
        stacks = last.still.stacks if last and self._seen_at - last.until <= MAX_STALE_SECONDS else ()
        bets = self._turn.bets if self._turn else None
        return Advice(self._colours, stacks, self._still_at(self._seen_at) is not None, bets)

    @property
    def alerts(self) -> list[ChipAlertView]:
        """Each stays until bets close for the next turn."""
        return list(self._alerts.values())

    def _still_at(self, moment: float) -> Still | None:
        return next((rest.still for rest in self._rests if rest.since <= moment < rest.until), None)

    def see(self, at: float, picture: Picture | None, still: Still | None) -> None:
        """Take the camera's next picture. Give the same `still` for as long as the cloth stays the same."""
        self._picture, self._seen_at = picture, at
        earlier = self._rests[-1].still if self._rests else None
        was_at_rest = self._still_at(at) is not None
        if was_at_rest:
            self._rests[-1].until = at
        if still is None or picture is None:
            return
        if not (was_at_rest and still is earlier):
            self._rests.append(_Rest(still, at, at))
        self._rests[-1].until = at + MAX_BLIND_SECONDS
        if earlier and still is not earlier:
            for turn in filter(None, (self._overdue, self._turn)):
                self._clear_marks(turn, earlier, still)
            self._compare(still)

    def follow(self, at: float, public: Public) -> None:
        """Take the table's next state."""
        before, self._public = self._public, public
        was, deal = before.state.deal if before else None, public.state.deal
        if not (before and was and deal and TurnId.of(before.state, 0) == TurnId.of(public.state, 0)):
            self._begin(before, public)
        elif _progress(deal) == _progress(was, more_cards=1) and not public.held:
            self._next_card(at, deal, before, public)
        elif _progress(deal) != _progress(was):
            # After an undo, a correction or cards that had to wait, the dealer goes by the plain map.
            self._drop_turns()
            self._at_hold = _UNSEEN
        if deal:
            self._closed = dict.fromkeys(range(1, len(deal.cards) // 2 + 1)) | self._closed
        self._at_hold = (self._at_hold or self._closing(at, public)) if public.held else None

    def _begin(self, before: Public | None, public: Public) -> None:
        """The last turn of a deal may still be unpaid at New deal, so that turn is kept until the soda."""
        self._closed = {}
        if before is None or public.state.deal_number != before.state.deal_number + 1:
            self._drop_turns()

    def _drop_turns(self) -> None:
        self._turn = self._overdue = None

    def _next_card(self, at: float, deal: Deal, before: Public, public: Public) -> None:
        if len(deal.cards) > BEFORE_HOCK:
            return
        if len(deal.cards) > 1 and not deal.locked:
            self._overdue = None
            if self._turn:
                self._turn.decided = deal
            return
        # While a question is open no chip is moved, and a card may have passed at any time.
        asked = any(state.in_doubt and not state.held for state in (before, public))
        closing = self._at_hold or self._closing(at, public)
        self._overdue = self._turn if self._turn and self._turn.decided and not asked else None
        self._turn, self._alerts, self._told = None, {}, []
        if deal.locked:
            id = TurnId.of(public.state, len(deal.turns) + 1)
            self._close_bets(id, deal, closing._replace(still=None) if asked else closing)
        if fresh := self._still_at(at):
            self._compare(fresh)

    def _closing(self, at: float, public: Public) -> _Closing:
        """Bets close when the card shows, which is before the table hears of it."""
        showed = at - (public.card_age or 0)
        if (still := self._still_at(showed)) is None:
            return (
                _Closing(None, self._picture) if abs(showed - self._seen_at) <= MAX_BLIND_SECONDS else _UNSEEN
            )
        maybe_late = self._changes(still, at - TAP_SECONDS) if public.card_age is None else ()
        return _Closing(still, still.picture, maybe_late)

    def _changes(self, still: Still, since: float) -> tuple[Stack, ...]:
        """One stack for each place that may have looked otherwise at some time since then."""
        before = [rest.still.stacks for rest in self._rests if rest.since <= since][-1:] or [()]
        changes: list[Stack] = []
        for stacks in before + [rest.still.stacks for rest in self._rests if rest.since > since]:
            changes += [
                stack for stack in _differences(stacks, still.stacks) if not at_place_of(stack, changes)
            ]
        return tuple(changes)

    def _close_bets(self, id: TurnId, deal: Deal, closing: _Closing) -> None:
        still, picture, maybe_late = closing
        name = None if picture is None else self._keep(id, Moment.BETS, picture, ())
        if still is None:
            return
        # A loser that is entered again may have shown the first time, so the bets must be the same as then.
        bets = self._closed.setdefault(id.turn, Bets(deal, still.stacks, maybe_late))
        if bets is not None and not _differences(bets.stacks, still.stacks):
            self._turn = _Turn(id, replace(bets, deal=deal), name)

    def _clear_marks(self, turn: _Turn, earlier: Still, still: Still) -> None:
        """A stack is settled when it changes. A winner is also settled when its like is put beside it."""
        if turn.decided is None:
            return
        marks, settled = turn.bets.marks(turn.decided, self._colours), set[Stack]()
        for bet in marks:
            now = at_place_of(bet, still.stacks)
            if not (_alike(now, bet) or _alike(now, at_place_of(bet, earlier.stacks))):
                settled.add(bet)
        winners = [bet for bet, mark in marks.items() if mark["verb"] == "pay"]
        for new in (stack for stack in still.stacks if not at_place_of(stack, earlier.stacks)):
            paid = [bet for bet in winners if apart(bet, new) <= MAX_PAYMENT_MM and _same_chips(bet, new)]
            settled.update(sorted(paid, key=lambda bet: apart(bet, new))[:1])
        turn.bets = replace(turn.bets, settled=turn.bets.settled | settled)

    def _compare(self, still: Still) -> None:
        """Hold a clear picture against the turn before, and against the bets of the turn in play."""
        overdue, turn, self._overdue = self._overdue, self._turn, None
        not_taken = self._not_taken(overdue, still) if overdue else {}
        if turn and not_taken:
            left_over = frozenset(bet for bet in turn.bets.stacks if at_place_of(bet, not_taken))
            turn.bets = replace(turn.bets, left_over=left_over)
        if overdue and (forgotten := [stack for stack, is_sure in not_taken.items() if is_sure]):
            words = Text(
                "A stack that lost turn {turn} is still there: {places}.",
                turn=overdue.id.turn,
                places=spots_in_words(forgotten, overdue.bets.deal.rules),
            )
            self._alert(overdue, Moment.NOT_TAKEN, words, still, forgotten)
        if turn and turn.decided is None:
            changed = _differences(turn.bets.stacks, still.stacks)
            changed = [stack for stack in changed if not at_place_of(stack, turn.bets.left_over)]
            if changed and _differences(changed, self._told):
                words = Text(
                    "Chips changed after the loser of turn {turn}: {places}. Settle by the first picture.",
                    turn=turn.id.turn,
                    places=spots_in_words(changed, turn.bets.deal.rules),
                )
                self._alert(turn, Moment.CHANGED, words, still, changed)
                self._told = changed

    def _not_taken(self, turn: _Turn, still: Still) -> dict[Stack, bool]:
        """The losers that seem untouched, and whether that is sure. A half shows only in a count."""
        assert turn.decided is not None
        return {
            now: mark["verb"] == "take" or bool(mark["chips"] and now.chips)
            for bet, mark in turn.bets.marks(turn.decided, self._colours).items()
            if mark["verb"] in ("take", "half")
            and (now := at_place_of(bet, still.stacks))
            and _alike(now, bet)
        }

    def _alert(self, turn: _Turn, moment: Moment, words: Text, still: Still, stacks: list[Stack]) -> None:
        after = self._keep(turn.id, moment, still.picture, stacks)
        self._alerts[moment] = {"words": words, "before": turn.picture, "after": after}


def _progress(deal: Deal, more_cards: int = 0) -> tuple[int, int, bool]:
    return len(deal.cards) + more_cards, deal.corrections, deal.voided


def _agree(one: object, other: object) -> bool:
    return one is None or other is None or one == other


def _same_chips(one: Stack, other: Stack) -> bool:
    return _agree(one.colour, other.colour) and _agree(one.chips, other.chips)


def _alike(one: Stack | None, other: Stack | None) -> bool:
    """Whether nothing that is sure tells two stacks apart. None is an empty place."""
    if one is None or other is None:
        return one is other
    if not (one.chips and other.chips) and dist((one.x, one.y), (other.x, other.y)) > MAX_TOP_PIXELS:
        return False
    return _same_chips(one, other) and _agree(one.copper, other.copper) and _agree(one.spot, other.spot)


def _differences(before: Collection[Stack], after: Collection[Stack]) -> list[Stack]:
    """The stacks that have come or changed, and those that have gone."""
    new = [stack for stack in after if not _alike(stack, at_place_of(stack, before))]
    return new + [stack for stack in before if not at_place_of(stack, after)]
