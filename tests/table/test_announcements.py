"""The named events, from a real table."""

import pytest

from faro_table import MockShoe
from faro_table.game.cards import Card
from faro_table.shoe.source import Doubt, Gap, Read
from faro_table.table.announcements import Announcer
from faro_table.table.orders import Confirm
from tests.tables import play

DECK = [str(card) for card in MockShoe(["3H", "QS", "9D"])]


@pytest.fixture
def announced(table):
    """`announced()` gives the events since it was last called."""
    announcer, made = Announcer(table.snapshot.public), []
    table.watch(lambda snapshot: made.extend(announcer.follow(snapshot.public)))

    def since():
        found, made[:] = made[:], []
        return found

    return since


def in_short(events):
    return [facts.get("card", name) for name, facts in events]


def test_a_whole_deal(table, announced):
    play(table, f"buyin Ann 100; new; bet Ann 10 9; bet Ann 3 Q; deal {' '.join(DECK)}")
    events = announced()
    assert [facts["card"] for name, facts in events if name == "card"] == DECK
    assert [facts["turn"] for name, facts in events if name == "turn"] == list(range(1, 26))
    assert in_short(events[-3:]) == ["turn", "deal_end", DECK[-1]]
    assert events[3].facts == {
        "seq": 7,
        "deal": 1,
        "turn": 1,
        "loser": "QS",
        "winner": "9D",
        "split": False,
        "call": "Take the queens, pay the nines. The same for chips that touch them. Take high card. "
        "Coppers go the other way",
        "gains": [{"player": "Ann", "gain": 7}],
    }
    assert (events[-2].facts["hock"], len(events[-2].facts["seal"])) == (DECK[-1], 64)


def test_a_hidden_soda_is_not_named_until_it_is_turned_up(table, announced):
    play(table, f"rules classic soda=hidden; new; deal {' '.join(DECK[:48])}; fix 3 9D; undo")
    events = announced()
    assert events[0].facts["card"] is None and "3H" not in str(events)
    play(table, f"deal {DECK[48]}")
    assert in_short(announced()) == [DECK[48], "turn", "3H"]


def test_cards_that_waited_behind_a_hold_are_each_announced(table, announced):
    play(table, "new; deal 3H")
    for seen in (Doubt("Blurred."), Read(Card.parse("9D")), Read(Card.parse("5C"))):
        table.see(seen)
    assert in_short(announced()) == ["3H"]
    play(table, "deal Q")
    assert in_short(announced()) == ["Q", "9D", "turn", "5C"]


def test_a_turn_is_not_announced_while_a_question_is_open(table, announced):
    play(table, "new; deal 3H")
    table.see(Gap("The shoe was unplugged."))
    play(table, "deal QS 9D")
    assert in_short(announced()) == ["3H", "QS", "9D"]
    table.submit(Confirm())
    assert [(name, facts["winner"]) for name, facts in announced()] == [("turn", "9D")]


@pytest.mark.parametrize(
    ("script", "names", "cards"),
    [
        ("undo", ["correction"], ["3H", "QS"]),
        ("fix 2 KS settle", ["correction"], ["3H", "KS", "9D"]),
        ("void; undo", ["deal_end", "correction"], ["3H", "QS", "9D"]),
        ("void; new; undo", ["deal_end", "correction"], ["3H", "QS", "9D"]),
    ],
)
def test_what_is_taken_back_is_announced_as_a_correction(table, announced, script, names, cards):
    play(table, "new; deal 3H QS 9D")
    announced()
    play(table, script)
    events = announced()
    assert ([name for name, _ in events], events[-1].facts["cards"]) == (names, cards)


def test_new_deal_releases_the_turns_that_waited_behind_a_question(table, announced):
    table.play("new")
    table.see(Gap("A blur."))
    table.play("deal " + " ".join(map(str, DECK[:51])))
    assert "turn" not in in_short(announced())
    table.play("new")
    assert [(facts["deal"], facts["turn"]) for _, facts in announced()] == [
        (1, turn) for turn in range(1, 26)
    ]
