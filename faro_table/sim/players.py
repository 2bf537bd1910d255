"""Simulated players, who bet as a crowd of novices does."""

import random
from collections.abc import Iterator

from faro_table.game import commands as do
from faro_table.game.bets import Place
from faro_table.game.cards import RANKS
from faro_table.game.spots import Spot, parse_spot
from faro_table.game.state import State

BUY_IN = 100
_SHARED_SPOTS = ("high", "high", "6-7-8", "A-2", "9-10", "J-Q", "4-10", "2-3-J-Q", "4-5-9-10", "10/5")
_SPOTS = [parse_spot(text) for text in (*map(str, RANKS * 2), *_SHARED_SPOTS)]


class Crowd:
    def __init__(self, names: list[str], seed: int | None = None, keenness: float = 0.5) -> None:
        self._names = names
        self._random = random.Random(seed)
        self._keenness = keenness

    def moves(self, state: State) -> Iterator[do.Command]:
        """What each player does before the next turn. The house's limits may refuse some of it."""
        deal = state.deal
        for name in self._names:
            player = state.find(name)
            if player is None or player.rack < 10:
                yield do.BuyIn(name, BUY_IN)
            elif deal is None or deal.over or deal.locked or self._random.random() > self._keenness:
                continue
            elif calls := deal.calls:
                yield do.PlaceBet(name, 5, Place(self._random.choice(calls)))
            elif len(player.bets) >= 2:
                yield do.TakeBet(name, player.bets[0].place)
            else:
                yield self._bet(name, [spot for spot in _SPOTS if not deal.is_dead(spot)])

    def _bet(self, name: str, spots: list[Spot]) -> do.PlaceBet:
        place = Place(self._random.choice(spots), copper=self._random.random() < 0.25)
        return do.PlaceBet(name, self._random.choice((1, 2, 5, 5, 10)), place)
