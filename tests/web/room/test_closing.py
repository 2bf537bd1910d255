import pypdfium2
import pytest
from playwright.sync_api import expect

from tests.browser import serious_violations, small_targets
from tests.tables import FOSTER


def tap(page, words, role="button"):
    page.get_by_role(role, name=words).first.tap()


def cells(row):
    return expect(row.locator("th, td"))


def test_an_evening_is_closed_up_reported_saved_and_followed_by_another(served, browser):
    served.play(f"{FOSTER}\nbuyin <b>Bo 45\nnew\nbet Ann 10 9\ndeal 3H QS")
    page = browser.open(served, "/closing")
    page.get_by_label("Name of this event").fill("Winter fair")
    with page.expect_navigation():
        tap(page, "Rename")
    expect(page.locator("#everyone")).to_be_disabled()
    tap(page, "Void the deal")
    tap(page, "Go back")
    assert served.table.state.dealing
    tap(page, "Void the deal")
    tap(page, "Void it")
    page.get_by_label("Chips for one raffle ticket").fill("20")
    page.get_by_label("Counted for Ann").fill("178")
    expect(page.locator("#everyone")).to_be_enabled()
    page.locator("#everyone").dblclick()
    actions = page.locator("#guests td button")
    expect(actions).to_have_text(["Hand out 2 tickets", "Hand out 8 tickets"])
    expect(page.locator("#problem")).to_be_empty()
    assert (serious_violations(page), small_targets(page)) == ([], [])
    tap(page, "Hand out 8")
    expect(page.locator("#totals")).to_contain_text("2 tickets to hand out")

    page.reload()
    ann = ["Ann", "190count 12 short", "", "178−22 · place 2", "88 handed", ""]
    cells(page.locator("#guests tr").last).to_have_text(ann)
    expect(page.get_by_label("Counted for Ann")).to_have_value("178")

    page.get_by_label("Its name").fill("Spring <fair>")
    tap(page, "Begin it")
    tap(page, "Begin the next")
    past = page.locator("#past")
    expect(past).to_contain_text("2 deals")
    served.play("rate 1")
    with page.expect_download() as saving:
        tap(past, "Standings", "link")
    assert saving.value.suggested_filename == "faro-1-winter-fair-standings.csv"
    assert saving.value.path().read_text().splitlines()[1:] == [
        "<b>Bo,45,45,0,0,,2,45,1,,0",
        "Ann,200,190,0,-22,-12,8,178,2,,8",
    ]

    tap(past, "Report", "link")
    cells(page.locator("#standings tr").last).to_have_text(
        ["2. Ann", "200", "178", "−22", "12 short", "8 (8 handed)"]
    )
    expect(page.locator("#splits")).to_contain_text("saw 1 split, against 1.5 expected at 25/17 a deal")
    expect(page.locator("#splits")).to_contain_text("So few deals prove little")
    assert serious_violations(page) == []
    sheets = pypdfium2.PdfDocument(page.pdf(format="A4"))
    printed = "".join(sheet.get_textpage().get_text_bounded() for sheet in sheets)
    assert "<b>Bo" in printed and "The bank through the evening" in printed and "Print" not in printed


def test_a_count_or_a_rate_that_cannot_be_read_changes_nothing(served, browser):
    served.play("buyin Ann 5; buyin Bo 5; rate 4")
    page = browser.open(served, "/closing")
    page.get_by_label("Chips for one raffle ticket").fill("2.5")
    page.get_by_label("Counted for Bo").fill("-3")
    expect(page.locator("#problem")).to_contain_text("The rate was not changed")
    tap(page, "Cash everyone out")
    expect(page.get_by_label("Counted for Bo")).to_be_focused()
    assert (len(served.table.state.players), served.table.standings.chips_per_ticket) == (2, 4)


def test_the_dealers_count_is_shown_and_is_not_used_again_for_a_guest_who_returns(served, browser):
    served.play("buyin Ann 100; cashout Ann 60")
    page = browser.open(served, "/closing")
    expect(page.get_by_label("Counted for Ann")).to_have_value("60")
    served.play("buyin Ann 60; goodwill Ann 5 spilt")
    expect(page.get_by_label("Counted for Ann")).to_have_value("")
    tap(page, "Cash everyone out")
    expect(page.locator("#guests td button")).to_be_hidden()
    assert [(each.chips, each.counted) for each in served.table.standings.guests] == [(65, False)]


def test_the_report_of_a_deal_in_progress_keeps_its_soda_hidden(served):
    served.play("rules soda=hidden; new; deal KD 2S 4S")
    report = served.dealer.get("/closing/report").text
    assert "<dt>K</dt><dd></dd>" in report and "<dt>4</dt><dd><span>1</span></dd>" in report


@pytest.mark.parametrize("path", ["/closing/report", "/api/export"])
def test_a_table_with_no_play_has_papers_and_a_bad_request_is_refused(served, path):
    asked = [{}, {"event": "2"}, {"event": "x"}, {"chips_per_ticket": "0"}]
    assert [served.dealer.get(path, params=each).status_code for each in asked] == [200, 409, 400, 400]
