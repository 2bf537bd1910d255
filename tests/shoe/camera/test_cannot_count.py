"""The camera knows when it cannot count. The aiming page and the table then say the same thing."""

import logging
import re
from itertools import cycle

import cv2
import numpy as np
import pytest

from faro_table.shoe.camera.reporter import CANNOT_COUNT
from faro_table.sim.camera_scene import Mount
from faro_table.table.orders import Dismiss
from faro_table.vision import quality
from faro_table.vision.recognizer import Reading, Recognizer
from tests.filming import Dealer, art


def through(dealer, spoil):
    """Every later frame is spoilt on its way to the shoe."""
    dealer.film = lambda pictures: Dealer.film(dealer, map(spoil, pictures))


def tiny(picture):
    return cv2.resize(picture, (128, 96), interpolation=cv2.INTER_AREA)


def grainy(picture, random=np.random.default_rng(0)):  # noqa: B008
    small = cv2.resize(picture, (320, 240), interpolation=cv2.INTER_AREA) // 3
    return (small + random.normal(0, 18, (240, 320, 1))).clip(0, 255).astype(np.uint8)


def beside(name):
    def spoil(picture):
        picture[100:345, :175] = cv2.resize(art(name), (175, 245), interpolation=cv2.INTER_AREA) * 0.85
        return picture

    return spoil


def health(table):
    return table.desk["devices"]["shoe"]


@pytest.mark.parametrize(
    ("spoil", "flaw"),
    [
        (lambda picture: picture // 6, quality.DIM),
        (tiny, quality.SMALL),
        (grainy, quality.NOISY),
        (lambda picture: cv2.GaussianBlur(tiny(picture), (0, 0), 2).repeat(4, 0).repeat(4, 1), None),
    ],
    ids=["dim", "tiny", "grainy", "tiny and enlarged"],
)
def test_a_like_card_that_a_poor_picture_hides_holds_the_table(table, tmp_path, spoil, flaw):
    dealer = Dealer(table, tmp_path, Mount(fps=10))
    through(dealer, spoil)
    dealer.new_deal()
    for name, seconds in (("2S", 3), ("2C", 0.5), ("9D", 1.2)):
        dealer.load(name, seconds)
    assert dealer.cards in ("", "2S", "2") and CANNOT_COUNT in dealer.hold["reason"]
    assert not health(table)["ok"] and dealer.shoe.advice()
    if flaw:
        assert flaw in dealer.hold["reason"] and flaw == health(table)["message"] == dealer.shoe.advice()[0]


def test_a_good_picture_is_called_good_and_costs_no_hold(dealer, table):
    dealer.begin("2S")
    dealer.slide("2C KD")
    dealer.film(dealer.scene.reach(4))
    dealer.slide("AH")
    assert (dealer.cards, dealer.hold) == ("2S 2C KD AH", None)
    assert (dealer.shoe.advice(), health(table)["ok"]) == ([], True)


@pytest.mark.parametrize("drawn_in_the_gloom", [False, True])
def test_a_lamp_that_fails_for_a_while_holds_only_if_the_card_has_changed(dealer, table, drawn_in_the_gloom):
    dealer.begin("3H")
    through(dealer, lambda picture: picture // 6)
    dealer.wait(1)
    through(dealer, lambda picture: picture)
    if not drawn_in_the_gloom:
        dealer.wait(0.5)
    dealer.load("9D")
    assert bool(dealer.hold) == drawn_in_the_gloom
    if dealer.hold:
        table.submit(Dismiss())
    dealer.slide("QS")
    assert (dealer.cards, dealer.hold, health(table)["ok"]) == ("3H 9D QS", None, True)


@pytest.mark.parametrize("kept", [[1, 0, 0, 0], [1] * 9 + [0] * 4 + [1] + [0] * 4], ids=["slow", "in bursts"])
def test_too_few_frames_hold_the_table_although_no_single_gap_is_long(table, tmp_path, kept):
    dealer, keep = Dealer(table, tmp_path, Mount(fps=30)), cycle(kept)

    def film(pictures):
        for picture in pictures:
            if next(keep):
                Dealer.film(dealer, [picture])
            else:
                dealer.now += 1 / 30

    dealer.begin("3H")
    dealer.film = film
    dealer.wait(1)
    dealer.film(dealer.scene.slide(art("QS"), seconds=0.8))
    dealer.wait(1)
    assert dealer.cards == "3H" and quality.TOO_SLOW in dealer.hold["reason"]
    assert dealer.shoe.advice() == [quality.TOO_SLOW]


def test_a_view_with_no_pip_cannot_tell_a_split_from_one_card(table, tmp_path):
    def letter(name):
        height, width = art(name).shape[:2]
        corner = cv2.resize(art(name)[: height // 8, : width // 6], (130, 140))
        return [cv2.copyMakeBorder(corner, 20, 20, 40, 10, cv2.BORDER_CONSTANT, value=(70, 60, 60))] * 15

    dealer = Dealer(table, tmp_path, Mount(fps=10))
    dealer.new_deal()
    dealer.film(letter("6H") + letter("6D") + letter("9C"))
    assert quality.NO_PIP in dealer.hold["reason"] and dealer.shoe.advice()[0] == quality.NO_PIP


def test_a_second_card_in_view_gets_no_answer_although_the_first_lies_in_its_usual_place(dealer, table):
    dealer.begin("3H")
    through(dealer, beside("KC"))
    dealer.slide("9D", seconds=1.2)
    assert dealer.cards == "3H" and quality.TWO_CARDS in dealer.hold["reason"]
    assert (dealer.shoe.latest.reading.answer, dealer.shoe.advice()[0]) == (None, quality.TWO_CARDS)
    table.play("deal 9")
    table.submit(Dismiss())
    through(dealer, lambda picture: picture)
    dealer.wait(1)
    if dealer.hold:
        table.submit(Dismiss())
    dealer.slide("QS")
    assert ([name[0] for name in dealer.cards.split()], dealer.hold) == (["3", "9", "Q"], None)


def test_a_cards_age_runs_from_its_slide(dealer, monkeypatch):
    dealer.begin("3H")
    dealer.slide("QS")
    monkeypatch.setattr(Recognizer, "read", lambda *_: Reading())
    dealer.slide("9D", seconds=1.2)
    soda, read, unread = dealer.ages
    assert soda == 0 and 0.4 < read < 0.7 and 1.1 < unread < 1.4


def test_each_decision_is_logged_once_with_its_reason_and_names_no_card(dealer, caplog):
    with caplog.at_level(logging.INFO, "faro_table.vision"):
        dealer.begin("3H")
        dealer.slide("QS 8S? 9D", seconds=0.5)
    lines = [record.message for record in caplog.records if record.name.startswith("faro_table.vision")]
    cards = [line for line in lines if line.startswith("A card at")]
    assert len(cards) == 4 and len(lines) < 8
    assert "first card" in cards[0] and "was not read" in cards[2] and "went again" in cards[2]
    assert not re.search(r"\b(3H|QS|9D|three|queen|nine|hearts|spades)\b", " ".join(lines))
