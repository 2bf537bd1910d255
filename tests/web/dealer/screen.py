"""The dealer's screen as a finger uses it."""

import math
import time

from playwright.sync_api import expect

from tests.browser import LANDSCAPE, serious_violations, small_targets
from tests.tables import FOSTER, wait_until

expect.set_options(timeout=20_000)

BOUNCE = 0.4
"""Seconds. Sooner than this, a second tap in the same place is a double tap."""
REFUSED = "status of 409"
SMALL, SMALL_UPRIGHT = (1024, 768), (768, 1024)
CARDS = [card for line in FOSTER.splitlines() if line.startswith("deal") for card in line.split()[1:]]
ENTERED = '[table]\nbetting = "entered"'

_CENTRE = """(target) => {
    const box = target.getBoundingClientRect();
    const centre = [box.x + box.width / 2, box.y + box.height / 2];
    return target.contains(document.elementFromPoint(...centre)) && centre;
}"""
_CUT = """(within) => [...document.querySelectorAll(`${within} :is(button, h2, label, p, b, small, .place)`)]
    .filter((node) => node.checkVisibility({visibilityProperty: true}))
    .filter((node) => !node.closest('.layout, .stake, #grid'))
    .filter((node) => {
        const box = node.getBoundingClientRect();
        const off = !node.closest('#offers') && (box.left < -1 || box.right > innerWidth + 1);
        return off || (node.clientWidth && node.scrollWidth > node.clientWidth + 1);
    })
    .map((node) => node.outerHTML.slice(0, 100))"""


class Screen:
    def __init__(self, browser, served, size=LANDSCAPE, path="/"):
        self.served = served
        self.page = browser.open(served, path, size)
        self.page.emulate_media(reduced_motion="reduce")
        self.page.wait_for_selector("body[data-ready]")
        self.taps = 0
        self._last = (-100, -100), 0

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def centre(self, selector):
        """Where a finger would land, once the element shows there with nothing over it."""
        return tuple(wait_until(lambda: self[selector].evaluate(_CENTRE)))

    def tap(self, *selectors):
        """Each tap is meant, so one in the same place as the last waits as a finger would."""
        for selector in selectors:
            here, (there, then) = self.centre(selector), self._last
            if math.dist(here, there) < 30:
                time.sleep(max(0, then + BOUNCE - time.monotonic()))
            self.page.touchscreen.tap(*here)
            self._last = here, time.monotonic()
            self.taps += 1

    def do(self, *selectors):
        """Tap out one action, wait for the screen to show it, and say how many taps it took."""
        taps, seq = self.taps, self.served.table.snapshot.public.seq
        self.tap(*selectors)
        self.page.wait_for_function("seq => document.body.dataset.seq > seq", arg=seq)
        return self.taps - taps

    def play(self, script):
        """What happens at the table with no tap on this screen."""
        self.served.play(script)
        self.catch_up()

    def catch_up(self):
        expect(self["body"]).to_have_attribute("data-seq", str(self.served.table.snapshot.public.seq))

    def slide(self, *selectors):
        """A finger comes down on the first, passes over the others, and lifts."""
        session = self.page.context.new_cdp_session(self.page)
        for index, (x, y) in enumerate([self.centre(selector) for selector in selectors]):
            kind = "touchMove" if index else "touchStart"
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    @property
    def state(self):
        return self.served.table.snapshot.public.view

    def bets(self, name):
        """A player's bets on record, as `5 on 9 copper barred`."""
        (player,) = (each for each in self.state["players"] if each["name"] == name)
        return sorted(
            " ".join(
                [f"{bet['chips']} on {bet['spot']}", *(mark for mark in ("copper", "barred") if bet[mark])]
            )
            for bet in player["bets"]
        )

    def scrolling(self):
        """Whatever holds more than it shows."""
        return self.page.evaluate("""() => [document.documentElement, ...document.querySelectorAll('main *')]
            .filter((each) => each.matches('html') || getComputedStyle(each).overflowY === 'auto')
            .filter((box) => box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1)
            .map((each) => each.id || each.tagName)""")

    def cut(self, within):
        """The labels that run off the screen or out of their boxes."""
        return self.page.evaluate(_CUT, within)

    def resize(self, size):
        self.page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
        self.settle_down()

    def settle_down(self):
        self.page.evaluate(
            "async () => { for (let n = 0; n < 4; n++) await new Promise(requestAnimationFrame); }"
        )

    def check_usable(self):
        assert small_targets(self.page) == []
        assert not (found := serious_violations(self.page)), found


def key(rank):
    return f'#keys [data-rank="{rank}"]'


def spot(text):
    return f'button[data-spot="{text}"]'


def seat(name):
    return f'.seat:has(.who:text-is("{name}"))'


def button(words):
    return f'button:text-is("{words}"):visible'
