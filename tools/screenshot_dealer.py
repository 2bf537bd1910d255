"""Makes the manual's pictures of the dealer's screen: `python -m tools.screenshot_dealer`."""

from collections.abc import Iterator

from PIL.Image import Image
from playwright.sync_api import Page

from faro_table.app.running import App
from tools.screenshots import TABLET, new_table, photograph, play, save, save_animation, screen

OPENING = "new\ndeal 3H 5S 9D 2C 4H 10D 8C 4S KH 6H 2D 9C 5D"
TURNS = ("QH 4C", "7S JD", "9H 9S")
LOSER_MS, WINNER_MS = 1200, 4000
NAMES = ("Doc", "Kate", "Wyatt", "Lottie", "Bat", "Alice", "Luke", "Nellie")
WITH_BETS = """
new
deal 3H 5S 9D 2C 4H
bet Doc 10 8
bet Lottie 5 10
bet Bat 25 6
deal 10D 8C 4S KH 6H 2D 9C 5D 7S 4C 5H AD 5C 10S
bet Doc 10 Q
bet Kate 5 K
bet Kate 5 3 copper
bet Wyatt 10 6-7-8
bet Lottie 2 J-Q
bet Lottie 5 9
bet Bat 25 high
bet Alice 5 K copper
bet Alice 10 2-3
bet Luke 5 10/6
bet Nellie 5 A-K
bet Nellie 10 4
deal QH KS
"""


def after(script: str, app: App, tablet: Page) -> Image:
    play(app, script)
    tablet.wait_for_selector(f'body[data-seq="{app.table.snapshot.public.seq}"]')
    return photograph(tablet)


def log_in(app: App, tablet: Page) -> None:
    tablet.request.post(f"http://127.0.0.1:{app.port}/api/login", data={"pin": app.site.access.pin})
    tablet.goto(f"http://127.0.0.1:{app.port}/")


def turns(app: App, tablet: Page) -> Iterator[tuple[Image, int]]:
    """A picture after each card, with the milliseconds for which it stays."""
    for turn in TURNS:
        for card, milliseconds in zip(turn.split(), (LOSER_MS, WINNER_MS), strict=True):
            yield after(f"deal {card}", app, tablet), milliseconds


def main() -> None:
    with new_table() as app, screen(app, "/login", TABLET) as tablet:
        log_in(app, tablet)
        play(app, OPENING)
        frames = list(turns(app, tablet))
        frames = frames[1:] + frames[:1]  # A viewer that does not animate shows the first, so it is a map.
        save("dealer.png", frames[0][0])
        save_animation("turn.gif", frames)
    with new_table() as app, screen(app, "/login", TABLET) as tablet:
        log_in(app, tablet)
        seating = "".join(f"buyin {name} 100\n" for name in NAMES)
        save("dealer-bets.png", after(seating + WITH_BETS, app, tablet))


if __name__ == "__main__":
    main()
