"""A three-table evening in a browser: joining, a move, counts, the draw, and one report."""

from playwright.sync_api import expect

from tests.browser import TV, serious_violations, small_targets
from tests.hall.halls import shows
from tests.tables import wait_until
from tests.web.room.phones import Phone


def tap(page, words):
    page.get_by_role("button", name=words).first.tap()


def test_a_table_joins_from_settings_and_a_phone_player_moves_to_it(hall, served, browser):
    first = hall.table("Long Branch")
    settings = browser.open(served, "/settings/hall")
    settings.get_by_label("Hall’s address").fill(hall.broker.address)
    settings.get_by_label("Hall’s password", exact=True).fill("open sesame")
    panel = settings.get_by_role("form", name="Several tables")
    tap(panel, "Save")
    expect(settings.locator(".health")).to_contain_text("Tables at this event: 2")
    expect(settings.get_by_label("Hall’s password", exact=True)).to_have_value("")
    assert served.running.site.config.hall.password == "open sesame"
    settings.close()

    leaving = Phone(browser, first, "Ann").admitted()
    first.play("new; bet Ann 10 9; deal 3H QS 9D")
    leaving.shows("#rack", "100")
    leaving.page.get_by_text("Move to another table").tap()
    leaving.tap("Leave this seat")
    leaving.shows("#joining-note", "Your 110 chips go with you")
    arriving, dealer = Phone(browser, served, "Ann"), browser.open(served)
    expect(dealer.locator("main")).to_contain_text("Ann has left Long Branch with 110 chips.")
    tap(dealer, "Admit")
    arriving.shows("#rack", "110")


def test_three_tables_are_closed_up_from_the_counts_to_the_draw(hall, browser):
    one, two, three = hall.tables("Alhambra", "Long Branch", "<b>Oriental", event="Gala")
    one.play("buyin Ann 500; new; bet Ann 10 9; deal 3H QS 9D; void; cashout Ann")
    two.play("buyin Bo 500; new; bet Bo 100 Q; deal 3H QS 9D; void")
    three.play("buyin Cy 500; cashout Cy 700")
    closing, board = browser.open(two, "/closing"), browser.open(one, "/board", TV, dealer=False)
    for label, value in ("Chips for one raffle ticket", "100"), ("Starting chips", "500"):
        closing.get_by_label(label).fill(value)
        closing.keyboard.press("Tab")
    wait_until(lambda: three.table.standings.starting_chips == 500)

    cashier = browser.open(three, "/cashier")
    for guest, chips, answer in ("ann", 2000, "It is Ann"), ("Zoë", 900, None):
        expect(cashier.locator("#find")).to_be_focused()
        cashier.keyboard.type(f"{guest}\n{chips}\n")
        if answer:  # She has played, so she may have a namesake.
            tap(cashier, answer)
        expect(cashier.locator("#saved-words")).to_contain_text(f"{chips:,} chips")
    cashier.close()
    results = [("Ann", 1500), ("Zoë", 400), ("Cy", 200), ("Bo", -100)]
    shows(two, guests=results)
    three.stop()
    expect(board.locator("#out-of-touch")).to_have_text("Out of touch: <b>Oriental")
    expect(closing.locator("#hall-warning")).to_be_visible()
    assert (serious_violations(closing), small_targets(closing)) == ([], [])
    tap(closing, "Make this table the head…")
    tap(closing, "Make it the head")
    expect(closing.locator("#hall-tables li").nth(2)).to_contain_text("This table. It is the head table.")
    three.start()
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


def test_the_organiser_ends_a_doubt_that_nothing_else_clears_and_the_report_still_tells_of_it(hall, browser):
    head, other = hall.tables("A", "B", event="Gala")
    hall.cut_off(other)
    other.play("buyin Ann 500; cashout Ann")
    head.play("buyin Ann 200; cashout Ann")
    other.use_broker(hall.broker)
    (words,) = wait_until(lambda: head.dealer.get("/api/hall/tables").json()["doubts_to_check"])
    for table, given in (other, words), (head, "Any other words."):
        answer = table.dealer.post("/api/hall/checked", json={"words": given})
        assert answer.json()["error"]["code"] == "no_doubt"

    closing = browser.open(head, "/closing")
    expect(closing.locator("#hall-doubts")).to_contain_text(words)
    tap(closing, "I have checked this…")
    tap(closing, "The figures are right")
    expect(closing.locator("#hall-doubts")).to_be_empty()
    browser.close()
    head.restart()
    for table in head, other:
        wait_until(lambda table=table: not table.dealer.get("/api/guests").json()["warnings"])
        assert table.paper()["warnings"] == [f"The organiser has checked this warning: {words}"]
