import pytest
from playwright.sync_api import expect

from faro_table.game.cards import Card
from faro_table.shoe.source import Doubt, Read
from tests.browser import LANDSCAPE, UPRIGHT
from tests.web.dealer.screen import REFUSED, Screen, button, key

NO_SERVER = "net::ERR_"


def pile(position):
    return f'#piles [data-position="{position}"]'


def rank(text):
    return f'#mend-ranks [data-rank="{text}"]'


@pytest.mark.parametrize("size", [LANDSCAPE, UPRIGHT])
def test_a_missed_card_is_mended_three_turns_late_and_a_restart_loses_nothing(served, browser, table, size):
    browser.expect_in_console(NO_SERVER)
    opening = "buyin Red 100; buyin Blue 100; new; deal 3H 2S 4D; bet Red 10 9; bet Blue 5 K"
    served.play(f"{opening}; deal 9D 6C KS 7H 8D 10C")
    table.play(f"{opening}; deal Q 9D 6C KS 7H 8D 10C")
    screen = Screen(browser, served, size)

    screen.tap(button("Problem"))
    expect(screen[pile(4)]).to_have_accessible_name("turn 2's loser: nine of diamonds")
    screen.tap(pile(4), button("Missed one before it"), rank("Q"))
    expect(screen["#differences .words"]).to_have_text(["Red: pay 20", "Blue: pay 10"])
    expect(screen[pile(5)]).to_have_accessible_name("turn 2's winner: nine of diamonds")
    assert screen.state["corrections"] == 0
    screen.check_usable()
    screen.do(button("Fix and settle"))
    assert screen.state["cards"] == table.view["cards"]
    expect(screen["#settle .words"]).to_have_text(["Red: pay 20", "Blue: pay 10"])
    expect(screen[".seat .rack"]).to_have_text([str(p["rack"] + p["staked"]) for p in table.view["players"]])

    expect(screen["#next-card"]).to_have_text("Next card wins")
    served.stop()
    expect(screen["#offline"]).to_be_visible()
    served.start()
    expect(screen[".message"]).to_contain_text("The table has restarted. Is the ten of clubs showing?")
    expect(screen["#offline"]).to_be_hidden()
    screen.tap(button("Yes"))
    expect(screen[".message"]).to_have_count(0)
    screen.do(key("J"))
    expect(screen["#call"]).to_have_text("Take the tens, pay the jacks")


def test_fix_remove_undo_history_and_void_are_behind_one_button(served, browser):
    browser.expect_in_console(REFUSED)
    served.play("buyin Red 100; new; deal 3H; bet Red 3 9; deal 9D 9S")
    screen = Screen(browser, served)
    expect(screen["#settle .words"]).to_have_text(["Red: take 1, leave 2"])

    screen.tap(button("Problem"), pile(2), button("It was another card"), '[data-suit="H"]', rank("3"))
    expect(screen["#problem .problem"]).to_contain_text("The three of hearts is already in this deal")
    screen.tap(rank("8"))
    expect(screen["#differences .words"]).to_have_text(["Red: pay 4, leave 2"])
    screen.do(button("Fix the record only"))
    assert (screen.state["cards"], screen.state["bank"]) == (["3H", "8H", "9S"], 1)

    screen.do(button("Problem"), pile(3), button("It was never dealt"), "#mend-record")
    assert screen.state["cards"] == ["3H", "8H"]
    assert screen.do(button("Problem"), "#undo") == 2
    assert screen.state["cards"] == ["3H", "8H", "9S"]

    screen.tap(button("Problem"), button("History"))
    expect(screen['#history section:has(h3:text-is("Turn 1"))'].last).to_contain_text("take 1, leave 2")
    screen.check_usable()
    screen.do("#history [data-closes]", "#void", "#void-now")
    expect(screen["#settle .words"]).to_have_text(["Red: hand back 2"])
    expect(screen["#new-deal"]).to_be_visible()


def test_a_held_table_says_so_and_one_tap_names_the_card(served, browser):
    served.play("new; deal 3H")
    screen = Screen(browser, served)
    served.table.see(Doubt("A thumb hid it.", (Card.parse("8H"), Card.parse("8D"))))
    served.table.see(Read(Card.parse("KS")))
    expect(screen["#hold"]).to_contain_text("1 more waiting")
    expect(screen["#hold"]).to_contain_text("A thumb hid it.")
    expect(screen["#next"]).to_have_text("Held: do not draw Bets closed")
    screen.check_usable()
    assert screen.do('#guesses button:has([aria-label="eight of diamonds"])') == 1
    expect(screen["#call"]).to_have_text("Take the eights, pay the kings")

    for answer in ("#dismiss", key("4")):
        served.table.see(Doubt("It went by too fast."))
        expect(screen["#hold"]).to_be_visible()
        assert screen.do(answer) == 1
        expect(screen["#hold"]).to_be_hidden()
    assert screen.state["cards"] == ["3H", "8D", "KS", "4"]

    served.table.health("shoe", False, "The reader is unplugged.")
    served.table.notice("An unknown code was read.")
    expect(screen[".message p"]).to_have_text(
        ["Check the shoe. The reader is unplugged.", "An unknown code was read."]
    )
    served.table.health("shoe", True, "Listening.")
    screen.tap(button("OK"))
    expect(screen[".message p"]).to_have_text(
        "The shoe was not reading for a while. Is the four showing? It is turn 2's loser."
    )
    screen.tap(button("Yes"))
    expect(screen[".message"]).to_have_count(0)


def test_a_tablet_that_slept_jumps_to_the_present(served, browser):
    def sleep(asleep):
        screen.page.evaluate(
            """(value) => {
                Object.defineProperty(document, "hidden", {value, configurable: true});
                document.dispatchEvent(new Event("visibilitychange"));
            }""",
            asleep,
        )

    served.play("new; deal 3H")
    screen = Screen(browser, served)
    sleep(True)
    served.play("deal QS 9D 2C 5H")
    expect(screen["#turn-number"]).to_have_text("Before turn 1")
    sleep(False)
    expect(screen["#call"]).to_have_text("Take the deuces, pay the fives")
