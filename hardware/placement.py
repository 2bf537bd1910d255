"""Where each part and wire goes on a half-size solderable breadboard, as boards/*.yml says.

A hole is a row and a column, such as `E12`. In each column, A to E are joined, and so are F to J. The rows
`T+`, `T-`, `B+` and `B-` are the rails along the top and the bottom, each joined from end to end.
"""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import yaml

BOARDS = Path(__file__).parent / "boards"

COLUMNS = 30
ROWS = {
    "T+": -8.5,
    "T-": -7.5,
    "B+": 7.5,
    "B-": 8.5,
    **{row: -1.5 - n for n, row in enumerate("FGHIJ")},
    **{row: 1.5 + n for n, row in enumerate("EDCBA")},
}
"""How far each row is below the middle of the board, in holes."""

NANO_ROWS = (
    "D13 3V3 REF A0 A1 A2 A3 A4 A5 A6 A7 5V RST GND VIN",
    "D12 D11 D10 D9 D8 D7 D6 D5 D4 D3 D2 GND RST RX TX",
)
"""The lower and the upper row of an Arduino Nano that has its USB socket on the left."""


class Hole(NamedTuple):
    row: str
    column: int

    @classmethod
    def parse(cls, name: str) -> "Hole":
        parts = re.fullmatch(r"([A-J]|[TB][+-])(\d+)", name)
        if not parts or not 1 <= int(parts[2]) <= COLUMNS:
            raise ValueError(f"The board has no hole {name}.")
        return cls(parts[1], int(parts[2]))

    def __str__(self) -> str:
        return f"{self.row}{self.column}"

    def across(self, holes: int) -> "Hole":
        """The hole that is this far above."""
        (row,) = (row for row, y in ROWS.items() if y == ROWS[self.row] - holes)
        return Hole(row, self.column)

    @property
    def copper(self) -> str:
        """The same for all the holes that the board itself joins."""
        if len(self.row) == 2:
            return self.row
        return f"{'A' if self.row <= 'E' else 'F'}{self.column}"


@dataclass(frozen=True)
class Part:
    name: str
    shape: str
    what: str
    legs: list[tuple[str, Hole]]
    """Each pin's name or number, and its hole."""


class Wire(NamedTuple):
    colour: str
    start: Hole
    end: Hole


class Lead(NamedTuple):
    """A wire that leaves the board."""

    hole: Hole
    pins: list[str]
    words: str


@dataclass(frozen=True)
class Board:
    title: str
    diagrams: list[str]
    parts: list[Part]
    wires: list[Wire]
    leads: list[Lead]

    @classmethod
    def parse(cls, text: str) -> "Board":
        plan = yaml.safe_load(text)
        return cls(
            plan["title"],
            plan["diagrams"],
            [Part(name, part["shape"], part["what"], _legs(part)) for name, part in plan["parts"].items()],
            [
                Wire(colour, *map(Hole.parse, ends.split()))
                for colour, wires in plan["wires"].items()
                for ends in wires
            ],
            [Lead(Hole.parse(hole), pins, words) for hole, pins, words in plan["leads"]],
        )


def _legs(part: dict[str, Any]) -> list[tuple[str, Hole]]:
    if "holes" in part:
        return [(str(number), Hole.parse(hole)) for number, hole in enumerate(part["holes"], 1)]
    if part["shape"] == "nano":
        lower, upper = (row.split() for row in NANO_ROWS)
        width = 6
    else:  # a chip's pins count along its lower row, and back along its upper one
        numbers = [str(number) for number in range(1, part["pins"] + 1)]
        lower, upper = numbers[: part["pins"] // 2], numbers[part["pins"] // 2 :][::-1]
        width = 3
    first = Hole.parse(part["first"])
    holes = [Hole(first.row, first.column + n) for n in range(len(lower))]
    return [*zip(lower, holes, strict=True), *zip(upper, (hole.across(width) for hole in holes), strict=True)]
