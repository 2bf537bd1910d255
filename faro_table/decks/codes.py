"""The many ways in which people and their programs write a tag's ID or a card's name."""

import re
import unicodedata
from functools import lru_cache

from faro_table.game.cards import Card, Rank, Suit

MAX_CODE_BYTES = 256
NOT_IN_A_CODE = re.compile(r"[^ -~♠♥♦♣\ufe0f]")
ID_LENGTHS = (4, 5, 7, 8, 10)
"""How many bytes a tag's ID can have."""
MIN_RESPELT_DIGITS = 5
"""A shorter spelling of an ID could be too many other things, so it is not used."""

_BYTE = r"(?:0x[0-9a-f]{1,2}|[0-9a-f]{1,2}|[01]\d\d|2[0-4]\d|25[0-5])(?![^\W_])"
TAG_ID = re.compile(
    rf"""(?<![^\W_]) (?:
      ^(?=(?:\ ?\w){{8}}$|(?:\ ?\w){{14}}$)(?=.*\w{{4}})(?![1-9]\d*\ \w{{8}}$)
      (?:[0-9a-f]{{2}})+(?:\ 0[0-9a-f](?:[0-9a-f]{{2}})*)+$                # a space before small bytes only
    | {_BYTE} (?P<gap>[ :;./|_-]|\ \|\ |'?,\ ?'?|",\ ?")                   # byte by byte, in hex or decimal
      {_BYTE} (?:(?P=gap){_BYTE})+
    | (?:0x)?[0-9a-f]{{7,28}}(?![^\W_]) | (?:0x[0-9a-f]{{2}}){{4,}}        # all in one
    )""",
    re.I | re.X,
)
_SPACED_HEX = re.compile(r"[0-9A-F]{2}([ :-])[0-9A-F]{2}(\1[0-9A-F]{2}){2,}|0X[0-9A-F]{8,}")

_RANKS = {name: rank for rank in Rank for name in (str(rank), rank.name, f"{rank.value:02}", str(rank.value))}
_RANKS |= {"T": Rank.TEN, "TWO": Rank.DEUCE, "TREY": Rank.THREE, "KNAVE": Rank.JACK}
_SUITS = {
    name: suit
    for suit, outline in zip(Suit, "♤♡♢♧", strict=True)
    for name in (suit.value, suit.name, suit.name.removesuffix("S"), suit.symbol, outline)
}
_RANK, _SUIT, _BETWEEN = "|".join(_RANKS), "|".join(_SUITS), r"[\s_.-]{0,9}"
_RANK_FIRST = re.compile(rf"(?P<rank>{_RANK}){_BETWEEN}(OF{_BETWEEN})?(?P<suit>{_SUIT})")
_SUIT_FIRST = re.compile(rf"(?P<suit>{_SUIT}){_BETWEEN}(?P<rank>{_RANK})")
JOKER = re.compile(r"joker|🃏|^(JK|JO|JKR)[ _-]?[12RB]?$", re.I)
CARD_NAME = re.compile(
    rf"(?<![^\W_])(?:(?:10|[2-9TJQKA])(?:[SHDC]| ?[♠♥♦♣]\ufe0f?)|[♠♥♦♣]\ufe0f?(?:10|[2-9TJQKA])"
    rf"|(?:{_RANK})[ _-](?:of[ _-])?(?:spade|heart|diamond|club)s?)(?![^\W_])",
    re.I,
)
"""Finds `QS` or `Queen of Spades` in a longer text."""


def fingerprint(code: str) -> str:
    """What makes two codes the same: `04:a2:1b:5c` is `04A21B5C`, and `0012` is `12`.

    Leading zeros are ignored, because a spreadsheet silently drops them.
    """
    code = code.strip().upper()
    if _SPACED_HEX.fullmatch(code):
        code = re.sub("^0X|[ :-]", "", code)
    return (code.lstrip("0") or "0") if code.isdigit() else code


def plain_ids(printed: re.Match[str]) -> list[str]:
    """A match of `TAG_ID` as plain digits. There are two for `12 34 56 78`, which may be hex or decimal."""
    if not printed["gap"]:
        return [re.sub("0X| ", "", printed[0].upper())]
    parts = printed[0].upper().split(printed["gap"])
    bases = [] if any(len(part) == 3 and part.isdigit() for part in parts) else [16]
    if all(map(str.isdigit, parts)):
        bases.append(10)
    return ["".join(f"{int(part, base):02X}" for part in parts) for base in bases]


@lru_cache(maxsize=1024)
def respellings(code: str) -> frozenset[str]:
    """The fingerprints that other programs would give this tag's ID. Any other code has none.

    They print it in hex or in decimal, with its bytes in either order, and many drop leading zeros.
    """
    printed = TAG_ID.fullmatch(code.strip())
    ids = []
    for digits in plain_ids(printed) if printed else ():
        ids.append(bytes.fromhex(digits.zfill(len(digits) + len(digits) % 2)))
        if code.isdigit() and (number := int(code)) >> 24:
            ids.append(number.to_bytes((number.bit_length() + 7) // 8))
    spellings = set()
    for id in (*ids, *(id[::-1] for id in ids)):
        spellings |= {id.hex(), id.hex().lstrip("0"), "".join(f"{byte:x}" for byte in id)}
        spellings |= {str(number)} if (number := int.from_bytes(id)) >> 24 else set()
    return frozenset(fingerprint(text) for text in spellings if len(text.lstrip("0")) >= MIN_RESPELT_DIGITS)


def rank_named(text: str) -> Rank | None:
    return _RANKS.get(_plain(text))


def suit_named(text: str) -> Suit | None:
    return _SUITS.get(_plain(text))


def card_named(text: str) -> Card | None:
    """A card with both its rank and its suit: `QS`, `SQ`, `Queen of Spades`, `queen_spades` or `♠Q`."""
    name = _RANK_FIRST.fullmatch(_plain(text)) or _SUIT_FIRST.fullmatch(_plain(text))
    return Card(_RANKS[name["rank"]], _SUITS[name["suit"]]) if name else None


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip(" .\t").replace("\ufe0f", "").upper()
