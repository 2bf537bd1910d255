"""A sheet of Code 128 labels, one for each card, as a PDF at its true size. Lengths are millimetres."""

import io
from typing import TYPE_CHECKING, NamedTuple

from faro_table.game.cards import DECK, Card

if TYPE_CHECKING:
    from reportlab.pdfgen.canvas import Canvas

POINTS = 72 / 25.4
NARROW_BAR = 4 * 25.4 / 300
"""A whole number of dots at 300, 600 and 1200 dpi."""
CAPTION = 3.2
RULER = 100


class Sheet(NamedTuple):
    """Label stock. Its grid is centred on the page."""

    title: str
    page: tuple[float, float]
    label: tuple[float, float]
    columns: int
    rows: int
    gutter: float

    def centre(self, index: int) -> tuple[float, float]:
        """The centre of a label, counted across and then down; from the page's bottom left corner."""
        row, column = divmod(index, self.columns)
        return (
            self.page[0] / 2 + (column - (self.columns - 1) / 2) * (self.label[0] + self.gutter),
            self.page[1] / 2 - (row - (self.rows - 1) / 2) * self.label[1],
        )


SHEETS = {
    "a4": Sheet("A4, 65 labels of 38.1 × 21.2 mm (Avery L7651)", (210, 297), (38.1, 21.2), 5, 13, 2.54),
    "letter": Sheet(
        "US Letter, 80 labels of 1.75 × 0.5 in (Avery 5167)", (215.9, 279.4), (44.45, 12.7), 4, 20, 7.94
    ),
}


def label_sheet(sheet: Sheet) -> bytes:
    from reportlab.pdfgen.canvas import Canvas  # some megabytes that a running table seldom needs

    pdf = io.BytesIO()
    canvas = Canvas(pdf, pagesize=(sheet.page[0] * POINTS, sheet.page[1] * POINTS), invariant=True)
    canvas.setTitle("Faro Table card labels")
    canvas.setViewerPreference("PrintScaling", "None")
    canvas.scale(POINTS, POINTS)
    for index, card in enumerate(DECK):
        _draw_label(canvas, card, *sheet.centre(index), height=min(sheet.label[1] - 3, 14))
    _draw_ruler(canvas, sheet)
    canvas.save()
    return pdf.getvalue()


def _draw_label(canvas: "Canvas", card: Card, x: float, y: float, height: float) -> None:
    from reportlab.graphics.barcode.code128 import Code128

    bars = Code128(str(card), barWidth=NARROW_BAR, barHeight=height - CAPTION, quiet=False)
    bars.drawOn(canvas, x - bars.width / 2, y - height / 2 + CAPTION)
    canvas.setFont("Helvetica", 2.8)
    canvas.drawCentredString(x, y - height / 2 + 0.5, f"{card}  {card.words}")


def _draw_ruler(canvas: "Canvas", sheet: Sheet) -> None:
    """On the last row, which holds no card, so that a sheet printed to the wrong scale is caught."""
    middle, y = sheet.page[0] / 2, sheet.centre(sheet.columns * sheet.rows - 1)[1]
    left = middle - RULER / 2
    canvas.setLineWidth(0.2)
    canvas.line(left, y, left + RULER, y)
    for mark in range(0, RULER + 1, 10):
        canvas.line(left + mark, y, left + mark, y + 2)
    canvas.drawCentredString(middle, y + 4, f"Print at actual size: this line is {RULER} mm. {sheet.title}.")
    canvas.drawCentredString(
        middle, y - 4.5, "Stick each label on its card's face, at the same place on every card."
    )
