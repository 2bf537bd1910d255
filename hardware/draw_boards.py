"""Draw each soldered board's placement as SVG: `python -m hardware.draw_boards FOLDER`."""

import argparse
from collections.abc import Iterator
from html import escape
from itertools import product
from pathlib import Path
from statistics import mean

from hardware.placement import BOARDS, COLUMNS, ROWS, Board, Hole, Part

PITCH = 28
"""Pixels from one hole to the next."""
WIDTH, MIDDLE, LISTS, LINE = 980, 350, 680, 20
INK, LEAD = "#222", "#7b2fa3"
WIRES = {
    "red": "#d22",
    "orange": "#f08a00",
    "black": "#333",
    "blue": "#2668d9",
    "yellow": "#f2d21b",
    "green": "#1a9c48",
    "white": "#fff",
}
HOW_TO_FIT = {
    "nano": "in sockets, USB to the left",
    "chip": "notch to the left",
    "regulator": "flat face towards row A",
    "electrolytic": "stripe to the − rail",
}


def _at(hole: Hole) -> tuple[float, float]:
    return WIDTH / 2 + (hole.column - (COLUMNS + 1) / 2) * PITCH, MIDDLE + ROWS[hole.row] * PITCH


def _tag(name: str, words: str = "", **attributes: object) -> str:
    written = " ".join(f'{key.replace("_", "-")}="{value}"' for key, value in attributes.items())
    return f"<{name} {written}>{escape(words)}</{name}>" if words else f"<{name} {written}/>"


