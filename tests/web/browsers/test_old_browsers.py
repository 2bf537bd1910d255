"""Chromium, with what came after Safari 15.0 and Chrome 90 taken away; and browsers older than those."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser import TV
from tests.tables import wait_until
from tests.web.browsers.looks import MISDRAWN
from tests.web.dealer.screen import Screen, key, seat, spot
from tests.web.room.phones import Phone

NEW_CSS = re.compile(
    r"(?<=\d)(cq[whib]|cqmin|cqmax|[dsl]v[wh])\b|(?<=[:@])(has|focus-visible|backdrop|container|layer)\b|color-mix"
    r"|(?<![\w-])(container-type|contain|translate|rotate|scale|accent-color|text-wrap|overscroll-behavior)(?=:)"
    r"|(width|height)(?= *[<>])"
)
WITHOUT_NEW_SCRIPT = """
    for (const name of ["at", "findLast", "findLastIndex", "toSorted", "toReversed", "with"])
        delete Array.prototype[name];
    for (const name of ["show", "showModal", "close", "open", "returnValue"])
        delete HTMLDialogElement.prototype[name];
    for (const name of ["structuredClone", "HTMLDialogElement", "CloseWatcher", "BroadcastChannel"])
        delete window[name];
    delete String.prototype.at, delete Object.hasOwn, delete Object.groupBy, delete AbortSignal.timeout;
    delete HTMLElement.prototype.inert, delete HTMLFormElement.prototype.requestSubmit;"""


def without_new_features(context):
    def misspell(route):
        """A browser drops what it cannot spell, just as it drops what it does not know."""
        css = route.fetch(url=route.request.url.replace("faro.test", "127.0.0.1")).text()
        unstyled_dialog = ":where(dialog) { all: unset; }" if route.request.url.endswith("base.css") else ""
        route.fulfill(content_type="text/css", body=unstyled_dialog + NEW_CSS.sub(r"x\g<0>", css))

    context.route("**/*.css", misspell)
    context.add_init_script(WITHOUT_NEW_SCRIPT)


@pytest.mark.parametrize("size", [(1024, 700), (768, 950)], ids=["landscape", "upright"])
def test_the_cards_do_not_cover_the_list_to_settle_on_an_old_ipad(served, browser, size):
    browser.prepare = without_new_features
    served.play("buyin Bob 100; new; deal 3H; bet Bob 10 Q")
    screen = Screen(browser, served, size)
    screen.tap("[data-opens=newcomer]")
    screen["#newcomer [name=player]"].fill("Ann")
    screen.do("#newcomer .primary")
    screen.do(seat("Ann"), spot("9"))
    screen.tap("#done")
    screen.do(key("Q"))
    screen.do(key("9"))
    expect(screen["#settle .words"]).to_have_text(["Bob: take 10", "Ann: pay 5, leave 5"])
    assert screen.page.evaluate(MISDRAWN) == []
    assert screen.scrolling() == []


def test_the_board_and_a_phone_work_without_the_new_features(served, browser):
    browser.prepare = without_new_features
    board = browser.open(served, "/board", TV, dealer=False)
    phone = Phone(browser, served, "Ann").admitted()
    served.play("new; deal 3H")
    phone.bet(5, "9")
    phone.has_bets("5 chips on 9")
    served.play("deal QS 9D")
    phone.shows("#latest", "+5")
    expect(board.locator("#results")).to_have_text("Ann+5")
    for page in (board, phone.page):
        assert page.evaluate(MISDRAWN) == []


def test_a_sheet_keeps_the_keyboard_until_escape_and_a_tap_outside_only_closes_it(served, browser):
    browser.prepare = without_new_features
    served.play("buyin Ann 100; new")
    screen = Screen(browser, served)
    screen["[data-opens=newcomer]"].press("Enter")
    expect(screen["#newcomer [name=player]"]).to_be_focused()
    for keys in ["Tab"] * 5 + ["Shift+Tab"] * 5:
        screen.page.keyboard.press(keys)
        expect(screen["#newcomer :focus"]).to_have_count(1)
    screen.page.keyboard.press("Escape")
    expect(screen["[data-opens=newcomer]"]).to_be_focused()

    ace = screen.centre(key("A"))
    screen.tap("[data-opens=menu]")
    wait_until(screen["#menu"].is_visible)
    screen.page.touchscreen.tap(*ace)
    expect(screen["#menu"]).to_be_hidden()
    screen.do(key("2"))
    assert screen.state["cards"] == ["2"]


@pytest.mark.parametrize(
    "older",
    [
        "delete window.CSS; delete window.AbortController",
        "CSS.supports = (property) => property !== 'aspect-ratio'",
        """const listen = EventTarget.prototype.addEventListener;
           Element.prototype.addEventListener = function (type, act) { listen.call(this, type, act); }""",
    ],
    ids=["Internet Explorer", "Safari 14", "Chrome 89"],
)
def test_an_older_browser_is_told_so_though_no_module_runs(served, browser, older):
    def prepare(context):
        context.add_init_script(older)
        modules = re.compile(r"(?<!too-old)\.js$")
        context.route(modules, lambda route: route.fulfill(content_type="text/javascript", body=""))

    browser.prepare = prepare
    page = browser.open(served, "/join")
    expect(page.locator("#too-old")).to_be_in_viewport(ratio=1)
    expect(page.locator("#too-old")).to_contain_text("This browser is too old")
    page.locator("#too-old b").tap()  # nothing is over it
