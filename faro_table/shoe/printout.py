"""What may be a card's code in one line of text from a scanner or from somebody's Arduino sketch.

Nothing here knows the decks. `finder.py` looks the codes up.
"""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from faro_table.decks.card_names import IN_WORDS, card_named


class Claim(Enum):
    """How a line offers a code, which decides what to do if no deck has it."""

    TAG = auto()
    """As a tag's ID."""
    TEXT = auto()
    """As a barcode's text."""
    WEAK = auto()
    """As a barcode's text if it comes from a scanner. From a reader of tags, it is chatter."""
    DAMAGED = auto()
    """As a tag's ID, but cut short, too long, or not to be told from the numbers beside it."""
    NONE = auto()
    """It only stands in the line."""


class Mention(NamedTuple):
    spellings: tuple[str, ...]
    """The ways in which a deck may hold it. Enrolment stores the first."""
    claim: Claim


def _any_word(words: str) -> str:
    return rf"(?<![a-z0-9])(?:{'|'.join(words.split())})(?![a-z0-9])"


# The words that sketches print. The first three lists stand beside a code; the others, beside no code.
_CARD_WORDS = "card barcode label scan scanned scanner qr qrcode code tag"
_ID_WORDS = f"{_CARD_WORDS} n?uid id rfid nfc hex dec decimal serial number (?:card|tag)u?id"
_FILLERS = f"""
    {_ID_WORDS} data value text name result read got new detected found received decoded dealt
    ok at and or qr-code code-?(?:128|39|93)
"""
_COUNTS = "ms millis time timestamp ts uptime count counter seq len length size"
_MEASURES = f"""
    {_COUNTS} rssi heap baud gain temp
    sak atqa ats crc bcc checksum type format symbology status state error err event reg register
    version ver firmware fw build mac bssid ip addr address rst boot load entry mode
    (?:chip|reader|device|board)[_\\s]?id heartbeat tick
"""
_STATUS_WORDS = """
    ok ack nak ready start(?:ed)? init boot reset done error fail(?:ed)? timeout waiting idle alive ping
    heartbeat none null no_?(?:card|tag|read) removed granted denied begin end hello welcome setup debug info
    connected initiali[sz]\\w+ scanning running mifare v\\d[\\d.]*
    (?:mf)?rc522 pn532 rdm6300 ntag\\d* iso14443\\w* gm\\d\\d esp\\d+
"""

# A tag's ID.
_BYTE = r"(?:0x[0-9a-f]{1,2}|[0-9a-f]{1,2}|[01]\d\d|2[0-4]\d|25[0-5])(?![^\W_])"
_BYTES = rf"(?<![^\W_]){_BYTE}(?P<gap>[ :.-]|'?, ?'?|\", ?\"){_BYTE}(?:(?P=gap){_BYTE}){{2,}}"
_ID = re.compile(rf"(?P<bytes>{_BYTES})|(?<![^\W_])(?:0x)?(?P<whole>[0-9a-f]{{7,28}})(?![^\W_])", re.I)
_RAGGED_ID = re.compile(
    r"(?=(?:(?: ?\w){8}|(?: ?\w){14})$)(?![1-9]\d* \w{8}$)([0-9a-f]{2})+( 0[0-9a-f]([0-9a-f]{2})*)+"
    r"|(0x[0-9a-f]{2}){4,}|uid[0-9a-f]{8,}",
    re.I,
)
"""Spaces before only the small bytes, or none where they are needed."""
_ID_LENGTHS = (4, 5, 7, 8, 10)
_BLOCK_LENGTH = 16

# What is set aside before codes are looked for.
_ECI_PREFIX = re.compile(r"^\\\d{6}")
_NO_CARD = re.compile(
    rf"""{_any_word("removed lost gone")}(?!\W+(?:false|0)\b) | present\W+false  # a card that leaves
    | ^(?-i:Scan)\ (?:card\ )?\w{{2,5}}(?:\ of\ \w+)?$           # a request for one
    | ^\d{{1,3}}\ {{3}}(?:[0-9a-f]{{2}}\ ?){{4}}$                 # an Ultralight page, from MFRC522
    | ^(?:[0-9a-f]{{2}}\ ){{4}}\ (?!\d+$).{{1,4}}$                # and from Adafruit, with its text
    """,
    re.I | re.X,
)
_MEASURE = re.compile(
    rf"""\b\d+\ ?bytes?\b | \b\d{{4,}}\ ?ms\b(?!=) | \b\d+\ ?ms\b(?!["':=\ ]*\d)
    | \b(?:page|block|sector)\W*\d.* | \breader\ \d\b
    | (?:{_any_word(_MEASURES)}[ _"':=#]*)+(?:code\W+)?(?:{_BYTES}|[\w.-]*)
    """,
    re.I | re.X,
)
_COUNT = re.compile(rf"\d|reader|{_any_word(_COUNTS)}\W*\d", re.I)

