"""Codes inside what sketches and scanners print, through the real parser and link."""

import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from faro_table.decks.codes import card_named
from faro_table.decks.deck import PRINTED_LABELS, Deck
from faro_table.decks.reader_tasks import Check, Enrolment, Replacement
from faro_table.game.cards import DECK, Card
from faro_table.shoe.finder import CodeFinder
from faro_table.shoe.protocols.base import Scan
from faro_table.shoe.source import Read
from faro_table.sim.tags import tagged_deck
from faro_table.table.orders import Confirm, Dismiss
from tests.shoe.bench import Bench
from tests.shoe.sketches import BANNER, CHATTER, LABEL_SKETCHES, LOOKALIKES, SENTENCES, TAG_SKETCHES, spaced

BLUE = Deck(
    {"045E71C20A6680": DECK[0], "2CAC5D9C": DECK[1], "12345678": DECK[2], "04102030405060": DECK[3]}
    | {code: card for card, code in tagged_deck((4, 7), seed=3).codes.items() if card not in DECK[:4]}
)
IDS = {card: bytes.fromhex(code) for card, code in BLUE.codes.items()}
SHUFFLED = random.Random(1).sample(DECK, 52)
STRANGER = bytes.fromhex("04D1E2F3A4B5C6")

SPELLINGS = [
    lambda id: id.hex(),
    lambda id: f"0x{id.hex().upper()}",
    lambda id: spaced(id),
    lambda id: spaced(id, ":", "{:02x}"),
    lambda id: spaced(id, ", ", "0x{:X}"),
    lambda id: spaced(id, " ", "{:x}"),
    lambda id: spaced(id, "", "{:x}"),
    lambda id: spaced(id, " ", "{}"),
    lambda id: spaced(id[::-1], "-"),
    lambda id: spaced(id, "_"),
    lambda id: f"{int.from_bytes(id):010}",
    lambda id: str(int.from_bytes(id, "little")),
]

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


@pytest.fixture
def at_table(table, tmp_path):
    """The same bench at a real table, whose deal has begun."""
    bench = Bench("line", tmp_path, deck=BLUE, lookout=table)
    table.watch(lambda now: bench.link.follow(now.public.state.deal, now.public.in_doubt))
    table.play("new")
    return bench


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


def reads(bench):
    return [seen.card for seen in bench.lookout.seen if isinstance(seen, Read)]


def told(bench):
    """Each hold, and each question, which this lookout turns into a notice."""
    return [seen for seen in bench.lookout.seen if not isinstance(seen, Read)] + bench.lookout.notices


@pytest.mark.parametrize("sentence", SENTENCES)
def test_any_sentence_deals_a_whole_deck_for_one_tap_at_most(at_table, table, sentence):
    for card in SHUFFLED:
        pass_over(at_table, lambda card, n: sentence.format(card, n=n) + "\r\n", [card])
        if card == SHUFFLED[0] and table.desk["hold"]:
            table.play(f"deal {table.desk['hold']['guesses'][0]}")
        assert not table.view["in_doubt"]
    assert table.view["cards"] == [str(card) for card in SHUFFLED]


@pytest.mark.parametrize("line", ["The card is 5S", "Scanned 5S successfully", "Karte 5S", "Read 5S OK"])
def test_words_that_only_say_that_a_card_was_read_cost_no_tap(bench, line):
    say(bench, f"{line}\n")
    assert (bench.lookout.names, told(bench)) == ("5S", [])


@pytest.mark.parametrize("sentence", SENTENCES)
def test_any_sentence_deals_a_tag_in_any_spelling(bench, sentence):
    for card, spell in zip(SHUFFLED, SPELLINGS * 2, strict=False):
        say(bench, sentence.format(spell(IDS[card]), n=7) + "\n")
    assert (reads(bench), told(bench)) == (SHUFFLED[: 2 * len(SPELLINGS)], [])


