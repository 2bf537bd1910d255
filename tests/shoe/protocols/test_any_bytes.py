"""What holds for every parser, whatever arrives."""

import pickle
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from faro_table.game.cards import DECK
from faro_table.shoe.protocols import PROTOCOLS
from faro_table.shoe.protocols.base import MAX_FRAME_BYTES, Scan
from faro_table.shoe.protocols.keys import Keys
from tests.shoe.bench import Bench, codes

PARSERS = [*PROTOCOLS.values(), Keys]

# Plain random bytes seldom get past a parser's first check, so pieces of real frames are mixed in.
PIECES = [
    *(b"\x02", b"\x03", b"\r", b"\n", b"\t", b"]C0", b"01C8F00800", b"31", b"$", b"*", b"BEAT ok 92"),
    *(b"\x02\x00\x00\x01\x0031", b"\x00\x00\xff", b"\x02\xfe\xd5\x15\x16\x00", b"\x00\xff\xf0\x10"),
    *(b"\x0201C8F0080031\x03", b"\x020500207B326C\r\n\x03", b"\n0F0184F07A\r", b"x" * 250),
]
fragments = st.lists(st.binary(max_size=48) | st.sampled_from(PIECES), max_size=24)


@pytest.mark.parametrize("parser", PARSERS)
@settings(max_examples=100, deadline=None)
@given(fragments=fragments)
def test_how_bytes_are_cut_up_makes_no_difference(parser, fragments):
    whole, in_parts = parser(), parser()
    for protocol in (whole, in_parts):
        list(protocol.start(0))
    read = codes(whole, b"".join(fragments))
    assert read == codes(in_parts, *fragments)
    assert all(0 < len(code.encode()) <= MAX_FRAME_BYTES for code in read)
    if in_parts.deadline is not None:
        due = in_parts.deadline
        list(in_parts.tick(due))
        assert in_parts.deadline is None or in_parts.deadline > due


@pytest.mark.parametrize("parser", PARSERS)
@pytest.mark.parametrize("flood", [b"\x02", b"\n", b"$", b"7", b"\x00\xff\xff\x01", None])
def test_memory_stays_bounded(parser, flood):
    protocol, chance = parser(), random.Random(0)
    list(protocol.start(0))
    for _ in range(20):
        events = list(protocol.feed(flood * 1000 if flood else chance.randbytes(4096), 0))
        assert flood is None or not any(isinstance(event, Scan) for event in events)
        assert len(pickle.dumps(protocol)) < MAX_FRAME_BYTES + 400


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_a_card_is_read_after_any_noise(protocol, tmp_path):
    @settings(max_examples=60, deadline=None)
    @given(fragments=fragments)
    def check(fragments):
        bench = Bench(protocol, tmp_path)
        for fragment in fragments:
            bench.send(fragment)
        bench.wait(1)
        bench.swipe(DECK[7])
        assert bench.lookout.cards[-1] == DECK[7]

    check()
