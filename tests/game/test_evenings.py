import doctest
import json
from contextlib import suppress
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import faro_table
from faro_table import FaroError, Game, MockShoe
from faro_table.game.cards import DECK
from faro_table.game.commands import Correction
from faro_table.game.history import History
from faro_table.game.script import parse_line
from faro_table.table.view import lamp_frame, public_view
from faro_table.wording.narrator import tell
from tests.evenings import HOUSE_RULES, random_command
from tests.tables import DEALS, FOSTER


@pytest.mark.parametrize("script", sorted(DEALS.glob("*.faro")), ids=lambda path: path.stem)
def test_each_deal_ends_in_its_stated_state(script):
    game = Game()
    game.play(script.read_text())
    view = public_view(game.state, 0, lamp_frame(game.state))
    view["players"] = [{key: player[key] for key in ("name", "rack", "staked")} for player in view["players"]]
    stated = json.loads(script.with_suffix(".json").read_text())
    assert {key: view[key] for key in stated} == stated


@settings(max_examples=60)
@given(HOUSE_RULES, st.integers(0, 2**32))
def test_chips_are_conserved_through_any_evening(rules, seed):
    game, random, history, corrected = Game(), Random(seed), History(), False
    (choice,) = parse_line(rules)
    history.follow(0, choice, game.act(choice))
    for seq in range(400):
        command = random_command(random, game.state)
        with suppress(FaroError):
            assert all(tell(history.follow(seq, command, game.act(command))))
            corrected |= isinstance(command, Correction)
        state = game.state
        view = public_view(state, 0, lamp_frame(state))
        with_players = sum(player["rack"] + player["staked"] for player in view["players"])
        assert with_players + view["bank"] == state.bought - state.cashed
        assert corrected or all(player["rack"] >= 0 for player in view["players"])
        assert all(bet.chips > 0 for bet in state.bets)
        assert state.dealing or not state.bets
        assert view["turn"] == min(25, max(0, len(view["cards"]) - 1) // 2)


def test_the_library_example_runs():
    assert doctest.testmod(faro_table) == (0, 5)


def test_the_mock_shoe_shuffles_whole_decks_by_its_seed():
    shoe = MockShoe(seed=7)
    first, second = list(shoe), list(shoe)
    assert first == list(MockShoe(seed=7)) != second
    assert len(first) == 52
    assert set(first) == set(second) == set(DECK)


def test_the_mock_shoe_deals_the_cards_of_a_script():
    assert [str(card) for card in MockShoe.from_script(FOSTER)][:3] == ["QS", "3H", "KS"]