# What stands before an ID.
_ID_KEY = re.compile(rf"{_any_word(_ID_WORDS)}(?:\W*(?:is|value))?\W*$", re.I)
_UID_KEY = re.compile(r'\b(?:uid|tag|card)"? ?[:=]\W*[0-9a-f]', re.I)
_OTHER_KEY = re.compile(r'[a-z](?:": ?"?|=)[\w-]*$', re.I)
_DECIMAL_KEY = re.compile(rf"{_any_word('dec decimal')}\W*$", re.I)

# Labels and other short codes.
_LOG_PREFIX = re.compile(r"^(?:\[[^]]*\] ?)+:?(?=.*\w)")
_IS = re.compile(r"(?<=\w) is\b:?")
_SHORT_ID = re.compile(rf"{_any_word(_ID_WORDS)}\W*(?=[a-f]*\d)([0-9a-f]{{5,6}})\W*$", re.I)
"""Four bytes, run together with no zeros to pad them."""
_COUNTER = re.compile(rf"\b(?!{_any_word(_FILLERS)})[a-z_]+\"? ?[:=] ?\d+\b", re.I)
_WORD = re.compile(r"[\w♠♥♦♣\ufe0f]+(?:[-./+][\w♠♥♦♣\ufe0f]+)*")
_CLAUSE_END = re.compile(r"[,;|{}()]")
_FILLER = re.compile(_any_word(_FILLERS), re.I)
_CARD_WORD = re.compile(_any_word(_CARD_WORDS), re.I)
_PLAIN_WORD = re.compile(rf"(?i:{_any_word(_STATUS_WORDS)})|(?=.*[a-z])[^\W\d]{{4,}}")
_STATUS_WORD = re.compile(_any_word(_STATUS_WORDS), re.I)
_JOINED_WORDS = re.compile(r"[^\W_]+([-_][^\W_]+)+")
"""Such as `TAG-NEW`, which is more likely a barcode than something that a sketch says."""
_LABEL = re.compile(r"(?:10|[2-9AJQKT])[SHDC♠♥♦♣]\ufe0f?")
_HEX_LABEL = re.compile(r"[2-9A][CD]", re.I)
_AMONG_BYTES = re.compile(r"uid|hex|\b[0-9a-f]{2}[ :-][0-9a-f]{2}\b", re.I)

# Whole lines.
_NUMBERS = re.compile(r"[\W\d]*\d{7}[\W\d]*")
"""A line with no words, where a long number can only be the ID."""
_ONE_PIECE = re.compile(r"[a-z]+://\S+|[^\s:=,;\"]+", re.I)
_MAYBE_ONE_PIECE = re.compile(r"[^\s\"]*\w|[A-Z]{2,} \d+|[^\W\d]+ ?[:=] ?" + _LABEL.pattern)


@lru_cache(maxsize=256)
def mentions(line: str) -> Sequence[Mention]:
    """Each code in the line. Chatter has none, or only those that claim nothing."""
    line = _ECI_PREFIX.sub("", line)
    if _NO_CARD.search(line) and not _ONE_PIECE.fullmatch(line):
        return []
    line = " ".join(IN_WORDS.sub(lambda words: str(card_named(words[0])), line).split())
    if _RAGGED_ID.fullmatch(line):
        line = re.sub("(?i) |0x|uid", "", line)
    words = _WORD.findall(line)
    if _ONE_PIECE.fullmatch(line) and words and not (len(words) == 1 and _ID.fullmatch(words[0])):
        return _one_piece(line, words)
    text = _MEASURE.sub(_stand_in, line)
    ids = [_id(found, text) for found in _ID.finditer(text)]
    values = list(_values(_ID.sub(";", text)))
    if any(mention.claim is Claim.TAG for mention in ids):
        return ids + [value for value in values if _is_label_beside_an_id(value)]
    if ids and _NUMBERS.fullmatch(text):
        likely = [id for id in ids if id.spellings[0].startswith("0")] or ids  # no counter starts with 0
        return [id._replace(claim=Claim.TAG if len(likely) == 1 else Claim.DAMAGED) for id in likely]
    if not ids and text == line and _MAYBE_ONE_PIECE.fullmatch(line) and not any(map(_claims, values)):
        return [*values, Mention((line,), Claim.WEAK)]
    measured = [_id(found, line) for found in _ID.finditer(line) if not found[0].isdigit()]
    return ids + values or [id._replace(claim=Claim.NONE) for id in measured]


def _stand_in(measure: re.Match[str]) -> str:
    """A count may stand beside a bare label. Any other measure leaves a word, so `Error at 2C` is no card."""
    return ";" if _COUNT.match(measure[0]) else " note;"


def _claims(mention: Mention) -> bool:
    return mention.claim is not Claim.NONE


def _is_label_beside_an_id(value: Mention) -> bool:
    """`AS` and `AH` are more likely the English words there."""
    return value.spellings[0] not in ("AS", "AH") and bool(_LABEL.fullmatch(value.spellings[0]))


