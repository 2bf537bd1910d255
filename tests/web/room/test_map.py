"""The map of the cloth, as the board draws it for guests whose bets nobody enters."""

import re
from itertools import combinations

import pytest
from playwright.sync_api import expect

from faro_table.game.cards import DECK
from faro_table.game.spots import PLACES
from faro_table.language.catalogue import CODES
from faro_table.shoe.source import Doubt, Gap
from hardware import layout
from tests.browser import TV, UPRIGHT
from tests.web.room.crowds import FAULTS

CENTRES = """() => Object.fromEntries([...document.querySelectorAll(".spot:not([hidden])")].map((spot) => {
    const {x, y, width, height} = spot.getBoundingClientRect();
    return [spot.dataset.spot, [x + width / 2, y + height / 2]];
}))"""
DRAWN = """() => Object.fromEntries([...document.querySelectorAll(".spot:not([hidden])")].map((spot) => {
    const {x, y, width, height} = spot.getBoundingClientRect();
    const fromScreen = document.querySelector(".regions").getScreenCTM().inverse();
    const centre = new DOMPoint(x + width / 2, y + height / 2).matrixTransform(fromScreen);
    const toneOf = (paths) =>
        [...document.querySelectorAll(paths)].find((path) => path.isPointInFill(centre))?.dataset.tone;
    const plus = document.querySelector(".figure[data-tone=copper]")
        .isPointInStroke(new DOMPoint(centre.x + 10, centre.y + 14));
    return [spot.dataset.spot, [toneOf(".region") ?? "leave", toneOf(".shape"), plus]];
}))"""
"""For each place: the region under it, its sign, and whether the copper beside that has a plus."""


@pytest.fixture
def board(served, browser):
    return lambda query="", size=TV: browser.open(served, f"/board{query}", size, dealer=False)


def deal(cards):
    return f"deal {' '.join(map(str, cards))}"


def labels(page):
    return page.locator(".labels .marks:not([hidden]) > *")


def test_the_map_has_the_places_of_the_printed_cloth_in_the_same_order(served, board):
    served.play("new")
    page = board()
    expect(page.locator(".on-card").first).to_be_visible()
    drawn = page.evaluate(CENTRES)
    left, bottom, width, height = layout.HIGH_CARD
    centres = {**layout.CARDS, **layout.RINGS, "high": (left + width / 2, bottom + height / 2)}
    printed = {str(spot): (x, -y) for spot, (x, y) in centres.items()}
    assert set(drawn) == set(printed) == set(map(str, PLACES))

    def order(places, one, other):
        apart = [a - b for a, b in zip(places[one], places[other], strict=True)]
        return [(distance > 3) - (distance < -3) for distance in apart]

    assert [pair for pair in combinations(drawn, 2) if order(drawn, *pair) != order(printed, *pair)] == []


def test_every_place_is_drawn_as_the_table_settles_it(served, board):
    served.play("new; deal AS")
    page = board("?mirror")
    for turn in ("3 Q", "4 5", "6 7", "8 7", "7 2", "4 10", "K K", "A 2", "9 4"):
        served.play(f"deal {turn}")
        state = served.stranger.state()
        expect(page.locator("#turn-number")).to_have_text(f"Turn {state['turn']} of 25")
        for spot, (region, sign, copper_plus) in page.evaluate(DRAWN).items():
            outcome = state["cloth"]["spots"].get(spot, {})
            if spot != "high":
                assert region == outcome.get("plain", "leave"), (turn, spot)
            if "-" in spot:
                assert (sign, copper_plus) == (outcome.get("plain"), outcome.get("copper") == "pay"), (
                    turn,
                    spot,
                )
    expect(labels(page)).to_have_text(["Pay", "Take", "Take", "Pay"])
    expect(page.locator("[data-spot=high] .marks > *")).to_have_text(["Take", "Pay"])


