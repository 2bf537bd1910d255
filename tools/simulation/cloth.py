"""Evenings on the real cloth: no bet is entered, and the dealer moves real chips only as the map says.

The judge plays the same bets on the true cards by `chips.py`, which shares no code with the game.
"""

import json
from collections import Counter
from collections.abc import Callable
from random import Random
from typing import NamedTuple

from faro_table.game.cards import DECK, Card
from faro_table.game.script import parse_line
from faro_table.journal.writer import Journal
from faro_table.shoe.source import Doubt, Gap, Read
from faro_table.table.orders import Confirm
from faro_table.table.table import Table
from tools.simulation.chips import RANKS, Chips, Json, Stake, Violation

DEALS = 2
GUESTS = ("Ann", "Bo", "Cy")
_OPTIONS = {
    "split": ("half", "all"),
    "odd_chip": ("player", "bank"),
    "stakes_stay": ("true", "false"),
    "high_card_pair": ("split", "push"),
    "call_pays": (0, 4, 5),
    "cathop_pays": (1, 2),
    "dead_bet": ("return", "claim"),
    "soda": ("shown", "hidden"),
    "bets": ("all", "all", "all", "simple"),
}
_BETWEEN = [
    *("-".join(RANKS[low : low + 2]) for low in range(12)),
    *(f"{RANKS[column]}-{RANKS[12 - column]}" for column in range(6)),
    *("-".join(RANKS[column : column + 2] + RANKS[11 - column : 13 - column]) for column in range(5)),
    "6-7-8",
]
"""The places between the cards of the printed cloth."""


class Outcome(NamedTuple):
    counts: Counter[str]
    violation: str | None


def play_cloth_evening(seed: int, say: Callable[[str], None] = lambda _: None) -> Outcome:
    evening = _Evening(Random(seed), say)
    try:
        for _ in range(DEALS):
            evening.play_deal()
    except Violation as violation:
        return Outcome(evening.counts, f"Evening {seed} on the cloth: {violation}")
    finally:
        evening.table.close()
    return Outcome(evening.counts, None)


def _claimant(owner: str) -> str:
    """The owner's neighbour is always the first to call a dead bet."""
    return GUESTS[GUESTS.index(owner) - 1]


class _Dealer:
    """Knows no rule of faro. Reads the screen, and remembers what lay where on each turn."""

    def __init__(self) -> None:
        self.chips = Chips()
        self._lay: dict[tuple[int, Stake], int] = {}
        """The size of a stake when a turn was settled."""
        self._gone: dict[tuple[int | None, Stake], int] = {}
        """The dead stakes that left the cloth after a turn. The key None is for the end of the deal."""
        self._settled: set[int] = set()
        self._last_steps: object = None
        """Undoing a void brings the screen back as it was, so the dealer must know what is already done."""

    def new_deal(self) -> None:
        self._lay, self._gone, self._settled, self._last_steps = {}, {}, set(), None

    def obey(self, screen: Json) -> None:
        rules, change = screen["rules"], screen["cloth_change"]
        cloth = screen["cloth"] or screen["last_cloth"]
        if screen["in_doubt"]:
            if (screen["held"] and (cloth or change)) or {"take", "pay"} & set(
                screen["call"].lower().split()
            ):
                raise Violation(
                    f"The screen says what to move while the cards are in doubt: {screen['call']}"
                )
            return
        if change:
            self._put_right(change, rules)
        elif not screen["voided"]:
            self._last_steps = None
        if cloth and (cloth["due"] or cloth["unsure"]) and cloth["turn"] not in self._settled:
            self._settle(cloth, rules)
        elif cloth and cloth["due"]:
            self._clear_dead(cloth)  # A soda that is turned up can add a dead rank.
        if cloth["all_back"] if cloth else screen["voided"]:
            for stake, chips in (+self.chips.stakes).items():
                self._gone[None, stake] = chips
                self.chips.stake(stake, -chips)

    def _put_right(self, change: Json, rules: Json) -> None:
        for turn, stake in list(self._gone) if change["reopens"] else ():
            if turn is None:
                self._bring_back(turn, stake, stake[0])
        if (steps := (change["put_back"], change["settle"])) == self._last_steps:
            return
        self._last_steps = steps
        for turn, stake in (
            list(self._gone) if any("hidden again" in line for line in change["words"]) else ()
        ):
            if turn == 24:  # The map cannot name these places without naming the soda.
                self._bring_back(
                    turn, stake, _claimant(stake[0]) if rules["dead_bet"] == "claim" else stake[0]
                )
        for cloth in change["put_back"]:
            self._put_back(cloth, rules)
        for cloth in change["settle"]:
            self._settle(cloth, rules)

    def _settle(self, cloth: Json, rules: Json) -> None:
        self._settled.add(cloth["turn"])
        for stake, chips in (+self.chips.stakes).items():
            if moved := _moved(cloth, rules, stake, chips):
                self._lay[cloth["turn"], stake] = chips
                self.chips.stakes[stake] -= moved[0]
                self.chips.racks[stake[0]] += moved[1]
        self._clear_dead(cloth)

    def _clear_dead(self, cloth: Json) -> None:
        for stake, chips in (+self.chips.stakes).items():
            if taker := _taker(cloth, stake):
                self._gone[cloth["turn"], stake] = chips
                self.chips.stakes[stake] = 0
                self.chips.racks[taker] += chips

    def _bring_back(self, turn: int | None, stake: Stake, taker: str) -> None:
        self.chips.racks[taker] -= self._gone[turn, stake]
        self.chips.stakes[stake] += self._gone.pop((turn, stake))

    def _put_back(self, cloth: Json, rules: Json) -> None:
        self._settled.discard(cloth["turn"])
        for turn, stake in list(self._gone):
            if turn == cloth["turn"] and (taker := _taker(cloth, stake)):
                self._bring_back(turn, stake, taker)
        for (turn, stake), chips in list(self._lay.items()):
            if turn == cloth["turn"] and (moved := _moved(cloth, rules, stake, chips)):
                del self._lay[turn, stake]
                self.chips.stakes[stake] += moved[0]
                self.chips.racks[stake[0]] -= moved[1]


