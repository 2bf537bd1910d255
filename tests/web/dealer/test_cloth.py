"""An evening on which nobody enters a bet. The dealer has only the map and the call to go by."""

import pytest
from playwright.sync_api import expect

from faro_table.devices.factory import Rig
from faro_table.language.catalogue import CODES
from faro_table.shoe.reader import open_reader
from faro_table.shoe.settings import ShoeSettings
from faro_table.shoe.source import Doubt, Gap
from faro_table.sim.readers.reader import SimulatedReader
from tests.browser import UPRIGHT
from tests.tables import wait_until
from tests.web.dealer.screen import CARDS, REFUSED, SMALL, SMALL_UPRIGHT, Screen, button, key

RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
OPPOSITE = {"take": "pay", "pay": "take", "half": "half"}
MARKED = "#cloth [data-plain]:visible"


def marks(screen):
    """What the map says of a plain and a coppered chip, at each place that it does not leave alone."""
    read = "all => all.map(({dataset: {spot, plain, copper}}) => [spot, plain, copper])"
    found = screen[f"{MARKED}:not(.call-box)"].evaluate_all(read)
    return {spot: (plain, copper) for spot, plain, copper in found if plain != "leave"}


def by_the_rules(screen, loser, winner):
    """What the classic rules do at each place that the screen draws."""
    loser, winner = loser.rstrip("SHDC"), winner.rstrip("SHDC")
    gap = RANKS.index(winner) - RANKS.index(loser)
    plain = {"high": "pay" if gap > 0 else "take" if gap else "half"}
    for spot in screen["#cloth .spot:visible"].evaluate_all("all => all.map((spot) => spot.dataset.spot)"):
        lost, won = loser in spot.split("-"), winner in spot.split("-")
        if lost != won or (lost and not gap):
            plain[spot] = "half" if not gap else "take" if lost else "pay"
    return {spot: (word, OPPOSITE[word]) for spot, word in plain.items()}


def test_a_whole_deal_from_a_shoe_is_told_on_the_map_with_no_tap_after_new_deal(serve, browser, tmp_path):
    with SimulatedReader("line") as reader:
        shoe = open_reader(ShoeSettings(type="serial", port=reader.port), tmp_path / "data")
        served = serve(rig=Rig(shoe))
        wait_until(lambda: served.table.snapshot.desk["devices"].get("shoe", {}).get("ok"))
        screen = Screen(browser, served, SMALL)
        screen.do("#new-deal")
        for count, card in enumerate(CARDS[:51], 1):
            reader.send(f"{card}\r\n".encode())
            wait_until(lambda count=count: len(screen.state["cards"]) == count)
            screen.catch_up()
            settles = count > 1 and count % 2
            assert marks(screen) == (by_the_rules(screen, CARDS[count - 2], card) if settles else {}), count

    assert screen.taps == 1
    expect(screen['.call-box[data-plain="pay"]']).to_contain_text("7 then 2Pay 4 to 1")
    expect(screen['.call-box[data-plain="take"]']).to_have_count(5)
    expect(screen["#call-rest"]).to_contain_text("hand back every stake that is left")
    expect(screen["#seats, #tools, #lists"].locator("visible=true")).to_have_count(0)
    screen.check_usable()


def test_the_map_outlasts_a_reload_an_undo_and_a_restart_on_two_screens(served, browser):
    browser.expect_in_console("net::ERR_")
    served.play("new; deal 3H")
    screen, second = Screen(browser, served), Screen(browser, served, UPRIGHT)
    screen.do(key("4"))
    screen.do(key("5"))
    turn = by_the_rules(screen, "4", "5")
    screen.page.reload()
    for tablet in (screen, second):
        tablet.catch_up()
        assert marks(tablet) == turn

    served.restart()
    expect(second[".message"]).to_contain_text("The table has restarted.")
    expect(screen[".message"]).to_be_visible()
    assert marks(screen) == marks(second) == {}
    screen.tap(button("Yes"))
    wait_until(lambda: marks(screen) == marks(second) == turn)

    screen.do(button("Problem"), "#undo")
    for tablet in (screen, second):
        expect(tablet["#call"]).to_contain_text("Turn 1, get the winnings back: fives, high card")
        expect(tablet["#cloth .labels b:visible"]).to_have_text(["Give back", "Get back"])


def test_a_correction_is_stepped_through_and_a_reload_keeps_the_place(served, browser):
    served.play("new; deal 3H 4S 5D")
    screen = Screen(browser, served)
    screen.tap(button("Problem"), '#piles [data-position="2"]', button("Swap it with the next"))
    expect(screen["#cloth-changes"]).to_contain_text("Turn 1, give the stakes back: fours")
    screen.do(button("Fix and settle"))
    expect(screen["#step-number"]).to_have_text("Step 1 of 2")
    expect(screen["#cloth .labels b:visible"]).to_have_text(["Give back", "Get back"])
    screen.check_usable()
    screen.tap("#step-on")
    screen.page.reload()
    expect(screen["#step-number"]).to_have_text("Step 2 of 2")
    assert marks(screen) == by_the_rules(screen, "5", "4")

    screen.tap(button("I had not paid turn 1"))
    expect(screen["#step-number"]).to_have_text("Step 1 of 1")
    expect(screen["#call"]).to_have_text("Take the fives, pay the fours")


