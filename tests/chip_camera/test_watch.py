"""What the screens are told over time. The table is real, and the readings are written down."""

import json
from dataclasses import replace

import pytest

from faro_table.chip_camera.pictures import Moment
from faro_table.chip_camera.reading import Stack
from faro_table.chip_camera.setup import Colour
from faro_table.chip_camera.watch import TAP_SECONDS, Still, Watch
from faro_table.game.cards import DECK
from faro_table.game.spots import PLACES, parse_spot
from faro_table.shoe.source import Doubt, Gap
from faro_table.table.orders import Admit, Confirm

COLOURS = (
    Colour(name="white"),
    Colour(name="red", value=5),
    Colour(name="blue", player="Ann"),
    Colour(name="green", player="Bo"),
)


def stack(spot, chips=2, colour="red", copper=False, aside=0):
    """`9|9-10` is on a border. Each spot is far from the others, and `aside` is in millimetres."""
    spots = tuple(map(parse_spot, filter(None, spot.split("|"))))
    x = 1000 * PLACES.index(spots[0]) + aside if spots else -1000
    sure = len(spots) == 1
    return Stack(spots[0] if sure else None, colour, chips, copper, x, 0, (x, 0), () if sure else spots)


class Room:
    def __init__(self, table, clock, colours=COLOURS):
        self.table, self.clock, self.kept = table, clock, []
        self.watch = Watch(colours, self._keep)
        table.watch(lambda now: self.watch.follow(clock(), now.public))

    def _keep(self, turn, moment, picture, ringed):
        self.kept.append((turn.turn, moment))
        return picture

    def _see(self, picture, still):
        self.clock.advance(0.2)
        self.watch.see(self.clock(), picture, still)

    def hand(self):
        self._see("a hand", None)

    def lay(self, *stacks, picture="the cloth", seconds=TAP_SECONDS + 0.4):
        self.hand()
        still = Still(picture, stacks)
        for _ in range(round(seconds / 0.2)):
            self._see(picture, still)

    def play(self, script):
        self.table.play(script)

    @property
    def view(self):
        self.table.show_chips(self.watch.advice, self.watch.alerts)
        return json.loads(self.table.snapshot.json)["chip_camera"]

    @property
    def marks(self):
        """None if the dealer is to go by the plain map alone."""
        marks = {"|".join(one["spots"]): one["mark"]["words"] for one in self.view["stacks"] if one["mark"]}
        return marks if marks or self.view["decides"] else None

    @property
    def alerts(self):
        return [tuple(alert.values()) for alert in self.watch.alerts]


@pytest.fixture
def room(table, clock):
    room = Room(table, clock)
    room.play("new; deal 2C")
    return room


def test_only_the_stacks_that_a_turn_decides_are_marked(room):
    room.lay(
        *(stack("Q"), stack("9", 3), stack("J-Q", copper=True), stack("9-10", 4, "blue")),
        *(stack("4"), stack("high", 1, "white"), stack("5-9", copper=True)),
    )
    assert [(one["name"], one["chips"]) for one in room.view["stacks"][:3]] == [
        ("Red", 10),
        ("Red", 15),
        ("Red", 10),
    ]
    room.play("deal Q")
    assert room.marks is None
    room.play("deal 9")
    assert room.marks == {
        "Q": "Take 10",
        "5-9": "Take 10",
        "high": "Take 1",
        "9": "Pay 15",
        "J-Q": "Pay 10",
        "9-10": "Pay 4",
    }
    assert room.table.view["bank"] == 0 and room.table.view["seq"] == 4
    assert "chip_camera" not in json.loads(room.table.snapshot.public.json)


@pytest.mark.parametrize(
    ("unsure", "words"),
    [
        (stack("9", chips=None), "Match this stack"),
        (stack("9", colour=None), "Match this stack"),
        (stack("9", colour="pink"), "Match this stack"),
        (stack("Q", chips=None), "Take this stack"),
        (stack("9", copper=None), "Look at this stack"),
        (stack("10|9-10"), "Look at this stack"),
        (replace(stack("9|9-10"), maybe=(parse_spot("9"),)), "Look at this stack"),
        (stack(""), "Look at this stack"),
        (stack("9|9-10"), "Pay 10"),
        (stack("4|4-5", None, None, None), None),
    ],
)
def test_an_amount_is_given_only_if_no_doubt_could_change_it(room, unsure, words):
    room.lay(unsure)
    room.play("deal Q 9")
    assert list(room.marks.values()) == ([words] if words else [])


