"""Filmed evenings: model people move drawn chips, and the real chip camera advises on them.

After every frame the judge holds the screen against the chips that are really there. It settles them by
`chips.py`, which shares no code with the game. Any amount that is shown, and is wrong, is a violation.
"""

import json
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import cycle
from math import dist
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from faro_table.chip_camera.device import ChipCamera
from faro_table.chip_camera.settings import CHIP_CAMERA, PICTURES_A_SECOND, ChipCameraSettings
from faro_table.chip_camera.setup import Colour
from faro_table.chip_camera.watch import TAP_SECONDS
from faro_table.game.cards import DECK, Card
from faro_table.game.commands import DealCard, NewDeal, Undo
from faro_table.game.deal import TURNS, Deal
from faro_table.game.rules import Rules
from faro_table.game.spots import Ranks, Spot
from faro_table.journal.writer import Journal
from faro_table.shoe.source import Doubt, Read
from faro_table.sim.chip_camera import LOOK_SECONDS, ROOM_MM, ModelPeople, SimulatedCloth
from faro_table.sim.chip_scene import CARD, ChipScene, Pile, middle_of
from faro_table.table.table import Table
from tools.simulation.chips import Chips, Json, Violation
from tools.simulation.cloth import Outcome

_VALUES = {"white": 1, "red": 5, "blue": 10, "green": 25, "black": 100}
_OPTIONS = {
    "split": ("half", "half", "all"),
    "odd_chip": ("player", "bank"),
    "stakes_stay": ("true", "false"),
    "high_card_pair": ("split", "push"),
}
_NOISE = 7  # Grey levels from the least to the most, as from a webcam in fair light.


def play_filmed_evening(
    seed: int, say: Callable[[str], None] = lambda _: None, turns: int = TURNS
) -> Outcome:
    """One deal, or its first turns. The first five turns have the commonest troubles."""
    with TemporaryDirectory() as data:
        evening = _Evening(Random(seed), Path(data), say)
        try:
            evening.play(turns)
        except Violation as violation:
            return Outcome(evening.counts, f"Filmed evening {seed}: {violation}")
        finally:
            evening.table.close()
    return Outcome(evening.counts, None)