@pytest.mark.parametrize(
    "name", ["AS", "AH", "AD", "4C", "2H", "qs", "7h", "Kd", "Queen of Spades", "Q S", "H10", "ah", "as"]
)
def test_a_name_in_a_sentence_that_is_new_is_never_dropped_in_silence(name):
    for sentence in SENTENCES:
        (found,), _ = CodeFinder(lambda: [PRINTED_LABELS]).find(sentence.format(name, n=7), 0)
        assert not isinstance(found, Scan) or found.code == str(card_named(name))


def test_a_likely_card_holds_the_table_once_and_its_wording_is_then_learnt(bench):
    for name in ["AS", "AS", "7H", "AH", "2C"]:
        say(bench, f"The card is {name}\n")
    (held,) = told(bench)
    assert (held.guesses, bench.lookout.names) == ((DECK[0],), "7H AH 2C")


@pytest.mark.parametrize("wording", ["got {} from the shoe", "j{}", "Letto {}\nInviato {}"])
@pytest.mark.parametrize("names", ["7s 2h 9d as", "7S 2H 9D AS"])
@pytest.mark.parametrize("tap", ["2H", "2"])
def test_the_dealers_answer_to_a_hold_teaches_a_wording(at_table, table, wording, names, tap):
    first, second, *rest = (names.upper() if wording == "j{}" else names).split()
    say(at_table, wording.replace("{}", first) + "\n")
    assert (table.view["cards"], table.view["in_doubt"]) == ([], True)
    table.submit(Dismiss() if table.desk["hold"] else Confirm())
    at_table.wait(3)
    table.play("deal 7")
    table.clock.advance(3)
    say(at_table, wording.replace("{}", second) + "\n")
    assert table.desk["hold"]["guesses"] == ["2H"]
    table.play(f"deal {tap}")
    for name in rest:
        say(at_table, wording.replace("{}", name) + "\n")
    assert (table.view["cards"], table.view["in_doubt"]) == (["7", tap, "9D", "AS"], False)


@pytest.mark.parametrize("then", ["dismissed", "undone", "another card", "read in other words"])
def test_a_hold_teaches_nothing_unless_its_own_card_stays_on_record(at_table, table, then):
    say(at_table, "Expected KS\n")
    if then == "dismissed":
        table.submit(Dismiss())
        at_table.wait(1)
    elif then == "read in other words":
        say(at_table, "Karte KS\n")
    table.play({"undone": "deal KS; undo", "another card": "deal 4"}.get(then, "deal KS"))
    say(at_table, "Expected 7H\n")
    assert "7H" not in table.view["cards"] and table.desk["hold"]["guesses"] == ["7H"]


def test_chatter_that_names_card_after_card_never_deals_one(bench):
    for card in SHUFFLED:
        say(bench, f"Expected {card}\n")
    assert reads(bench) == []


@pytest.mark.parametrize("first", ["Karte QD", "QD", "UID: 04 5E 71 C2 0A 66 80"])
@pytest.mark.parametrize(
    "line",
    [
        "got 7h",
        "got 2c",
        "got td",
        "got ah",
        "Got AH",
        "Letto 2C",
        "got7h",
        "got 7 h",
        "got h7",
        "got 07H",
        "KSreceived",
        "-> 7h",
    ],
)
def test_a_name_in_a_second_wording_is_never_dropped_in_silence(bench, first, line):
    say(bench, f"{first}\n")
    say(bench, f"{line}\n")
    assert (len(reads(bench)), len(told(bench))) == (1, 1)


def test_a_card_that_lingers_in_a_second_wording_is_not_taken_for_chatter(bench):
    for _ in range(2):
        bench.link.new_deal()
        bench.wait(31)
        pass_over(bench, lambda line, n: f"{line}\n", ["Karte QD", "got 7h", "Karte 8S"])
    assert len(told(bench)) == 2


def test_a_short_barcode_of_ones_own_in_a_second_wording_is_not_dropped(tmp_path):
    bench = Bench("line", tmp_path, deck=Deck({f"B-{n}": card for n, card in enumerate(DECK)}))
    say(bench, "B-0\n")
    say(bench, "got B-7\n")
    assert (bench.lookout.names, len(told(bench))) == ("AS", 1)


