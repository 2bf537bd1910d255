"""A slip offers exactly the bets that the game then takes."""

import pytest

from faro_table import FaroError, Game
from faro_table.game.bets import Place
from faro_table.game.rules import Rules
from faro_table.game.slip import chip_sizes, terms
from faro_table.game.spots import parse_spot

TABLE = """
rules classic min_bet=2 max_bet=12 case_max_bet=4
buyin Ann 29
new
deal 3H 3S 3D 3C 5S 5H 5D 6S 6H 6D KS
bet Ann 12 9
bet Ann 7 J
"""


def played(more=""):
    game = Game()
    game.play(f"{TABLE}\n{more}")
    return game


def terms_for(game, spot, moving=None, held=False):
    places = (text and Place(parse_spot(text)) for text in (spot, moving))
    return terms(game.state, game.players["Ann"], *places, held=held)


def taken(line):
    try:
        return bool(played(line))
    except FaroError:
        return False


@pytest.mark.parametrize("spot", ["A", "J", "9", "5", "5-6", "3-5", "5/6", "5-7", "3", "high", "K>2"])
def test_it_offers_every_stake_that_is_taken_and_no_other(spot):
    least, most, hindrance = terms_for(played(), spot)
    offered = [] if hindrance else list(range(least, most + 1))
    assert offered == [chips for chips in range(1, 14) if taken(f"bet Ann {chips} {spot}")]


def test_a_group_of_cases_has_the_limit_of_a_case():
    assert terms_for(played(), "5-6") == (2, 4, None)


@pytest.mark.parametrize("spot", ["A", "J", "9", "5", "3", "high"])
def test_it_offers_a_move_only_if_that_is_taken(spot):
    assert (terms_for(played(), spot, moving="J").hindrance is None) == taken(f"move Ann J {spot}")


@pytest.mark.parametrize(
    ("more", "held", "words"),
    [
        ("deal QS", False, "Bets are closed for this turn"),
        ("", True, "Bets are closed for this turn"),
        ("void", False, "Bets open with the next deal"),
        ("bet Ann 9 2", False, "Ask the dealer for more chips"),
    ],
)
def test_it_says_what_is_in_the_way(more, held, words):
    assert terms_for(played(more), "A", held=held).hindrance == words


@pytest.mark.parametrize(
    ("chosen", "least", "most", "sizes"),
    [
        ((), 0, 0, [1, 2, 5, 10, 25]),
        ((), 1, 8, [1, 2, 5]),
        ((), 100, 5000, [100, 250, 500, 1000, 2500]),
        ((), 7, 7, [7]),
        ((5, 25, 100), 10, 50, [25]),
        ((100, 500), 3, 20, [3, 5, 10]),
    ],
)
def test_chip_sizes_keep_within_the_limits(chosen, least, most, sizes):
    assert chip_sizes(chosen, Rules(min_bet=least, max_bet=most)) == sizes
