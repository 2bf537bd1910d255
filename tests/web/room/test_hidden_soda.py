"""Two deals that differ only in a hidden soda must look the same from the room until it is turned up."""

import random
from contextlib import ExitStack

import pytest

from faro_table.devices.factory import Rig
from faro_table.game.cards import DECK
from faro_table.sim.lamps import SimulatedLamps
from tests.served import Served
from tests.web.test_routes import ANYONE, PLAYERS

# The other nines and kings come early, so that one rank is in truth dead and the other a case.
EARLY = ["9H", "KH", "9D", "2C", "KD", "9C", "KC", "3C"]
SODAS = ("9S", "KS")
_REST = [str(card) for card in random.Random(1).sample(DECK, 52) if str(card) not in (*EARLY, *SODAS)]
TURNS_1_TO_24 = (EARLY + _REST)[:48]

ROUTES = sorted(route.split()[1] for route in ANYONE | PLAYERS if route.startswith("GET"))
SPOTS = ("9", "K", "9-K", "9/K", "high", "9>K")


class Room:
    def __init__(self, stack, folder, rules, soda):
        self.strip = SimulatedLamps()
        self.served = stack.enter_context(
            Served(folder, '[casekeeper]\ntype = "apa102"', Rig(None, self.strip.header))
        )
        self.phone = self.served.phone("Ann")
        self.served.play(f"rules {rules} soda=hidden; buyin Bo 50; new; deal {soda}")

    def on_the_screens(self):
        paths = [*ROUTES, *(f"/api/chances?spot={spot}" for spot in SPOTS)]
        return {path: self._first_answer(path) for path in paths}

    def on_the_lamps(self):
        lamps = self.served.table.snapshot.public.frame.lamps
        assert self.strip.wait_for(lambda: self.strip.letters == lamps)
        return self.strip.letters

    def answers_to_bets(self):
        """A dead bet, a case limit and a claim could each be refused at one table alone."""
        self.served.dealer.send_command("bet", player="Bo", spot="9", chips=1)
        tries = [{"type": "claim", "owner": "Bo", "spot": "9"}]
        for spot in ("9", "K"):
            tries += [{"type": "bet", "spot": spot, "chips": chips} for chips in (3, 1)]
        return [self.phone.send_command(player="Ann", **order).text for order in tries]

    def _first_answer(self, path):
        with self.phone.stream("GET", path) as response:
            if path.endswith("stream"):
                return next(line for line in response.iter_lines() if line.startswith("data:"))
            if path.endswith("events"):  # it never ends, and says nothing until something happens
                return response.status_code
            return response.status_code, response.read()


@pytest.mark.parametrize("rules", ["classic case_max_bet=2", "parlour"])
def test_nothing_public_tells_the_two_deals_apart(tmp_path, rules):
    with ExitStack() as stack:
        one, other = rooms = [Room(stack, tmp_path / soda, rules, soda) for soda in SODAS]
        for number, card in enumerate(TURNS_1_TO_24):
            assert one.served.stranger.state() == other.served.stranger.state()
            if number in (0, 6, 7, 8, 46, 47):
                assert one.answers_to_bets() == other.answers_to_bets()
                assert one.on_the_screens() == other.on_the_screens()
                assert one.on_the_lamps() == other.on_the_lamps()
            for room in rooms:
                room.served.play(f"deal {card}")
        assert one.on_the_screens() != other.on_the_screens()
        assert one.on_the_lamps() != other.on_the_lamps()
