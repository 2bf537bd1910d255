"""Makes docs/images/board.png and phone.png from a seeded deal: `python -m tools.screenshot_room`."""

from faro_table import MockShoe
from faro_table.app.running import App
from faro_table.table.orders import Admit
from tools.screenshots import PHONE, TV, new_table, photograph, play, save, screen


def play_to_turn_14(app: App, players: list[str]) -> None:
    """Each player wins one bet on that turn, and has another that stands."""
    *earlier, loser, winner = MockShoe(4).deck(1)[:29]
    play(app, f'name "The Long Branch Saloon"\nnew\ndeal {" ".join(map(str, earlier))}')
    for player in players:
        play(app, f"bet {player} 10 {winner.rank}\nbet {player} 5 8 copper")
    play(app, f"deal {loser} {winner}")


def main() -> None:
    with new_table() as app, screen(app, "/board", TV, scale=0.625) as board:
        play_to_turn_14(app, players=[])
        board.get_by_text("Turn 14").wait_for()
        board.wait_for_selector(".lamp[data-newest][data-fate=W]")
        save("board.png", photograph(board))

    with new_table() as app, screen(app, "/join", PHONE) as phone:
        phone.get_by_label("Your name").fill("Ann")
        phone.keyboard.press("Enter")
        phone.wait_for_selector("#waiting")
        app.table.submit(Admit(phone.inner_text("#request"), 100))
        play_to_turn_14(app, players=["Ann"])
        phone.get_by_text("Turn 14").first.wait_for()
        phone.wait_for_selector("#latest [data-result=won]")
        save("phone.png", photograph(phone))


if __name__ == "__main__":
    main()