@pytest.mark.parametrize(("line", "times_told"), [("got 12", 1), ("Read 12 OK", 1), ("Battery 12", 0)])
def test_a_barcode_that_is_a_small_number_is_told_from_a_reading_by_its_words(tmp_path, line, times_told):
    bench = Bench("line", tmp_path, deck=Deck({str(n): card for n, card in enumerate(DECK, 1)}))
    say(bench, "1\n")
    say(bench, f"{line}\n")
    assert (bench.lookout.names, len(told(bench))) == ("AS", times_told)


def test_a_line_about_a_card_that_is_on_record_costs_nothing(at_table, table):
    for line in ["Karte KS", "Karte 7H", "Removed 7H", "Previous KS"]:
        say(at_table, f"{line}\n")
    assert (table.view["cards"], table.view["in_doubt"]) == (["KS", "7H"], False)


def test_a_deck_of_labels_is_checked_in_a_wording_that_is_new(bench):
    bench.router.begin(Check(bench.router.store))
    pass_over(bench, lambda card, n: f"Letto {card}\n", SHUFFLED)
    assert len(bench.router.progress().cards) == 52


@pytest.mark.parametrize("line", CHATTER)
def test_chatter_is_no_card_and_no_notice(bench, line):
    say(bench, f"{line}\r\n")
    assert bench.lookout.notices == bench.lookout.seen == []


@pytest.mark.parametrize("line", LOOKALIKES)
def test_chatter_that_could_be_a_card_invents_none_and_is_told_of_once_at_most(bench, line):
    for _ in range(3):
        say(bench, f"{line}\r\n")
        bench.wait(31)
    assert reads(bench) == []
    assert len(told(bench)) <= 1


def test_a_reader_of_tags_chatters_for_nothing_and_invents_no_card(bench):
    say(bench, TAG_SKETCHES["uid"](IDS[DECK[9]], 0))
    for line in CHATTER:
        say(bench, f"{line}\r\n")
    assert told(bench) == []
    for line in LOOKALIKES:
        say(bench, f"{line}\r\n")
    assert bench.lookout.names == "10S"


def test_a_count_that_happens_to_be_a_code_is_not_dealt(bench):
    say(bench, '{"status":"idle","ms":12345678}\n')
    assert reads(bench) == []


def test_a_tag_that_is_named_again_as_it_leaves_is_the_same_pass(bench):
    for card in DECK[:3]:
        say(bench, f"Tag found: {spaced(IDS[card])}\n")
        bench.wait(0 if card == DECK[0] else 9)
        say(bench, f"Tag removed: {spaced(IDS[card])}\n")
    assert reads(bench) == list(DECK[:3])


def test_a_sentence_that_is_not_in_utf_8_keeps_its_card(bench):
    bench.send("Karte QS gewählt\r\nLeída: 7H\r\n".encode("latin-1"))
    assert [str(held.guesses[0]) for held in told(bench)] == ["QS", "7H"]


def test_noise_that_spells_a_label_is_not_dealt_among_tags(bench):
    say(bench, f"{IDS[DECK[0]].hex()}\r\n")
    bench.send(b"\xf8\x80\r7H\r")
    assert bench.lookout.names == "AS"
    assert told(bench)


@pytest.mark.parametrize("spell", SPELLINGS)
def test_a_deck_may_spell_an_id_in_one_way_and_the_reader_in_another(spell):
    id = bytes.fromhex("C00DB74E")
    deck = Deck({spell(id): DECK[0]})
    assert deck.card("C00DB74E") == Deck({"C00DB74E": DECK[0]}).card(spell(id)) == DECK[0]
    assert deck.card("C00DB74F") is deck.card("C0DB704E") is None


def test_an_id_with_its_zeros_dropped_is_not_guessed_between_two_cards():
    assert Deck({"0A1B2C3D": DECK[0], "A1B2C30D": DECK[1]}).card("a1b2c3d") is None


