"""The aiming page, teaching on the tablet, and who may see the pictures."""

import pytest
from playwright.sync_api import expect

from faro_table.casekeeper.header import Header
from faro_table.devices.factory import Rig
from faro_table.game.cards import DECK, Rank
from faro_table.shoe.camera.picture_store import PictureStore
from faro_table.shoe.camera.settings import CameraSettings
from faro_table.shoe.camera.shoe import CameraShoe
from faro_table.sim import camera_scene
from faro_table.vision.quality import OTHER_LETTERS
from faro_table.vision.recognizer import Reading, Recognizer
from faro_table.vision.taught import TaughtDeck, save_deck
from tests.browser import LANDSCAPE, PHONE, serious_violations, small_targets
from tests.filming import Dealer, period_deck
from tests.tables import play
from tests.web.test_views import Described

expect.set_options(timeout=20_000)


class HandFed(CameraShoe):
    """Its frames come from the test's own thread."""

    def run(self, lookout, stop):
        stop.wait()


@pytest.fixture
def filmed(serve, tmp_path):
    return film(serve, tmp_path)


def film(serve, tmp_path):
    shoe = HandFed(CameraSettings(), tmp_path / "data")
    served = serve(rig=Rig(shoe, Header(None)))
    dealer = Dealer(served.table, tmp_path / "data", camera_scene.Mount(fps=10))
    dealer.shoe = shoe
    return served, dealer


def teaching(served, step, **fields):
    return served.dealer.post("/api/camera/teaching", json={"step": step, **fields})


def taken(served):
    return [card["name"] for card in served.dealer.get("/api/camera").json()["lesson"]["taken"]]


def test_pictures_are_for_the_dealer_alone(filmed):
    served, dealer = filmed
    served.play("new")
    dealer.load("3H")
    dealer.slide("8S? 9D")
    phone = served.phone("Ann")
    picture = served.table.snapshot.desk["hold"]["picture"]
    for path in ("/camera", "/api/camera", "/camera/live.jpg", f"/camera/pictures/{picture}"):
        assert [each.get(path).status_code for each in (served.dealer, phone, served.stranger)] == [
            200,
            403,
            401,
        ]
    assert picture not in served.stranger.get("/api/state").text
    assert served.dealer.get("/camera/pictures/000000009-00000000.jpg").status_code == 404


def test_the_pictures_of_reads_outlast_the_camera(serve, tmp_path):
    name = PictureStore(tmp_path / "data", 10_000).keep(b"a picture")
    assert serve().dealer.get(f"/camera/pictures/{name}").content == b"a picture"


def test_an_aim_that_cannot_be_saved_is_refused_in_words(filmed, tmp_path):
    served, dealer = filmed
    (tmp_path / "data" / "camera" / "aim.json").mkdir(parents=True)
    answer = served.dealer.post("/api/camera/region", json={"left": 0.2})
    assert "cannot be saved" in answer.json()["error"]["message"]
    assert dealer.shoe.region.left == 0


def test_a_cut_aim_is_set_aside_and_the_dealer_is_told(serve, tmp_path):
    (tmp_path / "data" / "camera").mkdir(parents=True)
    (tmp_path / "data" / "camera" / "aim.json").write_text('{"format": 1, "region": {"le')
    served, dealer = film(serve, tmp_path)
    assert "Aim it again" in str(served.table.snapshot.desk["losses"])
    assert (dealer.shoe.region.right, (tmp_path / "data" / "camera" / "aim.json").exists()) == (1, False)


@pytest.mark.parametrize("region", [{"left": 0.9}, {"left": 0.6, "right": 0.2}, {"top": -1}, {"left": "0"}])
def test_a_useless_region_is_refused(filmed, region):
    served, _ = filmed
    assert served.dealer.post("/api/camera/region", json=region).status_code == 400


