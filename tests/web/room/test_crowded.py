"""Nothing is cut, covered or too small, with many players, the longest names and German."""

import re
from importlib.resources import files

import pytest
from playwright.sync_api import expect

from tests.browser import PHONE, TV, serious_violations, small_targets
from tests.web.room.crowds import FAULTS, give_a_face, names, scenes
from tests.web.room.phones import Phone

TABLET = (1024, 768)
WIDEST = [f"{number:02}{'W' * 38}" for number in range(12)]


@pytest.fixture(autouse=True)
def _on_wifi(monkeypatch):
    monkeypatch.setattr("faro_table.web.pages.room.join_address", lambda *_: "http://10.42.0.1:8000/join")


@pytest.mark.parametrize(("size", "players"), [(TV, names(64)), (TABLET, WIDEST), (PHONE, WIDEST)])
def test_the_board_fits_in_every_scene(serve, browser, size, players):
    served = serve('table.betting = "phones"')
    give_a_face(served)
    page = browser.open(served, "/board?lang=de", size, dealer=False)
    scrolls, least = size == PHONE, 8 if size == PHONE else size[0] / 96
    for scene, script, shown in scenes(players):
        served.play(script)
        page.wait_for_selector(shown)
        assert page.evaluate(FAULTS, [scrolls, least]) == [], scene
    assert (serious_violations(page), small_targets(page)) == ([], [])
    assert page.locator("#language").bounding_box()["width"] > 70


def test_the_board_shows_a_turns_largest_results_and_counts_the_rest(served, browser):
    bets = (f"buyin P{n} 99; bet P{n} {n} {'Q' if n % 2 else '9'}" for n in range(1, 65))
    served.play(f"new; {'; '.join(bets)}; deal 3H")
    page = browser.open(served, "/board", TV, dealer=False)
    expect(page.locator('[data-spot="9"] .stake b')).to_have_text(["58", "60", "62", "64"])
    expect(page.locator('[data-spot="9"] .stakes')).to_have_attribute("data-more", "28")
    served.play("deal QS 9D")
    expect(page.locator("#more-results")).to_have_text(re.compile(r"and \d+ more"))
    shown = page.locator("#results li:visible").all_text_contents()
    assert shown[:2] == ["P64+64", "P63−63"] and len(shown) > 8
    assert page.inner_text("#more-results") == f"and {64 - len(shown)} more"


def test_a_phone_and_the_report_fit_a_narrow_screen(served, browser):
    give_a_face(served)
    phone = Phone(browser, served, names(1)[0]).admitted(900)
    served.play(f'new; deal AS; bet "{phone.name}" 500 A-5-9; buyin Ann 50000; count Ann 12345; rate 10')
    phone.page.goto("/join?lang=de")
    phone.page.wait_for_selector("#bets li")
    assert phone.page.evaluate(FAULTS, [True, 8]) == []
    assert phone.page.locator("#name").bounding_box()["width"] > 120
    served.play('void; raffle; draw "QS 7H"')
    report = browser.open(served, "/closing/report", PHONE)
    assert report.evaluate(FAULTS, [True, 8]) == []
    ann = report.locator("#standings bdi", has_text="Ann")
    assert ann.evaluate("(name) => name.getClientRects().length") == 1
    report.evaluate("document.body.style.setProperty('--serif', 'DejaVu Sans Mono')")
    assert report.evaluate(FAULTS, [True, 8]) == []


def test_the_pages_own_fonts_draw_every_language_european_names_and_the_suits(served, browser):
    page = browser.open(served, "/rules", PHONE, dealer=False)
    catalogues = files("faro_table.language").joinpath("catalogues").iterdir()
    letters = set("".join(file.read_text(encoding="utf-8") for file in catalogues))
    text = "".join(sorted(letters)) + "Łukasz Dvořák Ștefan İpek Søren Ελένη Олексій ♠♥♦♣ ✓ ½"
    page.evaluate(
        """(text) => {
            const fonts = ["400 1em var(--sans)", "700 1em var(--sans)", "400 1em var(--serif)",
                           "700 1em var(--serif)", "italic 1em var(--serif)"];
            document.body.append(...fonts.map((font) => {
                const line = Object.assign(document.createElement("p"), {textContent: text});
                line.className = "sample";
                line.style.font = font;
                return line;
            }));
            document.body.offsetHeight;
            return document.fonts.ready;
        }""",
        text,
    )
    page.screenshot()
    tools = page.context.new_cdp_session(page)
    tools.send("DOM.enable")
    tools.send("CSS.enable")
    root = tools.send("DOM.getDocument")["root"]["nodeId"]
    lines = tools.send("DOM.querySelectorAll", {"nodeId": root, "selector": "p.sample"})["nodeIds"]
    used = [tools.send("CSS.getPlatformFontsForNode", {"nodeId": line})["fonts"] for line in lines]
    assert {font["familyName"] for fonts in used for font in fonts} == {"Faro Sans", "Faro Serif"}


def test_a_browser_fetches_a_font_once(served):
    address = "/static/fonts/FaroSans-Regular.woff2"
    first = served.dealer.get(address)
    assert "no-store" not in first.headers["Cache-Control"]
    assert served.dealer.get(address, headers={"If-None-Match": first.headers["ETag"]}).status_code == 304