@pytest.mark.parametrize(
    "sketch",
    [
        lambda id, n: f"Lesung {n}: Nummer {int.from_bytes(id)} um {81234567 + n} ms, {-40 - n % 3} dBm\n",
        lambda id, n: f"t={1700000000 + n} rssi={-40 - n // 5} tag no. {int.from_bytes(id)} ok\n",
        lambda id, n: f"{n},{int.from_bytes(id)}\n",
        lambda id, n: f"lecteur A1B2C3D4 a lu {id.hex()} session {0xF00DF00D + n:X}\n",
        lambda id, n: f"uptime {9000000 + n}\r\nheap {2345678 - n}\r\n番号 {int.from_bytes(id)} です\r\n",
    ],
)
def test_enrolment_finds_the_part_that_is_the_same_for_one_card_and_differs_for_the_next(sketch, tmp_path):
    bench = Bench("line", tmp_path)
    bench.router.begin(Enrolment(bench.router.store, "blue"))
    say(bench, BANNER)
    say(bench, BANNER)
    pass_over(bench, sketch, map(IDS.get, DECK))
    deck = bench.router.store.decks["blue"]
    assert [deck.card(IDS[card].hex()) for card in DECK] == list(DECK)
    pass_over(bench, lambda id, n: sketch(id, 500 + n), map(IDS.get, SHUFFLED[:5]))
    assert (reads(bench), told(bench)) == (SHUFFLED[:5], [])


def test_a_heartbeat_is_never_enrolled(bench):
    bench.router.begin(Enrolment(bench.router.store, "red"))
    for n in range(9):
        say(bench, f'{{"chip":13445566,"ms":{81234567 + n}}}\n')
        say(bench, f"Temp {23 + n // 2} C, time {1700000000 + n}\n")
        say(bench, "READY\n")
        say(bench, f"n={n}\n")
    assert bench.router.progress().cards == ()


@pytest.mark.parametrize("beat", ["n:{}", "TEMP {}"])
def test_a_heartbeat_that_looks_like_a_barcode_is_known_by_its_pace(bench, beat):
    for n in range(4):
        say(bench, beat.format(n) + "\n")
    bench.wait(31)
    bench.lookout.notices.clear()
    say(bench, beat.format(5) + "\n")
    bench.router.begin(Enrolment(bench.router.store, "red"))
    for line in (beat.format(23), beat.format(23), beat.format(24), "RED 1"):
        say(bench, f"{line}\n")
    assert (bench.router.tasks.active.codes, told(bench)) == (["RED 1"], [])


def test_barcodes_that_were_tried_by_hand_are_no_heartbeat(bench):
    for n, seconds in enumerate([1, 1.3, 0.9, 1, 1.2]):
        say(bench, f"RED {n}\n")
        bench.wait(seconds)
    bench.router.begin(Enrolment(bench.router.store, "red"))
    say(bench, "RED 1\n")
    assert bench.router.tasks.active.codes == ["RED 1"]


def test_a_doubtful_card_that_was_shown_before_the_deal_is_not_dropped_as_the_soda(bench):
    say(bench, "Got AS\n")
    bench.wait(31)
    bench.link.new_deal()
    say(bench, "Got AS\n")
    assert len(told(bench)) == 2


@pytest.mark.parametrize("sentence", ["The card is {}", "{} was read"])
def test_a_label_in_the_wording_of_a_tag_is_not_dropped(bench, sentence):
    say(bench, sentence.format("12345678") + "\n")
    say(bench, sentence.format("AS") + "\n")
    assert (bench.lookout.names, len(told(bench))) == ("3S", 1)


@pytest.mark.parametrize("line", ["read TAG045E71C20A6680 ok", "got 2cac5d9cOK now", "CardQS"])
def test_a_code_inside_a_longer_word_is_not_dropped(bench, line):
    say(bench, f"{line}\n")
    assert (reads(bench), len(told(bench))) == ([], 1)


