"""The dealer's screen with few players and many, the longest names, and German."""

import pytest
from playwright.sync_api import expect

from tests.browser import LANDSCAPE, small_targets
from tests.web.dealer.screen import SMALL, SMALL_UPRIGHT, Screen

ALIKE = ["Alexander", "Alexandra", *(f"Wolfgang Amadeus Theophilus von Mozart{end}" for end in ("in", "en"))]
NAMES = [*ALIKE, *(f"{number:02} Maximiliane von Hohenzollern-Sigmarin" for number in range(60))]

LETTERS_SHOWN = """(all) => all.map((name) => [...name.children].flatMap((part) => {
    const right = Math.min(part.getBoundingClientRect().right, name.getBoundingClientRect().right);
    return [...part.textContent].filter((letter, index) => {
        const range = document.createRange();
        range.setStart(part.firstChild, index);
        range.setEnd(part.firstChild, index + 1);
        return range.getBoundingClientRect().right <= right + 0.5;
    });
}).join(''))"""


def crowded(served, browser, count):
    """A turn has just decided one bet of each player, and another is standing."""
    for index, name in enumerate(NAMES[:count]):
        served.play(f'buyin "{name}" 100000' + "; new; deal 3H" * (index == 0))
        served.play(f'bet "{name}" 25 {"Q9"[index % 2]}; bet "{name}" 10 6-7-8 copper')
    served.play("deal QS 9D")
    return Screen(browser, served, path="/?lang=de")


def test_twelve_players_are_told_apart_and_their_list_stays_in_view(served, browser):
    screen = crowded(served, browser, 12)
    for size in (LANDSCAPE, SMALL, SMALL_UPRIGHT):
        screen.resize(size)
        assert screen.scrolling() == [], size
        assert screen["#settle"].evaluate("list => parseFloat(list.style.fontSize)") >= 14, size
        expect(screen["#settle small:visible"]).to_have_count(12)
        for where in ("#seats", "#settle"):
            assert len(set(screen[f"{where} .marked"].evaluate_all(LETTERS_SHOWN))) == len(ALIKE), size

        screen.tap(".seat >> nth=2")
        screen.settle_down()
        assert set(screen.scrolling()) <= {"slip-list"}, size
        assert screen.cut("main") == [], size
        screen.tap("#done")


def test_one_wide_line_leaves_the_cards_in_view_and_its_type_large(served, browser):
    screen = Screen(browser, served)
    screen.resize(SMALL)
    served.play("buyin Annabelle 1000; new; deal 3H; bet Annabelle 900 9; deal QS 9D")
    expect(screen["#settle"]).to_contain_text("pay 900, leave 900")
    expect(screen["#turn"]).to_be_visible()
    assert screen["#settle"].evaluate("list => parseFloat(list.style.fontSize)") >= 18
    assert screen.cut("main") == []


def test_a_long_message_hides_neither_its_buttons_nor_the_next_message(served, browser):
    screen = crowded(served, browser, 64)
    screen.resize(SMALL)
    for device in ("lamps", "power"):
        served.table.health(device, False, "This remedy takes many words. " * 8)
    expect(screen['.message[data-kind="fault"]'].nth(1)).to_be_in_viewport(ratio=0.99)
    for device in ("lamps", "power"):
        served.table.forget(device)
    served.stranger.post("/api/seat", json={"name": NAMES[-5]})
    expect(screen["#messages button"]).to_have_count(3)
    for button in screen["#messages button"].all():
        expect(button).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize("count", [1, 64])
def test_nothing_is_cut_on_the_screen_or_in_a_sheet(served, browser, count):
    screen = crowded(served, browser, count)
    for size in (SMALL, SMALL_UPRIGHT):
        screen.resize(size)
        screen.tap(".seat >> nth=0")
        screen.settle_down()
        assert screen.cut("body") == [], size
        assert "HTML" not in screen.scrolling(), size
        for sheet in ("menu", "size", "newcomer", "player", "composer", "problem", "voiding", "history"):
            screen.page.evaluate("async id => (await import('/static/js/dealer/sheets.js')).open(id)", sheet)
            expect(screen[f"#{sheet}"]).to_be_in_viewport(ratio=0.99)
            assert screen.cut(f"#{sheet}") == [], (size, sheet)
            screen[f"#{sheet} .sheet-head button"].dispatch_event("click")
        screen.tap("#done")
    assert small_targets(screen.page) == []


def test_like_names_are_still_told_apart_once_they_have_cashed_out(served, browser):
    screen = crowded(served, browser, 4)
    served.play("void; " + "; ".join(f'cashout "{name}"' for name in ALIKE))
    expect(screen[".seat"]).to_have_count(0)
    screen.page.reload()
    screen.resize(SMALL)
    lines = screen["#settle li"].filter(has_text="auszahlen").locator(".marked")
    expect(lines).to_have_count(len(ALIKE))
    assert len(set(lines.evaluate_all(LETTERS_SHOWN))) == len(ALIKE)
