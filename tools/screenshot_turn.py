"""Makes docs/images/turn.gif from the demo: `python -m tools.screenshot_turn`."""

from collections.abc import Iterator

from playwright.sync_api import Page, expect

from faro_table import MockShoe
from faro_table.app.demo import running_demo
from faro_table.app.running import App
from tools.screenshots import TABLET, photograph, play, save_animation, screen

SEED = 4
TURNS_BEFORE = 5


def steps(app: App, tablet: Page) -> Iterator[int]:
    """Plays the turn. After each step it gives the milliseconds for which that picture stays."""
    while not (deal := app.table.state.deal) or len(deal.cards) < 1 + 2 * TURNS_BEFORE:
        tablet.wait_for_timeout(50)
    tablet.get_by_role("button", name="Take over").click()
    draw = tablet.get_by_role("button", name="Draw card")
    draw.wait_for()
    yield 1500

    loser, winner = MockShoe(SEED).deck(1)[1 + 2 * TURNS_BEFORE :][:2]
    for bet in (f"Black 10 {winner.rank}", f"Blue 5 {loser.rank}", f"Yellow 5 {loser.rank} copper"):
        before = tablet.inner_html("#play")
        play(app, f"bet {bet}")
        tablet.wait_for_function(
            "(before) => document.getElementById('play').innerHTML !== before", arg=before
        )
        yield 600

    for milliseconds in (2000, 5000):
        prompt = tablet.inner_text("#next-card")
        draw.click()
        expect(tablet.locator("#next-card")).not_to_have_text(prompt, use_inner_text=True)
        yield milliseconds


def main() -> None:
    with running_demo("mock", SEED, None, 0) as app, screen(app, "/", TABLET, scale=0.75) as tablet:
        save_animation("turn.gif", [(photograph(tablet), stay) for stay in steps(app, tablet)])


if __name__ == "__main__":
    main()
