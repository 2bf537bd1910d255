"""A three-table evening in a browser: joining, a move, counts, the draw, and one report."""

import json

from click.testing import CliRunner
from playwright.sync_api import expect

from faro_table.cli import main
from tests.browser import TV, serious_violations, small_targets
from tests.hall.halls import ANN_WINS_10, is_told, is_well, shows
from tests.tables import wait_until
from tests.web.room.phones import Phone


def tap(page, words):
    page.get_by_role("button", name=words).first.tap()


def test_a_table_joins_from_settings_and_a_phone_player_moves_to_it(hall, served, browser):
    first = hall.table("Long Branch")
    settings = browser.open(served, "/settings/hall")
    settings.get_by_label("Hall’s address").fill(hall.broker.address)
    settings.get_by_label("Hall’s password").fill("open sesame")
    panel = settings.get_by_role("form", name="Several tables")
    tap(panel, "Save")
    expect(settings.locator(".health")).to_contain_text("Tables at this event: 2")
    expect(settings.get_by_label("Hall’s password")).to_have_value("")
    assert served.running.site.config.hall.password == "open sesame"
    settings.close()

    leaving = Phone(browser, first, "Ann").admitted()
    first.play("new; bet Ann 10 9; deal 3H QS 9D")
    leaving.shows("#rack", "100")
    leaving.page.get_by_text("Move to another table").tap()
    leaving.tap("Leave this seat")
    leaving.shows("#joining-note", "Your 110 chips go with you")
    arriving, dealer = Phone(browser, served, "Ann"), browser.open(served)
    expect(dealer.locator("main")).to_contain_text("Their rack from Long Branch has 110 chips.")
    tap(dealer, "Admit")
    arriving.shows("#rack", "110")


def test_three_tables_are_closed_up_from_the_counts_to_the_draw(hall, browser):
    one, two, three = hall.tables("Alhambra", "Long Branch", "<b>Oriental")
    one.play("buyin Ann 500; new; bet Ann 10 9; deal 3H QS 9D; void; cashout Ann")
    two.play("buyin Bo 500; new; bet Bo 100 Q; deal 3H QS 9D; void")
    three.play("buyin Cy 500; cashout Cy 700")
    closing, board = browser.open(two, "/closing"), browser.open(one, "/board", TV, dealer=False)
    for label, value in ("Chips for one raffle ticket", "100"), ("Starting chips", "500"):
        closing.get_by_label(label).fill(value)
        closing.keyboard.press("Tab")
    wait_until(lambda: three.table.standings.starting_chips == 500)

    cashier = browser.open(three, "/cashier")
    for guest, chips in ("ann", 2000), ("Zoë", 900):
        expect(cashier.locator("#find")).to_be_focused()
        cashier.keyboard.type(f"{guest}\n{chips}\n")
        expect(cashier.locator("#saved-words")).to_contain_text(f"{chips:,} chips")
    cashier.close()
    results = [("Ann", 1500), ("Zoë", 400), ("Cy", 200), ("Bo", -100)]
    shows(two, guests=results)
    three.stop()
    expect(board.locator("#out-of-touch")).to_have_text("Out of touch: <b>Oriental")
    expect(closing.locator("#hall-warning")).to_be_visible()
    assert (serious_violations(closing), small_targets(closing)) == ([], [])
    tap(closing, "Remove…")
    tap(closing, "Remove it")
    expect(closing.locator("#hall-tables li")).to_have_count(2)
    three.start()
    expect(closing.locator("#hall-tables li")).to_have_count(3)
    expect(closing.locator("#hall-warning")).to_be_hidden()

    tap(closing, "Cash everyone out")
    tap(closing, "Close the raffle’s list")
    tap(closing, "Close the list")
    expect(board.locator("#raffle-size")).to_have_text("Guests: 4. Tickets: 40.")
    expect(board.locator("#winners th")).to_have_text([name for name, _ in results])
    closing.get_by_label("The room’s call").fill("QS 7H")
    tap(closing, "Draw a winner")
    (draw,) = wait_until(lambda: three.table.standings.raffles and three.table.standings.raffles[0].draws)
    expect(board.locator("#drawn")).to_have_text(draw.guest)

    report = browser.open(one, "/closing/report")
    expect(report.locator("#tables td:last-child")).to_have_text(["0", "−10", "+100"])
    expect(report.locator("header dd")).to_have_text(["2", "1,500", "1,410", "0", "+90"])
    expect(report.locator("#standings tbody tr")).to_have_count(4)
    exports = [each.dealer.get("/api/export?format=json").json() for each in (one, two, three)]
    shared = "standings", "raffles", "tables", "bank", "bought", "cashed"
    assert all(each[key] == exports[0][key] for each in exports for key in shared)


