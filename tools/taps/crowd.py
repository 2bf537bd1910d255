"""Six players who keep two bets each on the layout. They know nothing of the dealer's screen."""

from random import Random
from typing import NamedTuple

from faro_table.game.cards import RANKS
from faro_table.table.view_types import StateView

NAMES = ("Ann", "Bo", "Cy", "Di", "Ed", "Flo")
BETS_EACH = 2
STAKES = (2, 5, 10, 25)
GROUPS = ("A-2", "3-4", "5-6", "8-9", "10-J", "Q-K", "6-7-8")
GROUP_SHARE, HIGH_SHARE, COPPER_SHARE = 0.10, 0.05, 0.15
REGULARS, RESTLESS = (0.75, 0.9), (0.0, 0.9)
"""Two crowds, as the chances that `Crowd` takes."""


class Wish(NamedTuple):
    player: str
    spot: str
    copper: bool
    chips: int


class Crowd:
    def __init__(self, seed: int, repeats: float, keeps_stake: float) -> None:
        """The chances that a player makes the same bet again, and that a new bet has their last stake."""
        self._random = Random(seed)
        self._repeats, self._keeps_stake = repeats, keeps_stake
        self._stakes = {name: self._random.choice(STAKES) for name in NAMES}
        self._opening: list[Wish] = []
        self._standing: list[Wish] = []

    def bets(self, state: StateView) -> list[Wish]:
        """The chips that go down now. For the last turn each player makes a call, and no other new bet."""
        if state["last_turn"]:
            calls = state["last_turn"]["calls"]
            return [
                Wish(name, self._random.choice(calls), False, self._stake(name)) for name in NAMES if calls
            ]
        lying = on_the_layout(state)
        gone = [bet for bet in (self._standing if state["turn"] else self._opening) if not _taken(bet, lying)]
        new = [bet for bet in gone if self._random.random() < self._repeats and _live(bet.spot, state)]
        for name in NAMES:
            for _ in range(BETS_EACH - sum(bet.player == name for bet in lying + new)):
                new.append(self._another(name, state, lying + new + gone))
        self._standing = lying + new
        if not state["turn"]:
            self._opening = new
        return new

    def _another(self, name: str, state: StateView, avoided: list[Wish]) -> Wish:
        while True:
            kind = self._random.random()
            spots = GROUPS if kind < GROUP_SHARE else ("high",) if kind < GROUP_SHARE + HIGH_SHARE else RANKS
            bet = Wish(name, str(self._random.choice(spots)), self._random.random() < COPPER_SHARE, 0)
            if _live(bet.spot, state) and not _taken(bet, avoided):
                return bet._replace(chips=self._stake(name))

    def _stake(self, name: str) -> int:
        if self._random.random() >= self._keeps_stake:
            self._stakes[name] = self._random.choice([size for size in STAKES if size != self._stakes[name]])
        return self._stakes[name]


def on_the_layout(state: StateView) -> list[Wish]:
    return [
        Wish(player["name"], bet["spot"], bet["copper"], bet["chips"])
        for player in state["players"]
        for bet in player["bets"]
    ]


def _taken(wish: Wish, bets: list[Wish]) -> bool:
    return any(bet[:3] == wish[:3] for bet in bets)


def _live(spot: str, state: StateView) -> bool:
    return not set(spot.split("-")) <= set(state["dead"])
