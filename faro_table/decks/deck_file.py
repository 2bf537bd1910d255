"""The deck CSV: columns `code` and `card`, and `format`, which may be left out while it is 1.

Other people's files are read too. Their codes and cards are found by the header, or else by what the
columns hold.
"""

import csv
import io
import re
from collections.abc import Callable, Sequence
from itertools import islice, zip_longest
from pathlib import Path
from typing import NamedTuple

from faro_table import files
from faro_table.decks.codes import (
    JOKER,
    MAX_CODE_BYTES,
    NOT_IN_A_CODE,
    card_named,
    fingerprint,
    rank_named,
    suit_named,
)
from faro_table.decks.deck import Deck, in_words
from faro_table.errors import Malformed, quote
from faro_table.game.cards import DECK, Card

FORMAT = 1
ROWS_SAMPLED = 200
"""The columns are worked out from this many rows that are not empty."""
CODE_NAMES = ("uid", "nuid", "barcode", "rfid", "nfc", "tag", "epc", "code", "serial", "hex", "id")
"""The likeliest first. A column's name need only hold one, as `Tag UID` does."""
MAX_PROBLEMS_SHOWN = 8

GUARD = "'"
"""Written before a code that a spreadsheet would turn into a number, a date or a formula."""

_SAFE_HEX = re.compile(r"(?=.*[A-DF])(?!.*(DEC|FEB))[0-9A-F]{8,}")
_SAFE_NAME = re.compile(r"(10|[2-9AJQK])[SHDC]")
_TEXT_FORMULA = re.compile(r'="(.*)"')
_WHOLE_NUMBER = re.compile(r"(\d{1,15})[.,]0+")
_NO_VALUE = ("n/a", "nan", "none", "null", "-", "?")
_MANGLED = re.compile(
    r"\d([.,]\d+E[+-]?|E[+-])\d+|\d{1,3}([,.\s'’]\d{3})+([.,]0+)?|#+|#[A-Z/0]+[!?]|#N/A", re.I
)

Cells = list[str]
Rows = Sequence[tuple[int, Cells]]


class Columns(NamedTuple):
    first_row: int
    header: Cells
    """In lower case. Empty if there is none."""
    code: int
    card: tuple[int, ...]
    """One column, or the rank's and then the suit's."""


def read(path: Path) -> Deck:
    return parse(files.read_text(path), str(path))


def write(path: Path, deck: Deck) -> None:
    files.write_atomically(path, to_csv(deck).encode())


def to_csv(deck: Deck) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["code", "card", "format"])
    for card in DECK:
        code = deck.codes[card]
        safe = _SAFE_HEX.fullmatch(code) or _SAFE_NAME.fullmatch(code)
        writer.writerow([code if safe else GUARD + code, card, FORMAT])
    return text.getvalue()


def parse(text: str, name: str) -> Deck:
    """A whole deck, or an error that lists what is wrong with it, row by row."""
    cards: dict[str, Card] = {}
    first_rows: dict[str | Card, int] = {}
    problems: list[str] = []
    unlisted = jokers = 0
    delimiter, columns = _find_columns(text, name)
    for row, cells in files.split_rows(text, name, delimiter):
        code_cell, card_cell = _join(cells, [columns.code]), _join(cells, columns.card)
        is_heading = row < columns.first_row or _lower(cells) == columns.header
        if is_heading or not re.search(r"\w", code_cell + card_cell):
            continue
        if "format" in columns.header and not first_rows:
            _check_format(_join(cells, [columns.header.index("format")]), name)
        if JOKER.search(card_cell):
            jokers += 1
            continue
        try:
            card = _card(card_cell)
            _claim(first_rows, card, row, f"{card} is also")
            code = _code(code_cell)
            _claim(first_rows, fingerprint(code), row, f"the code {quote(code)} is also")
            cards[code] = card
        except Malformed as error:
            if len(problems) < MAX_PROBLEMS_SHOWN:
                problems.append(f"{name}, row {row}: {error.message}")
            else:
                unlisted += 1
    if unlisted:
        problems.append(f"{name}: rows with problems not listed: {unlisted}.")
    if missing := [card for card in DECK if card not in first_rows]:
        problems.append(f"{name} has no row for {in_words(missing)}. A deck needs all 52 cards.")
    if problems:
        raise Malformed("\n".join(problems))
    return Deck(cards, jokers)


def left_out(deck: Deck) -> str:
    """A sentence about the rows of its file that a deck does not hold, with a space before it."""
    return f" Jokers left out: {deck.jokers}. Take them out of the real deck too." if deck.jokers else ""


def _check_format(cell: str, name: str) -> None:
    """Anything but a whole number is the user's own column of that name, such as the kind of tag."""
    stated = _plain_number(cell)
    if re.fullmatch(r"[0-9]{1,9}", stated) and int(stated) > FORMAT:
        raise Malformed(
            f"{name} is in deck format {stated}, but only format {FORMAT} is known here. Update Faro Table."
        )


def _claim(first_rows: dict[str | Card, int], what: str | Card, row: int, complaint: str) -> None:
    first = first_rows.setdefault(what, row)
    if first != row:
        raise Malformed(f"{complaint} in row {first}. Each card needs one row and a code of its own.")


