"""Draw the betting layout at full size: `python -m hardware.layout FOLDER`.

Writes one green sheet for a print shop, and the same on white in tiles for A4 and Letter printers.
Lengths are millimetres, from the players' left-hand corner. The screens' map has the same shape
(faro_table/web/static/js/draw/positions.js), and tests/web/room/test_map.py holds the two together.
"""

import argparse
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from statistics import fmean

from reportlab.lib.colors import Color, HexColor, black, gray, white
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from faro_table.game.cards import RANKS, Rank
from faro_table.game.spots import PLACES, Ranks

WIDTH, HEIGHT = 840, 420
CARD_WIDTH, CARD_HEIGHT = 63.5, 88.9
CHIP_ROOM = 48
"""Between cards, so that a 39 mm chip can stand between two without touching either."""

TILES_ACROSS, TILES_DOWN = 5, 2
FLAP = 8
FONT = "Times-Bold"
RING_RADIUS = 9
CALL_BOXES = ("I", "II", "III", "IV", "V", "VI")
"""Three cards can fall in six orders. On the last turn the screens say which order each box stands for."""
HELP = (
    "The first card of a turn loses. The second wins.",
    "A chip on a ring backs every card beside it.",
    "A copper on a chip backs it to lose.",
    "A win pays even money. Suits never matter.",
)


@dataclass(frozen=True)
class Palette:
    cloth: Color
    trim: Color


BAIZE = Palette(cloth=HexColor("#1d5c3c"), trim=HexColor("#e6c66e"))
PAPER = Palette(cloth=white, trim=HexColor("#1d5c3c"))


def _column(number: int) -> float:
    return WIDTH / 2 + (number - 3) * (CARD_WIDTH + CHIP_ROOM)


_NEAR_ROW = 133
_FAR_ROW = _NEAR_ROW + CARD_HEIGHT + CHIP_ROOM
CARDS = {
    **{rank: (_column(n), _FAR_ROW) for n, rank in enumerate(RANKS[:6])},
    Rank.SEVEN: (_column(6), (_NEAR_ROW + _FAR_ROW) / 2),
    **{rank: (_column(n), _NEAR_ROW) for n, rank in enumerate(reversed(RANKS[7:]))},
}
"""The centre of each card."""


def _middle_of(ranks: tuple[Rank, ...]) -> tuple[float, float]:
    """The seven counts for less, so that the three rings beside it are a chip's width apart."""
    xs, ys = zip(*(CARDS[rank] for rank in ranks), strict=True)
    return (min(xs) + max(xs)) / 2, fmean(ys, [1 if rank is Rank.SEVEN else 2 for rank in ranks])


RINGS = {spot: _middle_of(spot.win) for spot in PLACES if isinstance(spot, Ranks) and len(spot.win) > 1}
"""The centre of each place between cards."""

_LEFT, _RIGHT = _column(0) - CARD_WIDTH / 2, _column(6) + CARD_WIDTH / 2
HIGH_CARD = (_LEFT, 348, _column(4) + CARD_WIDTH / 2 - _LEFT, 50)
"""Its left, bottom, width and height. It lies on the dealer's side, and the calls lie on the players'."""


def _sides(*heights: float) -> list[tuple[float, float]]:
    return [(x, y) for x in (-13, 13) for y in heights]


PIPS: dict[str, list[tuple[float, float]]] = {
    "2": [(0, 27), (0, -27)],
    "3": [(0, 27), (0, 0), (0, -27)],
    "4": _sides(27, -27),
    "5": [*_sides(27, -27), (0, 0)],
    "6": _sides(27, 0, -27),
    "7": [*_sides(27, 0, -27), (0, 13.5)],
    "8": [*_sides(27, 0, -27), (0, 13.5), (0, -13.5)],
    "9": [*_sides(27, 9, -9, -27), (0, 0)],
    "10": [*_sides(27, 9, -9, -27), (0, 18), (0, -18)],
}


def draw_layout(page: Canvas, palette: Palette) -> None:
    page.setFillColor(palette.cloth)
    page.rect(0, 0, WIDTH, HEIGHT, stroke=False, fill=True)
    page.setStrokeColor(palette.trim)
    for inset, weight in ((8, 2), (12, 0.6)):
        page.setLineWidth(weight)
        page.roundRect(inset, inset, WIDTH - 2 * inset, HEIGHT - 2 * inset, 20 - inset)
    page.setFillColor(palette.trim)
    for centre in RINGS.values():
        page.circle(*centre, RING_RADIUS)
    page.setLineWidth(1.5)
    _draw_high_card(page)
    _draw_calls(page)
    _draw_help(page)
    for rank, centre in CARDS.items():
        page.saveState()
        page.translate(*centre)
        _draw_card(page, str(rank))
        page.restoreState()


def _draw_high_card(page: Canvas) -> None:
    left, bottom, width, height = HIGH_CARD
    page.roundRect(left, bottom, width, height, 8)
    page.setFont(FONT, 30)
    page.drawCentredString(left + width / 2, bottom + 21, "HIGH CARD")
    page.setFont(FONT, 11)
    page.drawCentredString(
        left + width / 2, bottom + 7, "wins if the second card is the higher. The ace is low."
    )
    for x in (left + 80, left + width - 80):
        _draw_spade(page, x, bottom + height / 2, 24)


