"""The deck CSV: columns `code` and `card`, and `format`, which may be left out while it is 1.

Other people's files are read too: `deck_columns.py` finds their codes and cards.
"""

import csv
import io
import re
from pathlib import Path

from faro_table import files
from faro_table.decks.card_names import card_named, is_joker, rank_named
from faro_table.decks.deck import Deck, fingerprint, in_words
from faro_table.decks.deck_columns import entries
from faro_table.errors import Malformed, quote
from faro_table.game.cards import DECK, Card
from faro_table.shoe.protocols.base import FRAME_LIMIT
from faro_table.shoe.protocols.line import NOT_IN_A_CODE

FORMAT = 1
PROBLEMS_SHOWN = 8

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
    for at, entry in enumerate(entries(text, name)):
        if at == 0:
            _check_format(entry.format, name)
        if is_joker(entry.card):
            jokers += 1
            continue
        try:
            card = _card(entry.card)
            _claim(first_rows, card, entry.row, f"{card} is also")
            code = _code(entry.code)
            _claim(first_rows, fingerprint(code), entry.row, f"the code {quote(code)} is also")
            cards[code] = card
        except Malformed as error:
            if len(problems) < PROBLEMS_SHOWN:
                problems.append(f"{name}, row {entry.row}: {error.message}")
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
    if len(code.encode()) > FRAME_LIMIT:
        raise Malformed(f"the code is over the limit of {FRAME_LIMIT} bytes.")
    if NOT_IN_A_CODE.search(code):
        raise Malformed(f"the code {quote(code)} holds a character that no reader sends. Type it again.")
    return code


def _plain_number(cell: str) -> str:
    """Without the `.0` that a numeric column adds."""
    return number[1] if (number := _WHOLE_NUMBER.fullmatch(cell)) else cell