class _Evening:
    def __init__(self, chance: Random, data: Path, say: Callable[[str], None]) -> None:
        self.counts: Counter[str] = Counter()
        self._chance, self._data, self._say, self._now = chance, data, say, 1000.0
        rules = Rules.of("classic", {name: chance.choice(values) for name, values in _OPTIONS.items()})
        self.table = Table(Journal.in_memory(), rules, lambda: self._now)
        scene = ChipScene(
            elevation=chance.uniform(46, 58), turn=chance.choice((0, 180)) + chance.uniform(-5, 5)
        )
        colours = [Colour(name=name, value=value) for name, value in _VALUES.items()]
        self._cloth = SimulatedCloth(scene)
        self._cloth.set_up(data, colours)
        self._people = ModelPeople(self._cloth, chance, colours)
        grain = np.random.default_rng(chance.getrandbits(32))
        self._noise = cycle(grain.integers(0, _NOISE, (3, *scene.size[::-1], 3), np.uint8))
        self._start_the_camera()
        self.table.watch(lambda now: self._camera.on_snapshot(now))
        self._box, self._drawn = chance.sample(DECK, len(DECK)), list[Card]()
        self._bets: dict[Pile, Spot | None] = {}
        """What really stood on the layout when the latest loser showed."""
        self._decided: dict[Pile, Spot | None] = {}
        """The same for the latest winner's turn. Its marks stay until the table hears of the next loser."""

    @property
    def _deal(self) -> Deal:
        assert self.table.state.deal is not None
        return self.table.state.deal

    def play(self, turns: int) -> None:
        common = [self._plain, self._forgetful, self._late_bet, self._hand_at_the_loser, self._topped_up]
        rare = [self._untidy, self._held, self._slip, self._knocked, self._restarted]
        rare += [self._tapped_late, self._read_late]
        kinds = cycle([*common, *self._chance.sample(rare, len(rare)), self._plain, self._plain])
        self.table.submit(NewDeal())
        self._draw()
        self._act([LOOK_SECONDS])
        if not (camera := self.table.snapshot.desk["devices"][CHIP_CAMERA])["ok"]:
            raise Violation(f"The camera does not watch the empty cloth: {camera['message']}")
        for _, kind in zip(range(turns), kinds, strict=False):
            self._say(f"Turn {len(self._deal.turns) + 1}: {kind.__name__.strip('_').replace('_', ' ')}")
            self._act(self._people.fill_the_layout(self._deal))
            self._bet_on(self._box[-1])
            self._bet_on(self._box[-2])
            kind()
            self.counts["turns"] += 1

    def _plain(self) -> None:
        self._loser()
        self._winner()
        self._settle()

    def _forgetful(self) -> None:
        self._loser()
        self._winner()
        losers = [pile for pile, spot in self._bets.items() if self._due(pile, spot)[0] == "take"]
        if forgotten := losers[0] if losers else None:
            self.counts["stacks forgotten"] += 1
        self._settle(forgotten)

    def _late_bet(self) -> None:
        self._loser()
        self._bet_on(self._box[-1])
        while self._cloth.piles == self._bets:
            self._act(self._people.bet(self._deal))
        self._winner(seen_to_change=True)
        self._settle()

    def _topped_up(self) -> None:
        """Between the two cards, a guest adds to a stack that will be paid, or takes one away."""
        x, y = middle_of(spot := Ranks((self._box[-2].rank,)))
        self._make_way_for(pile := Pile(x, y, "red", self._chance.randint(1, 3)), spot)
        self._loser()
        larger = replace(pile, chips=pile.chips + 2) if self._chance.random() < 0.7 else None
        self._act(self._cloth.reach(pile, larger, spot))
        self._winner(seen_to_change=True)
        self._settle()

    def _hand_at_the_loser(self) -> None:
        """The hand has put a bet down in time, but the camera has not seen it."""
        self._act([LOOK_SECONDS])
        self._bet_on(self._box[-2])
        self._cloth.hands = ((420, 200),)
        self._loser()
        self._cloth.hands = ()
        self._winner()
        self._settle()

    def _untidy(self) -> None:
        """One stack on the winner has two colours, and one straddles the edge of the loser's card."""
        (x, y), spot = middle_of(won := Ranks((self._box[-2].rank,))), Ranks((self._box[-1].rank,))
        edge = middle_of(spot)[0] + CARD[0] / 2 - 2, middle_of(spot)[1]
        top, under = self._chance.sample(list(_VALUES), 2)
        self._make_way_for(Pile(x, y, top, self._chance.randint(2, 7), under=under), won)
        self._make_way_for(Pile(*edge, "green", 2), spot)
        self._plain()

    def _held(self) -> None:
        """The shoe cannot read the loser. A guest, who can, bets before the dealer has named it."""
        self._act([LOOK_SECONDS])
        self._show()
        self.table.see(Doubt("It is smudged."))
        self._bet_on(self._box[-1])
        self._act([LOOK_SECONDS])
        self.table.submit(DealCard(self._drawn[-1]))
        self._winner(seen_to_change=True)
        self._settle()

    def _slip(self) -> None:
        """The dealer taps the wrong loser, and a guest bets before the right one is entered."""
        self._act([LOOK_SECONDS])
        self._show()
        self.table.submit(DealCard(self._box[0]))
        self._bet_on(self._box[-1])
        self.table.submit(Undo())
        self._act([LOOK_SECONDS])
        self.table.submit(DealCard(self._drawn[-1]))
        self._winner()
        self._settle()

    def _tapped_late(self) -> None:
        self._bet_on_the_winner_after_the_loser()
        self.table.submit(DealCard(self._drawn[-1]))
        self._winner()
        self._settle()

    def _read_late(self) -> None:
        age = self._bet_on_the_winner_after_the_loser()
        self.table.see(Read(self._drawn[-1], certain=True, age=age))
        assert self._deal.cards == tuple(self._drawn)
        self._winner(seen_to_change=True)
        self._settle()

    def _bet_on_the_winner_after_the_loser(self) -> float:
        """The table has not heard of the loser yet. Gives the seconds since it showed."""
        self._act([TAP_SECONDS + 1])
        self._show()
        showed = self._now
        self._bet_on(self._box[-1])
        self._act([LOOK_SECONDS])
        return self._now - showed

    def _knocked(self) -> None:
        scene = self._cloth.scene
        shift = self._chance.choice((4, 25, 111.5))  # The last is just the way from one card to the next.
        self._cloth.scene = replace(scene, aim=(scene.aim[0] + shift, scene.aim[1]))
        self._plain()
        self._cloth.scene = scene

    def _restarted(self) -> None:
        self._loser()
        self._bet_on(self._box[-1])
        self._start_the_camera()
        self._camera.on_snapshot(self.table.snapshot)
        self._winner()
        self._settle()

    def _start_the_camera(self) -> None:
        self.table.show_chips(None, [])
        settings, source = ChipCameraSettings(type="usb"), self._cloth.source
        self._camera = ChipCamera(
            settings, self._data, self.table.show_chips, None, source, lambda: self._now
        )

    def _bet_on(self, card: Card) -> None:
        """A bet that the turn will decide, if there is room for one on that card."""
        x, y = middle_of(spot := Ranks((card.rank,)))
        colour, chips = self._chance.choice(list(_VALUES)), self._chance.randint(1, 7)
        piles = (Pile(x + aside, y + along, colour, chips) for aside, along in ((-9, 21), (9, -21)))
        if pile := next(filter(self._cloth.has_room, piles), None):
            self._act(self._cloth.reach(put=pile, spot=spot))

    def _make_way_for(self, pile: Pile, spot: Spot) -> None:
        """Put a stack down, in place of any that stand too near."""
        for other in self._cloth.piles:
            if dist((pile.x, pile.y), (other.x, other.y)) < ROOM_MM:
                self._act(self._cloth.reach(take=other))
        self._act(self._cloth.reach(put=pile, spot=spot))

    def _show(self) -> None:
        self._drawn.append(self._box.pop())
        if len(self._drawn) % 2 == 0:
            self._bets = self._cloth.piles
        else:
            self._decided = self._bets

    def _draw(self) -> None:
        self._show()
        self.table.submit(DealCard(self._drawn[-1]))
        assert self._deal.cards == tuple(self._drawn) and not self.table.snapshot.public.in_doubt

    def _loser(self) -> None:
        self._act([TAP_SECONDS + 1])
        self._draw()
        self._act([0.4])

    def _winner(self, seen_to_change: bool = False) -> None:
        self._act([LOOK_SECONDS if self._cloth.piles != self._bets else 0.4])
        self._draw()
        screen = self._judge()
        alerts = [alert["words"] for alert in screen["desk"]["chip_alerts"]]
        self._say(f"  {screen.get('chip_camera')} {alerts}")
        changed, told = self._cloth.piles != self._bets, any("changed" in words for words in alerts)
        self.counts["late changes"] += changed and seen_to_change
        self.counts["late changes told"] += changed and told
        self.counts["false alarms"] += told and not changed
        self.counts["forgotten stacks told"] += any("still there" in words for words in alerts)
        if screen.get("chip_camera", {}).get("decides"):
            marks = [stack["mark"] for stack in screen["chip_camera"]["stacks"] if stack["mark"]]
            decided = sum(self._due(pile, spot)[0] != "leave" for pile, spot in self._bets.items())
            self.counts["turns advised"] += 1
            self.counts["stacks decided in those"] += decided
            self.counts["marked with an amount"] += sum(mark["chips"] is not None for mark in marks)
            self.counts["decided but not marked"] += max(0, decided - len(marks))

    def _settle(self, forget: Pile | None = None) -> None:
        for late in [pile for pile in self._cloth.piles if pile not in self._bets]:
            self._act(self._cloth.reach(take=late))
        self._act(self._people.settle(self._deal, forget))

    def _act(self, movements: Iterable[float]) -> None:
        for seconds in movements:
            for _ in range(round(seconds * PICTURES_A_SECOND)):
                self._now += 1 / PICTURES_A_SECOND
                picture = cv2.add(self._cloth.picture(), next(self._noise))
                self._camera.take(np.asarray(picture, np.uint8), self._now, self.table)
                self._judge()

    def _due(self, pile: Pile, spot: Spot | None) -> tuple[str, int]:
        """What the latest turn really does to a bet, and the amount."""
        chips, stake, worth = Chips(), ("guest", str(spot), pile.copper), _worth(pile)
        chips.stakes[stake] = worth
        ranks = [str(card.rank) for card in self._drawn[: 2 * len(self._deal.turns) + 1]]
        chips.settle(ranks, self._deal.rules.as_json, set())
        gain = chips.racks["guest"] + chips.stakes[stake] - worth
        is_half = ranks[-1] == ranks[-2] and self._deal.rules.split == "half"
        return ("leave" if not gain else "pay" if gain > 0 else "half" if is_half else "take"), abs(gain)

    def _judge(self) -> Json:
        """Each amount on the screen must belong to a real stack of its own."""
        screen: Json = json.loads(self.table.snapshot.json)
        stacks = screen.get("chip_camera", {}).get("stacks", [])
        for is_marked, real in ((True, dict(self._decided)), (False, dict(self._cloth.piles))):
            for stack in (stack for stack in stacks if bool(stack["mark"]) == is_marked):
                if (stack["mark"] or stack)["chips"] is not None:
                    if not (true := [pile for pile, spot in real.items() if self._fits(stack, pile, spot)]):
                        there = {pile: str(spot) for pile, spot in real.items()}
                        raise Violation(f"In turn {len(self._drawn) // 2}, {stack} is none of {there}")
                    del real[true[0]]
                    self.counts["amounts judged, frame by frame"] += 1
        return screen

    def _fits(self, stack: Json, pile: Pile, spot: Spot | None) -> bool:
        """A payment is on no spot that anyone meant, so only its worth is judged."""
        if mark := stack["mark"]:
            is_right = (mark["verb"], mark["chips"]) == self._due(pile, spot)
        else:
            is_right = stack["chips"] == _worth(pile) and stack["copper"] in (None, pile.copper)
        return is_right and stack["colour"] == pile.colour and (spot is None or str(spot) in stack["spots"])


def _worth(pile: Pile) -> int:
    lower = pile.chips // 2 if pile.under else 0
    return _VALUES[pile.colour] * (pile.chips - lower) + _VALUES[pile.under or pile.colour] * lower
