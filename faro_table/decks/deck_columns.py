"""Finds the codes and the cards in somebody's deck file, by its header or else by what its columns hold."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from faro_table import files
from faro_table.decks.card_names import card_named, is_joker, rank_named, suit_named
from faro_table.errors import Malformed

ROWS_SAMPLED = 200
"""The columns are worked out from this many rows that are not empty."""
CODE_NAMES = ("uid", "nuid", "barcode", "rfid", "nfc", "tag", "epc", "code", "serial", "hex", "id")
"""The likeliest first. A column's name need only hold one, as `Tag UID` does."""

Cells = list[str]
Rows = Sequence[tuple[int, Cells]]


class Entry(NamedTuple):
    row: int
    code: str
    card: str
    format: str


class Layout(NamedTuple):
    first_row: int
    header: Cells
    """In lower case. Empty if there is none."""
    code: int
    card: tuple[int, ...]
    """One column, or the rank's and then the suit's."""


def entries(text: str, name: str) -> Iterator[Entry]:
    """The rows, without a title, a header, or any that hold neither a code nor a card."""
    delimiter, layout = _find_layout(text, name)
    stated = [layout.header.index("format")] if "format" in layout.header else []
    for number, cells in files.split_rows(text, name, delimiter):
        code, card = _join(cells, [layout.code]), _join(cells, layout.card)
        if number >= layout.first_row and (code or card) and _lower(cells) != layout.header:
            yield Entry(number, code, card, _join(cells, stated))


def _find_layout(text: str, name: str) -> tuple[str, Layout]:
    for way, delimiters in ((_as_exported, files.DELIMITERS), (_by_contents, files.DELIMITERS + " ")):
        for delimiter in delimiters:
            if layout := way(list(islice(files.split_rows(text, name, delimiter), ROWS_SAMPLED)), name):
                return delimiter, layout
    raise Malformed(
        f"{name} has no header row, and no column of codes beside its cards. "
        "Give each card a row such as 04A21B5C,AS under a first row that says code,card."
    )


def _as_exported(rows: Rows, name: str) -> Layout | None:
    for number, cells in rows:
        header = _lower(cells)
        if "code" in header and "card" in header:
            code, card = header.index("code"), header.index("card")
            found = _card_columns([row for row in rows if row[0] > number], skip=code)
            return Layout(number + 1, header, code, found if card in found else (card,))
    return None


def _by_contents(rows: Rows, name: str) -> Layout | None:
    if not (card := _card_columns(rows)):
        return None
    start = next(at for at, (_, cells) in enumerate(rows) if _is_card(_join(cells, card)))
    above = [row for row in rows[:start] if _looks_like_a_header(row[1], card)]
    header = _lower(above[-1][1]) if above else []
    first_row = above[-1][0] + 1 if above else rows[start][0]
    code = _code_column(rows[start:], header, card, name)
    if code is None:
        return None
    if _is_named_as_code(header, card) and card_named(_join(rows[start][1], [code])):
        code, card = card[0], (code,)
    return Layout(first_row, header, code, card)


def _card_columns(rows: Rows, skip: int | None = None) -> tuple[int, ...]:
    def best(names: Callable[[str], object]) -> tuple[int, int]:
        """The column that names the most different things, and in how many rows it names one."""
        found = {
            column: [thing for _, cells in rows if (thing := names(_join(cells, [column])))]
            for column in range(_width(rows))
            if column != skip
        }
        column = max(found, key=lambda column: (len(set(found[column])), len(found[column])), default=0)
        return column, len(found.get(column, ()))

    (card, cards), (rank, ranks), (suit, suits) = best(card_named), best(rank_named), best(suit_named)
    if min(ranks, suits) > cards and any(card_named(_join(cells, (rank, suit))) for _, cells in rows):
        return rank, suit
    return (card,) if cards else ()


def _code_column(rows: Rows, header: Cells, card: tuple[int, ...], name: str) -> int | None:
    """The possible code column with the likeliest header. With no header, there must be only one."""
    others = {
        column: [cell for _, cells in rows if (cell := _join(cells, [column]))]
        for column in range(_width(rows))
        if column not in card
    }
    varied = [column for column, cells in others.items() if 2 * len(set(cells)) > len(rows)]
    likely = [column for column in varied if not _is_a_count_or_a_card(others[column])] or varied
    for word in CODE_NAMES:
        for column in likely or others:
            if word in _words(_join(header, [column])):
                return column
    if len(likely) > 1:
        raise Malformed(
            f"{name}: columns {likely[0] + 1} and {likely[1] + 1} could each hold the codes. "
            "Add a first row that calls the right one code, and the cards' column card."
        )
    return likely[0] if likely else None


def _is_a_count_or_a_card(cells: Cells) -> bool:
    return all(re.fullmatch(r"\d\d?", cell) or _is_card(cell) for cell in cells)


def _is_card(text: str) -> bool:
    return bool(card_named(text)) or is_joker(text)


def _looks_like_a_header(cells: Cells, card: tuple[int, ...]) -> bool:
    """A first row with a misspelt card is no header: its code has digits."""
    return bool(_join(cells, card)) and sum(map(bool, cells)) > 1 and not re.search(r"\d{3}", " ".join(cells))


def _is_named_as_code(header: Cells, card: tuple[int, ...]) -> bool:
    """Whether the header calls this a barcode. A barcode's text may look like another card's name."""
    return len(card) == 1 and "barcode" in _words(_join(header, card))


def _words(heading: str) -> list[str]:
    return re.findall("|".join(CODE_NAMES), heading)


def _width(rows: Rows) -> int:
    return max((len(cells) for _, cells in rows), default=0)


def _join(cells: Cells, columns: Sequence[int]) -> str:
    return " ".join(cells[column] for column in columns if column < len(cells)).strip()


def _lower(cells: Cells) -> Cells:
    return [cell.lower() for cell in cells]
