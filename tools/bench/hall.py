"""A hall of 20 tables and 1,200 guests: how soon they agree, and what a card and a cashier's entry cost."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from itertools import cycle
from pathlib import Path
from statistics import median
from threading import Event, Thread
from uuid import uuid4

from faro_table import Game
from faro_table.game import commands as do
from faro_table.game.bets import Place
from faro_table.game.cards import Card
from faro_table.game.spots import parse_spot
from faro_table.hall.broker import Broker
from tools.bench.figures import Figure, p99
from tools.bench.harness import PLAYERS, Dealer, play, table_process
from tools.bench.latency import Floor, Timed

TABLES, GUESTS = 20, 1200
TURNS, CARDS = 19, 306
TURN_SECONDS = 5.0
"""While cards are timed, each of the other tables deals a turn this often."""


class Busy:
    """One of the hall's tables, with all its guests seated."""

    def __init__(self, port: int, guests: list[str]) -> None:
        self.port, self._bettor = port, guests[0]
        with closing(Dealer(port)) as dealer:
            for guest in guests:
                dealer.do(do.BuyIn(guest, 1000))

    def turn(self) -> tuple[float, dict[str, object]]:
        """When its winning card was sent, and the line that every leaderboard must then have."""
        with closing(Dealer(self.port)) as dealer:
            dealer.do(do.NewDeal())
            dealer.do(do.PlaceBet(self._bettor, 1, Place(parse_spot("9"))))
            for card in "3H", "QS":
                dealer.do(do.DealCard(Card.parse(card)))
            sent = time.monotonic()
            bettor = dealer.do(do.DealCard(Card.parse("9D")))["players"][0]
            dealer.call("/api/commands", {"id": uuid4().hex, "type": "void"})
        return sent, {"name": bettor["name"], "result": bettor["result"]}


def measure(folder: Path, tables: int = TABLES, turns: int = TURNS, cards: int = CARDS) -> Iterator[Figure]:
    with ExitStack() as stack:
        broker = stack.enter_context(Broker())

        def config(name: str) -> str:
            return f'[table]\nname = "{name}"\n[hall]\nbroker = "{broker.address}"\n'

        guests = [f"Guest {number}" for number in range(GUESTS * tables // TABLES - len(PLAYERS))]
        ports = [
            stack.enter_context(table_process(folder / str(number), config(f"Table {number}"))).port
            for number in range(tables - 1)
        ]
        others = [Busy(port, guests[number :: tables - 1]) for number, port in enumerate(ports)]
        lone, member = (
            Timed(stack, folder / name, text, ["en"])
            for name, text in (("lone", ""), ("member", config("Timed")))
        )
        with closing(Dealer(member.port)) as dealer:
            while len(dealer.call("/api/hall")["tables"]) < tables:
                time.sleep(0.1)
        with _playing(others):
            _time_cards(stack.enter_context(closing(Floor(folder))), [lone, member], cards)
        everyone = [*ports, member.port]
        first_listing = _seconds_to_agree(others[-1], everyone)
        seconds = [_seconds_to_agree(table, everyone) for table, _ in zip(cycle(others), range(turns))]
        with closing(Dealer(member.port)) as dealer:
            hall = dealer.call("/api/hall")

    yield Figure("tables in touch", sum(table["online"] for table in hall["tables"]), "", at_least=TABLES)
    yield Figure("guests on the leaderboard", len(hall["guests"]), "", at_least=GUESTS)
    yield Figure("a turn when no screen has asked for the guests before", 1000 * first_listing, "ms", 1000)
    yield Figure("a turn to the last table's /api/hall, median", 1000 * median(seconds), "ms")
    yield Figure("a turn to the last table's /api/hall, worst", 1000 * max(seconds), "ms", 1000)
    for name, table in ("alone", lone), ("in the hall", member):
        yield Figure(f"a card to its own 100 screens, {name}, median", median(table.ms.screens), "ms")
        yield Figure(f"a card to its own 100 screens, {name}, p99", p99(table.ms.screens), "ms")
    yield Figure("in the hall against alone", median(member.ms.screens) / median(lone.ms.screens), "x", 1.1)


def _time_cards(floor: Floor, tables: list[Timed], cards: int) -> None:
    """The two take each action in turn, and go first by turns, so that a busy spell falls on both alike."""
    rows = {}  # Joining the hall has put rows of its own in the journal.
    for table in tables:
        with closing(Dealer(table.port)) as dealer:
            rows[table] = dealer.call("/api/state")["seq"]
    for number, command in enumerate(play(Game()), 1):
        for table in tables[:: 1 if number % 2 else -1]:
            table.play(rows[table] + number, command, floor)
        if len(tables[0].ms.screens) == cards:
            return


def _seconds_to_agree(table: Busy, ports: list[int]) -> float:
    """Every table is asked at once, as their boards would. That makes each work its standings out."""

    def agree(dealer: Dealer) -> None:
        while line not in dealer.call("/api/hall")["guests"] and time.monotonic() < sent + 30:
            time.sleep(0.1)

    with ExitStack() as stack:
        dealers = [stack.enter_context(closing(Dealer(port))) for port in ports]
        askers = stack.enter_context(ThreadPoolExecutor(len(ports)))
        sent, line = table.turn()
        list(askers.map(agree, dealers))
        return time.monotonic() - sent


@contextmanager
def _playing(tables: list[Busy]) -> Iterator[None]:
    def deal() -> None:
        for table in cycle(tables):
            if stop.wait(TURN_SECONDS / len(tables)):
                return
            table.turn()

    stop = Event()
    (thread := Thread(target=deal)).start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