def test_the_last_turn_stays_in_view_until_the_next_soda(served, browser):
    served.play(f"new; deal {' '.join(CARDS[:51])}")
    screen = Screen(browser, served, SMALL)
    last_turn = by_the_rules(screen, *CARDS[49:51])
    for taps in (["#new-deal"], [button("Problem"), "#undo"], ["#new-deal"]):
        screen.do(*taps)
        assert marks(screen) == last_turn
        screen.centre('.call-box[data-plain="pay"]')  # Nothing covers it.
    expect(screen["#call-title"]).to_have_text("First pay the last turn of deal 1")
    screen.do(key("3"))
    assert marks(screen) == {}


@pytest.mark.parametrize("doubt", [Doubt("A thumb hid it."), Gap("A card may have passed.")])
def test_nothing_says_take_or_pay_while_a_doubt_is_open(served, browser, doubt):
    served.play("buyin Ann 100; new; deal 3H; bet Ann 5 9; deal QS 9D")
    screen = Screen(browser, served, SMALL)
    served.table.see(doubt)
    asking = screen["#hold-reason:visible, .message p"]
    expect(asking).to_contain_text(doubt.reason)
    assert asking.bounding_box()["width"] > 180
    assert marks(screen) == {}
    assert not {"take", "pay"} & set(screen["main"].inner_text().lower().split())


def test_a_tap_on_a_half_drawn_screen_is_refused_and_a_hold_waits_for_no_frame(served, browser):
    browser.expect_in_console(REFUSED)
    served.play("buyin Ann 100; new; deal 3H; bet Ann 5 9; deal QS")
    screen = Screen(browser, served)
    screen.page.evaluate(
        "() => { window.requestAnimationFrame = () => 0; }"
    )  # The rest never follows a card.
    served.play("deal 9D")
    expect(screen["#turn .winner .holder"]).to_have_attribute("data-card", "9D")
    assert marks(screen)
    expect(screen["#settle li"]).to_have_count(0)

    screen.tap(key("2"))
    expect(screen["#toast[data-refusal]"]).not_to_be_empty()
    assert screen.state["cards"] == ["3H", "QS", "9D"]

    served.table.see(Doubt("A card passed unread."))
    expect(screen["#hold"]).to_be_visible()
    assert marks(screen) == {}
    screen.catch_up()


def test_a_rank_tapped_twice_at_once_is_a_question_and_may_be_a_split(served, browser):
    served.play("new; deal 3H")
    screen = Screen(browser, served)
    for rank, answer, cards in (("9", "#sure-yes", ["9", "9"]), ("K", "#sure-no", ["9", "9", "K"])):
        screen[key(rank)].dblclick()
        expect(screen["#sure"]).to_be_visible()
        screen.check_usable()
        screen.tap(answer)
        wait_until(lambda cards=cards: screen.state["cards"][1:] == cards)
        screen.catch_up()
    screen.do(key("2"))
    assert screen.state["cards"] == ["3H", "9", "9", "K", "2"]


def test_the_tools_for_bets_show_only_when_they_are_wanted(served, browser):
    screen, second = Screen(browser, served), Screen(browser, served)
    expect(screen["#seat"]).to_be_hidden()
    screen.tap(button("Menu"), button("Enter bets"))
    screen.page.reload()
    expect(screen["#seat"]).to_be_visible()
    expect(second["#seat"]).to_be_hidden()
    served.dealer.post("/api/settings", json={"table": {"betting": "entered"}}).raise_for_status()
    expect(second["#seat"]).to_be_visible()
    served.dealer.post("/api/settings", json={"table": {"betting": "cloth"}}).raise_for_status()
    expect(second["#seat"]).to_be_hidden()
    screen.do("#seat")
    expect(second[".seat"]).to_be_visible()


@pytest.mark.parametrize("language", CODES)
def test_the_last_turn_fits_a_small_tablet_either_way_up(served, browser, language):
    def check():
        for size in (SMALL_UPRIGHT, SMALL):
            screen.resize(size)
            assert screen.scrolling() == screen.cut("body") == [], size
            expect(screen[".call-box:visible"]).to_have_count(6)
            for box in screen[".call-box:visible"].all():
                expect(box).to_be_in_viewport(ratio=0.99)

    served.play(f"new; deal {' '.join(CARDS[:49])}")
    screen = Screen(browser, served, path=f"/?lang={language}")
    assert "25" in screen["#turn-number"].inner_text()
    assert "24" not in screen["#turn-number"].inner_text()
    check()
    served.play(f"deal {' '.join(CARDS[49:51])}")
    screen.catch_up()
    check()
