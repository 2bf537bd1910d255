import cv2
import numpy as np
import pytest

from faro_table.errors import Unavailable
from faro_table.game.cards import DECK, Card, Rank
from faro_table.vision.network import MODEL
from faro_table.vision.recognizer import Reading, Recognizer
from tests.vision.snapshots import BAIZE, corner, face, kit, on_baize
from tools.train import faces
from tools.train.dice import Dice


@pytest.fixture(scope="module")
def read():
    return Recognizer().read


def test_every_card_is_read_at_any_angle(read):
    named = [read(on_baize(face(card), angle=37 * number)).card for number, card in enumerate(DECK)]
    assert named == list(DECK)


@pytest.mark.parametrize("quarters", range(4))
@pytest.mark.parametrize("card", ["6D", "9D", "6S", "9C", "10H", "QS"])
def test_a_corner_is_read_at_any_quarter_turn(read, card, quarters):
    assert str(read(np.rot90(corner(face(card)), quarters)).card) == card


@pytest.mark.parametrize("light", [(0.25, 0.25, 0.25), (1, 0.6, 1), (0.45, 0.8, 1), (1, 0.9, 0.55)])
def test_dim_or_coloured_light_changes_nothing(read, light):
    for card in ("4H", "4S", "8D", "8C"):
        assert str(read((on_baize(face(card)) * light).astype(np.uint8)).card) == card


@pytest.mark.parametrize(("scale", "size"), [(0.5, (320, 240)), (6, (4000, 3000)), (1, (4000, 3000))])
def test_a_card_is_found_large_or_small(read, scale, size):
    assert str(read(on_baize(face("7C"), angle=20, scale=scale, size=size)).card) == "7C"


def test_a_card_blurred_past_reading_is_never_misread(read):
    named = []
    for card in DECK[::5]:
        for blur in (1, 3, 4, 5, 7, 12):
            named.append(read(cv2.GaussianBlur(on_baize(face(card)), (0, 0), blur)).answer)
            assert named[-1] in (card, Card(card.rank), None)
    assert any(named) and not all(named)


@pytest.mark.parametrize("kind", [faces.back, faces.written_back, faces.joker])
def test_backs_and_jokers_get_no_answer(read, kind):
    assert not any(read(on_baize(kind(kit(), Dice(str(n))), angle=45 * n)).rank for n in range(8))


def test_a_card_with_its_corners_covered_gets_no_answer(read):
    covered = face("8S")
    for index in covered.corners:
        cv2.circle(covered.picture, (int(index.rank.real), int(index.rank.imag)), 40, (120, 150, 210), -1)
    assert read(on_baize(covered)).rank is None


@pytest.mark.parametrize("pair", [("KH", "5S"), ("6D", "9D"), ("AS", "AC")])
def test_two_different_cards_get_no_answer_but_both_are_offered(read, pair):
    reading = read(on_baize(*map(face, pair)))
    assert reading.rank is None and reading.conflict
    assert {str(guess.card) for guess in reading.guesses[:2]} == set(pair)


def test_a_second_card_is_noticed_though_it_lies_further_from_the_camera(read):
    near = on_baize(face("3D"), scale=1.2, size=(500, 560))
    far = on_baize(face("10S"), scale=0.7, angle=30, size=(500, 560))
    assert read(near).rank
    assert read(np.hstack([near, far])).conflict


@pytest.mark.parametrize("size", [(1, 1), (1, 3000), (3000, 2), (17, 9), (480, 640)])
def test_a_picture_of_nothing_of_any_shape_gets_no_answer(read, size):
    noise = np.random.default_rng(0).integers(0, 256, (*size, 3), np.uint8)
    for picture in (noise, np.zeros_like(noise), np.full_like(noise, 255)):
        assert read(picture).rank is None


def test_the_next_card_is_read_where_the_last_one_lay(read):
    first, second = face("3H"), face("JC")
    where = read(on_baize(first)).where
    shift = (
        first.corners[0].rank
        - second.corners[0].rank
        + (second.picture.shape[1] - first.picture.shape[1]) / 2
    )
    next_frame = np.roll(on_baize(second), (round(shift.imag), round(shift.real)), (0, 1))
    assert read(next_frame, where, search=False).card == Card.parse("JC")


def test_a_stale_hint_only_costs_time(read):
    where = read(on_baize(face("3H"))).where
    moved = on_baize(face("JC"), angle=90, scale=0.7)
    assert read(moved, where, search=False).card is None
    assert read(moved, where).card == Card.parse("JC")
    assert read(np.full((40, 40, 3), BAIZE, np.uint8), where).card is None


COURTS = {"en": "JQK", "de": "BDK", "da": "BDK", "nl": "BVH", "fr": "VDR"}


