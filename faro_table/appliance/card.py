"""The table card: QR codes for the Wi-Fi and the pages. It stands in public, so it never holds the PIN."""

from dataclasses import dataclass
from html import escape
from textwrap import wrap

import segno
from segno.helpers import make_wifi_data

from faro_table.appliance.hotspot import Hotspot

# Millimetres. It fits on both A4 and US Letter, upright.
WIDTH, HEIGHT = 186, 250
LARGE, SMALL = 62, 36


@dataclass(frozen=True)
class Code:
    title: str
    content: str
    captions: tuple[str, ...]
    """The same in words, for a phone that cannot scan."""

    @property
    def qr(self) -> segno.QRCode:
        return segno.make_qr(self.content, error="m", encoding="utf-8")


def codes(url: str, hotspot: Hotspot | None) -> tuple[list[Code], list[Code]]:
    """The codes for the players, and those for the house. `url` is the table's, with no path."""

    def page(title: str, path: str) -> Code:
        return Code(title, url + path, (url.removeprefix("http://") + path.rstrip("/"),))

    house = [page("The board, for a TV", "/board"), page("The dealer's tablet", "/")]
    if hotspot is None:
        return [page("Follow the game", "/join")], house
    wifi = Code(
        "1. Join the Wi-Fi",
        make_wifi_data(hotspot.name, hotspot.password, "WPA"),
        (hotspot.name, f"password {hotspot.password}"),
    )
    return [wifi, page("2. Follow the game", "/join")], house


def draw(url: str, hotspot: Hotspot | None) -> str:
    """The card as SVG, to print from any browser."""
    players, house = codes(url, hotspot)
    advice = (
        "This Wi-Fi has no internet. If your phone says so, tap that and stay on it."
        if hotspot
        else "First join the same Wi-Fi as the table."
    )
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}mm" height="{HEIGHT}mm" '
        f'viewBox="0 0 {WIDTH} {HEIGHT}" font-family="Georgia, serif" text-anchor="middle">',
        "<title>Faro Table card</title>",
        f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>',
        '<g fill="none" stroke="black">',
        f'<rect x="1" y="1" width="{WIDTH - 2}" height="168" stroke-width="0.9"/>',
        f'<rect x="3" y="3" width="{WIDTH - 6}" height="164" stroke-width="0.25"/>',
        f'<path d="M0 176H{WIDTH}" stroke-width="0.2" stroke-dasharray="2 2"/></g>',
        _text(WIDTH / 2, 28, 21, "FARO", 'font-weight="bold" letter-spacing="3"'),
        _text(WIDTH / 2, 39, 5.5, "Buck the tiger. The chips are play money.", 'font-style="italic"'),
        *_row(players, top=55, side=LARGE, type_size=7),
        _text(WIDTH / 2, 161, 4.5, advice, 'font-style="italic"'),
        _text(WIDTH / 2, 182, 3.5, "Cut here. The rest is for the house.", 'font-style="italic"'),
        *_row(house, top=193, side=SMALL, type_size=5),
        "</svg>\n",
    ]
    return "\n".join(parts)


def _row(row: list[Code], top: float, side: float, type_size: float) -> list[str]:
    parts = []
    for place, code in enumerate(row):
        middle = WIDTH * (place + 0.5) / len(row)
        parts.append(_text(middle, top, type_size, code.title, 'font-weight="bold"'))
        parts.append(_qr(code, middle - side / 2, top + type_size, side))
        lines = [line for caption in code.captions for line in wrap(caption, 32, break_on_hyphens=False)]
        for number, line in enumerate(lines):
            y = top + 2.4 * type_size + side + 5.2 * number
            parts.append(_text(middle, y, 4.2, line, 'font-family="monospace" xml:space="preserve"'))
    return parts


def _qr(code: Code, x: float, y: float, side: float) -> str:
    matrix = code.qr.matrix
    modules = "".join(
        f"M{column} {row}h1v1h-1z"
        for row, darks in enumerate(matrix)
        for column, dark in enumerate(darks)
        if dark
    )
    return f'<path transform="translate({x} {y}) scale({side / len(matrix):.4f})" d="{modules}"/>'


def _text(x: float, y: float, size: float, words: str, more: str) -> str:
    return f'<text x="{x}" y="{y:.1f}" font-size="{size}" {more}>{escape(words)}</text>'
