"""A bet's chances on the next turn, against the engine playing every card that could come."""

import random
from collections import Counter
from fractions import Fraction
from itertools import permutations

import pytest

from faro_table import FaroError, Game
from faro_table.game.cards import DECK
from faro_table.game.odds import chances
from faro_table.game.script import parse_line
from tests.game.games import deal_until_left, dealing

PLACES = ["9", "K copper", "6-7-8", "A-2-Q-K copper", "10/5", "2-3/J copper", "high", "high copper"]


def place_of(text):
    return parse_line(f"take Ann {text}")[0].place


def check_against_the_engine(game):
    """Every bet on the layout must be of two chips, so that a split is an exact half."""
    start = game.state
    unseen = [card for card in DECK if card not in start.deal.cards]
    draws = list(permutations(unseen, 1 if start.deal.locked else 2))
    results, gains = Counter(), Counter()
    for cards in draws:
        game.state = start
        game.deal(*cards)
        for outcome in game.state.deal.turns[-1].outcomes:
            results[outcome.bet.place, outcome.result] += Fraction(1, len(draws))
            gains[outcome.bet.place] += Fraction(outcome.gain, 2 * len(draws))
    assert start.bets
    for place in (bet.place for bet in start.bets):
        found = chances(place, start.deal)
        assert [found.win, found.lose, found.split] == [
            results[place, each] for each in ("won", "lost", "split")
        ]
        assert found.edge == -gains[place]
        assert found.win + found.lose + found.split + found.stand == 1


@pytest.mark.parametrize("options", [{}, {"split": "all", "high_card_pair": "push"}])
@pytest.mark.parametrize("dealt", [27, 41, 49])
@pytest.mark.parametrize("loser_showing", [False, True])
def test_any_bet_at_any_point_of_a_deal(options, dealt, loser_showing):
    deck = random.Random(dealt).sample(DECK, 52)
    game = dealing("parlour", deck[0], **options)
    game.deal(*deck[1:dealt])
    game.play("\n".join(f"bet Ann 2 {place}" for place in PLACES))
    game.deal(*deck[dealt : dealt + loser_showing])
    check_against_the_engine(game)


@pytest.mark.parametrize("left", [("KS", "2D", "7C"), ("KS", "KD", "7C")])
def test_a_call(left):
    game = dealing()
    deal_until_left(game, *left)
    game.play("call Ann 2 K 7\ncall Ann 2 7 K")
    check_against_the_engine(game)


def test_a_case_is_an_even_bet():
    game = dealing(soda_card="9S")
    game.deal("9H", "9D")
    found = chances(place_of("9"), game.state.deal)
    assert (found.win, found.lose, found.split, found.edge) == (Fraction(1, 49), Fraction(1, 49), 0, 0)


def test_a_hidden_soda_counts_as_unseen():
    game = Game(soda="hidden")
    game.play("new\ndeal 9S")
    assert chances(place_of("9"), game.state.deal) == chances(place_of("K"), game.state.deal)


def test_a_call_has_no_chances_before_the_last_turn():
    with pytest.raises(FaroError, match="cannot be called now"):
        chances(place_of("K>2"), dealing().state.deal)