@pytest.mark.parametrize("indices", COURTS)
def test_a_court_letter_is_read_as_the_named_deck_means_it_or_not_at_all(indices):
    read, courts = Recognizer(indices=indices).read, dict(zip(COURTS[indices], "JQK", strict=True))
    ranks = courts | {"A": "A"} | ({"1": "A"} if indices == "fr" else {})
    for letter, suit in zip("JQKBDVHR1A", "SHDCSHDCSH", strict=True):
        reading = read(on_baize(face(f"K{suit}", letter=letter), angle=15))
        assert reading.card == (Card.parse(ranks[letter] + suit) if letter in ranks else None)
        assert reading.foreign == (letter not in ranks)


def test_a_mirrored_card_is_never_misread(read):
    for card in DECK[::2]:
        for picture in (on_baize(face(card), angle=30), corner(face(card))):
            assert read(cv2.flip(picture, 1)).answer in (None, card, Card(card.rank))


def test_a_mirror_image_is_told_from_a_true_one_where_that_can_be_done():
    is_mirrored = Recognizer().is_mirrored
    for card in ("2S", "5H", "7D", "KC"):
        picture = on_baize(face(card))
        assert [is_mirrored(each) for each in (picture, picture[:, ::-1], picture[::-1])] == [
            False,
            True,
            True,
        ]
    assert is_mirrored(on_baize(face("AS"))) is None and is_mirrored(on_baize()) is None


def test_a_corner_is_read_through_a_window_by_a_blue_lamp_with_a_shadow_on_its_rank(read):
    for card in DECK[::4]:
        shown = face(card)
        seen = _round_the_index(shown, 6).astype(float)
        seen[: len(seen) // 4] *= 0.5
        seen = np.pad(seen * (0.7, 0.9, 0.55), ((25, 25), (25, 25), (0, 0))) + np.array([70, 15, 0])
        assert read(cv2.GaussianBlur(seen.astype(np.uint8), (0, 0), 1.2)).rank is card.rank


def test_a_grey_index_that_fills_the_picture_is_read(read):
    for card in DECK[::4]:
        grey = cv2.cvtColor(_round_the_index(face(card), 1), cv2.COLOR_BGR2GRAY)
        assert read(cv2.merge([grey] * 3)).answer in (card, Card(card.rank))


def _round_the_index(shown, margin):
    ink = np.concatenate(shown.corners[0][2:])
    rows, columns = (
        slice(max(int(at.min()) - margin, 0), int(at.max()) + margin + 2) for at in (ink.imag, ink.real)
    )
    return cv2.resize(shown.picture[rows, columns], None, fx=2.5, fy=2.5, interpolation=cv2.INTER_CUBIC)


def test_a_pip_that_is_cut_by_the_frame_still_leaves_the_rank(read):
    for card in map(Card.parse, ("7D", "QS", "4C", "6H")):
        shown = face(card)
        cut = round(np.quantile(shown.corners[0].pip_ink.imag, 0.75))
        assert read(shown.picture[:cut, :110]).answer in (card, Card(card.rank))


@pytest.mark.parametrize("angle", [0, 0.5, 1.3, 2.4])
def test_faint_ink_is_read_under_narrow_bands_of_shadow(read, angle):
    clear = corner(face("6H")) // 2 + 100
    rows, columns = np.indices(clear.shape[:2])
    shadow = (rows * np.cos(angle) + columns * np.sin(angle)) % 56 < 26
    banded = (clear * cv2.blur(np.where(shadow, 0.4, 1), (3, 3))[..., None]).astype(np.uint8)
    assert read(banded).rank is read(banded, read(clear).where, search=False).rank is Rank.SIX


def test_the_outline_goes_round_the_index(read):
    shown = face("5D")
    outlines = [place.corners().astype(np.float32) for place in read(shown.picture).where]
    assert len(outlines) == 2
    for outline in outlines:
        assert any(
            all(
                cv2.pointPolygonTest(outline, (at.real, at.imag), False) > 0 for at in (index.rank, index.pip)
            )
            for index in shown.corners
        )


def test_the_model_is_at_most_two_megabytes():
    assert 0 < sum(file.stat().st_size for file in MODEL.iterdir()) <= 2_000_000


def test_a_damaged_model_is_named(tmp_path):
    (tmp_path / "scout.onnx").write_bytes((MODEL / "scout.onnx").read_bytes()[:999])
    with pytest.raises(Unavailable, match=r"scout\.onnx is missing or damaged"):
        Recognizer(tmp_path)


@pytest.mark.parametrize(("lifted", "answer"), [("9D", "9D"), ("QD", None), (None, "9")])
def test_a_rank_read_under_bands_of_shadow_is_checked_without_them(monkeypatch, lifted, answer):
    """The networks are left out: which pictures they misread changes with each training."""
    readings = [Reading(rank=Rank.NINE), Reading(lifted and Card.parse(lifted))]
    monkeypatch.setattr(Recognizer, "_read", lambda *_: readings.pop(0))
    rows = np.indices((200, 200, 3))[0]
    banded = np.where(rows % 56 < 26, 90, 220).astype(np.uint8)
    assert Recognizer().read(banded).answer == (answer and Card.parse(answer))
    assert not readings