def _moved(cloth: Json, rules: Json, stake: Stake, chips: int) -> tuple[int, int] | None:
    """What the map says of one stake: the chips that leave the cloth, and the chips that its owner gets."""
    _, spot, copper = stake
    if ">" in spot and cloth["call"]:
        return chips, chips * (1 + cloth["call_pays"]) if spot == cloth["call"] else 0
    verb = cloth["spots"].get(spot, {}).get("copper" if copper else "plain", "leave")
    if verb == "leave":
        return None
    taken = {"pay": 0, "take": chips, "half": (chips + (rules["odd_chip"] == "bank")) // 2}[verb]
    handed_back = 0 if cloth["stakes_stay"] else chips - taken
    return taken + handed_back, handed_back + chips * (verb == "pay")


def _taker(cloth: Json, stake: Stake) -> str | None:
    owner, spot, _ = stake
    return owner if spot in cloth["hand_back"] else _claimant(owner) if spot in cloth["claim"] else None


class _Evening:
    def __init__(self, chance: Random, say: Callable[[str], None]) -> None:
        self.counts: Counter[str] = Counter()
        self._chance, self._say, self._now = chance, say, 0.0
        self.table = Table(Journal.in_memory(), clock=lambda: self._now)
        self._dealer, self._true = _Dealer(), Chips()
        self._deck: list[Card] = []
        self._drawn = 0
        self._rules: Json = {}

    def play_deal(self) -> None:
        chance = self._chance
        self._tap("rules classic " + " ".join(f"{key}={chance.choice(of)}" for key, of in _OPTIONS.items()))
        self._tap("new")
        self._dealer.new_deal()
        self._deck, self._drawn, self._rules = chance.sample(DECK, len(DECK)), 0, self._screen()["rules"]
        self._show(self._draw())
        troubles = [self._misread, self._missed, self._undone, self._held, self._asked, self._void_undone]
        void_at = chance.choice([chance.randrange(1, 51, 2), 51, 51, 51, 51])
        while self._drawn < void_at:
            self._guests_bet()
            play = chance.choice(troubles) if chance.random() < 0.3 else self._plain
            turns = min(chance.randint(1, 3), (void_at - self._drawn) // 2) if play != self._plain else 1
            if self._drawn < 49:
                turns = min(turns, (49 - self._drawn) // 2)  # The guests get their chance to call.
            play([self._draw() for _ in range(2 * turns)])
            self.counts[f"cloth: {play.__name__.strip('_').replace('_', ' ')}"] += 1
            self._judge()
        if void_at < 51:
            self._tap("void")
            for stake, chips in (+self._true.stakes).items():
                self._true.stake(stake, -chips)
            self._judge()
        self.counts["deals on the cloth"] += 1

    def _plain(self, cards: list[Card]) -> None:
        last = self._drawn == 51 and self._chance.random() < 0.5
        for card in cards:
            self._show(card, look=not last)
        if last:  # New deal is tapped before the last turn is paid.
            self._tap("new")
            self._judge()
            self._tap("undo")

    def _misread(self, cards: list[Card]) -> None:
        """One card is on record as another, and is fixed only after its turn has been paid."""
        at = self._chance.randrange(len(cards))
        wrong = self._chance.choice(self._deck[self._drawn :])
        for index, card in enumerate(cards):
            self._tap(f"deal {wrong if index == at else card}")
        self._tap(f"fix {self._drawn - len(cards) + at + 1} {cards[at]} settle")

    def _missed(self, cards: list[Card]) -> None:
        """A missed card swaps loser and winner for the cards after it."""
        at = self._chance.randrange(len(cards))
        for card in cards[:at] + cards[at + 1 :]:
            self._tap(f"deal {card}")
        self._tap(f"insert {self._drawn - len(cards) + at + 1} {cards[at]} settle")

    def _undone(self, cards: list[Card]) -> None:
        for card in reversed(cards):
            self._tap(f"deal {card}")
        for _ in cards:
            self._tap("undo")
        for card in cards:
            self._tap(f"deal {card}")

    def _held(self, cards: list[Card]) -> None:
        """The shoe cannot read a card, and the dealer draws on before naming it."""
        self._now += 10
        self.table.see(Doubt("Blurred."))
        for card in cards[1:]:
            self._show(card, confirm=False)
        self._tap(f"deal {cards[0]}")
        self._confirm()

    def _asked(self, cards: list[Card]) -> None:
        """The dealer draws on while a question about the cards is open."""
        self._now += 10
        self.table.see(Gap("The shoe was unplugged."))
        for card in cards:
            self._show(card, confirm=False)
        self._confirm()

    def _void_undone(self, cards: list[Card]) -> None:
        self._tap("void")
        self._tap("undo")
        self._plain(cards)

    def _guests_bet(self) -> None:
        chance, screen = self._chance, self._screen()
        places = [*RANKS, "high", *(_BETWEEN if self._rules["bets"] == "all" else ())]
        calls = screen["last_turn"]["calls"] if screen["last_turn"] else []
        for _ in range(6):
            spot = chance.choice(calls if calls and chance.random() < 0.6 else places)
            if not set(spot.split("-")) <= set(screen["dead"]):
                stake = chance.choice(GUESTS), spot, ">" not in spot and chance.random() < 0.4
                chips = chance.randint(1, 9)
                self._dealer.chips.stake(stake, chips)
                self._true.stake(stake, chips)

    def _draw(self) -> Card:
        """The judge settles each turn at once, on the true cards."""
        self._drawn += 1
        if self._drawn > 1 and self._drawn % 2:
            ranks = [str(card.rank) for card in self._deck[: self._drawn]]
            self._true.settle(ranks, self._rules, set())
            seen = ranks[1:] if self._rules["soda"] == "hidden" and self._drawn < 49 else ranks
            for stake, chips in (+self._true.stakes).items():
                if all(seen.count(rank) == 4 for rank in stake[1].split("-")):
                    self._true.stakes[stake] = 0
                    self._true.racks[_claimant(stake[0])] += chips
        return self._deck[self._drawn - 1]

    def _show(self, card: Card, *, look: bool = True, confirm: bool = True) -> None:
        self._say(f"the shoe reads {card}")
        self._now += 10
        self.table.see(Read(card))
        if look:
            self._dealer.obey(self._screen())
        if confirm:
            self._confirm()

    def _confirm(self) -> None:
        if self.table.snapshot.desk["question"]:
            self._say("confirm")
            self.table.submit(Confirm())
            self._dealer.obey(self._screen())

    def _tap(self, line: str) -> None:
        self._say(line)
        self._now += 10
        self.table.submit(parse_line(line)[0])
        self._dealer.obey(self._screen())

    def _screen(self) -> Json:
        screen: Json = json.loads(self.table.snapshot.public.json)
        return screen

    def _judge(self) -> None:
        real, true = self._dealer.chips.counted(), self._true.counted()
        if real != true:
            wrong = {*real[0].items(), *real[1].items()} ^ {*true[0].items(), *true[1].items()}
            raise Violation(f"The guests do not have what the rules give: {wrong}")