@pytest.mark.parametrize(
    ("rules", "sizes", "stacks", "words"),
    [
        ("classic", [], [stack("9", 3)], ["Take 7"]),
        ("classic odd_chip=bank", [], [stack("9", 3, copper=True)], ["Take 8"]),
        ("classic", [5, 25], [stack("9", 3)], ["Take 5"]),
        ("classic", [25], [stack("9", 3)], ["Take half"]),
        ("stuss", [], [stack("9", 3)], ["Take 15"]),
        ("classic", [], [stack("9", 1, "white")], []),
        ("classic high_card_pair=push", [], [stack("high")], []),
        ("classic", [], [stack("9", 3, "blue"), stack("9", 3, "blue", aside=45)], ["Take half"] * 2),
        ("classic", [], [stack("9", 3, "blue"), stack("9", 3, "green", aside=45)], ["Take 1"] * 2),
        ("classic bets=simple", [], [stack("9-10")], ["Look at this stack"]),
    ],
)
def test_a_split_follows_the_house_rules_and_the_chip_sizes(table, clock, rules, sizes, stacks, words):
    table.show_dealer(chip_sizes=sizes)
    (room := Room(table, clock)).play(f"rules {rules}; new; deal 2")
    room.lay(*stacks)
    room.play("deal 9 9")
    assert [one["mark"]["words"] for one in room.view["stacks"] if one["mark"]] == words


def test_no_amount_is_asked_for_that_the_chips_cannot_make_or_the_house_does_not_pay(table, clock):
    (room := Room(table, clock, COLOURS[1:2])).play("rules classic max_bet=20; new; deal 2")
    room.lay(stack("9", 3), stack("4", 5))
    room.play("deal 9 9")
    assert room.marks == {"9": "Take half"}
    room.lay(stack("4", 5))
    room.play("deal Q 4")
    assert room.marks == {"4": "Over the limit"}


def test_marks_stay_under_the_dealer_s_hand_and_clear_as_the_stacks_are_settled(room):
    nine, four, payment = stack("9"), stack("4"), stack("9", aside=42)
    room.lay(stack("Q"), nine, four)
    room.play("deal Q 9")
    room.hand()
    assert room.marks == {"Q": "Take 10", "9": "Pay 10"}
    assert [one["chips"] for one in room.view["stacks"] if not one["mark"]] == [None]
    room.lay(nine, four, stack("9", 1, "white", aside=-42))
    assert room.marks == {"9": "Pay 10"}
    room.lay(nine, four, payment)
    assert room.marks == {}
    room.lay(stack("Q"), nine, four)  # The same bet again is a new one.
    assert room.marks == {}
    room.play("deal 5")
    assert room.alerts == []


def test_nothing_is_sure_unless_the_cloth_was_seen_still_just_before_the_loser(room):
    room.lay(stack("9"))
    room.hand()
    room.play("deal Q")
    room.lay(stack("9"))
    room.play("deal 9")
    assert room.marks is None
    assert room.kept == [(1, Moment.BETS)]

    room.clock.advance(1)  # The camera has stalled.
    room.play("deal J 9")
    assert room.marks is None
    room.clock.advance(10)
    room.hand()
    assert room.view["stacks"] == []


def test_chips_that_change_between_the_cards_are_told_of_and_do_not_count(room):
    room.lay(stack("Q"), stack("9"), picture="before")
    room.play("deal Q")
    room.lay(stack("Q", None), stack("9", aside=3))
    assert room.alerts == []
    for _ in range(2):
        room.lay(stack("9", 6), stack("9-10"), picture="after")
    words = "Chips changed after the loser of turn 1: 9, 9-10, Q. Settle by the first picture."
    assert room.alerts == [(words, "before", "after")]
    assert room.kept == [(1, Moment.BETS), (1, Moment.CHANGED)]

    room.play("deal 9")
    room.lay(stack("9"), stack("Q"))  # The dealer puts the chips back as they were.
    assert room.marks == {"Q": "Take 10", "9": "Pay 10"}
    room.lay()
    room.play("deal 4")
    assert room.alerts == []


def test_what_changed_just_before_a_tapped_loser_is_no_sure_bet(room):
    room.lay(stack("Q"), stack("9"), stack("9-10"))
    room.lay(stack("Q"), stack("9"), stack("9-10"), stack("J-Q"), seconds=1)
    room.lay(stack("9", 6), stack("9-10"), stack("5-9"), stack("4"), seconds=1)
    room.play("deal Q 9")
    assert room.marks == {"9-10": "Pay 10"} | dict.fromkeys(("Q", "J-Q", "9", "5-9"), "Changed too late?")

    room.play("undo; undo")
    room.lay(stack("9", 6), stack("9-10"), stack("5-9"), stack("4"))
    room.play("deal Q 9")
    assert room.marks["9"] == "Changed too late?"


