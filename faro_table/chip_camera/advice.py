"""What the screens show of the real chips: the stacks, and what a turn does to each by `game`'s rules."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from math import dist

from faro_table.chip_camera.reading import Stack
from faro_table.chip_camera.setup import Colour
from faro_table.game.bets import Bet, Place, place_in_words
from faro_table.game.chips import can_make
from faro_table.game.cloth import cloth_of
from faro_table.game.deal import Deal
from faro_table.game.rules import Rules
from faro_table.game.settlement import settle
from faro_table.game.spots import Ranks, Spot, is_simple
from faro_table.language.text import Text, joined
from faro_table.table.snapshot import Public
from faro_table.table.view import COLOURS
from faro_table.table.view_types import ChipCameraView, StackMarkView, StackVerb, StackView

MAX_NUDGE_MM = 12
"""A stack that stands further than this from where one stood before is another stack."""

_COLOUR_NAMES = {name.lower(): name for name in (*COLOURS, Text("Green"))}
_WITHOUT_AMOUNT: dict[StackVerb, Text] = {
    "pay": Text("Match this stack"),
    "take": Text("Take this stack"),
    "half": Text("Take half"),
    "look": Text("Look at this stack"),
}


@dataclass(frozen=True)
class Bets:
    """The stacks that stood on the layout when a turn's loser showed."""

    deal: Deal
    """As it was at that loser."""
    stacks: tuple[Stack, ...]
    maybe_late: tuple[Stack, ...] = ()
    """Those that came, changed or went so shortly before a tapped loser that it may have shown already."""
    left_over: frozenset[Stack] = frozenset()
    """Those that lost the turn before and were not taken. Only the dealer knows whether they are bets."""
    settled: frozenset[Stack] = frozenset()

    @property
    def turn(self) -> int:
        return len(self.deal.turns) + 1

    def are_decided_by(self, deal: Deal) -> bool:
        """Whether the latest turn of `deal` is the one that these bets were made for."""
        same_deal = (deal.number, deal.corrections) == (self.deal.number, self.deal.corrections)
        return same_deal and len(deal.turns) == self.turn and deal.pair(self.turn)[0] == self.deal.cards[-1]

    def marks(self, deal: Deal, colours: Collection[Colour]) -> dict[Stack, StackMarkView]:
        """What is still to be done at each stack that the turn decides. `deal` has the turn's winner."""
        stacks = dict.fromkeys(self.stacks + self.maybe_late)
        marks = {stack: self._mark(stack, deal, colours) for stack in stacks if stack not in self.settled}
        return {stack: mark for stack, mark in marks.items() if mark}

    def _mark(self, stack: Stack, deal: Deal, colours: Collection[Colour]) -> StackMarkView | None:
        cloth, rules, stake = cloth_of(deal, self.turn), deal.rules, _stake(stack, colours)
        coppers = (False, True) if stack.copper is None else (stack.copper,)
        places = [Place(spot, copper) for spot in _spots(stack, rules) for copper in coppers]
        verbs = {cloth.fate_of(place.spot)[0][place.copper] for place in places}
        if len(verbs) != 1:
            return _without_amount("look")
        if (verb := verbs.pop()) == "leave":
            return None
        if stack in self.left_over or len(stack.maybe) == 1:  # On a place's outer edge it may be no bet.
            return _without_amount("look")
        if stack in self.maybe_late:
            return {"verb": "look", "chips": None, "words": Text("Changed too late?")}
        if stake is None:
            return _without_amount(verb)
        if verb == "pay" and 0 < rules.max_bet < stake:
            return {"verb": "look", "chips": None, "words": Text("Over the limit")}
        (outcome,) = settle((Bet("", places[0], stake),), deal, self.turn)
        amount = abs(outcome.gain)
        if verb == "half" and not self._is_sure_half(stack, stake, amount, colours):
            return _without_amount(verb)
        words = Text("Pay {chips}", chips=amount) if verb == "pay" else Text("Take {chips}", chips=amount)
        return {"verb": verb, "chips": amount, "words": words} if amount else None

    def _is_sure_half(self, stack: Stack, stake: int, half: int, colours: Collection[Colour]) -> bool:
        """The chips in play must make that half. An odd chip depends on the owner's other stacks too."""
        rules, owner = self.deal.rules, _owner(stack, colours)
        sizes = rules.chip_sizes or tuple(sorted({colour.value for colour in colours}))
        may_be_one_bet = any(
            set(_spots(other, rules)) & set(_spots(stack, rules))
            and (not owner or _owner(other, colours) in ("", owner))
            for other in self.stacks
            if other is not stack
        )
        return can_make(stake, sizes) and can_make(half, sizes) and (2 * half == stake or not may_be_one_bet)


