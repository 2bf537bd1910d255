"""The house option for novices."""

import pytest

from faro_table.errors import Refused
from faro_table.game.game import Game
from faro_table.game.odds import figures
from tests.tables import FOSTER

CARDS = [card for line in FOSTER.splitlines() if line.startswith("deal") for card in line.split()[1:]]


@pytest.fixture
def game():
    game = Game()
    game.play(f"rules classic bets=simple\nbuyin Ann 100\nnew\ndeal {' '.join(CARDS[:49])}\nbet Ann 5 7")
    return game


@pytest.mark.parametrize(
    "line",
    ["bet Ann 5 7-8", "bet Ann 5 7/2", "call Ann 5 7 2", "move Ann 7 7-8", "bets Ann 1 2 and Ann 1 2-7"],
)
def test_any_other_bet_is_refused(game, line):
    with pytest.raises(Refused, match="simple bets only"):
        game.play(line)
    assert game.players["Ann"].staked == 5


def test_flat_coppered_and_high_card_bets_are_taken(game):
    game.play("bet Ann 5 2 copper\nbet Ann 5 high\nbet Ann 5 high copper\nmove Ann 7 8")
    assert game.players["Ann"].staked == 20
    assert [each.key for each in figures(game.state.rules) if each.value is None] == ["call", "cathop"]
