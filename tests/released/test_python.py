"""The Python names that the manual shows to users: the package's own, and those that its recipes import."""

import os
import re
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name

import pytest

from faro_table import Card, FaroError, Game, Malformed, MockShoe, Rank, Refused, Suit
from tests.released.outside import breaks, check, table, until

NAMED = """
    testing cli:main game.cards:Card
    casekeeper.colours:Colour casekeeper.colours:DARK casekeeper.header:Header
    casekeeper.settings:CasekeeperSettings devices.settings:DeviceSettings
    shoe.source:Doubt shoe.source:Lookout shoe.source:Read sim.readers.reader:SimulatedReader
"""


@pytest.mark.parametrize("name", NAMED.split())
def test_a_documented_name_imports(name):
    assert resolve_name(f"faro_table.{name}" if ":" in name else f"faro_table.{name}:")


def test_the_documented_make_targets_exist():
    targets = re.findall(r"(?m)^(\w+):", (Path(__file__).parents[2] / "Makefile").read_text())
    assert {"bench", "demo", "firmware", "flash", "hardware", "lint", "model", "test"} <= set(targets)


def test_the_manuals_example():
    game = Game("classic", max_bet=25)
    game.play("buyin Ann 100 \n new \n bet Ann 10 9")
    game.deal(*MockShoe(seed=1))
    assert game.phase == "over" and game.players["Ann"].rack + game.bank == 100


def test_a_seed_gives_the_same_deals_as_it_did():
    seeded, scripted = MockShoe(1), MockShoe.from_script("deal 3H QS 9D", seed=2)
    passes = {"first": seeded, "second": seeded, "by name": MockShoe(seed=1)}
    passes |= {"script": scripted, "after the script": scripted}
    check("mock-shoe", {name: " ".join(map(str, shoe)) for name, shoe in passes.items()})


def test_the_games_verbs():
    game = Game(preset="parlour", split="all")
    game.buy_in(player="Ann", chips=100)
    game.new_deal()
    cards = [Card(rank, suit) for suit in Suit for rank in Rank]
    game.deal(cards[0])
    game.bet(player="Ann", chips=10, spot="3", copper=False)
    game.bet("Ann", 5, "high", copper=True)
    game.take(player="Ann", spot="high", copper=True)
    assert (game.players["Ann"].rack, game.players["Ann"].staked) == (90, 10)
    game.deal(*map(str, cards[1:49]))
    game.call(player="Ann", chips=2, loser="J", winner="Q")
    game.deal(cards[49], cards[51])
    game.undo()
    game.deal(cards[50])
    assert (game.phase, game.bank, game.tab["A"]) == ("over", -20, "SLWL")
    game.cash_out(player="Ann")
    assert not game.players


def test_cards_and_errors():
    card = Card.parse("t♥")
    assert (str(card), card.rank, card.suit) == ("10H", Rank.TEN, Suit.HEARTS)
    for kind, script in ((Malformed, "deal 1X"), (Refused, "deal 3H")):
        with pytest.raises(kind) as raised:
            Game().play(script)
        assert isinstance(raised.value, FaroError) and raised.value.message and raised.value.code


def test_a_shoe_can_say_what_it_sees():
    source = import_module("faro_table.shoe.source")
    assert source.Read(Card.parse("3H")).card == Card.parse("3H")
    assert source.Doubt("It was blurred.").reason == "It was blurred."


def test_a_released_protocol_and_its_twin_lack_no_method():
    assert resolve_name("faro_table.shoe.protocols:Protocol").__abstractmethods__ <= {"start", "feed"}
    assert resolve_name("faro_table.sim.readers:Twin").__abstractmethods__ <= {"present"}


def test_simulated_lamps_read_back_a_driver():
    lamps = resolve_name("faro_table.sim.lamps:SimulatedLamps")()
    driver = resolve_name("faro_table.casekeeper.apa102:Apa102")(lamps.settings, lamps.header)
    driver.write(lamps.leds)
    driver.close()
    assert lamps.wait_for(lambda: bool(lamps.wire)) and lamps.letters == "." * 52


def test_a_simulated_reader_feeds_a_table(tmp_path):
    with resolve_name("faro_table.sim.readers.reader:SimulatedReader")("line") as reader:
        with table(tmp_path, f'[shoe]\ntype = "serial"\nport = "{reader.port}"') as dealer:
            dealer.do("new")

            def dealt():
                reader.present("3H")  # again and again, as the table may not have opened the port yet
                return dealer.cards()

            assert until(dealt) == ["3H"]
        reader.remove()
        reader.send(b"\xff\x02")
        reader.mute()
        reader.unplug()
        assert not os.path.lexists(reader.port)
        reader.plug()
        assert os.path.lexists(reader.port)


@pytest.mark.parametrize(
    ("now", "broken"),
    [
        ({"bank": 1, "call": "Other words.", "cards": [{"a": 1, "new": 2}], "new": 3}, False),
        ({"call": "Words.", "cards": [{"a": 1}]}, True),
        ({"bank": 2, "call": "Words.", "cards": [{"a": 1}]}, True),
        ({"bank": True, "call": "Words.", "cards": [{"a": 1}]}, True),
        ({"bank": 1, "call": None, "cards": [{"a": 1}]}, True),
        ({"bank": 1, "call": "Words.", "cards": []}, True),
        ({"bank": 1, "call": "Words.", "cards": [{"b": 1}]}, True),
    ],
)
def test_what_counts_as_a_break(now, broken):
    assert bool(list(breaks({"bank": 1, "call": "Words.", "cards": [{"a": 1}]}, now))) == broken
