"""The sheet is rendered by PDFium and read by ZXing, neither of which had a hand in making it."""

import numpy as np
import pypdfium2
import pytest
import zxingcpp

from faro_table.decks.deck import PRINTED_LABELS
from faro_table.decks.labels import SHEETS, label_sheet
from faro_table.game.cards import DECK

DOTS = 300 / 25.4

# In mm, from the stock's own templates: page, first label's corner, pitch, label, columns.
STOCK = {
    "a4": ((210, 297), (4.7, 10.7), (40.6, 21.2), (38.1, 21.2), 5),
    "letter": ((215.9, 279.4), (7.14, 12.7), (52.39, 12.7), (44.45, 12.7), 4),
}


def render(paper):
    (page,) = pypdfium2.PdfDocument(label_sheet(SHEETS[paper]))
    return np.array(page.render(scale=300 / 72, grayscale=True).to_pil())


@pytest.mark.parametrize("paper", SHEETS)
def test_each_label_cut_from_the_stock_reads_as_its_card(paper):
    size, corner, pitch, label, columns = STOCK[paper]
    page = render(paper)
    assert [dots / DOTS for dots in reversed(page.shape)] == pytest.approx(size, abs=0.2)
    for index, card in enumerate(DECK):
        row, column = divmod(index, columns)
        left, top = corner[0] + column * pitch[0], corner[1] + row * pitch[1]
        cut = page[round(top * DOTS) :, round(left * DOTS) :][
            : round(label[1] * DOTS), : round(label[0] * DOTS)
        ]
        (barcode,) = zxingcpp.read_barcodes(cut)
        assert barcode.text == str(card)
        assert PRINTED_LABELS.card(barcode.text) == card
        ys, xs = np.nonzero(cut < 128)
        assert min(xs.min(), cut.shape[1] - xs.max()) > 3.4 * DOTS, "ten bars' width of quiet at each end"
        assert min(ys.min(), cut.shape[0] - ys.max()) > 1 * DOTS, "room for a sheet that feeds askew"


@pytest.mark.parametrize("paper", SHEETS)
def test_the_ruler_is_100_mm_long(paper):
    ink = render(paper) < 128
    line = ink[ink.sum(axis=1).argmax()]
    assert np.ptp(np.nonzero(line)) / DOTS == pytest.approx(100, abs=0.3)
