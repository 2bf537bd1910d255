import re

from playwright.sync_api import expect

from faro_table.devices.factory import Rig
from faro_table.game.spots import parse_spot
from faro_table.sim.chip_camera import SimulatedCloth
from faro_table.sim.chip_scene import Pile, middle_of, sample
from tests.browser import TV, serious_violations, small_targets
from tests.tables import wait_until
from tests.web.dealer.screen import REFUSED, Screen, button, key


def pile(spot, colour, chips, copper=False, aside=0):
    x, y = middle_of(parse_spot(spot))
    return Pile(x + aside, y, colour, chips, copper)


def right_or_unsure(*texts):
    """The reader may decline to count a stack, but it may never give another amount."""
    unsure = {"Take": "Take this stack", "Pay": "Match this stack"}
    return [re.compile(f"^({text}|{unsure.get(text.split()[0], '[?]')})$") for text in texts]


def set_up(page, cloth, shown):
    page.tap('[data-goes-to="camera"]')
    page.tap(".webcam")
    expect(page.locator("#aim-advice")).to_contain_text("The aim is good")
    page.tap(button("Take the empty layout"))
    expect(page.locator("#cards-advice")).to_have_text("All 13 cards were found.")

    page.tap(button("No, I will tap the cards"))
    wait_until(lambda: page.evaluate("document.querySelector('#empty').naturalWidth"))
    scale = page.locator("#overlay").bounding_box()["width"] / cloth.scene.size[0]
    for rank in "A68K":
        x, y = cloth.scene.pose.pixel(middle_of(parse_spot(rank))) * scale
        page.tap("#overlay", position={"x": x + 4, "y": y - 3})
    wait_until(lambda: shown().setup.touches)
    expect(page.locator("#overlay polygon")).to_have_count(14)
    page.tap(button("Yes, go on"))

    page.get_by_label("Player").nth(2).fill("<b>Ann</b>")
    page.tap(button("Take the sample"))
    expect(page.locator("#problem")).to_contain_text("ace")  # No sample is there yet.
    assert small_targets(page) == [] and serious_violations(page) == []
    cloth.lay(sample(["white", "red", "blue"]))
    wait_until(lambda: shown().picture is cloth.picture())
    page.tap(button("Take the sample"))
    expect(page.locator('#map [data-spot="2"] .stake')).to_have_text(right_or_unsure("25"))


def test_from_aiming_to_a_settled_turn_with_no_bet_typed(serve, browser, monkeypatch):
    monkeypatch.setattr("faro_table.chip_camera.watch.TAP_SECONDS", 0)
    for status in (REFUSED, "status of 400"):
        browser.expect_in_console(status)
    cloth = SimulatedCloth()
    served = serve('[chip_camera]\ntype = "usb"', rig=Rig(chip_camera=cloth.source))
    page = browser.open(served, "/chip-camera")
    set_up(page, cloth, lambda: served.running.devices.named["chip camera"])
    page.close()

    screen, board = Screen(browser, served), browser.open(served, "/board", TV, dealer=False)
    marks, stacks = screen["#stack-marks b"], screen['.layout:visible .stake:not([data-look="stale"])']
    queen, nine, four = pile("Q", "red", 2), pile("9", "blue", 3), pile("4", "white", 4)
    cloth.lay([queen, nine, four])
    screen.do("#new-deal")
    screen.do(key("2"))
    expect(stacks).to_have_text(right_or_unsure("4", "10", "30"))
    screen.do(key("Q"))
    screen.do(key("9"))
    expect(marks).to_have_text(right_or_unsure("Take 10", "Pay 30"))
    expect(screen["#stack-marks"]).to_contain_text("<b>Ann</b>, 9")
    expect(screen[".layout:visible [data-decided]"]).to_have_count(0)
    expect(board.locator("#layout .stake")).to_have_text(right_or_unsure("4", "Take 10", "Pay 30"))
    screen.page.reload()
    cloth.lay([nine, four])
    expect(marks).to_have_text(right_or_unsure("Pay 30"))
    cloth.lay([nine, four, pile("9", "blue", 3, aside=-44)])
    expect(screen[".layout:visible .note"]).to_contain_text("The camera sees nothing to settle.")
    assert screen.state["players"] == []

    cloth.lay([four])
    expect(stacks).to_have_text(right_or_unsure("4"))
    screen.do(key("J"))
    cloth.lay([four, pile("5", "red", 4)])
    expect(screen['.message[data-kind="chips"]']).to_contain_text(
        "Chips changed after the loser of turn 2: 5."
    )
    screen.check_usable()
    screen.tap(".message .pictures")
    loaded = (
        "[...document.querySelectorAll('dialog[open] figure img')].filter((img) => img.naturalWidth).length"
    )
    wait_until(lambda: screen.page.evaluate(loaded) == 2)
    screen.tap(button("Close"), button("OK"), button("Problem"), button("History"))
    expect(screen["#history figcaption"]).to_have_count(3)
    expect(screen['.message[data-kind="chips"]']).to_have_count(0)

    cloth.hands = ((420, 200),)
    expect(screen['.layout:visible .stake[data-look="stale"]']).to_have_count(2)
    served.play("deal 5 4 K")
    expect(screen['.layout:visible [data-spot="4"]']).to_have_attribute("data-plain", "take")
    expect(marks).to_have_count(0)
