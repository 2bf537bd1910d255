"""The translated pages, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from faro_table.language.catalogue import FOLDER
from tests.browser import LANDSCAPE, PHONE, TV
from tools import catalogues

TURN = "buyin Ann 100; new; deal 3H; bet Ann 10 9; bet Ann 1 high copper; bet Ann 5 4/5; deal QS 9D"
NAMES = {"faro", "table", "ann", "test", "join", "english", "deutsch", "español", "français"}

WORDS = """() => [...document.querySelectorAll("body *:not(script)")].flatMap((each) => [
    ...[...each.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE).map((node) => node.data),
    ...["aria-label", "alt", "placeholder", "title"].map((name) => each.getAttribute(name) ?? ""),
    ...["::before", "::after"].map((part) => getComputedStyle(each, part).content.match(/".*"/)),
]).join(" ")"""


def words_in(text):
    return set(re.findall(r"[^\W\d_]{3,}", re.sub(r"\{.*?\}", "", text).lower()))


@pytest.fixture(scope="module")
def german_words():
    return words_in(
        " ".join(str(message.string) for message in catalogues.load(FOLDER / "de.po") if message.id)
    )


@pytest.mark.parametrize(("path", "size"), [("/", LANDSCAPE), ("/board", TV), ("/rules", PHONE)])
def test_a_german_page_has_only_words_from_its_catalogue(served, browser, german_words, path, size):
    served.play(TURN)
    page = browser.open(served, path, size, locale="de-AT")
    expect(page.locator(".layout").first).to_contain_text("Hohe Karte")
    if path != "/rules":
        expect(page.locator("#call")).to_have_text("Damen einziehen, Neunen zahlen")
    assert words_in(page.evaluate(WORDS)) - german_words - NAMES - {"host", "start"} == set()


def test_the_house_rules_are_chosen_in_german(served, browser, german_words):
    browser.expect_in_console("status of 400")
    served.play("rules call_pays=6")
    page = browser.open(served, "/house", LANDSCAPE, locale="de")
    page.fill("[name=min_bet]", "5")
    page.fill("[name=max_bet]", "2")
    page.tap("#house button")
    expect(page.locator("#outcome")).to_contain_text(
        "„Limit auf einem Feld“ 2 liegt unter „Mindesteinsatz“ 5"
    )
    assert words_in(page.evaluate(WORDS)) - german_words - NAMES == set()


def test_a_devices_fault_is_told_in_the_dealers_language(serve, browser, tmp_path):
    (port := tmp_path / "notes.txt").touch()
    page = browser.open(serve(f'[shoe]\ntype = "serial"\nport = "{port}"'), "/", LANDSCAPE, locale="fr")
    expect(page.locator("#messages")).to_contain_text(f"Vérifiez le sabot. {port} n’est pas un port série.")


def test_each_phone_keeps_its_own_language(served, browser, german_words):
    served.play("new; deal 3H")
    other = browser.open(served, "/join", PHONE, dealer=False, locale="es")
    page = browser.open(served, "/join", PHONE, dealer=False, locale="fr")
    page.get_by_label("Langue").select_option("de")
    page.get_by_label("Ihr Name").fill("Ann")
    page.tap("#ask")
    expect(page.locator("#request")).not_to_be_empty()
    served.dealer.do("admit", request=page.inner_text("#request"), chips=2000)
    page.tap('#layout [data-spot="9"]')
    page.locator("#amounts").get_by_role("button", name="1", exact=True).tap()
    page.get_by_role("button", name="1 Chip setzen").tap()
    expect(page.locator("#bets p b")).to_have_text("1 Chip auf 9")
    served.play("deal QS 9D")
    page.reload()
    expect(page.locator("#latest")).to_contain_text("Die Neun gewann. Sie setzten auf Gewinn.")
    expect(page.locator("#rack")).to_have_text("2.000")
    assert words_in(page.evaluate(WORDS)) - german_words - NAMES == set()
    expect(other.locator("#sign")).to_have_text("Apuestas abiertas")


def test_the_board_speaks_its_own_language(served, browser):
    page = browser.open(served, "/board?lang=fr", TV)
    page.evaluate(
        "window.said = []; speechSynthesis.speak = ({ lang, text }) => said.push([lang, text]); null"
    )
    page.tap("#speak")
    served.play("new; deal 3H QS 9D")
    page.wait_for_function("() => said.some(([, text]) => text.startsWith('Prenez'))")
    assert page.evaluate("said.pop()") == ["fr", served.stranger.get("/api/state?lang=fr").json()["call"]]
