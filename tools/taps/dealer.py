"""A dealer who enters the crowd's bets with the grid showing, and a shoe that reads every card."""

from collections.abc import Callable, Iterator
from random import Random
from typing import NamedTuple

from faro_table.game import commands as do
from faro_table.game.bets import Place
from faro_table.game.cards import DECK
from faro_table.game.deal import TURNS
from faro_table.game.spots import parse_spot
from faro_table.table.orders import BetAgain, Order
from faro_table.table.table import Table
from tools.taps.crowd import GROUPS, NAMES, Crowd, Wish, on_the_layout

BUY_IN = 5000
FIRST_SIZE = 5


class Step(NamedTuple):
    taps: list[str]
    """Each is a selector on the dealer's screen."""
    order: Order
    """What they should send."""


class Dealer:
    def __init__(self, table: Table, perform: Callable[[Step], object]) -> None:
        """`perform` carries a step out: on a real screen, or by sending its order."""
        self._table, self.perform = table, perform
        self._size = FIRST_SIZE
        self._used: dict[str, int] = {}
        self._chosen: str | None = None
        for name in NAMES:
            table.submit(do.BuyIn(name, BUY_IN))

    def deal(self, crowd: Crowd, shuffle: Random) -> list[int]:
        """The taps before each of the 25 turns. The first figure includes New deal."""
        cards = iter(shuffle.sample(DECK, len(DECK)))
        self.perform(Step(["#new-deal"], do.NewDeal()))
        self._table.submit(do.DealCard(next(cards)))
        counts = []
        for turn in range(TURNS):
            state = self._table.snapshot.public.view
            wishes, taps = crowd.bets(state), int(turn == 0)
            self._used, self._chosen = {}, None
            for step in self._steps(wishes):
                self.perform(step)
                taps += len(step.taps)
            if set(on_the_layout(self._table.snapshot.public.view)) != {*on_the_layout(state), *wishes}:
                raise AssertionError(f"Before turn {turn + 1} the record differs from the crowd's bets.")
            counts.append(taps)
            self._table.submit(do.DealCard(next(cards)))
            self._table.submit(do.DealCard(next(cards)))
        return counts

    def _steps(self, wishes: list[Wish]) -> Iterator[Step]:
        """Those who do not repeat go first, so that one tap can serve all the others."""
        repeating = [name for name, bets in self._offers().items() if bets <= set(wishes)]
        yield from self._one_by_one([wish for wish in wishes if wish.player not in repeating])
        if repeating and self._offers().keys() == set(repeating):
            yield Step(["#all-again"], BetAgain())
        else:
            yield from (Step([f'[data-again="{name}"]'], BetAgain(name)) for name in repeating)
        lying = on_the_layout(self._table.snapshot.public.view)
        yield from self._one_by_one([wish for wish in wishes if wish not in lying])

    def _offers(self) -> dict[str, set[Wish]]:
        return {
            offer["player"]: {Wish(offer["player"], **bet) for bet in offer["bets"]}
            for offer in self._table.snapshot.desk["again"]
            if not offer["used"]
        }

    def _one_by_one(self, wishes: list[Wish]) -> Iterator[Step]:
        """A group needs the layout, which shows while its player is chosen."""
        for player, spot, copper, chips in sorted(wishes, key=lambda wish: wish.spot in GROUPS):
            row, taps = f'#grid [data-player="{player}"]', []
            if spot in GROUPS and self._chosen != player:
                taps.append(f'.seat:has(.who:text-is("{player}"))')
            elif spot not in GROUPS and self._chosen:
                taps.append("#done")
            self._chosen = player if spot in GROUPS else None
            if chips != self._size_for(player):
                taps.append(f'#sizes [data-key="{chips}"]')
                self._size = chips
            if copper:
                taps.append("#copper-next")
            taps.append(f'button[data-spot="{spot}"]' if self._chosen else f'{row} [data-cell="{spot}"]')
            self._used[player] = chips
            yield Step(taps, do.PlaceBet(player, chips, Place(parse_spot(spot), copper)))

    def _size_for(self, player: str) -> int:
        """The stake that the screen shows beside the player."""
        usual = {stake["player"]: stake["chips"] for stake in self._table.snapshot.desk["usual_stakes"]}
        return (usual | self._used).get(player, self._size)
