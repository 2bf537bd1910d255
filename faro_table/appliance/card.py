"""The table card: QR codes for the Wi-Fi and the pages. It stands in public, so it never holds the PIN."""

from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from itertools import count
from textwrap import wrap

import segno
from segno.helpers import make_wifi_data

from faro_table.appliance.hotspot import Hotspot
from faro_table.language.catalogue import ENGLISH, Language
from faro_table.language.text import Text
from faro_table.table.view_types import FaceView

# Millimetres. It fits on both A4 and US Letter, upright.
WIDTH, HEIGHT = 186, 250
LARGE, SMALL = 62, 36
MARGIN, LOGO_WIDTH, LOGO_HEIGHT = 9, 44, 28

_PLAIN: FaceView = {"name": "", "logo": None, "accent": None, "thanks": ""}
_NOT_IN_XML = dict.fromkeys((0xFFFE, 0xFFFF))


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

    house = [page(Text("The board, for a TV"), "/board"), page(Text("The dealer's tablet"), "/")]
    if hotspot is None:
        return [page(Text("Follow the game"), "/join")], house
    wifi = Code(
        Text("1. Join the Wi-Fi"),
        make_wifi_data(hotspot.name, hotspot.password, "WPA"),
        (hotspot.name, Text("password {password}", password=hotspot.password)),
    )
    return [wifi, page(Text("2. Follow the game"), "/join")], house


def draw(url: str, hotspot: Hotspot | None, face: FaceView = _PLAIN, language: Language = ENGLISH) -> str:
    """The card as SVG, to print from any browser. The logo shows only where the table serves the card."""
    accent = face["accent"]["on_paper"] if face["accent"] else "black"
    say = language.translate
    players, house = codes(url, hotspot)
    advice = (
        Text("This Wi-Fi has no internet. If your phone says so, tap that and stay on it.")
        if hotspot
        else Text("First join the same Wi-Fi as the table.")
    )
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}mm" height="{HEIGHT}mm" '
        f'viewBox="0 0 {WIDTH} {HEIGHT}" font-family="Georgia, serif" text-anchor="middle">',
        "<title>Faro Table card</title>",
        f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>',
        f'<g fill="none" stroke="{accent}">',
        f'<rect x="1" y="1" width="{WIDTH - 2}" height="168" stroke-width="0.9"/>',
        f'<rect x="3" y="3" width="{WIDTH - 6}" height="164" stroke-width="0.25"/>',
        f'<path d="M0 176H{WIDTH}" stroke-width="0.2" stroke-dasharray="2 2"/></g>',
        *_heading(face, accent),
        _remark(43, 5.5, say(Text("Buck the tiger at faro. The chips are play money."))),
        *_row(players, say, top=55, side=LARGE, type_size=7),
        *_fitted(face["thanks"], left=MARGIN, y=155, largest=4.6, style=f'fill="{accent}"'),
        _remark(164, 4, say(advice)),
        _remark(182, 3.5, say(Text("Cut here. The rest is for the house."))),
        *_row(house, say, top=193, side=SMALL, type_size=5),
        "</svg>\n",
    ]
    return "\n".join(parts)


def _heading(face: FaceView, accent: str) -> list[str]:
    left, logo = MARGIN, []
    if face["logo"]:
        size = f'width="{LOGO_WIDTH}" height="{LOGO_HEIGHT}"'
        logo = [f'<image href="{face["logo"]}" x="{MARGIN}" y="7" {size}/>']
        left += LOGO_WIDTH + 4
    largest = 13 if face["name"] else 21
    return logo + _fitted(face["name"] or "FARO", left, 21, largest, f'font-weight="bold" fill="{accent}"')


def _remark(y: float, largest: float, words: str) -> str:
    """One line across the card. Italics are narrower than `_ems` allows for."""
    size = round(min(largest, (WIDTH - 2 * MARGIN) / (0.8 * _ems(words))), 1)
    return _text(WIDTH / 2, y, size, words, 'font-style="italic"')


def _fitted(words: str, left: float, y: float, largest: float, style: str) -> list[str]:
    """One line or two, centred on `y`, in type small enough to end at the right margin."""
    room, words = WIDTH - MARGIN - left, words.translate(_NOT_IN_XML)
    lines = [words] if words else []
    if _ems(words) * largest > room:
        lines = next(two for width in count(len(words) // 2) if len(two := wrap(words, width)) <= 2)
    size = round(min([largest, *(room / _ems(line) for line in lines)]), 1)
    first = y + size * (0.9 - 0.55 * len(lines))
    return [_text(left + room / 2, first + 1.1 * size * n, size, line, style) for n, line in enumerate(lines)]


def _ems(words: str) -> float:
    """A generous guess at the width of the words, since the browser chooses the font."""
    return sum(1.15 if c in "MWmw@%" or c > "\u052f" else 0.85 if c.isupper() else 0.62 for c in words)


def _row(row: list[Code], say: Callable[[str], str], top: float, side: float, type_size: float) -> list[str]:
    parts = []
    for place, code in enumerate(row):
        middle = WIDTH * (place + 0.5) / len(row)
        parts.append(_text(middle, top, type_size, say(code.title), 'font-weight="bold"'))
        parts.append(_qr(code, middle - side / 2, top + type_size, side))
        lines = [line for caption in code.captions for line in wrap(say(caption), 32, break_on_hyphens=False)]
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