def test_one_pass_through_the_box_teaches_a_period_deck(filmed, tmp_path):
    served, dealer = filmed
    teaching(served, "begin")
    dealer.wait(1)
    dealer.load("AS?", 0.8)
    dealer.film(dealer.scene.reach(3))
    dealer.wait(0.8)
    dealer.slide("2S? 3S?", 0.8, pause=1)
    assert "Show the four of spades" in teaching(served, "save").json()["error"]["message"]
    dealer.slide(" ".join(f"{card}?" for card in DECK[3:]), 0.8)
    assert served.table.snapshot.desk["notices"] == []
    saved = teaching(served, "save")
    assert saved.status_code == 200, saved.text
    assert saved.json()["deck"] == {"cards": 52, "indexed": False, "taught_here": True}

    dealer.restart()
    play(served.table, "new")
    dealer.load("9H?")
    dealer.slide("9D? KS?")
    assert served.stranger.state()["cards"] == ["9H", "9D", "KS"]
    assert teaching(served, "forget").status_code == 409
    served.play("void")
    assert teaching(served, "forget").json()["deck"] is None
    assert not (tmp_path / "data" / "camera" / "taught.deck").exists()


def test_the_aiming_page_gives_a_rank_alone_and_notices_other_letters(filmed, monkeypatch):
    served, dealer = filmed
    monkeypatch.setattr(Recognizer, "read", lambda *_: Reading(rank=Rank.SIX))
    dealer.load("6H")
    assert served.dealer.get("/api/camera").json()["card"]["face"] == "6"
    monkeypatch.setattr(Recognizer, "read", lambda *_: Reading(foreign=True))
    dealer.slide("QS")
    sight = served.dealer.get("/api/camera").json()
    assert (sight["card"], sight["advice"][0]) == (None, OTHER_LETTERS)


def test_a_wrong_card_is_taken_back(filmed):
    served, dealer = filmed
    teaching(served, "begin")
    dealer.load("AS?", 0.8)
    dealer.slide("9H?", 0.8)
    teaching(served, "back")
    dealer.film(dealer.scene.reach(1))
    dealer.wait(1)
    assert taken(served) == ["AS"]
    dealer.slide("2S?", 0.8)
    assert taken(served) == ["AS", "2S"]


def test_one_picture_of_a_lesson_is_retaken_and_the_lesson_goes_on(filmed):
    served, dealer = filmed
    teaching(served, "begin")
    dealer.load("AS?", 0.8)
    dealer.slide("9H? 3S? 4S?", 0.8)
    assert Described(served).check(teaching(served, "retake", card="2S"))["lesson"]["wanted"]["name"] == "2S"
    dealer.wait(2)
    assert taken(served) == ["AS", "3S", "4S"], "the four was taken for the deuce"
    dealer.load("2S?", 0.8)
    dealer.slide("4S?", 2)
    assert taken(served) == ["AS", "3S", "4S", "2S"], "the four was taken for the five"
    dealer.slide("5S?", 0.8)
    for _ in range(2):
        teaching(served, "back", card="5S")
    dealer.wait(0.2)
    dealer.empty()
    assert taken(served) == ["AS", "3S", "4S", "2S"]
    dealer.load("5S?", 0.8)
    assert taken(served)[-1] == "5S"


def test_two_crossed_pictures_of_a_saved_deck_are_retaken_by_touch(serve, browser, tmp_path):
    ace, deuce = DECK[:2]
    faces, file = period_deck().faces, tmp_path / "data" / "camera" / "taught.deck"
    save_deck(TaughtDeck({**faces, ace: faces[deuce], deuce: faces[ace]}, indexed=False), file)
    before = file.read_bytes()
    served, dealer = film(serve, tmp_path)
    dealer.load("KC?")
    page = browser.open(served, "/camera")
    browser.expect_in_console("409")
    page.get_by_role("button", name="Retake a picture").tap()

    def retake(card):
        page.get_by_role("button", name=f"Retake the {card.words}").tap()
        page.get_by_role("button", name="Take it again").tap()
        expect(page.locator("#prompt")).to_contain_text(f"Show the {card.words}")
        dealer.wait(1)
        dealer.load(f"{card}?", 0.8)
        page.get_by_role("button", name="Save the deck").tap()

    retake(ace)
    expect(page.locator("#problem")).to_contain_text("look the same")
    assert file.read_bytes() == before
    assert (serious_violations(page), small_targets(page)) == ([], [])
    retake(deuce)
    expect(page.locator("#lesson")).to_be_hidden()
    dealer.restart()
    served.play("new")
    dealer.load("AS?")
    dealer.slide("KS? 2S?")
    assert dealer.cards == "AS KS 2S"