def _one_piece(line: str, words: list[str]) -> list[Mention]:
    """A line with no spaces and no keys is a barcode's text, unless it is a plain word such as `Ready`."""
    parts = [part for word in words for part in re.split("[-_]", word) if not _FILLER.fullmatch(part)]
    if len(parts) == 1 and _LABEL.fullmatch(parts[0]):
        return [Mention((parts[0],), Claim.TEXT)]
    plain = all(map(_PLAIN_WORD.fullmatch, parts)) or all(map(_PLAIN_WORD.fullmatch, words))
    if plain and not (_JOINED_WORDS.fullmatch(line) and not _STATUS_WORD.search(line)):
        return []
    if re.fullmatch(r"\d{1,5}|0x\w\w?", line):
        return [Mention((line,), Claim.WEAK)]
    return [Mention((line, *(found[0] for found in _ID.finditer(line))), Claim.TEXT)]


def _id(found: re.Match[str], text: str) -> Mention:
    before = text[: found.start()]
    keyed = bool(_ID_KEY.search(before))
    if not keyed and _OTHER_KEY.search(before) and _UID_KEY.search(text):
        return Mention((found[0],), Claim.NONE)  # such as the reader's own number
    if whole := found["whole"]:
        if whole.isdigit() and whole == found[0]:
            return Mention((whole, *_in_hex(int(whole))), Claim.TAG if keyed else Claim.NONE)
        return Mention((whole.upper(), whole.upper().zfill(len(whole) + len(whole) % 2)), Claim.TAG)
    parts = found["bytes"].upper().split(found["gap"])
    spellings = tuple(
        "".join(f"{int(part, base):02X}" for part in parts)
        for base in _bases(parts, bool(_DECIMAL_KEY.search(before)))
    )
    if not spellings or len(parts) >= _BLOCK_LENGTH or (found["gap"] == "." and not keyed):
        return Mention(spellings or (found[0],), Claim.NONE)
    if len(parts) in _ID_LENGTHS:
        return Mention(spellings, Claim.TAG)
    is_key_or_address = len(parts) == 6 and before and not keyed
    return Mention(spellings, Claim.NONE if is_key_or_address else Claim.DAMAGED)


def _bases(parts: list[str], said_decimal: bool) -> tuple[int, ...]:
    """Whether bytes are in hex or in decimal. `12 34 56 78` could be either."""
    three_digits = any(len(part) == 3 and part.isdigit() for part in parts)
    if not all(map(str.isdigit, parts)):
        return () if three_digits else (16,)
    if three_digits or said_decimal:
        return (10,)
    return (16,) if any(len(part) == 2 and part.startswith("0") for part in parts) else (16, 10)


def _in_hex(number: int) -> list[str]:
    """An ID that was printed as one number. A small one could be too many other things."""
    return [number.to_bytes(max(4, (number.bit_length() + 7) // 8)).hex().upper()] if number >> 24 else []


def _values(text: str) -> Iterator[Mention]:
    """Short codes, which count only where all else in the line, or in their `key: value`, is filler."""
    text = _COUNTER.sub(";", _IS.sub(":", _LOG_PREFIX.sub("", text)))
    if whole := _value(text):
        yield from whole
        return
    for clause in _CLAUSE_END.split(text):
        if re.search(r"\w\W*[:=]", clause):
            yield from _value(clause)


def _value(clause: str) -> list[Mention]:
    words = [word for word in _WORD.findall(clause) if not _FILLER.fullmatch(word)]
    codes = [word for word in words if not re.fullmatch(r"[\d./-]+", word)]
    keyed = bool(words and re.search(rf"[a-z]\W*[:=]\W*{re.escape(words[-1])}\W*$", clause, re.I))
    if len(words) == 1 and keyed and _LABEL.fullmatch(words[0].upper()):
        codes = [words[0].upper()]
    if codes and all(map(_LABEL.fullmatch, codes)):
        return [_label(code, clause) for code in codes]
    if len(words) == 1 and (short := _SHORT_ID.search(clause)):
        return [Mention((short[1].upper(),), Claim.TEXT)]
    if len(words) != 1 or _PLAIN_WORD.fullmatch(words[0]) or not keyed:
        return _cut_short(clause)
    is_counter = not codes and len(words[0]) < 4
    return [Mention((words[0],), Claim.NONE if is_counter else Claim.WEAK)]


def _label(label: str, clause: str) -> Mention:
    """Eighteen labels, such as `2C`, are also bytes in hex."""
    if not _HEX_LABEL.fullmatch(label):
        return Mention((label,), Claim.TEXT)
    if _AMONG_BYTES.search(clause):
        return Mention((clause.strip(),), Claim.DAMAGED)
    is_vague = _FILLER.search(clause) and not _CARD_WORD.search(clause)  # as `Data: 2C` is
    return Mention((label,), Claim.WEAK if is_vague else Claim.TEXT)


def _cut_short(clause: str) -> list[Mention]:
    """`UID: 04 5E`, where the rest of the ID was lost."""
    cut = re.search(rf"(?:uid|uid value|in hex)\W*[:=]\W*{_BYTE}", clause, re.I)
    return [Mention((clause.strip(),), Claim.DAMAGED)] if cut else []
