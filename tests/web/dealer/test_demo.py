from playwright.sync_api import expect

from tests.processes import started
from tests.web.dealer.screen import button


def test_a_visitor_takes_the_demo_over_draws_a_card_and_hands_it_back(browser):
    with started("demo", "--betting", "entered", "--seed", 1) as demo:
        page = browser.open(demo, dealer=False)
        expect(page.locator(".seat")).not_to_have_count(0)
        page.tap(button("Take over"))
        expect(page.locator(button("Resume"))).to_be_visible()

        dealt = page.locator('.lamp:is([data-fate="S"], [data-fate="L"], [data-fate="W"])')
        before = len(demo.caller.state()["cards"])
        page.tap(button("Draw card"))
        expect(dealt).to_have_count(before + 1)
        page.tap(button("Resume"))
        expect(page.locator(button("Draw card"))).to_be_hidden()
        expect(dealt.nth(before + 1)).to_be_visible()
        page.close()
