import pytest

from faro_table.game.cards import DECK
from faro_table.shoe.protocols.base import Scan, Send
from faro_table.shoe.protocols.pn532 import Pn532, frame
from tests.shoe.bench import Bench, codes

wire = bytes.fromhex
ACK = wire("00 00 FF 00 FF 00")
POLL = wire("00 00 FF 04 FC D4 4A 02 00 E0 00")
A_TAG = wire("00 00 FF 0F F1 D5 4B 01 01 00 44 00 07 04 A2 1B 5C 80 3F 61 56 00")


def polling():
    """Go through the greeting, byte for byte as the chip expects it."""
    chip = Pn532()
    assert list(chip.start(0)) == [Send(b"UU" + bytes(14) + wire("00 00 FF 05 FB D4 14 01 14 01 02 00"))]
    few_retries = Send(wire("00 00 FF 06 FA D4 32 05 FF 01 01 F4 00"))
    assert list(chip.feed(ACK + wire("00 00 FF 02 FE D5 15 16 00"), 0)) == [few_retries]
    assert list(chip.feed(ACK + wire("00 00 FF 02 FE D5 33 F8 00"), 0)) == [Send(POLL)]
    return chip


def test_a_tag_is_read_wherever_the_reply_is_cut():
    reply = ACK + A_TAG
    for cut in range(len(reply)):
        assert codes(polling(), reply[:cut], reply[cut:]) == ["04A21B5C803F61"]


def test_an_empty_field_is_polled_again():
    chip = polling()
    (health,) = chip.feed(ACK + wire("00 00 FF 03 FD D5 4B 00 E0 00"), 0)
    assert health.ok
    assert list(chip.tick(chip.deadline)) == [Send(POLL)]


def test_noise_that_promises_a_long_frame_hides_nothing():
    assert codes(polling(), wire("00 FF F0 10") + A_TAG) == ["04A21B5C803F61"]


def test_no_damaged_byte_gives_another_code():
    for place in range(len(A_TAG)):
        for bit in range(8):
            damaged = bytearray(A_TAG)
            damaged[place] ^= 1 << bit
            assert codes(polling(), bytes(damaged)) in ([], ["04A21B5C803F61"])


@pytest.mark.parametrize(
    ("reply", "read"),
    [
        ("01 01 0004 08 04 DEADBEEF", ["DEADBEEF"]),
        ("01 01 0344 20 07 04A21B5C803F61 067577810280", ["04A21B5C803F61"]),
        ("01 01 0044 04 04 8804A21B", []),
        ("01 01 0044 00 07 04A21B", []),
        ("02 01 0004 08 04 DEADBEEF 02 0004 08 04 01020304", []),
        ("01", []),
    ],
    ids=["four bytes", "with an ATS", "one level of two", "short", "two tags", "no tag after all"],
)
def test_only_one_whole_uid_is_a_read(reply, read):
    events = polling().feed(frame(wire("D5 4B" + reply)), 0)
    assert [event.code for event in events if isinstance(event, Scan)] == read


def test_two_cards_that_come_together_hold_the_table_once(tmp_path):
    bench = Bench("pn532", tmp_path)
    bench.twin.present_together([bench.deck.codes[card] for card in DECK[:2]], bench.now)
    bench.wait(2)
    assert [seen.cards for seen in bench.lookout.seen] == [2]


def test_a_card_is_read_across_one_that_lies_on_the_antenna(tmp_path):
    bench = Bench("pn532", tmp_path)
    for cards in (DECK[:1], DECK[:2], DECK[1:2]):
        bench.twin.present_together([bench.deck.codes[card] for card in cards], bench.now)
        bench.wait(0.3)
    assert [seen.card for seen in bench.lookout.seen] == list(DECK[:2])


def test_a_second_tag_is_found_after_the_first_ones_ats():
    chip, first = polling(), "01 0344 20 07 04A21B5C803F61 067577810280"
    codes(chip, frame(wire("D5 4B 01" + first)))
    list(chip.tick(chip.deadline))
    assert codes(chip, frame(wire(f"D5 4B 02 {first} 02 0004 08 04 DEADBEEF")))[-1] == "DEADBEEF"
