"""Makes docs/images/board.png and phone.png from a seeded deal: `python -m tools.screenshot_room`."""

from contextlib import suppress
from unittest.mock import patch

from faro_table import FaroError, MockShoe
from faro_table.app.running import App
from faro_table.game.commands import DealCard
from faro_table.sim.players import Crowd
from faro_table.table.orders import Admit
from tools.screenshots import PHONE, TV, new_table, photograph, play, save, screen

ADDRESS = "http://10.42.0.1/join"
"""What the board shows on a Pi's own hotspot. This table listens on loopback, and would say so instead."""


def play_to_turn_14(app: App) -> None:
    crowd, deck = Crowd(["Doc", "Lottie", "Wyatt", "Kate", "Belle", "Luke"], 3, 0.8), MockShoe(4).deck(1)
    play(app, 'name "The Long Branch Saloon"\nnew')
    for number, card in enumerate(deck[:29], 1):
        if number == 28:
            play(app, f"bet Ann 10 {deck[28].rank}\nbet Ann 5 8 copper")
        for move in crowd.moves(app.table.state):
            with suppress(FaroError):
                app.table.submit(move)
        app.table.submit(DealCard(card))


def main() -> None:
    with new_table() as app, patch("faro_table.web.pages.room.join_address", return_value=ADDRESS):
        with screen(app, "/join", PHONE) as phone:
            phone.get_by_label("Your name").fill("Ann")
            phone.keyboard.press("Enter")
            phone.wait_for_selector("#waiting")
            app.table.submit(Admit(phone.inner_text("#request"), 100))
            play_to_turn_14(app)
            phone.get_by_text("Turn 14").first.wait_for()
            phone.wait_for_selector("#latest [data-result=won]")
            save("phone.png", photograph(phone))

        with screen(app, "/board", TV, scale=0.625) as board:
            board.wait_for_function("() => document.getElementById('code').naturalWidth")
            board.wait_for_selector("#turn use")
            save("board.png", photograph(board))


if __name__ == "__main__":
    main()