@pytest.mark.parametrize(
    "line",
    ["Got \uff12\uff33", "Got ♠2", "Got 2 ♠", "seen 2CAC-5D9C ok", "749,493,660", "seen [2C][AC][5D][9C]"],
)
def test_other_ways_to_write_one_card(bench, line):
    say(bench, f"{line}\n")
    assert (bench.lookout.names, told(bench)) == ("2S", [])


@pytest.mark.parametrize("line", ["Retry in 5S", "Battery 3S ok", "Up for 2H"])
def test_a_measure_in_capitals_is_no_card_once_the_cards_wording_is_known(bench, line):
    say(bench, "Karte 7S\n")
    for _ in range(3):
        say(bench, f"{line}\n")
    assert (reads(bench), len(told(bench))) == ([Card.parse("7S")], 1)


@pytest.mark.parametrize("aside", ["Expected {}", "Karte davor war {}"])
def test_a_name_in_other_words_than_the_readers_own_is_held_however_often_it_comes(bench, aside):
    say(bench, "Karte 7S\n")
    for card, other in zip(["8S", "9S", "2H", "3H"], ["KS", "QH", "JD", "KC"], strict=True):
        say(bench, f"Karte {card}\nSent {card} to the table\n{aside.format(other)}\n")
    assert (bench.lookout.names, len(told(bench))) == ("7S 8S 9S 2H 3H", 4)


def test_a_plain_label_in_new_words_is_dealt_after_tags(bench):
    say(bench, f"UID: {IDS[DECK[0]].hex()}\nUID: {IDS[DECK[1]].hex()}\nGot KS\n")
    assert bench.lookout.names == "AS 2S KS"


def test_a_wording_with_the_suit_first_or_apart_is_learnt(at_table, table):
    say(at_table, "Got H10 from the shoe\n")
    table.submit(Confirm())
    say(at_table, "Got S 2 from the shoe\n")
    table.play("deal 2S")
    say(at_table, "Got Q D from the shoe\nGot CA from the shoe\n")
    assert table.view["cards"] == ["2S", "QD", "AC"]


def test_a_doubtful_line_is_asked_about_in_each_deal_until_it_has_come_at_two_places_in_one(bench):
    for cards in (["7S"], ["8S", "9S"], ["2H"]):
        bench.link.new_deal()
        bench.wait(31)
        for card in cards:
            say(bench, f"Karte {card}\nZKarte 5D\n")
    assert len(told(bench)) == 2


@pytest.mark.parametrize(("then", "asks"), [("Got 7H", True), ("Karte 7H", False)])
def test_a_doubtful_line_that_was_no_card_yet_is_asked_about_if_its_wording_then_deals(
    at_table, table, then, asks
):
    say(at_table, "Got AS\n")
    table.submit(Confirm())
    say(at_table, f"{then}\n")
    assert (table.view["cards"], table.view["in_doubt"]) == (["7H"], asks)


def test_the_log_gives_each_decision_and_names_no_card(bench, caplog):
    caplog.set_level("INFO")
    say(bench, f"Karte QS\nThe card is AH\nUID: {STRANGER.hex()}\nHello\n")
    assert sum("A line from the reader" in message for message in caplog.messages) == 4
    assert not re.search(rf"\b(QS|AH|queen|ace|{STRANGER.hex()})\b", "\n".join(caplog.messages), re.I)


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
    ],
)
def test_what_may_have_been_a_card_is_told_of_and_not_guessed_at(bench, wire):
    bench.send(wire + b"\r\n")
    assert (reads(bench), len(told(bench))) == ([], 1)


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


def test_the_real_table_asks_nothing_in_a_faultless_deal(at_table, table):
    seen, see = [], table.see
    table.see = lambda what: seen.append(what) or see(what)
    pass_over(at_table, TAG_SKETCHES["adafruit"], map(IDS.get, SHUFFLED[:9]))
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
    for in_task in (False, True):
        found, reason = CodeFinder(lambda: [BLUE]).find(line, 0, in_task)
        assert reason and all(
            scan.code.strip() == scan.code != "" for scan in found if isinstance(scan, Scan)
        )
