"""Codes inside what sketches and scanners print, through the real parser and link."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from faro_table.decks.deck import Deck
from faro_table.decks.reader_tasks import Check, Enrolment, Replacement
from faro_table.game.cards import DECK, Card
from faro_table.shoe.finder import CodeFinder
from faro_table.shoe.source import Read
from faro_table.sim.readers.shoe import tagged_deck
from tests.shoe.bench import Bench
from tests.shoe.sketches import BANNER, LABEL_SKETCHES, TAG_SKETCHES, spaced

BLUE = Deck(
    {"045E71C20A6680": DECK[0], "2CAC5D9C": DECK[1], "12345678": DECK[2], "04102030405060": DECK[3]}
    | {code: card for card, code in tagged_deck((4, 7), seed=3).codes.items() if card not in DECK[:4]}
)
IDS = {card: bytes.fromhex(code) for card, code in BLUE.codes.items()}
SHUFFLED = random.Random(1).sample(DECK, 52)
STRANGER = bytes.fromhex("04D1E2F3A4B5C6")

tag_sketches = pytest.mark.parametrize("sketch", TAG_SKETCHES.values(), ids=TAG_SKETCHES)


def say(bench, text):
    bench.send(text.encode())
    bench.wait(0.6)


def pass_over(bench, sketch, codes):
    """Each card lingers, and is printed twice with another counter."""
    for number, code in enumerate(codes):
        say(bench, sketch(code, 2 * number))
        say(bench, sketch(code, 2 * number + 1))


@pytest.fixture
def bench(tmp_path):
    """It knows both the tagged deck and the printed labels."""
    return Bench("line", tmp_path, deck=BLUE)


@tag_sketches
def test_each_tag_is_one_read_and_the_chatter_costs_nothing(bench, sketch):
    say(bench, BANNER)
    pass_over(bench, sketch, map(IDS.get, SHUFFLED))
    assert bench.lookout.notices == []
    assert [read.card for read in bench.lookout.seen] == SHUFFLED


@pytest.mark.parametrize("sketch", LABEL_SKETCHES.values(), ids=LABEL_SKETCHES)
def test_so_is_each_label(bench, sketch):
    say(bench, BANNER)
    pass_over(bench, sketch, SHUFFLED)
    assert bench.lookout.notices == []
    assert [read.card for read in bench.lookout.seen] == SHUFFLED


@tag_sketches
def test_an_unknown_tag_is_told_of_once(bench, sketch):
    pass_over(bench, sketch, [IDS[DECK[0]], STRANGER])
    assert bench.lookout.names == "AS"
    assert len(bench.lookout.notices) == 1


@tag_sketches
def test_a_deck_is_enrolled_and_checked_with_one_code_for_each_card(sketch, tmp_path):
    bench = Bench("line", tmp_path)
    bench.router.begin(Enrolment(bench.router.store, "blue"))
    say(bench, BANNER)
    pass_over(bench, sketch, map(IDS.get, DECK))
    codes = bench.router.store.decks["blue"].codes
    assert all(code.isalnum() for code in codes.values())
    if sketch not in (TAG_SKETCHES["number"], TAG_SKETCHES["run together"], TAG_SKETCHES["decimal"]):
        assert codes == BLUE.codes
    bench.router.begin(Check(bench.router.store, "blue"))
    say(bench, BANNER)
    pass_over(bench, sketch, map(IDS.get, SHUFFLED))
    bench.router.finish()
    assert "The deck is whole" in bench.router.progress().prompt


def test_a_replacement_is_the_new_tags_id(bench):
    bench.router.begin(Replacement(bench.router.store, "blue", DECK[5], watching=True))
    say(bench, BANNER + TAG_SKETCHES["nuid"](STRANGER, 0))
    assert bench.router.store.decks["blue"].codes[DECK[5]] == "04D1E2F3A4B5C6"
    assert bench.lookout.notices == bench.lookout.seen == []


@pytest.mark.parametrize(
    "form", ["CARD-{:03}", "{}", "{:04}", "BLUE {}", "DECK20240101-{}", "https://cards.test/c?id={}", "a:{}"]
)
def test_barcodes_of_ones_own_are_enrolled_as_they_stand(form, tmp_path):
    bench, codes = Bench("line", tmp_path), [form.format(number) for number in range(1, 53)]
    bench.router.begin(Enrolment(bench.router.store, "mine"))
    for code in codes:
        say(bench, f"{code}\r")
    assert list(bench.router.store.decks["mine"].codes.values()) == codes


@pytest.mark.parametrize(
    ("stored", "printed"),
    [
        (lambda id: f"Card UID: {spaced(id)}", TAG_SKETCHES["details"]),
        (lambda id: f"In hex:  {spaced(id)}", TAG_SKETCHES["nuid"]),
        (lambda id: f"da: {spaced(id)}", TAG_SKETCHES["spanish"]),
        (lambda id: f"Page {id[1]}, row {id[2]}", lambda id, n: f"Page {id[1]}, row {id[2]}\r"),
        (lambda id: f"\\000026{id.hex()}", lambda id, n: f"\\000026{id.hex()}\r"),
    ],
)
def test_a_deck_whose_codes_are_whole_lines_deals(stored, printed, tmp_path):
    bench = Bench("line", tmp_path, deck=Deck({stored(id): card for card, id in IDS.items()}))
    pass_over(bench, printed, map(IDS.get, SHUFFLED))
    assert bench.lookout.notices == []
    assert [read.card for read in bench.lookout.seen] == SHUFFLED


@pytest.mark.parametrize(
    "line",
    [
        "Scan AS many cards AS you like",
        "READY AS OF NOW",
        "AH, a card",
        "Card read as",
        "Error at 2C",
        "Error 5 at 2C",
        "Status: register reads AC",
        "Error reading AS",
        "Scan card AS",
        "Card SAK: 2C",
        "Error code: 2C",
        "Firmware version 2C",
        "Register 2C is AC",
        "Next card: AS",
        "Present the ace of spades",
        '{"status":"AC","ms":12345678}',
        "Tag removed: 04 5E 71 C2 0A 66 80",
        "2C AC 5D 9C 13 88 04 00 00 00 00 00 00 00 00 00",
    ],
)
def test_chatter_is_no_card_and_no_notice(bench, line):
    say(bench, f"{line}\r\n")
    assert bench.lookout.notices == bench.lookout.seen == []


@pytest.mark.parametrize(
    "wire",
    [
        b"ZQS",
        b"Z10H",
        b"\\000026Q",
        b"Barcode: QZ",
        b"Z045E71C20A6680",
        b"Card UID: 04 2C AC 5D",
        b"04\t2C\tAC\t5D",
        b"Card UID: 2C",
        b"Card UID: 04 5E 71",
        b"04 2C",
        b"Card UID: 04 5E 71 C2",
        b"Card UID: 04 5E 71 C2 0A 66 80 11 22",
        b"Card UID: 04 5E 71\xff2C",
        b"QS 9D",
        b"Card: QS, card: 9D",
        b"045E71C20A6680 2CAC5D9C",
        b"UID: 04 5E 71 C2 0A 66 80, UID: 04 D1 E2 F3",
        b"04 5E 71 C2 0A 66 80 2C AC 5D 9C",
        b'{"uid": "045E71C20A6680", "card": "QS"}',
        b"Karte: QS",
    ],
)
def test_what_may_have_been_a_card_is_told_of_and_not_guessed_at(bench, wire):
    bench.send(wire + b"\r\n")
    assert bench.lookout.seen == []
    assert len(bench.lookout.notices) == 1


@pytest.mark.parametrize(
    "line", ["81234567,12345678,3", "Entry: 12 34 56 78", "UID: 12345678 Block 4: 2C AC", "18 52 86 120"]
)
def test_an_enrolled_id_is_found_where_an_unknown_one_would_be_doubtful(bench, line):
    say(bench, f"{line}\n")
    assert (bench.lookout.names, bench.lookout.notices) == ("3S", [])


def test_labels_ended_by_control_characters_need_no_pause_between_them(bench):
    bench.send(b"QS\x13\x139D\x13\x13")
    assert bench.lookout.cards == [Card.parse("QS"), Card.parse("9D")]


def test_labels_can_be_enrolled_where_a_deck_file_has_taken_their_place(tmp_path):
    bench = Bench("line", tmp_path, deck=BLUE, configured=True)
    bench.router.begin(Enrolment(bench.router.store, "labelled"))
    pass_over(bench, LABEL_SKETCHES["gm60"], DECK)
    pass_over(bench, LABEL_SKETCHES["keyed"], DECK[:2])
    assert bench.lookout.names == "AS 2S"


def test_the_real_table_asks_nothing_in_a_faultless_deal(table, tmp_path):
    bench = Bench("line", tmp_path, deck=BLUE, lookout=table)
    table.play("new")
    seen, see = [], table.see
    table.see = lambda what: seen.append(what) or see(what)
    pass_over(bench, TAG_SKETCHES["adafruit"], map(IDS.get, SHUFFLED[:9]))
    assert table.view["cards"] == [str(card) for card in SHUFFLED[:9]]
    assert {type(what) for what in seen} == {Read}


PIECES = [
    "UID",
    ": ",
    " ",
    "0x",
    "04",
    "2C",
    "255",
    "QS",
    ",",
    "-",
    "12345678",
    "ms",
    "dec",
    '"',
    "٣",
    "\u017f",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=20).map("".join))
def test_any_line_gets_an_answer(line):
    code = CodeFinder(lambda code: None).find(line)
    assert not isinstance(code, str) or code.strip() == code != ""