def _label(x: float, y: float, words: str, size: int = 12, fill: str = INK) -> str:
    return _tag("text", words, x=x, y=y + size // 3, font_size=size, fill=fill, text_anchor="middle")


def _box(x: float, y: float, width: float, height: float, fill: str, round_by: int = 4) -> str:
    return _tag("rect", x=x - width / 2, y=y - height / 2, width=width, height=height, rx=round_by, fill=fill)


def _bare_board() -> Iterator[str]:
    yield _box(WIDTH / 2, MIDDLE, 32 * PITCH, 20 * PITCH, "#efece2", 24)
    for row in ROWS:
        (left, y), (right, _) = _at(Hole(row, 1)), _at(Hole(row, COLUMNS))
        if len(row) == 2:
            yield _box(WIDTH / 2, y, right - left + 16, 14, "#f3bcbc" if "+" in row else "#bccdf0")
        yield _label(left - 58, y, row, 14)
        yield _tag(
            "path",
            d=f"M{left} {y}H{right + 1}",
            stroke="#8a8574",
            stroke_width=7,
            stroke_linecap="round",
            stroke_dasharray=f"0 {PITCH}",
        )
    for column, side in product(range(1, COLUMNS + 1), (-1, 1)):
        yield _label(_at(Hole("A", column))[0], MIDDLE + side * 10.5 * PITCH, str(column))
    for column in (1, COLUMNS):
        yield _tag("circle", cx=_at(Hole("A", column))[0], cy=MIDDLE, r=17, fill="white", stroke="#8a8574")


def _part(part: Part) -> Iterator[str]:
    xs, ys = zip(*(_at(hole) for _, hole in part.legs), strict=True)
    x, y, width, height = mean(xs), mean(ys), max(xs) - min(xs), max(ys) - min(ys)
    if part.shape in ("chip", "nano"):
        nano = part.shape == "nano"
        yield _box(x, y, width + PITCH, height + (20 if nano else -8), "#1c6f8f" if nano else INK)
        if nano:
            yield _box(min(xs), y, 70, 80, "#bbb") + _label(min(xs), y, "USB")
        else:
            yield _tag("circle", cx=min(xs) - PITCH / 2, cy=y, r=10, fill="#efece2")
        for (pin, _), leg_x, leg_y in zip(part.legs, xs, ys, strict=True):
            yield _box(leg_x, leg_y, 11, 11, "#ccc", 2)
            yield _label(leg_x, leg_y + (17 if leg_y < y else -17), pin, 11, "white")
        yield _label(x, y, part.what, 15, "white")
        return
    legs = "M" + "L".join(f"{leg_x} {leg_y}" for leg_x, leg_y in zip(xs, ys, strict=True))
    yield _tag("path", d=legs, stroke="#666", stroke_width=8, stroke_linecap="round")
    if part.shape == "regulator":
        yield _tag("path", d=f"M{x - 25} {y + 11}v-8a25 25 0 0 1 50 0v8z", fill=INK)
    elif part.shape == "electrolytic":
        yield _tag("circle", cx=x, cy=y, r=40, fill="#24406e") + _box(x, y + 29, 40, 14, "#ddd")
        yield _label(x, y + 29, "−", 16) + _label(x, y - 26, "+", 16, "white")
    else:
        yield _box(x, y, 64 if part.shape == "resistor" else 24, 20, "#8a5a1c", 9)
    yield _label(x, y, part.name, 12, "white")


def _between_holes(start: Hole, end: Hole) -> str:
    """A long wire runs between two rows and then between two columns, so that it hides no hole.

    Wires from neighbouring columns take opposite sides of their row.
    """
    (x1, y1), (x2, y2), half = _at(start), _at(end), PITCH / 2
    lane = y1 + (half if start.column % 2 else -half)
    return f"L{x1 + half} {lane}H{x2 - half}V{y2 + (half if lane > y2 else -half)}"


def _wires(board: Board) -> Iterator[str]:
    for colour, start, end in board.wires:
        (x1, y1), (x2, y2) = _at(start), _at(end)
        route = "" if x1 == x2 else _between_holes(start, end)
        for stroke, width in ((INK, 6), (WIRES[colour], 4)):
            yield _tag(
                "path",
                d=f"M{x1} {y1}{route}L{x2} {y2}",
                fill="none",
                stroke=stroke,
                stroke_width=width,
                stroke_linejoin="round",
            )
        for x, y in ((x1, y1), (x2, y2)):
            yield _tag("circle", cx=x, cy=y, r=6, fill=WIRES[colour], stroke=INK)


def _lists(board: Board) -> dict[str, list[str]]:
    parts = []
    for part in board.parts:
        holes = [str(hole) for _, hole in part.legs]
        where = ", ".join(holes) if len(holes) <= 3 else f"{holes[0]} to {holes[-1]}"
        parts.append(f"{part.name}, {part.what}: {where}")
        if part.shape in HOW_TO_FIT:
            parts.append(f"\N{EM SPACE}{HOW_TO_FIT[part.shape]}")
    return {
        "Parts": parts,
        "Insulated wires": [f"{start} to {end}, {colour}" for colour, start, end in board.wires],
        "Leads that leave the board": [
            f"{n}. {lead.hole}: {lead.words}" for n, lead in enumerate(board.leads, 1)
        ],
    }


def draw(board: Board) -> str:
    lists = _lists(board)
    height = LISTS + LINE * (1 + max(map(len, lists.values())))
    shapes = [_box(WIDTH / 2, height / 2, WIDTH, height, "white", 0)]
    shapes += [_label(WIDTH / 2, 22, f"{board.title}, from above", 18), *_bare_board()]
    shapes += [*(shape for part in board.parts for shape in _part(part)), *_wires(board)]
    for number, lead in enumerate(board.leads, 1):
        x, y = _at(lead.hole)
        shapes += [_tag("circle", cx=x, cy=y, r=11, fill=LEAD), _label(x, y, str(number), 12, "white")]
    for left, (heading, lines) in zip((42, 370, 600), lists.items(), strict=True):
        shapes.append(_tag("text", heading, x=left, y=LISTS, font_size=14, font_weight="bold"))
        shapes += [
            _tag("text", line, x=left, y=LISTS + LINE * n, font_size=14) for n, line in enumerate(lines, 1)
        ]
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" font-family="sans-serif">'
    )
    return "\n".join([opening, *shapes, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    for plan in BOARDS.glob("*.yml"):
        board = Board.parse(plan.read_text(encoding="utf-8"))
        (folder / f"placement-{plan.stem}.svg").write_text(draw(board), encoding="utf-8")


if __name__ == "__main__":
    main()
