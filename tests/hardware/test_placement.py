"""What a board's copper and wires join must be just what its wiring diagrams join."""

import re
from collections import Counter

import pytest

from hardware.draw_boards import draw
from hardware.placement import BOARDS, Board
from tests.hardware.circuit import HARDWARE, Circuit, parts_list

LISTS = {"driver": "casekeeper", "rfid-shoe": "rfid-shoe"}
NAMES = sorted(path.stem for path in BOARDS.glob("*.yml"))


def board(name, edit=("", "")):
    text = (BOARDS / f"{name}.yml").read_text(encoding="utf-8")
    assert edit[0] in text
    return Board.parse(text.replace(*edit))


def merged(groups):
    nets = []
    for group in map(set, groups):
        nets = [net for net in nets if not net & group] + [group.union(*(net for net in nets if net & group))]
    return nets


def between_parts(groups):
    """The nets, without the names of copper and rails, and without pins that are joined to nothing."""
    nets = ({pin for pin in net if ":" in pin and not pin.startswith("RAILS")} for net in merged(groups))
    return {frozenset(net) for net in nets if len(net) > 1}


def in_notes(circuit):
    """The joins that a diagram gives in words. A capacitor's leg 2 is on the ground side."""
    for name, part in circuit.parts.items():
        notes = " ".join((part.notes or "").replace("<br />", " ").split())
        for capacitor, high, low in re.findall(r"(C\d) from pin (\d+) to (\w+)", notes):
            yield f"{capacitor}:1", f"{name}:{high}"
            yield f"{capacitor}:2", circuit.pin(name, low) if low == "GND" else f"{name}:{low}"
        for capacitor in re.findall(r"(C\d) across them, stripe to GND", notes):
            yield f"{capacitor}:1", circuit.pin(name, "5V")
            yield f"{capacitor}:2", circuit.pin(name, "GND")
        for pins in re.findall(r"Pins ([\d, and]+) to GND", notes):
            yield circuit.pin(name, "GND"), *(f"{name}:{pin}" for pin in re.findall(r"\d+", pins))


def as_wired(placed):
    groups = []
    for circuit in map(Circuit, placed.diagrams):
        groups += [circuit.net(f"{name}:{pin}") for name, part in circuit.parts.items() for pin in part.pins]
        groups += in_notes(circuit)
    return between_parts(groups)


def copper_and_wires(placed):
    return [(wire.start.copper, wire.end.copper) for wire in placed.wires]


def as_placed(placed):
    """A diagram gives a resistor one pin, so its two legs have one name here too."""
    legs = [
        (hole.copper, f"{part.name}:{1 if part.shape == 'resistor' else pin}")
        for part in placed.parts
        for pin, hole in part.legs
    ]
    leads = [(lead.hole.copper, *lead.pins) for lead in placed.leads]
    return between_parts([*copper_and_wires(placed), *legs, *leads])


def check(placed):
    assert as_placed(placed) == as_wired(placed)
    holes = [hole for part in placed.parts for _, hole in part.legs] + [lead.hole for lead in placed.leads]
    holes += [hole for wire in placed.wires for hole in (wire.start, wire.end)]
    assert [hole for hole, uses in Counter(holes).items() if uses > 1] == []
    joined = merged([*copper_and_wires(placed), *([hole.copper] for hole in holes)])
    for part in (part for part in placed.parts if part.shape == "resistor"):
        first, second = (next(net for net in joined if hole.copper in net) for _, hole in part.legs)
        assert first != second, f"{part.name} is bridged"
        for side in (first, second):
            assert sum(hole.copper in side for hole in holes) > 1, f"a leg of {part.name} goes nowhere"


@pytest.mark.parametrize("name", NAMES)
def test_the_board_joins_what_the_wiring_joins_and_nothing_else(name):
    check(board(name))


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("driver", "first: E12", "first: E13"),
        ("driver", ", T-27 B-27", ""),
        ("driver", "J16 T-16", "J15 T-15"),
        ("driver", "[T+6, T-6]", "[T-6, T+6]"),
        ("driver", "[A9, ", "[A14, "),
        ("driver", "red: [", "red: [B14 B9, "),
        ("driver", "[T+22, ", "[T+2, "),
        ("rfid-shoe", "[C17, C18, C19]", "[C19, C18, C17]"),
        ("rfid-shoe", "B12 B18", "B2 B18"),
        ("rfid-shoe", "I3 D22", "I5 D22"),
    ],
)
def test_a_misplaced_part_or_wire_is_caught(name, right, wrong):
    placed = board(name, (right, wrong))
    with pytest.raises(AssertionError):
        check(placed)


@pytest.mark.parametrize("name", NAMES)
def test_the_parts_are_those_of_the_parts_list(name):
    rows = {ref: row for row in parts_list(LISTS[name]) for ref in row["ref"].split()}
    for part in board(name).parts:
        assert part.what in f"{rows[part.name]['part']} {rows[part.name]['specification']}"


@pytest.mark.parametrize("name", NAMES)
def test_the_guide_s_drawing_is_up_to_date(name):
    drawing = HARDWARE.parent / "docs" / "images" / f"placement-{name}.svg"
    assert drawing.read_text(encoding="utf-8") == draw(board(name)), "run `make hardware`"
