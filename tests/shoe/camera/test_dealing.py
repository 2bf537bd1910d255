"""Video in, each dealt card out exactly once."""

from dataclasses import replace
from random import Random

import cv2
import numpy as np
import pytest

from faro_table.game.cards import Card
from faro_table.shoe.camera.aim import Region
from faro_table.shoe.camera.picture_store import find_picture
from faro_table.shoe.camera.reporter import LOST_SIGHT, UNREAD
from faro_table.sim.camera_scene import Mount
from faro_table.table.orders import Dismiss
from faro_table.vision.recognizer import Reading, Recognizer
from faro_table.vision.taught import save_deck
from tests.filming import Dealer, art, period_deck
from tools.bench.camera_deals import one_deal, score


@pytest.mark.parametrize("seed", [1, 105], ids=["any deal", "three courts running"])
def test_a_whole_deal_of_quick_losers_is_read_once_each(seed):
    dealt, heard = one_deal(seed, period=False, times=[])
    unlike = [(card, read) for card, read in zip(dealt, heard, strict=True) if read != card]
    assert len(unlike) <= 1 and all(read == Card(card.rank) for card, read in unlike)  # only its suit unsure


def test_the_benchmark_counts_each_kind_of_fault():
    a, b, c, d, e, f, g = (Card.parse(f"{rank}S") for rank in "2345678")
    assert +score([a, b, c, d, e, f], [a, a, b, None, d, f]) == {
        "right": 4,
        "doubled": 1,
        "held": 1,
        "missed": 1,
    }
    assert +score([a, b, c], [a, g, c]) == {"right": 2, "wrong": 1}
    assert +score([a, b], [Card(a.rank), Card.parse("3H")]) == {"right": 1, "wrong": 1}


@pytest.mark.parametrize("fps", [10, 30])
def test_a_loser_that_shows_for_a_third_of_a_second_is_caught(table, tmp_path, fps):
    dealer = Dealer(table, tmp_path, Mount(fps=fps))
    dealer.begin("3H")
    dealer.slide("QS 9D", seconds=1 / 3)
    assert dealer.cards == "3H QS 9D"


def test_a_winner_that_lies_for_a_minute_under_passing_hands_is_read_once(table, tmp_path):
    dealer = Dealer(table, tmp_path, Mount(fps=10))
    dealer.begin("3H")
    dealer.slide("QS 9D")
    seq = table.view["seq"]
    for seconds in (0.5, 1, 2, 6):
        dealer.film(dealer.scene.reach(seconds))
        dealer.wait(13)
    assert (dealer.cards, table.view["seq"], dealer.hold) == ("3H QS 9D", seq, None)


@pytest.mark.parametrize("pause", [0.4, 3])
def test_a_slide_that_stops_half_way_is_no_card(dealer, pause):
    dealer.begin("8H")
    dealer.slide("10S KD 6C", pause=pause)
    assert (dealer.cards, dealer.hold) == ("8H 10S KD 6C", None)


def test_cards_of_one_rank_are_told_apart_even_with_no_slide_between(dealer):
    dealer.begin("5S")
    for name in ("5C", "5H", "5D"):
        dealer.load(name)
    assert dealer.cards == "5S 5C 5H 5D"


def test_an_unreadable_loser_holds_the_table_and_the_winner_waits_behind_it(dealer, table, tmp_path):
    dealer.begin("3H")
    dealer.slide("8S? 9D", seconds=1 / 3)
    assert (dealer.cards, dealer.hold["reason"]) == ("3H", UNREAD)
    picture = cv2.imdecode(np.frombuffer(find_picture(tmp_path, dealer.hold["picture"]), np.uint8), 1)
    assert picture.shape == (240, 320, 3)
    table.play("deal 8S")
    assert dealer.cards == "3H 8S 9D"


def test_two_unreadable_cards_are_two_holds(dealer, table):
    dealer.begin("3H")
    dealer.slide("8S? 4D?", seconds=1 / 3)
    dealer.wait(5)
    table.play("deal 8S")
    assert dealer.hold
    table.play("deal 4D")
    dealer.slide("KC")
    assert (dealer.cards, dealer.hold) == ("3H 8S 4D KC", None)


def test_a_held_card_that_becomes_readable_is_not_dealt_again(dealer, table, monkeypatch):
    dealer.begin("3H")
    dealer.film(dealer.scene.slide(art("8S")))
    with monkeypatch.context() as patch:
        patch.setattr(Recognizer, "read", lambda *_: Reading())
        dealer.film(cv2.GaussianBlur(picture, (0, 0), 7) for picture in dealer.scene.rest(2.5))
    assert dealer.hold
    dealer.wait(1.5)
    assert "now looks like the eight of spades" in dealer.notices
    table.play("deal 8S")
    dealer.slide("9D")
    assert (dealer.cards, dealer.hold) == ("3H 8S 9D", None)


