"""Decks with no corner index."""

import json
from pathlib import Path
from random import Random

import cv2
import numpy as np
import pytest

from faro_table.errors import Malformed, Refused
from faro_table.game.cards import DECK, Card
from faro_table.sim.camera_art import Pattern, face
from faro_table.sim.camera_scene import Mount, Scene
from faro_table.vision.face_match import FaceInk, KnownFace, KnownFaces
from faro_table.vision.outline import FACE
from faro_table.vision.recognizer import Reading, Recognizer
from faro_table.vision.taught import TaughtDeck, TaughtReader, learn, load_deck
from tests.filming import art, period_deck, photo

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1.deck"


@pytest.fixture(scope="module")
def recognizer():
    return Recognizer()


@pytest.fixture(scope="module")
def reader(recognizer):
    return TaughtReader(period_deck(), recognizer)


def test_every_card_is_read_at_any_turn_and_in_any_light(reader):
    rng = Random(3)
    assert [reader.read(photo(f"{card}?", Mount.random(rng))).card for card in DECK] == list(DECK)


@pytest.mark.parametrize("name", ["back", None])
def test_a_back_or_an_empty_box_gets_no_answer(reader, name):
    assert reader.read(photo(name)).card is None


@pytest.mark.parametrize("name", ["7S", "4D", "AC", "QH"])
def test_a_card_that_was_never_taught_is_not_taken_for_one_that_was(recognizer, name):
    faces = {card: face for card, face in period_deck().faces.items() if str(card) != name}
    assert TaughtReader(TaughtDeck(faces, False), recognizer).read(photo(f"{name}?")).card is None


@pytest.mark.parametrize(("card", "band"), [("7H", slice(150, 215)), ("AD", slice(190, 290))])
def test_a_band_of_shadow_is_seen_through_even_if_it_covers_all_the_ink(reader, card, band):
    picture = photo(f"{card}?")
    picture[band] //= 2
    assert str(reader.read(picture).card) == card


def test_two_different_cards_get_no_answer(reader):
    reading = reader.read(np.hstack([photo("7S?"), photo("KD?")]))
    assert (reading.card, reading.conflict) == (None, True)


def test_a_finger_is_read_past_unless_it_hides_the_pip_that_matters(reader):
    assert str(reader.read(photo("5H?")).card) == "5H"
    beside = cv2.line(photo("5H?"), (430, 240), (640, 240), (100, 130, 190), 56)
    over = cv2.line(photo("5H?"), (315, 240), (640, 240), (100, 130, 190), 70)
    assert str(reader.read(beside, ()).card) == "5H"
    assert reader.read(over, ()).card is None


def test_teaching_an_ordinary_deck_loses_no_answer(recognizer):
    deck = learn([(card, photo(str(card))) for card in DECK[:13]], recognizer)
    taught = TaughtReader(deck, recognizer)
    corner, untaught = photo("9S")[30:200, 150:300], photo("KD")
    for picture, name in [(photo("2S", Mount(turn=70)), "2S"), (corner, "9S"), (untaught, "KD")]:
        assert taught.read(picture).card == recognizer.read(picture).card == Card.parse(name)


def test_small_spades_are_told_from_small_clubs(recognizer):
    scene, cards = Scene(Mount()), [Card.parse(name) for name in ("2S", "2C", "8S", "8C")]

    def shown(card):
        scene.show(face(card, Pattern(indexed=False, pip=36)))
        return next(scene.rest(1))

    reader = TaughtReader(learn([(card, shown(card)) for card in cards], recognizer), recognizer)
    assert [reader.read(shown(card)).card for card in cards] == cards


def test_one_picture_under_two_names_is_refused(recognizer):
    with pytest.raises(Refused, match=r"of spades and the .* of spades look the same"):
        learn([(Card.parse("5S"), photo("5S?")), (Card.parse("6S"), photo("5S?", seed=1))], recognizer)


def test_a_picture_of_no_card_is_refused(recognizer):
    with pytest.raises(Refused, match="six of spades shows no whole card"):
        learn([(Card.parse("5S"), photo("5S?")), (Card.parse("6S"), photo(None))], recognizer)


def test_a_deck_saved_in_format_1_still_reads(recognizer):
    reader = TaughtReader(load_deck(FORMAT_1), recognizer)
    names = ["5S", "5C", "4D", "QH"]
    assert [str(reader.read(photo(f"{name}?", Mount(turn=185))).card) for name in names] == names


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"format": 2}, "newer Faro Table"),
        ({"kind": "something else"}, "not a whole taught deck"),
        ({"faces": {}}, "not a whole taught deck"),
        ({"faces": {"5S": "AAAA"}}, "damaged"),
    ],
)
def test_a_bad_deck_file_is_explained(tmp_path, change, words):
    (tmp_path / "bad.deck").write_text(json.dumps(json.loads(FORMAT_1.read_text()) | change))
    with pytest.raises(Malformed, match=words):
        load_deck(tmp_path / "bad.deck")


class Blind:
    def read(self, picture, hint=None):
        return Reading()


def test_bare_paper_is_not_the_card_whose_ink_is_all_hidden(recognizer):
    faces = {card: period_deck().faces[card] for card in map(Card.parse, ("2S", "2C"))}
    picture = cv2.resize(art("2S?"), FACE, interpolation=cv2.INTER_AREA)
    picture[:52] = picture[-52:] = (100, 130, 190)
    cv2.circle(picture, (20, 84), 3, (30, 30, 30), -1)
    assert not KnownFaces((c, KnownFace.of(f)) for c, f in faces.items()).compare(FaceInk.of(picture)).fits


def test_a_deck_taught_from_corners_is_read_by_its_indices_alone():
    """Such a picture may hold only a pip, which other cards have too."""
    corners = {card: cv2.resize(art(str(card))[:330, :240], FACE) for card in map(Card.parse, ("4C", "4S"))}
    reader = TaughtReader(TaughtDeck(corners, indexed=True), Blind())
    assert reader.read(corners[Card.parse("4C")]).answer is None


@pytest.mark.parametrize("margin", [0, -8, 60], ids=["tight", "cut into", "on a white lid"])
def test_scans_are_learnt_however_they_are_cropped(margin):
    def scan(card):
        picture = art(f"{card}?")
        if margin <= 0:
            return picture[-margin : 700 + margin, -margin : 500 + margin]
        edged = cv2.copyMakeBorder(picture, *[4] * 4, cv2.BORDER_CONSTANT, value=(150, 150, 150))
        return cv2.copyMakeBorder(edged, *[margin] * 4, cv2.BORDER_CONSTANT, value=(235, 235, 235))

    cards = [Card.parse(name) for name in ("AD", "AH", "9D", "9H", "7C", "7S", "QS")]
    reader = TaughtReader(learn([(card, scan(card)) for card in cards], Blind()), Blind())
    assert [reader.read(photo(f"{card}?")).card for card in cards] == cards
