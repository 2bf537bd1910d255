import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from faro_table.shoe.protocols.base import Health, Scan, Send
from faro_table.shoe.protocols.faro import Faro, Lines, frame
from faro_table.shoe.source import Doubt, Gap, Verdict

ACE = "04A21B5C803F61"
READ = frame(f"READ 7.2 0 {ACE}")
SCAN = Scan(ACE, f"READ 7.2 {ACE}")


@pytest.fixture
def faro():
    faro = Faro()
    faro.start(0)
    return faro


def hear(faro, data, verdict=Verdict.DEALT, now=0):
    """The events, with the table's answers in their places."""
    events = []
    for event in faro.feed(data, now):
        events.append(event)
        if isinstance(event, Scan | Doubt | Gap):
            events += faro.answer(event, verdict, now)
    return events


def ack(text):
    return Send(frame(f"ACK {text}"))


def test_the_crc_is_ccitt_false():
    assert frame("123456789") == b"$123456789*29B1\r\n"


def test_every_line_in_the_specification_is_sound():
    page = (Path(__file__).parents[3] / "docs/developer/shoe-protocol.md").read_text()
    examples = re.findall(r"\$([A-Z]+ [^*]+)\*[0-9A-F]{4}", page)
    assert len(examples) > 5
    assert all(frame(text).decode().strip() in page for text in examples)


@pytest.mark.parametrize(
    ("verdict", "signal"),
    [(Verdict.DEALT, "good"), (Verdict.REPEAT, "quiet"), (Verdict.HELD, "bad"), (Verdict.STRAY, "bad")],
)
def test_a_read_is_acknowledged_with_what_came_of_it(faro, verdict, signal):
    assert hear(faro, READ, verdict) == [SCAN, ack(f"7.2 {signal}")]


def test_a_read_that_is_not_on_disk_is_not_acknowledged_and_is_offered_again(faro):
    assert hear(faro, READ, Verdict.UNSAVED) == [SCAN]
    assert hear(faro, READ) == [SCAN, ack("7.2 good")]


def test_a_resend_gets_the_same_answer_and_is_not_dealt_even_after_a_replug(faro):
    assert hear(faro, READ * 2) == [SCAN, ack("7.2 good"), ack("7.2 good")]
    faro.start(5)
    assert hear(faro, frame(f"READ 7.2 5000 {ACE}")) == [ack("7.2 good")]


@pytest.mark.parametrize(("number", "code"), [("7.3", ACE), ("8.2", ACE), ("7.2", "DEADBEEF")])
def test_another_number_or_another_shoe_is_a_new_read(faro, number, code):
    hear(faro, READ)
    assert hear(faro, frame(f"READ {number} 0 {code}")) == [
        Scan(code, f"READ {number} {code}"),
        ack(f"{number} good"),
    ]


def test_a_read_that_has_waited_keeps_its_id_and_gives_its_age(faro):
    assert hear(faro, frame(f"READ 7.2 1500 {ACE}"))[0] == Scan(ACE, SCAN.id, 1.5)


def test_a_miss_gives_its_age_too(faro):
    assert hear(faro, frame("MISS 7.2 2500 two"))[0].age == 2.5


@pytest.mark.parametrize(
    ("report", "kind", "signal"),
    [
        ("BOOT 7.1 0 power", Gap, "quiet"),
        ("BOOT 7.1 0 reset", Gap, "quiet"),
        ("BOOT 7.1 0 watchdog", Gap, "quiet"),
        ("MISS 7.1 0 chip", Gap, "quiet"),
        ("MISS 7.1 0 blur", Gap, "bad"),
        ("MISS 7.1 9000 blur", Gap, "quiet"),
        ("MISS 7.1 0 gremlins", Gap, "quiet"),
        ("MISS 7.1 0 two", Doubt, "bad"),
        ("MISS 7.1 0 full", Doubt, "bad"),
    ],
)
def test_a_mishap_is_told_once(faro, report, kind, signal):
    hear(faro, frame("BEAT ok 92"))
    told, *rest = hear(faro, frame(report) * 2, Verdict.HELD if kind is Doubt else Verdict.STRAY, now=10)
    assert (type(told), rest) == (kind, [ack(f"7.1 {signal}")] * 2)


@pytest.mark.parametrize("cause", ["power", "reset"])
def test_a_shoe_that_starts_with_the_table_is_no_news_but_its_next_start_is(faro, cause):
    assert hear(faro, frame("HELLO 1 1.0.0") + frame(f"BOOT 7.1 52 {cause}"), now=5) == [ack("7.1 quiet")]
    assert isinstance(hear(faro, frame(f"BOOT 8.1 52 {cause}"), now=5)[0], Gap)


@pytest.mark.parametrize(("chip", "ok"), [("ok 92", True), ("missing 00", False), ("hung 92", False)])
def test_the_heartbeat_gives_the_health(faro, chip, ok):
    assert [event.ok for event in hear(faro, frame(f"BEAT {chip}"))] == [ok]


def test_silence_is_shown_and_then_the_port_is_reopened(faro):
    hear(faro, frame("BEAT ok 92"), now=1)
    hear(faro, b"noise is no sign of life\r\n", now=2)
    seen = []
    while due := faro.deadline:
        seen += [(due, event.ok, event.reopen) for event in faro.tick(due)]
    assert seen == [(4, False, False), (11, False, True)]


def test_firmware_of_another_protocol_version_is_named_and_not_followed(faro):
    events = hear(faro, frame("HELLO 2 2.0.0") + frame("BEAT ok 92") + READ)
    assert {(type(event), event.ok, "make flash" in event.message) for event in events} == {
        (Health, False, True)
    }
    assert hear(faro, frame("HELLO 1 1.4.0") + READ)[0] == SCAN


def test_no_single_wrong_byte_passes_or_harms_the_next_line():
    for at in range(len(READ) - 2):
        for wrong in [b"", *(bytes([byte]) for byte in range(256) if byte != READ[at])]:
            assert Lines().feed(READ[:at] + wrong + READ[at + 1 :] + frame("next")) == ["next"]


@given(noise=st.lists(st.binary(max_size=400), min_size=3, max_size=3), size=st.integers(1, 300))
def test_lines_are_found_once_each_among_noise_in_fragments_of_any_size(noise, size):
    texts = ["HELLO 1 1.0.0", "BEAT ok 92", f"READ 7.2 0 {ACE}"]
    stream = b"".join(junk + frame(text) for junk, text in zip(noise, texts, strict=True))
    lines = Lines()
    assert [
        text for at in range(0, len(stream), size) for text in lines.feed(stream[at : at + size])
    ] == texts
