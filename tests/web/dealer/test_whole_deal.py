import pytest
from playwright.sync_api import expect

from faro_table.game.cards import Card
from faro_table.shoe.source import Read
from faro_table.table.view import COLOURS
from tests.browser import LANDSCAPE, UPRIGHT
from tests.web.dealer.screen import CARDS, ENTERED, Screen, button, key, seat, spot

EIGHT = COLOURS[:8]
BETS = {
    1: list(zip(EIGHT, ["3", "K", "2-3", "6-7-8", "high", "4-5-9-10", "A-K", "Q"], strict=True)),
    45: [("Red", "7")],
    49: [("Blue", "7>2"), ("Black", "8>7"), ("Pink", "2")],
}
"""Who bets 5 on what, after so many cards."""


@pytest.mark.parametrize("size", [LANDSCAPE, UPRIGHT])
def test_a_whole_deal_for_eight_players_by_touch_ends_as_its_script_does(serve, browser, table, size):
    screen = Screen(browser, serve(ENTERED), size)
    assert screen.page.evaluate("isSecureContext") is False
    for name in EIGHT:
        assert screen.do("#seat") == 1
        table.play(f"buyin {name} 100")
    screen.do("#new-deal")
    table.play("new")

    for count, card in enumerate(CARDS, 1):
        screen.do(key(card[:-1]))
        table.play(f"deal {card[:-1]}")
        for name, where in BETS.get(count, ()):
            assert screen.do(seat(name), spot(where)) == 2
            table.play(
                f"call {name} 5 {where.replace('>', ' ')}" if ">" in where else f"bet {name} 5 {where}"
            )
        if count == 3:
            takes, pays = ["Red: take 5", "Yellow: take 5"], ["Blue", "Black", "Purple"]
            expect(screen["#settle .words"]).to_have_text(takes + [f"{n}: pay 5, leave 5" for n in pays])
        if count == 49:
            expect(screen["#price"]).to_have_text("Call the turn: pays 4 to 1")
            expect(screen[".call-box:visible"]).to_have_count(6)
            assert screen.scrolling() == []
            screen.check_usable()

    expect(screen["#settle"]).to_contain_text("Blue: pay 20, hand back 5")
    expect(screen["#settle"]).to_contain_text("Pink: pay 5, hand back 5")
    expect(screen["#settle"]).not_to_contain_text("leave")
    expect(screen["#between-title"]).to_have_text("The hock is the eight")
    expect(screen[".seat .rack"]).to_have_text([str(player["rack"]) for player in table.view["players"]])
    for part in ("cards", "players", "bank", "phase"):
        assert screen.state[part] == table.view[part]
    assert screen["dialog[open]"].count() == 0


def test_with_no_bets_entered_a_turn_is_told_without_a_tap(served, browser):
    def read(*cards):
        for card in cards:
            served.table.see(Read(Card.parse(card)))
        screen.catch_up()

    served.play("new")
    screen = Screen(browser, served)
    read("3H", "QS")
    expect(screen["#next"]).to_have_text("Next card wins Bets closed")
    read("9D")
    expect(screen["#turn-number"]).to_have_text("Turn 1 of 25")
    expect(screen["#next"]).to_have_text("Next card loses Bets open")
    expect(screen["#call"]).to_have_text("Take the queens, pay the nines")
    expect(screen["#turn .loser .card"]).to_have_accessible_name("queen of spades")
    expect(screen["#turn .winner .card"]).to_have_accessible_name("nine of diamonds")

    read("9H", "9S")
    expect(screen["#call"]).to_have_text("Split: take half of the nines")
    expect(screen[key("9")]).to_have_accessible_name("9, won, lost, won, case")
    read("9C", "2D")
    expect(screen[key("9")]).to_have_accessible_name("9, won, lost, won, lost, dead")
    assert (
        "".join(screen[".lamp"].evaluate_all("all => all.map((each) => each.dataset.fate)"))
        == screen.state["lamps"]
    )
    screen.check_usable()

    screen.play("void; rules classic soda=hidden; new")
    screen.do("#burn")
    expect(screen["#turn .winner .card"]).to_have_accessible_name("face-down card")
    read(CARDS[0])
    screen.do(button("It was the soda"))
    read(*CARDS[1:49])
    expect(screen["#next-card"]).to_have_text("Turn up the soda")
    expect(screen["#hold"]).to_contain_text("Turn up the soda that you burnt")
    expect(screen[key("7")]).to_be_disabled()
    screen.do('#guesses button:has([aria-label="queen"])')
    expect(screen["#last-three .card"]).to_have_count(3)
    expect(screen[".call-box:visible b"]).to_have_text(
        ["2 then 7", "2 then 8", "7 then 2", "7 then 8", "8 then 2", "8 then 7"]
    )


def test_nothing_scrolls_when_twelve_players_all_lose_and_win_at_once(served, browser):
    served.play(";".join(f"buyin {name} 1000" for name in COLOURS) + "; new; deal 3H")
    served.play(";".join(f"bet {name} 25 Q; bet {name} 10 9; bet {name} 5 9-10" for name in COLOURS))
    screen = Screen(browser, served)
    assert screen.scrolling() == []
    screen.play("deal QS 9D")
    expect(screen["#settle .words"]).to_have_text(
        [f"{name}: take 25" for name in COLOURS] + [f"{name}: pay 15, leave 15" for name in COLOURS]
    )
    assert screen.scrolling() == []
    for part in ("#settle li >> nth=-1", seat("Grey"), key("K")):
        expect(screen[part]).to_be_in_viewport(ratio=0.99)
    assert (
        screen[".who"].evaluate_all("all => all.filter((each) => each.scrollWidth > each.clientWidth).length")
        == 0
    )
