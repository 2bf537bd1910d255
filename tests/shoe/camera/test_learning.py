"""The camera learns from the record, and unlearns with it. A card ending in `?` cannot be read."""

import shutil
from pathlib import Path

import pytest

from faro_table.game.cards import DECK, Rank
from faro_table.shoe.camera import learner
from faro_table.shoe.camera.aim import Region
from faro_table.shoe.camera.settings import CameraSettings
from faro_table.shoe.camera.shoe import FLIPPED, CameraShoe
from faro_table.sim.camera_scene import Mount
from faro_table.vision.recognizer import Reading
from faro_table.vision.taught import save_deck
from tests.filming import Dealer, corner, period_deck, photo
from tools.bench.learning import two_deals

FIXTURES = Path(__file__).parents[2] / "fixtures"


@pytest.fixture
def dealer(table, tmp_path):
    dealer = Dealer(table, tmp_path, Mount(fps=10))
    dealer.follow_the_record()
    return dealer


@pytest.fixture
def named(dealer, table):
    """The eight of spades has been held, and named by its rank."""
    dealer.begin("3H")
    dealer.slide("8S?", seconds=1.3)
    assert dealer.hold
    table.play("deal 8")
    dealer.wait(0.3)
    return dealer


def opinion(dealer, name):
    dealer.wait(0.5)
    return dealer.shoe.learner.second_opinion(photo(name, seed=5), Reading()).rank


def test_a_reader_that_names_nothing_needs_help_once_for_each_rank_and_none_in_the_second_deal():
    shots = {card: [corner(str(card)), corner(str(card), seed=1)] for card in DECK}
    first, second = two_deals(shots, blind=1, seed=1)
    assert first["holds"] <= 15
    assert (first["wrong"], second["holds"], second["wrong"]) == (0, 0, 0)


def test_a_card_named_in_one_deal_is_dealt_in_the_next_even_after_a_restart(named, table):
    table.play("void")
    table.restart()
    named.restart()
    named.empty()
    named.follow_the_record()
    named.begin("KD")
    named.slide("8S? 9D", seconds=0.7)
    assert (named.cards, named.hold) == ("KD 8 9D", None)
    named.slide("7S?", seconds=1.3)
    assert named.hold


@pytest.mark.parametrize(
    ("script", "rank"),
    [("undo", None), ("fix 2 9", Rank.NINE), ("fix 2 9; undo", Rank.EIGHT), ("remove 2", None)],
)
@pytest.mark.parametrize("restart", [False, True])
def test_what_was_learnt_follows_the_record(named, table, script, rank, restart):
    if restart:
        named.restart()
    table.play(script)
    if restart:
        named.follow_the_record()
    assert opinion(named, "8S?") is rank


def test_an_example_is_used_whatever_cards_are_left(named, table):
    table.play("deal 8H 8D 8C 2S")
    assert opinion(named, "8S?") is Rank.EIGHT


def test_a_misreading_that_was_corrected_is_held_the_next_time(dealer, table):
    dealer.begin("3H")
    dealer.slide("6D")
    table.play("fix 2 8D; void")
    dealer.empty()
    dealer.begin("KD")
    dealer.slide("6D", seconds=1.3)
    assert (dealer.cards, len(dealer.hold["guesses"])) == ("KD", 2)


def test_a_hidden_soda_is_no_example(dealer, table):
    table.play("rules classic soda=hidden")
    dealer.begin("3H")
    dealer.slide("9D")
    assert dealer.shoe.learner.counts == {Rank.NINE: 1}


def test_an_unread_hock_is_learnt_as_the_rank_that_is_left(dealer, table):
    dealer.new_deal()
    table.play("deal " + " ".join(map(str, DECK[:50])))
    table.restart()  # so that the shoe's reads are not taken for late ones
    dealer.follow_the_record()
    dealer.load("QC?", seconds=1.3)
    table.play("deal Q")
    dealer.slide("KC?", seconds=1.3)
    assert opinion(dealer, "KC?") is Rank.KING


@pytest.mark.parametrize("change", ["forget", "indices", "taught"])
def test_another_deck_begins_afresh(named, tmp_path, change):
    if change == "forget":
        named.shoe.learner.forget()
    if change == "taught":
        save_deck(period_deck(), tmp_path / "camera" / "taught.deck")
    named.shoe = CameraShoe(CameraSettings(indices="de" if change == "indices" else "en"), tmp_path)
    named.follow_the_record()
    assert (opinion(named, "8S?"), named.shoe.learner.counts) == (None, {})


def test_only_the_newest_pictures_are_kept(dealer, table, tmp_path, monkeypatch):
    monkeypatch.setattr(learner, "MAX_OF_A_RANK", 2)
    monkeypatch.setattr(learner, "MAX_OFF_RECORD", 1)
    dealer.begin("3H")
    dealer.slide("3S 3D 3C")
    assert dealer.shoe.learner.counts == {Rank.THREE: 2}
    table.play("void")
    dealer.slide("4S 5S")
    assert len(list((tmp_path / "camera" / "learnt").glob("*.jpg"))) == 1


@pytest.mark.parametrize("damaged", ["*.jpg", "learnt.json"])
def test_a_damaged_file_costs_only_what_was_learnt(named, tmp_path, damaged):
    for path in (tmp_path / "camera" / "learnt").glob(damaged):
        path.write_bytes(path.read_bytes()[:40])
    named.restart()
    assert opinion(named, "8S?") is None


def test_cards_are_dealt_when_nothing_can_be_kept(dealer, tmp_path):
    (tmp_path / "camera").mkdir(exist_ok=True)
    (tmp_path / "camera" / "learnt").write_text("in the way")
    dealer.begin("3H")
    dealer.slide("9D")
    assert dealer.cards == "3H 9D"


def test_what_was_learnt_in_format_1_is_still_used(dealer, tmp_path):
    shutil.copytree(FIXTURES / "learnt-format-1", tmp_path / "camera" / "learnt", dirs_exist_ok=True)
    dealer.restart()
    assert opinion(dealer, "8S?") is Rank.EIGHT


def test_a_mirror_image_is_noticed_and_flipped_for_good(dealer):
    dealer.shoe.aim(Region(left=0.1, right=0.8))
    film = dealer.film
    dealer.film = lambda pictures: film(picture[:, ::-1].copy() for picture in pictures)
    dealer.load("4H", seconds=3)
    assert FLIPPED in dealer.notices
    dealer.restart()
    dealer.begin("4H")
    dealer.slide("2S 5D")
    assert (dealer.cards, dealer.shoe.region.right) == ("4H 2S 5D", 0.9)


def test_an_aim_in_format_2_still_opens(tmp_path):
    (tmp_path / "camera").mkdir()
    shutil.copy(FIXTURES / "aim-format-2.json", tmp_path / "camera" / "aim.json")
    shoe = CameraShoe(CameraSettings(), tmp_path)
    assert (shoe.mirrored, shoe.region) == (True, Region(left=0.2, right=0.9))