def test_a_paid_turn_leaves_the_map_and_a_correction_is_shown_step_by_step(served, board):
    served.play("new; deal AS 3S QS")
    page = board()
    expect(labels(page)).to_have_text(["Take", "Pay", "Pay", "Take"])
    page.clock.install()
    served.play("fix 3 9S settle")
    expect(labels(page)).to_have_text(["Get back", "Give back"])
    expect(page.locator(".note")).to_contain_text("Turn 1 was paid wrongly")
    page.clock.run_for(6000)
    expect(page.locator("[data-spot='9']")).to_have_attribute("data-plain", "pay")
    served.play("deal 4S")
    expect(page.locator("[data-spot='4'] .tag")).to_have_text("loses")
    expect(page.locator("[data-plain]")).to_have_count(0)


@pytest.mark.parametrize("trouble", [Doubt("A thumb hid it."), Gap("The link dropped.")])
def test_nothing_says_take_or_pay_during_a_hold_or_a_question(served, board, trouble):
    served.play("buyin Ann 9; new; bet Ann 5 Q; deal AS 3S QS")
    page = board()
    expect(labels(page)).to_have_count(4)
    served.table.see(trouble)
    expect(page.locator("#call")).to_contain_text("Leave every chip where it is")
    assert not re.search(r"\b(take|pay)\b", page.inner_text("body"), re.IGNORECASE)
    expect(page.locator("#results li")).to_have_count(0)


def test_the_last_turn_names_its_call_and_stays_in_view_after_new_deal(served, board):
    served.play(f"new; {deal(DECK[:49])}")
    page = board()
    expect(page.locator("#turn-number")).to_have_text("Turn 25 is next")
    expect(page.locator(".call-box small")).to_have_text(["4 to 1"] * 6)
    expect(page.locator("[data-spot='10']")).to_have_attribute("data-afterwards", "Hand back")
    served.play("deal KC JC; new")
    expect(page.locator("#deal")).to_have_text("Deal 2")
    expect(page.locator(".call-box small")).to_have_text([*["Take"] * 4, "Pay 4 to 1", "Take"])
    expect(page.locator(".call-box[data-plain=pay] b")).to_have_text("K then J")
    expect(page.locator(".note")).to_contain_text("hand back every stake")


def test_heeled_bets_lie_apart_and_no_chip_covers_a_tag(served, board):
    bets = "bet Ann 5 10/5; bet Ann 5 K/2; bet Bo 5 9/3; bet Ann 5 7; bet Bo 5 7"
    served.play(f"buyin Ann 99; buyin Bo 99; new; deal 7S 7H 7D; {bets}")
    page = board()
    expect(page.locator(".stake:visible")).to_have_count(5)
    parts = "[data-spot=other] .stake, [data-spot='7'] :is(.tag, .stake:first-child b)"
    boxes = page.locator(parts).evaluate_all(
        "(parts) => parts.map((part) => part.getBoundingClientRect().toJSON())"
    )
    for one, other in combinations(boxes, 2):
        across = min(one["right"], other["right"]) - max(one["left"], other["left"])
        down = min(one["bottom"], other["bottom"]) - max(one["top"], other["top"])
        assert min(across, down) < 1


@pytest.mark.parametrize(("language", "size"), list(zip(CODES, [TV, (1024, 768), UPRIGHT, TV], strict=False)))
def test_a_board_with_no_players_fits_and_has_no_empty_panel(served, board, language, size):
    served.play(f"new; {deal(DECK[:49])}")
    page = board(f"?lang={language}", size)
    expect(page.locator(".call-box")).to_have_count(6)
    assert page.evaluate(FAULTS, [False, size[0] / 96]) == []
    assert not page.locator("aside").is_visible() and not page.locator("#moved").is_visible()
    letters = page.locator(".lamp[data-letter]").evaluate_all(
        "(lamps) => lamps.map((lamp) => lamp.dataset.letter)"
    )
    assert set(letters) == set({"en": "SLW", "de": "SVG", "fr": "SPG", "es": "SPG"}[language])
