"""Makes docs/images/dealer.png: `python -m tools.screenshot_dealer`."""

from tools.screenshots import TABLET, new_table, photograph, play, save, screen

NAMES = ("Doc", "Kate", "Wyatt", "Lottie", "Bat", "Alice", "Luke", "Nellie")
DEAL = """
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
bet Nellie 5 A-2-K
bet Nellie 10 4
deal QH KS
"""


def main() -> None:
    with new_table() as app, screen(app, "/", TABLET) as tablet:
        play(app, "".join(f"buyin {name} 100\n" for name in NAMES) + DEAL)
        tablet.get_by_label("PIN").fill(app.site.access.pin)
        tablet.get_by_role("button", name="Log in").click()
        tablet.wait_for_selector("#turn use")
        save("dealer.png", photograph(tablet))


if __name__ == "__main__":
    main()