def test_a_retake_needs_a_card_and_a_deck(filmed):
    served, _ = filmed
    assert [teaching(served, "retake", card=card).status_code for card in ("", "2", "2S")] == [400, 400, 409]


def test_a_deal_brought_back_by_undo_stops_the_teaching_and_loses_no_card(filmed):
    served, dealer = filmed
    served.play("new")
    dealer.load("3H")
    dealer.slide("QS 9D")
    served.play("void")
    teaching(served, "begin")
    dealer.wait(1)
    pictures = taken(served)
    served.play("undo")
    dealer.wait(1)
    dealer.slide("2C 5H KD 7S")
    assert (dealer.cards, dealer.hold) == ("3H QS 9D 2C 5H KD 7S", None)
    assert "Teaching the deck has stopped" in dealer.notices
    assert teaching(served, "resume").status_code == 409
    served.play("void")
    teaching(served, "resume")
    assert taken(served) == pictures != []


def test_teaching_is_only_between_deals(filmed):
    served, dealer = filmed
    teaching(served, "begin")
    served.play("new")
    dealer.load("3H")
    assert served.dealer.get("/api/camera").json()["lesson"] is None
    assert served.stranger.state()["cards"] == ["3H"]
    assert teaching(served, "begin").status_code == 409


def test_the_page_says_what_has_been_learnt_and_can_forget_it(filmed, browser):
    served, dealer = filmed
    served.play("new")
    dealer.load("3H")
    dealer.slide("9D")
    page = browser.open(served, "/camera", LANDSCAPE)
    expect(page.locator("#learnt")).to_have_text("2 pictures, of 3, 9.")
    page.get_by_role("button", name="Forget these pictures").tap()
    page.get_by_role("button", name="Forget them").tap()
    expect(page.locator("#learnt")).to_have_text("Nothing yet.")


@pytest.mark.parametrize("size", [LANDSCAPE, PHONE])
def test_aiming_and_teaching_by_touch(filmed, browser, size):
    served, dealer = filmed
    dealer.load("AS")
    page = browser.open(served, "/camera", size)
    expect(page.locator("#verdict")).to_have_text("The ace of spades")
    expect(page.locator("#live")).to_have_js_property("naturalWidth", 640)

    page.get_by_role("button", name="Fit to the card").tap()
    expect(page.locator("#region")).not_to_have_attribute("x", "0")
    assert 0.15 < dealer.shoe.region.left < 0.28
    box = page.locator("#overlay").bounding_box()
    page.mouse.move(box["x"] + 0.9 * box["width"], box["y"] + 0.97 * box["height"])
    page.mouse.down()
    page.mouse.move(box["x"] + 0.1 * box["width"], box["y"] + 0.03 * box["height"])
    with page.expect_response("**/api/camera/region"):
        page.mouse.up()
    assert dealer.shoe.region.left == pytest.approx(0.1, abs=0.01)

    dealer.film(picture // 4 for picture in dealer.scene.rest(0.1))
    expect(page.locator("#advice")).to_contain_text("dim")
    page.get_by_role("button", name="Teach a deck").tap()
    expect(page.locator("#prompt")).to_contain_text("ace of spades")
    dealer.wait(1)
    expect(page.locator("#prompt")).to_contain_text("deuce of spades")
    expect(page.locator("#pictures li")).to_have_text(["A♠"])
    assert (serious_violations(page), small_targets(page)) == ([], [])
    page.get_by_role("button", name="Back one").tap()
    expect(page.locator("#count")).to_have_text("0 of 52 taken")