def test_a_past_events_papers_still_cover_the_hall(hall):
    one, two = hall.tables("A", "B")
    one.play(f"{ANN_WINS_10}; void; cashout Ann")
    two.play("buyin Bo 5; cashout Bo; name Gala")
    shows(one, guests=[("Ann", 10), ("Bo", 0)])
    wait_until(lambda: one.table.books[1].entries)
    for table in one, two:
        table.play("event Fair; buyin Cy 5")
    shows(one, guests=[("Cy", 0)])
    is_well(one)
    one.restart()
    result = CliRunner().invoke(
        main, ["export", "--data", str(one.folder.path), "--event=1", "--format=json"]
    )
    assert "as last heard: B." in result.stderr
    past = json.loads(result.stdout)
    assert past == one.dealer.get("/api/export?format=json&event=1").json()
    assert (past["event"]["name"], [each["name"] for each in past["standings"]]) == ("Gala", ["Ann", "Bo"])


def test_a_table_that_has_left_the_hall_says_that_its_papers_lack_the_rest(hall):
    one, _ = hall.tables("A", "B")
    one.play(ANN_WINS_10)
    assert paper(one)["warnings"] == []
    one.dealer.post("/api/settings", json={"hall": {"broker": None}}).raise_for_status()
    assert "this table’s alone" in one.dealer.get("/api/export").text


def paper(table, event=""):
    return table.dealer.get(f"/api/export?format=json&event={event}").json()


def test_a_table_with_no_guests_keeps_its_rate_and_its_raffle_in_the_event(hall):
    one = hall.table("A")
    one.play("event Gala; count Ann 50")
    hall.broker.kill()
    two = hall.table("B")
    two.play("rate 10; new; void")
    hall.broker.start()
    wait_until(lambda: one.table.standings.chips_per_ticket and two.table.standings.guests)
    two.play("raffle; draw 7")
    wait_until(lambda: [raffle for raffle in one.table.standings.raffles if raffle.draws])
    one.play("event Fair")
    is_told(two, "A is at the event “Fair”")
    two.play("event Fair")
    shows(one, tables=[("A", True), ("B", True)], guests=[])
    for past in paper(one, 1), paper(two, 1):
        assert (past["standings"][0]["tickets"], past["raffles"][0]["draws"][0]["guest"]) == (5, "Ann")
        assert [each["deals"] for each in past["tables"]] == [0, 1]


def test_two_counts_of_one_guest_and_another_tables_lost_rows_are_told(hall, browser):
    one, two = hall.tables("A", "B")
    hall.broker.kill()
    one.play("count Ann 600")
    two.play("count Ann 90")
    two.stop()
    older = two.folder.journal.read_bytes()
    two.start()
    two.play("count Bo 5")
    two.stop()
    two.folder.journal.write_bytes(older)
    cashier = browser.open(one, "/cashier")
    expect(cashier.locator("#guest-warnings")).to_contain_text("B is out of touch")
    hall.broker.start()
    two.start()
    expect(cashier.locator("#guest-warnings")).to_contain_text("out of touch: 600 at A; 90 at B.")
    lost, disputed = paper(one)["warnings"]
    assert "The record of B has lost actions: 1." in lost and "Ann was counted" in disputed
    assert one.dealer.get("/api/hall/tables").json()["warning"]
    two.play("count Ann 600")
    expect(cashier.locator("#guest-warnings")).to_be_empty()
