"""A whole deal in Firefox and in WebKit. Pictures of the screens are left in the test's folder."""

import time

import pytest

from tests.browser import PHONE
from tests.served import PIN
from tests.tables import FOSTER, wait_until
from tests.web.browsers.engines import Window, firefox, webkit
from tests.web.browsers.looks import MISDRAWN
from tests.web.dealer.screen import BOUNCE, key, spot

CARDS = [card[:-1] for line in FOSTER.splitlines() if line.startswith("deal") for card in line.split()[1:]]
IPAD, UPRIGHT_IPAD, SMALL_TV = (1080, 740), (810, 1010), (1280, 720)


@pytest.fixture(params=[firefox, webkit])
def screens(request, tmp_path):
    (home := tmp_path / "home").mkdir()
    with request.param(home) as send:
        sizes = {"dealer": IPAD, "board": SMALL_TV, "phone": PHONE}
        screens = {name: Window(send, sizes[name], left=1300 * place) for place, name in enumerate(sizes)}
        yield screens
        for name, window in screens.items():
            window.photograph(tmp_path / f"end-{name}.png")


@pytest.mark.slow
def test_a_whole_deal_on_the_dealers_screen_the_board_and_a_phone(served, screens, table, tmp_path):
    def do(window, *selectors):
        """Click out one action, and wait until the dealer's screen has it."""
        seq = served.table.snapshot.public.seq
        window.click(*selectors)
        wait_until(lambda: dealer.run("return Number(document.body.dataset.seq)") > seq)

    def deal(cards):
        for card in cards:
            if [card] == table.view["cards"][-1:]:
                time.sleep(BOUNCE)  # or it would be a double tap
            do(dealer, key(card))
            table.play(f"deal {card}")

    def photograph(moment, *names):
        for name in names:
            screens[name].photograph(tmp_path / f"{moment}-{name}.png")

    dealer, board, phone = screens.values()
    dealer.go(f"{served.url}/login")
    dealer.fill("#pin", PIN)
    dealer.click("#login button")
    wait_until(lambda: dealer.texts("#new-deal"))
    dealer.go(served.url)
    board.go(f"{served.url}/board")
    phone.go(f"http://localhost:{served.port}/join")  # another name, so it has no dealer's cookie

    dealer.click("[data-opens=menu]")
    dealer.click("#enter-bets")
    dealer.click("[data-opens=newcomer]")
    dealer.fill("#newcomer [name=player]", "Ann")
    do(dealer, "#newcomer .primary")
    wait_until(lambda: phone.texts("#sign") != ["Connecting"])
    phone.fill("#my-name", "Bob")
    phone.click("#ask")
    do(dealer, ".message[data-kind=question] button")
    do(dealer, "#new-deal")
    table.play("buyin Ann 100; buyin Bob 100; new")

    deal(CARDS[:1])
    do(dealer, ".seat", spot("K"))
    dealer.click("#done")
    phone.click(spot("3"))
    photograph("sheet", "phone")
    assert 300 < phone.run("return document.querySelector('#slip').offsetHeight") < 600
    do(phone, "#place")
    table.play("bet Ann 5 K; bet Bob 5 3")
    deal(CARDS[1:3])
    dealer.shows("#settle .words", "Ann: pay 5, leave 5")
    board.shows("#results li", "Ann+5", "Bob−5")
    phone.shows("#rack", "95")
    photograph("turn", *screens)
    for name, window in screens.items():
        assert window.run(f"return {MISDRAWN}") == [], name
    dealer.resize(UPRIGHT_IPAD)
    photograph("upright", "dealer")
    assert dealer.run(f"return {MISDRAWN}") == []
    dealer.resize(IPAD)

    deal(["9"])  # a slip of the finger
    dealer.click("[data-opens=problem]")
    photograph("sheet", "dealer")
    do(dealer, "#undo")
    table.play("undo")

    deal(CARDS[3:49])
    do(dealer, ".seat", spot("7>2"))
    dealer.click("#done")
    table.play("call Ann 5 7 2")
    photograph("last-turn", "dealer")
    deal(CARDS[49:])
    dealer.shows("#between-title", "The hock is the eight")
    dealer.shows(".seat .rack", *(str(player["rack"]) for player in table.view["players"]))
    board.shows("#leaders bdi", "Ann", "Bob")
    for name, window in screens.items():
        assert window.run("return window.errors") == [], name
    for part in ("cards", "players", "bank", "phase"):
        assert served.table.snapshot.public.view[part] == table.view[part]
