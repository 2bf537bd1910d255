"""Each read's picture, in History and beside the piles."""

import pytest
from playwright.sync_api import expect

from faro_table.reports.history import tell_deal
from faro_table.shoe.source import Doubt
from tests.web.test_camera import filmed  # noqa: F401


def sight(table, names):
    for name in names.split():
        table.read(name, certain=True, picture=f"{name}.jpg")


def beside_the_piles(table):
    return " ".join((name or "-").removesuffix(".jpg") for name in table.desk["pictures"])


def in_history(table, deal=None):
    return " ".join(
        row.picture.removesuffix(".jpg") for row in tell_deal(table.entries(deal))[1] if row.picture
    )


@pytest.mark.parametrize(
    ("change", "pictures"),
    [
        ("fix 2 K", "3H QS 9D 2C"),
        ("insert 2 K", "3H - QS 9D 2C"),
        ("remove 2", "3H 9D 2C"),
        ("swap 2", "3H 9D QS 2C"),
        ("deal 5", "3H QS 9D 2C -"),
        ("void", "3H QS 9D 2C"),
        ("void; new", ""),
    ],
)
def test_a_picture_stays_with_its_card_through_a_change_a_restart_and_undo(table, change, pictures):
    table.play("new")
    sight(table, "3H QS 9D 2C")
    table.play(change)
    table.restart()
    assert (beside_the_piles(table), in_history(table, 1)) == (pictures, "3H QS 9D 2C")
    table.play("; ".join("undo" for _ in change.split(";")))
    assert beside_the_piles(table) == "3H QS 9D 2C"
    table.play("undo")
    table.restart()
    assert beside_the_piles(table) == "3H QS 9D"


def test_a_card_that_the_dealer_names_keeps_the_picture_of_its_hold(table):
    table.play("new")
    table.see(Doubt("Unread.", picture="held.jpg"))
    sight(table, "QS")
    table.play("deal 3")
    assert beside_the_piles(table) == in_history(table) == "held QS"


@pytest.mark.parametrize("then", ["", "void", "undo; undo; burn", "swap 1"])
def test_a_hidden_sodas_picture_is_not_given(table, then):
    table.play("rules classic soda=hidden; new")
    sight(table, "3H QS")
    table.play(then)
    soda = "QS" if "swap" in then else "3H"
    assert soda not in in_history(table) + beside_the_piles(table)


def test_the_dealer_sees_the_pictures_and_one_that_has_made_way_is_left_out(filmed, browser, tmp_path):  # noqa: F811
    served, dealer = filmed
    served.play("new")
    dealer.load("3H")
    dealer.slide("QS 9D")
    soda, loser, _ = served.table.snapshot.desk["pictures"]
    (tmp_path / "data/camera/pictures" / soda).unlink()
    browser.expect_in_console("404")
    page = browser.open(served)
    page.get_by_role("button", name="Problem").tap()
    page.click("#piles [data-position='2']")
    expect(page.locator("#mend-picture")).to_have_attribute("src", f"/camera/pictures/{loser}")
    expect(page.locator("#mend-picture")).to_have_js_property("naturalWidth", 320)
    page.click("#problem [data-opens=history]")
    expect(page.locator("#history-turns img")).to_have_count(3)
    expect(page.locator("#history-turns img:visible")).to_have_count(2)