def test_a_card_dealt_earlier_is_not_bent_into_an_unseen_one(dealer):
    dealer.begin("3H")
    dealer.slide("QS 3H")
    assert dealer.cards == "3H QS"
    assert "three of hearts" in dealer.hold["reason"]


def test_a_misreading_as_the_card_before_does_not_pass_for_a_repeat(table, tmp_path, monkeypatch):
    read = Recognizer.read

    def sixes_for_tens(self, *args):
        reading = read(self, *args)
        return replace(reading, card=Card.parse("6S")) if str(reading.card) == "10S" else reading

    monkeypatch.setattr(Recognizer, "read", sixes_for_tens)
    dealer = Dealer(table, tmp_path)
    dealer.begin("6S")
    dealer.slide("10S 9D")
    assert (dealer.cards, dealer.hold["reason"]) == ("6S", UNREAD)


def test_a_new_card_after_lost_frames_is_a_question(dealer):
    dealer.begin("3H")
    dealer.now += 1
    dealer.load("9D")
    assert (dealer.cards, dealer.hold["reason"], dealer.hold["guesses"]) == ("3H", LOST_SIGHT, ["9D"])


@pytest.mark.parametrize("seconds", [1, 30])
def test_the_same_card_after_lost_frames_changes_nothing(dealer, seconds):
    dealer.begin("3H")
    dealer.now += seconds
    dealer.wait(0.5)
    dealer.slide("QS")
    assert (dealer.cards, dealer.hold) == ("3H QS", None)


def test_a_nudged_camera_or_a_dimmed_lamp_makes_no_card(dealer):
    dealer.begin("7H")
    dealer.film(np.roll(picture, (14, 25), (0, 1)) for picture in dealer.scene.rest(3))
    dealer.film(picture // 2 for picture in dealer.scene.rest(5))
    dealer.wait(1)
    dealer.slide("QS")
    assert (dealer.cards, dealer.hold) == ("7H QS", None)


def test_a_shaking_camera_still_reads(dealer):
    rng = Random(0)
    film = dealer.film
    dealer.film = lambda frames: film(
        np.roll(f, (rng.randint(-9, 9), rng.randint(-9, 9)), (0, 1)) for f in frames
    )
    dealer.new_deal()
    dealer.load("3H", 2)
    dealer.slide("QS 9D", seconds=1.5)
    assert (dealer.cards, dealer.hold) == ("3H QS 9D", None)


def test_only_the_region_is_watched_and_it_is_remembered(dealer):
    dealer.shoe.aim(Region(left=0.2, right=0.8))
    dealer.restart()
    film, pile = dealer.film, cv2.resize(art("KC"), (120, 168), interpolation=cv2.INTER_AREA)

    def beside_a_pile(frames):
        for frame in frames:
            frame[100:268, :120] = pile
            yield frame

    dealer.film = lambda frames: film(beside_a_pile(frames))
    dealer.begin("3H")
    dealer.slide("QS")
    assert (dealer.cards, dealer.shoe.region.left) == ("3H QS", 0.2)


def test_a_taught_deck_is_dealt_like_any_other(table, tmp_path):
    save_deck(period_deck(), tmp_path / "period.deck")
    dealer = Dealer(table, tmp_path, Mount(turn=184), tmp_path / "period.deck")
    dealer.begin("5S?")
    dealer.slide("5C? 4C? QD? AH?", seconds=1 / 3)
    assert (dealer.cards, dealer.hold) == ("5S 5C 4C QD AH", None)


@pytest.mark.parametrize("answer", [None, "QS", "QS 9D"])
def test_the_card_that_shows_after_lost_frames_is_dealt_once_whatever_is_entered(dealer, table, answer):
    dealer.begin("3H")
    dealer.now += 1
    dealer.load("9D")
    if answer:
        table.play(f"deal {answer}")
    table.submit(Dismiss())
    assert (dealer.cards, dealer.hold) == ("3H QS 9D" if answer else "3H 9D", None)


def test_a_box_that_is_emptied_and_loaded_again_in_mid_deal_costs_nothing(dealer):
    dealer.begin("3H")
    dealer.slide("QS")
    dealer.empty()
    dealer.load("QS")
    dealer.slide("9D")
    assert (dealer.cards, dealer.hold) == ("3H QS 9D", None)


def test_a_mirror_image_that_is_noticed_in_mid_deal_costs_one_hold(dealer, table):
    film = dealer.film
    dealer.film = lambda pictures: film(picture[:, ::-1].copy() for picture in pictures)
    dealer.begin("AH")
    dealer.slide("4S", seconds=2)
    assert (dealer.shoe.mirrored, dealer.hold["reason"]) == (True, UNREAD)
    table.play("deal 4")
    dealer.slide("5D")
    assert (dealer.cards, dealer.hold) == ("AH 4 5D", None)