@dataclass(frozen=True)
class Advice:
    """All that the chip camera knows at one moment. The table joins it to the cards when it makes a view."""

    colours: tuple[Colour, ...]
    stacks: tuple[Stack, ...]
    """Those of the last clear, still picture."""
    fresh: bool
    """Whether the cloth has stayed the same since that picture."""
    bets: Bets | None

    def view(self, public: Public, on_phones: Collection[str]) -> ChipCameraView:
        state, deal, cloth = public.state, public.state.deal, public.view["cloth"]
        entered, marks, decides = state.bets, {}, False
        plainly_due = cloth and cloth["due"] and not (public.in_doubt or public.view["cloth_change"])
        if deal and plainly_due and self.bets and self.bets.are_decided_by(deal):
            entered += deal.turns[-1].stood
            marks = self.bets.marks(deal, self.colours)
            decides = all(outcome.bet.player in on_phones for outcome in deal.turns[-1].outcomes)
        # Where the dealer has entered real chips, the record speaks for them, so that no stake shows twice.
        on_record = {bet.place.spot for bet in entered if bet.player not in on_phones}
        unmarked = [stack for stack in self.stacks if not at_place_of(stack, marks)]
        rules = deal.rules if deal and marks else state.rules_in_force
        stacks = [
            self._stack_view(stack, marks.get(stack), rules)
            for stack in sorted([*marks, *unmarked], key=lambda stack: (stack.x, stack.y))
            if on_record.isdisjoint(_spots(stack, rules)[:1])
        ]
        return {"fresh": self.fresh, "decides": decides, "stacks": stacks}

    def _stack_view(self, stack: Stack, mark: StackMarkView | None, rules: Rules) -> StackView:
        spots, is_current = _spots(stack, rules), self.fresh or mark is not None
        return {
            "spots": list(map(str, spots)),
            "colour": stack.colour,
            "name": _owner(stack, self.colours) or _COLOUR_NAMES.get(stack.colour or "", ""),
            "chips": _stake(stack, self.colours) if is_current else None,
            "copper": stack.copper,
            "mark": mark,
        }


def apart(one: Stack, other: Stack) -> float:
    """Millimetres between the middles of two stacks."""
    assert one.base and other.base
    return dist(one.base, other.base)


def at_place_of(stack: Stack, stacks: Iterable[Stack]) -> Stack | None:
    """The stack of another picture that stands where this one does."""
    nearest = min(stacks, key=lambda other: apart(stack, other), default=None)
    return nearest if nearest and apart(stack, nearest) <= MAX_NUDGE_MM else None


def spots_in_words(stacks: Iterable[Stack], rules: Rules) -> Text:
    places = (
        place_in_words(Place(spots[0])) if (spots := _spots(stack, rules)) else Text("Other bets")
        for stack in stacks
    )
    return joined(dict.fromkeys(places), ", ")


def _spots(stack: Stack, rules: Rules) -> tuple[Spot, ...]:
    """The spots that a stack may be a bet on. Where groups are not allowed, it is on one of the cards."""
    spots = (stack.spot,) if stack.spot else stack.maybe
    if rules.bets == "all":
        return spots
    groups = [spot for spot in spots if isinstance(spot, Ranks) and not is_simple(spot)]
    cards = [Ranks((rank,)) for group in groups for rank in group.win]
    return tuple(dict.fromkeys([*filter(is_simple, spots), *cards]))


def _colour(stack: Stack, colours: Iterable[Colour]) -> Colour | None:
    return next((colour for colour in colours if colour.name == stack.colour), None)


def _owner(stack: Stack, colours: Iterable[Colour]) -> str:
    return colour.player if (colour := _colour(stack, colours)) else ""


def _stake(stack: Stack, colours: Iterable[Colour]) -> int | None:
    return colour.value * stack.chips if (colour := _colour(stack, colours)) and stack.chips else None


def _without_amount(verb: StackVerb) -> StackMarkView:
    return {"verb": verb, "chips": None, "words": _WITHOUT_AMOUNT[verb]}