def _card(cell: str) -> Card:
    if card := card_named(cell):
        return card
    if rank := rank_named(cell):
        raise Malformed(f"{quote(cell)} has no suit. Write it as {rank}S, {rank}H, {rank}D or {rank}C.")
    raise Malformed(f"{quote(cell)} is not a card. Write it as 10H or as Ten of Hearts.")


def _code(cell: str) -> str:
    if cell.startswith(GUARD):
        code = cell.removeprefix(GUARD).strip()
    elif formula := _TEXT_FORMULA.fullmatch(cell):
        code = formula[1].strip()
    elif _MANGLED.fullmatch(cell):
        raise Malformed(
            f"a spreadsheet has mangled the code into {quote(cell)}. "
            "Format the column as text and type the code again, or enrol the deck afresh."
        )
    else:
        code = "" if cell.lower() in _NO_VALUE else _plain_number(cell)
    if not code:
        raise Malformed("the code is empty. Give the tag's ID in hex, or the barcode's text.")
    if len(code.encode()) > MAX_CODE_BYTES:
        raise Malformed(f"the code is over the limit of {MAX_CODE_BYTES} bytes.")
    if NOT_IN_A_CODE.search(code):
        raise Malformed(f"the code {quote(code)} holds a character that no reader sends. Type it again.")
    return code


def _plain_number(cell: str) -> str:
    """Without the `.0` that a numeric column adds."""
    return number[1] if (number := _WHOLE_NUMBER.fullmatch(cell)) else cell


def _find_columns(text: str, name: str) -> tuple[str, Columns]:
    for way, delimiters in ((_as_exported, files.DELIMITERS), (_by_contents, files.DELIMITERS + " ")):
        for delimiter in delimiters:
            if columns := way(list(islice(files.split_rows(text, name, delimiter), ROWS_SAMPLED)), name):
                return delimiter, columns
    raise Malformed(
        f"{name} has no header row, and no column of codes beside its cards. "
        "Give each card a row such as 04A21B5C,AS under a first row that says code,card."
    )


def _as_exported(rows: Rows, name: str) -> Columns | None:
    for number, cells in rows:
        header = _lower(cells)
        if "code" in header and "card" in header:
            code, card = header.index("code"), header.index("card")
            found = _card_columns([row for row in rows if row[0] > number], skip=code)
            return Columns(number + 1, header, code, found if card in found else (card,))
    return None


def _by_contents(rows: Rows, name: str) -> Columns | None:
    if not (card := _card_columns(rows)):
        return None
    start = next(at for at, (_, cells) in enumerate(rows) if _is_card(_join(cells, card)))
    above = [row for row in rows[:start] if _looks_like_a_header(row[1], card)]
    header = _lower(above[-1][1]) if above else []
    first_row = above[-1][0] + 1 if above else rows[start][0]
    code = _code_column(rows[start:], header, card, name)
    if code is None:
        return None
    if len(card) == 1 and "barcode" in _join(header, card) and card_named(_join(rows[start][1], [code])):
        code, card = card[0], (code,)  # A barcode's text may look like another card's name.
    return Columns(first_row, header, code, card)


def _card_columns(rows: Rows, skip: int | None = None) -> tuple[int, ...]:
    def best(names: Callable[[str], object]) -> tuple[int, int]:
        """The column that names the most different things, and in how many rows it names one."""
        found = {at: list(filter(None, map(names, cells))) for at, cells in _columns(rows, [skip]).items()}
        column = max(found, key=lambda column: (len(set(found[column])), len(found[column])), default=0)
        return column, len(found.get(column, ()))

    (card, cards), (rank, ranks), (suit, suits) = best(card_named), best(rank_named), best(suit_named)
    if min(ranks, suits) > cards and any(card_named(_join(cells, (rank, suit))) for _, cells in rows):
        return rank, suit
    return (card,) if cards else ()


def _code_column(rows: Rows, header: Cells, card: tuple[int, ...], name: str) -> int | None:
    """The possible code column with the likeliest header. With no header, there must be only one."""
    others = _columns(rows, card)
    varied = [column for column, cells in others.items() if 2 * len(set(cells)) > len(rows)]
    likely = [column for column in varied if not _is_a_count_or_a_card(others[column])] or varied
    for word in CODE_NAMES:
        for column in likely or others:
            if word in re.findall("|".join(CODE_NAMES), _join(header, [column])):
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
    return bool(card_named(text) or JOKER.search(text))


def _looks_like_a_header(cells: Cells, card: tuple[int, ...]) -> bool:
    """A first row with a misspelt card is no header: its code has digits."""
    return bool(_join(cells, card)) and sum(map(bool, cells)) > 1 and not re.search(r"\d{3}", " ".join(cells))


def _columns(rows: Rows, skip: Sequence[int | None]) -> dict[int, Cells]:
    """Each column's cells that are not empty, by its number."""
    columns = enumerate(zip_longest(*(cells for _, cells in rows)))
    return {column: list(filter(None, cells)) for column, cells in columns if column not in skip}


def _join(cells: Cells, columns: Sequence[int]) -> str:
    return " ".join(cells[column] for column in columns if column < len(cells)).strip()


def _lower(cells: Cells) -> Cells:
    return [cell.lower() for cell in cells]
