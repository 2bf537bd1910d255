"""The dealer's school and the crib."""

import re

import pytest
from playwright.sync_api import expect

from faro_table.game.rules import Rules
from faro_table.language.catalogue import CODES
from faro_table.web import school
from tests.browser import serious_violations, small_targets

HOUSES = [
    Rules(),
    Rules.of("parlour", {"soda": "hidden", "odd_chip": "bank"}).with_chips([25, 100]),
    Rules.of("stuss", {"bets": "simple", "high_card_pair": "push", "min_bet": 50, "max_bet": 60}),
]


def answers(rules, title, seed=0):
    """Each stake of a drill, with the right answer for it."""
    (lesson,) = (lesson for lesson in school.course(rules) if lesson.title == title)
    drill = school.drill(lesson, rules, seed)
    asked = sorted(
        (question for question in drill["questions"] if question["stake"] is not None),
        key=lambda question: question["stake"],
    )
    return [
        (stake["chips"], question["choices"][question["answer"]])
        for stake, question in zip(drill["stakes"], asked, strict=True)
    ]


@pytest.mark.parametrize("rules", HOUSES)
def test_every_answer_agrees_with_the_map(rules):
    first_words = {"take": {"take"}, "half": {"take"}, "pay": {"pay"}, "leave": {"leave", "hand"}}
    for lesson in school.course(rules):
        for seed in range(25):
            drill = school.drill(lesson, rules, seed)
            for question in drill["questions"]:
                assert len(question["choices"]) >= 3 and question["why"]
                if question["stake"] is not None and lesson.title != "A wrong card":
                    spot, copper, _ = drill["stakes"][question["stake"]].values()
                    mark = drill["cloth"]["spots"].get(spot, {}).get("copper" if copper else "plain", "leave")
                    mark = mark if ">" not in spot else "pay" if spot == drill["cloth"]["call"] else "take"
                    assert question["choices"][question["answer"]].split()[0] in first_words[mark]


def test_the_answers_follow_the_house():
    classic, parlour, stuss = HOUSES
    assert answers(classic.with_chips([25]), "A split")[1] == (75, "take 25, leave 50")
    assert answers(parlour, "A split")[1] == (75, "take 50, hand back 25")
    (chips, taken), *_, (on_high, left) = answers(stuss, "A split")
    assert (taken, left) == (f"take {chips}", f"leave {on_high}")
    chips, paid = answers(parlour, "The last turn")[0]
    assert paid == f"pay {5 * chips}, hand back {chips}"
    assert [words for _, words in answers(classic, "A wrong card")] == [
        "Nothing changes",
        "Pay it",
        "Get the winnings back",
    ]


def test_only_a_learner_who_makes_no_mistake_in_a_drill_passes_it(served, browser):
    page = browser.open(served, "/practice")

    def play(slip=False):
        progress = page.evaluate("JSON.parse(localStorage.school)")
        query = {"number": progress["passed"] + 1, "seed": progress["seed"]}
        for index, question in enumerate(
            served.dealer.get("/api/school/drill", params=query).json()["questions"]
        ):
            expect(page.locator("#ask")).to_have_text(question["ask"])
            page.locator("#choices button:enabled").nth(
                question["answer"] - (slip and not index)
            ).dispatch_event("click")
            if slip and not index:
                page.reload()
                expect(page.locator("#why")).to_have_text(f"Not so. {question['why']}")
                assert (serious_violations(page), small_targets(page)) == ([], [])
            page.dispatch_event("#next", "click")
        expect(page.locator("#map [data-plain]").first).to_be_attached()
        page.dispatch_event("#next", "click")

    expect(page.locator("#title")).to_have_text("Take, then pay")
    play(slip=True)
    for passed in range(len(school.course(Rules()))):
        expect(page.locator("#course [data-passed]")).to_have_count(passed)
        assert "You can deal faro" not in page.inner_text("main")
        play()
    expect(page.locator("#passed h2")).to_have_text("You can deal faro")
    assert served.stranger.state()["seq"] == 0
    assert served.dealer.get("/api/school/drill?number=11&seed=1").json()["error"]["code"] == "no_such_drill"


def test_the_crib_is_one_page(served, browser):
    served.play("rules parlour")  # Its words are the longest.
    page = browser.open(served, "/crib", dealer=False)
    for code in CODES:
        page.goto(f"/crib?lang={code}")
        expect(page.locator("[data-plain=pay]").first).to_be_attached()
        for paper in ("A4", "Letter"):
            assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1, (code, paper)