def _draw_calls(page: Canvas) -> None:
    gap, bottom, height = 6, 19, 44
    width = (_RIGHT - _LEFT + gap) / len(CALL_BOXES) - gap
    for number, numeral in enumerate(CALL_BOXES):
        left = _LEFT + number * (width + gap)
        page.roundRect(left, bottom, width, height, 8)
        page.setFont(FONT, 22)
        page.drawCentredString(left + width / 2, bottom + 14, numeral)
    page.setFont(FONT, 10)
    words = "CALL THE TURN, when three cards are left. The screen says which order each box stands for."
    page.drawCentredString(WIDTH / 2, bottom + height + 5, words)


def _draw_help(page: Canvas) -> None:
    left, bottom, width, height = HIGH_CARD
    page.setFont(FONT, 11)
    for number, line in enumerate(HELP, 1):
        page.drawString(left + width + 12, bottom + height + 3 - number * 12.5, line)


def _draw_card(page: Canvas, rank: str) -> None:
    page.setFillColor(white)
    page.setStrokeColor(black)
    page.setLineWidth(0.5)
    page.roundRect(-CARD_WIDTH / 2, -CARD_HEIGHT / 2, CARD_WIDTH, CARD_HEIGHT, 3.5, fill=True)
    page.setFillColor(black)
    for x, y in PIPS.get(rank, []):
        _draw_spade(page, x, y, 13 if y >= 0 else -13)
    if rank == "A":
        _draw_spade(page, 0, 0, 42)
    elif rank not in PIPS:
        page.rect(-19, -33, 38, 66)
        page.setFont(FONT, 38)
        page.drawCentredString(0, -4, rank)
        _draw_spade(page, 0, -22, 13)
    # An index for the players, and one for the dealer across the table.
    for _ in range(2):
        page.setFont(FONT, 10)
        page.drawCentredString(-25.3, 33.5, rank)
        _draw_spade(page, -25.3, 27, 6)
        page.rotate(180)


def _draw_spade(page: Canvas, x: float, y: float, height: float) -> None:
    """A negative height stands it on its head."""
    page.saveState()
    page.translate(x, y)
    page.scale(height, height)
    outline = page.beginPath()
    outline.moveTo(0, 0.5)
    outline.curveTo(0.12, 0.26, 0.41, 0.12, 0.41, -0.12)
    outline.curveTo(0.41, -0.36, 0.12, -0.38, 0.035, -0.2)
    outline.curveTo(0.04, -0.34, 0.08, -0.44, 0.16, -0.5)
    outline.lineTo(-0.16, -0.5)
    outline.curveTo(-0.08, -0.44, -0.04, -0.34, -0.035, -0.2)
    outline.curveTo(-0.12, -0.38, -0.41, -0.36, -0.41, -0.12)
    outline.curveTo(-0.41, 0.12, -0.12, 0.26, 0, 0.5)
    page.drawPath(outline, stroke=False, fill=True)
    page.restoreState()


def _open(path: Path, size: tuple[float, float]) -> Canvas:
    page = Canvas(str(path), pagesize=size, invariant=True)
    page.setTitle("Faro layout")
    page.setViewerPreference("PrintScaling", "None")
    return page


def write_sheet(path: Path) -> None:
    page = _open(path, (WIDTH * mm, HEIGHT * mm))
    page.scale(mm, mm)
    draw_layout(page, BAIZE)
    page.save()


def write_tiles(path: Path, paper: tuple[float, float]) -> None:
    """Each tile runs on past its right and lower edges, as a flap to go under its neighbours."""
    width, height = WIDTH / TILES_ACROSS, HEIGHT / TILES_DOWN
    page = _open(path, paper)
    for row, column in product(range(TILES_DOWN), range(TILES_ACROSS)):
        page.scale(mm, mm)
        page.translate((paper[0] / mm - width - FLAP) / 2, (paper[1] / mm - height) / 2 + FLAP)
        page.saveState()
        window = page.beginPath()
        window.rect(0, -FLAP, width + FLAP, height + FLAP)
        page.clipPath(window, stroke=False)
        page.translate(-column * width, (row + 1) * height - HEIGHT)
        draw_layout(page, PAPER)
        page.restoreState()
        _draw_tile_marks(page, width, height, f"Row {row + 1}, column {column + 1}.")
        page.showPage()
    page.save()


def _draw_tile_marks(page: Canvas, width: float, height: float, name: str) -> None:
    page.setStrokeColor(gray)
    page.setFillColor(gray)
    page.setLineWidth(0.15)
    page.line(0, -FLAP, 0, height + 5)
    page.line(-5, height, width + FLAP, height)
    page.line(width, height, width, height + 5)
    page.line(width, -FLAP - 3, width, -FLAP)
    page.line(-5, 0, 0, 0)
    page.line(width + FLAP, 0, width + FLAP + 3, 0)
    page.setFont("Helvetica", 3)
    page.drawString(
        0, -FLAP - 8, f"{name} Cut along the top and left lines; lay the cut edges on the neighbours' ticks."
    )
    page.rect(0, -FLAP - 14, 100, 1.5, stroke=False, fill=True)
    page.drawString(103, -FLAP - 14, "100 mm when printed at actual size")


def write_all(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    write_sheet(folder / "layout.pdf")
    write_tiles(folder / "layout-a4.pdf", A4)
    write_tiles(folder / "layout-letter.pdf", LETTER)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    write_all(parser.parse_args().folder)


if __name__ == "__main__":
    main()