@pytest.mark.parametrize("held", [False, True])
@pytest.mark.parametrize(
    ("age", "marks"), [(0.1, {"9": "Pay 30"}), (0.9, None), (1.5, {"9": "Pay 10"}), (9, None)]
)
def test_bets_close_when_the_shoe_saw_the_loser_however_late_it_says_so(table, clock, held, age, marks):
    (room := Room(table, clock)).play("new")
    table.read("2C")
    clock.advance(10)
    room.lay(stack("9"), picture="before")
    room.lay(stack("9", 6), picture="after", seconds=1)
    if held:
        table.see(Doubt("It is smudged.", age=age))
        room.play("deal Q")
    else:
        table.read("QH", age=age)
    table.read("9H")
    assert room.marks == marks
    assert [pictures for _, *pictures in room.alerts] == [["before", "after"]] * (age == 1.5)


def test_a_stack_that_cannot_be_counted_is_still_seen_to_grow(room):
    room.lay(uncounted := stack("9", None))
    room.play("deal Q")
    room.lay(replace(uncounted, y=-2))
    assert room.alerts == []
    room.lay(replace(uncounted, y=-9))
    assert len(room.alerts) == 1


@pytest.mark.parametrize("hand_at_the_next_card", [False, True])
def test_a_loser_that_was_not_taken_is_told_of_and_is_no_sure_bet(room, hand_at_the_next_card):
    room.lay(stack("Q"), stack("9"), picture="before")
    room.play("deal Q 9")
    room.lay(stack("Q"), stack("9"), picture="after")
    if hand_at_the_next_card:
        room.hand()
    room.play("deal 4")
    room.lay(stack("Q"), stack("9"), picture="after")
    assert room.alerts == [("A stack that lost turn 1 is still there: Q.", "before", "after")]
    room.play("deal Q")
    assert room.marks == (None if hand_at_the_next_card else {"Q": "Look at this stack"})


def test_the_last_turn_is_followed_into_the_next_deal(table, clock):
    (room := Room(table, clock)).play(f"new; deal {' '.join(map(str, DECK[:49]))}")
    room.lay(stack(loser := str(DECK[49].rank)))
    room.play(f"deal {DECK[49]} {DECK[50]}")
    assert room.marks == {loser: "Take 10"}
    room.play("new")
    assert room.marks is None
    room.play("deal 2")
    assert [words for words, *_ in room.alerts] == [f"A stack that lost turn 25 is still there: {loser}."]


def test_bets_close_when_a_loser_holds_the_table_and_not_when_it_is_named(room):
    room.lay(stack("9"))
    room.table.see(Doubt("It is smudged."))
    room.lay(stack("9", 6))
    room.play("deal Q 9")
    assert room.marks == {"9": "Pay 10"}
    assert len(room.alerts) == 1


def test_no_mark_shows_during_a_question_and_no_bets_close_during_one(room):
    room.lay(stack("9"), stack("4"))
    room.play("deal Q 9")
    room.table.see(Gap("The cable was out."))
    assert room.marks is None
    room.table.submit(Confirm())
    assert room.marks == {"9": "Pay 10"}
    room.table.see(Gap("The cable was out."))
    room.play("deal 5")
    room.table.submit(Confirm())
    room.play("deal 4")
    assert room.marks is None


@pytest.mark.parametrize(("chips", "marks"), [(2, {"9": "Pay 10"}), (6, None)])
def test_a_loser_that_is_entered_again_needs_the_same_bets(room, chips, marks):
    room.lay(stack("9"))
    room.play("deal J; undo")
    room.lay(stack("9", chips))
    room.play("deal Q 9")
    assert room.marks == marks


@pytest.mark.parametrize("mending", ["undo", "undo; deal 4", "fix 3 4", "swap 2", "void"])
def test_after_an_undo_or_a_correction_the_plain_map_takes_over_for_that_turn(room, mending):
    room.lay(stack("Q"), stack("9"), stack("4"))
    room.play(f"deal Q 9; {mending}")
    assert room.marks is None
    assert room.alerts == []


def test_a_start_in_mid_turn_knows_no_bets_until_the_next_turn(table, clock):
    table.play("new; deal 2 Q")
    (room := Room(table, clock)).lay(stack("9"))
    room.play("undo; deal Q 9")
    assert room.marks is None
    room.play("deal J 9")
    assert room.marks == {"9": "Pay 10"}


def test_the_record_speaks_for_entered_chips_and_a_phone_s_stake_hides_no_stack(room):
    room.table.ask_for_seat("Cy", "10.0.0.2")
    room.table.submit(Admit(room.table.desk["asking"][0]["request"], 100))
    room.play("buyin Ann 100; bet Ann 10 4; bet Cy 5 9")
    room.lay(stack("4"), stack("9"), stack("J"))
    room.play("deal Q 9")
    assert [one["spots"] for one in room.view["stacks"]] == [["9"], ["J"]]
    assert room.view["decides"] and room.marks == {"9": "Pay 10"}

    room.lay(stack("4"), stack("J"))
    room.play("deal 4 J")
    assert not room.view["decides"] and room.marks == {"J": "Pay 10"}
