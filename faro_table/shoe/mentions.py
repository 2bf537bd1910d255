"""The parts of one line of text that may be a card's code, and what the words round each part say of it."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Literal

from faro_table.decks.codes import CARD_NAME, ID_LENGTHS, TAG_ID, card_named, plain_ids
from faro_table.decks.deck import Deck
from faro_table.game.cards import Card

MAX_WORDS_IN_A_CODE = 8

# Words in each of the table's languages. They only spare the dealer the one hold that a new wording costs:
# no line is dropped for want of them.
_CARD = "card|karte|carte|carta|barcode|scanned"
_TAG = f"{_CARD}|tag|uid"
_NAME_KEY = re.compile(rf"""(?:^|[^a-z\s_.-])(?<![a-z]:) ?(?:(?:{_CARD})[ "':=_-]+)+$""", re.I)
_CODE_KEY = re.compile(rf"""(?:^|[^a-z\s_.-]) ?(?:(?:{_TAG}|id)[ "':=_-]+)+$""", re.I)
_SAYS_IT_WAS_READ = re.compile(
    rf"(?:(?:{_CARD}|the|new|is|got|read|found|detected|successfully|ok|gelesen|erkannt|lue|le[ií]da)\b ?)*",
    re.I,
)
_LOG_HEADING = re.compile(r"\[(?:[DI]|info|scanner|reader)\]", re.I)
"""These say nothing about the card, unlike `[next]` or `[error]`."""
_FIELD = re.compile(r"""\w+(?:=|["']?: ?)\S+""")
"""Such as `n=7` and `"ms": 81234`."""
_SPEAKS_OF_A_CARD = re.compile(rf"\b(?:{_TAG})\b(?! \w+ ?[:=])", re.I)
_END_OF_A_VALUE = re.compile(r"""["'.!]? ?(?:$|[,;|(})\]]|\w+=)""")

_GLUED_PREFIX = re.compile(r"^\\\d{6}|^UID(?=[0-9A-F]{8})|\\x(?=[0-9A-F]{2})", re.I)
"""A scanner names a barcode's character set with a backslash and six digits."""
_UNSPACED_WORDS = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff\uac00-\ud7a3]+")
"""Chinese, Japanese, Korean and Thai put no space between their words and a code."""
WORD_AND_NUMBER = re.compile(r"\w+:\d+|[A-Z]{2,} \d+")
"""A word and a number, which may be a barcode such as `BLUE 7` or a heartbeat such as `TEMP 23`."""
_WORD = re.compile(r"[^\W_]+")
_PIECE = re.compile(r"[a-z]+://\S+|\w(?:[\w./+-]*\w)?", re.I)
_NUMBER = re.compile(r"(?:-?\b(?!(?:10|[2-9])[SHDC]\b)\w*\d[\w.]*)")
_ALSO_A_WORD_OR_BYTE = re.compile(r"A[SH]|[2-9A][CD]")
_RANK = "(?:10|[2-9JQKA])"
_LOOSE_NAME = re.compile(
    rf"(?<![\w-])(?:{_RANK}[ _-][SHDCshdc]|(?!^\w+$)(?:[SHDCshdc][ _-]?{_RANK}|0[1-9][SHDC]))\b"
)
"""Such as `Q S`, `h10` and `07H`. Alone on a line, `H10` is more likely a barcode of the user's own."""
_ALSO_PROSE = re.compile(r"(?:[Aa]|\d+)[shdc]|0\w+|(?i:T[SHDC]|\w+[ _-][SHDC]|[SHDC][ _-]?\w\w?)")
"""Such as `as`, `5s` for five seconds, `07H` for a byte, `ts` for a timestamp, `5 C` and the pin `D4`."""
_PLAINLY_PROSE = re.compile(r"\b[Aa]s(?: \w+){1,2} as\b|^[Aa]h, |\b[Aa]d hoc")
_NEARLY_A_NAME = re.compile(rf"{_RANK}[A-Z]?|[A-Z][SHDC]")
_CODE_ID_AND_NAME = re.compile(rf"[A-Za-z]({_RANK}[SHDC])")
"""Some scanners put a letter for the kind of barcode before its text."""

Kind = Literal["name", "bytes", "number", "text"]
"""A card's name, a tag's ID byte by byte or all in one, or any other text."""
Span = tuple[int, int]


@dataclass(frozen=True)
class Mention:
    """A part of a line that may be a card's code."""

    before: str
    text: str
    after: str
    kind: Kind
    code: str
    card: Card | None = None
    """None if no deck has the code."""

    @property
    def line(self) -> str:
        return self.before + self.text + self.after

    @property
    def is_whole_line(self) -> bool:
        return not (self.before or self.after)

    @property
    def is_tag(self) -> bool:
        return self.kind in ("bytes", "number")

    @property
    def is_long(self) -> bool:
        """Whether it is too long to be a counter or a word by chance."""
        mixed = re.search(r"\d", self.text) and re.search(r"[^\W\d]", self.text)
        return self.kind != "name" and len(self.text) >= (5 if mixed else 7)

    @property
    def is_announced(self) -> bool:
        """Whether it is given as in `Card: 2C`, not as in `Next card: 2C` or `Card: 2C (expected)`."""
        if not _END_OF_A_VALUE.match(self.after):
            return False
        if self.kind != "name":
            return bool(_CODE_KEY.search(self.before))
        remark = _FIELD.sub("", CARD_NAME.sub("", self.after))
        return bool(_NAME_KEY.search(self.before)) and _says_read(remark)

    @property
    def is_said_to_be_read(self) -> bool:
        """As in `got 12`, and not as in `Battery 12`."""
        return _says_read(self._rest) and not self.is_joined

    @property
    def _rest(self) -> str:
        """The line without this part."""
        return f"{_LOG_HEADING.sub('', self.before)} {self.after}"

    @property
    def wording(self) -> str:
        if self.is_whole_line and self.kind == "text":  # there are no words, so the code's shape stands in
            return re.sub(r"\d+", "0", re.sub(r"[^\W\d]", "a", TAG_ID.sub("0", self.text)))
        return f"{_blanked(self.before)}<{self.kind}>{_blanked(self.after)}"

    @property
    def is_joined(self) -> bool:
        """Whether it is only a part of a word, as in `KS-100` or `1.5s`."""
        return bool(re.search(r"\w[-./+]?$", self.before) or re.match(r"[-./+]\w", self.after))

    @property
    def may_be_prose(self) -> bool:
        return self.kind != "name" or bool(_ALSO_PROSE.fullmatch(self.text))

    @property
    def is_likely_a_card(self) -> bool:
        """Whether it is a name that is seldom anything else, or one in a line that speaks of a card."""
        is_ambiguous = _ALSO_A_WORD_OR_BYTE.fullmatch(self.text) and not self.speaks_of_a_card
        return not (self.may_be_prose or self.is_joined or is_ambiguous)

    @property
    def byte_count(self) -> int:
        return len(_WORD.findall(self.text))

    @property
    def could_be_a_code(self) -> bool:
        if self.is_tag:
            return self.kind == "number" or self.byte_count in ID_LENGTHS
        is_no_word = re.search(r"\d|\w[-_/]\w|^[A-Z]{4,}$", self.text)
        return bool(is_no_word or _NEARLY_A_NAME.fullmatch(self.text))

    @property
    def has_hex(self) -> bool:
        """Whether it has a letter, a leading zero or a large byte, and is no time or network address."""
        clock = re.fullmatch(r"\d\d([:./-])\d\d\1\d\d", self.text) or "." in self.text
        return not clock and bool(re.search(r"[a-f]|\b0\d|\b\d{3}\b", self.text, re.I))

    @property
    def is_plainly_an_id(self) -> bool:
        """A plain number is not, as it could be a counter or the time."""
        return self.is_tag and self.could_be_a_code and self.has_hex

    @property
    def is_plainly_a_card(self) -> bool:
        """Whether a known code is a card even in a wording that has never been seen."""
        before, after = self.before, self.after
        if self.is_whole_line or self.is_announced:
            return True
        if self.is_long:  # but a count of milliseconds, as in `"ms":12345678`, may equal such a code
            return not (re.fullmatch(r"[1-9]\d{6,7}", self.text) and re.search(r'\w(?:":|=)$', before))
        if self.may_be_prose or self.text != self.text.upper():
            return False
        among_bytes = re.search(r"(?<!\S)\d\d[ :-]$", before) or re.match(r"[ :-]\d\d\b", after)
        if _ALSO_A_WORD_OR_BYTE.fullmatch(self.text) and (_words(self._rest) or among_bytes):
            return False
        return self.is_said_to_be_read

    @property
    def is_cut_short(self) -> bool:
        """Whether it is a part of an ID or of a name. Six bytes are a network address, and 16 are memory."""
        if self.kind == "bytes":
            return self.has_hex and self.byte_count < 16 and self.byte_count not in (6, *ID_LENGTHS)
        return self.is_whole_line and bool(_NEARLY_A_NAME.fullmatch(self.text))

    @property
    def speaks_of_a_card(self) -> bool:
        return bool(_SPEAKS_OF_A_CARD.search(self.line))

    @property
    def is_plainly_a_word(self) -> bool:
        """As in `as close as you can`."""
        return bool(re.fullmatch("[Aa][shd]", self.text) and _PLAINLY_PROSE.search(self.line))

    def is_inside(self, other: "Mention") -> bool:
        return self.overlaps(other) and len(self.text) < len(other.text)

    def overlaps(self, other: "Mention") -> bool:
        start = max(len(self.before), len(other.before))
        return start < len(self.before + self.text) and start < len(other.before + other.text)


def mentions_in(
    sent: str, decks: Collection[Deck], loosely: bool = False
) -> tuple[str, list[Mention], list[Mention]]:
    """The tidied line, the known codes and card names in it, and what else could be a code.

    With `loosely`, a name such as `Q S` or `H10` counts too, if the line has no other.
    """
    line = _GLUED_PREFIX.sub("", unicodedata.normalize("NFKC", sent))
    line = " ".join(_UNSPACED_WORDS.sub(r" \g<0> ", line).split())
    ids = list(TAG_ID.finditer(line))
    long_ids = [id for id in ids if not id["gap"] or id[0].count(id["gap"]) > 2]

    def mention(span: Span, kind: Kind, code: str, card: Card | None = None) -> Mention:
        start, end = span
        return Mention(line[:start], line[start:end], line[end:], kind, code, card)

    def look_up(span: Span, *spellings: str) -> Mention | None:
        for deck in decks:
            if card := next(filter(None, map(deck.card, spellings)), None):
                code = deck.codes[card]
                id = TAG_ID.fullmatch(line[slice(*span)]) or TAG_ID.fullmatch(code)
                kind = _kind(id) if id else "name" if card_named(code) else "text"
                return mention(span, kind, code, card)
        return None

    def name_at(span: Span) -> Mention:
        name = str(card_named(line[slice(*span)]))
        return look_up(span, name) or mention(span, "name", name)

    def is_free(span: Span) -> bool:
        """A part of a tag's ID, such as its byte `2C`, is nothing by itself."""
        return not any(id.start() <= span[0] and span[1] <= id.end() for id in long_ids)

    found = [look_up((0, len(line)), sent), *(look_up(id.span(), *_with_an_end_cut(id)) for id in ids)]
    names = [name.span() for name in CARD_NAME.finditer(line) if is_free(name.span())]
    found += map(name_at, names + [(1, len(line))] * bool(_CODE_ID_AND_NAME.fullmatch(line)))
    found += [look_up(span, *spellings) for span, spellings in _phrases(line) if is_free(span)]
    if loosely and not any(found):
        found += [name_at(name.span()) for name in _LOOSE_NAME.finditer(line) if is_free(name.span())]
    known: list[Mention] = []
    for longest in sorted(filter(None, found), key=lambda part: -len(part.text)):
        if not any(map(longest.overlaps, known)):
            known.append(longest)

    new_ids = [mention(id.span(), _kind(id), (plain_ids(id) or [id[0]])[0]) for id in ids]
    whole = None if ids else WORD_AND_NUMBER.fullmatch(line)
    pieces = [whole] if whole else [piece for piece in _PIECE.finditer(line) if is_free(piece.span())]
    texts = [mention(piece.span(), "text", piece[0]) for piece in pieces]
    in_a_deck = {code.text for code in known if code.card}
    unknown = [id for id in new_ids if not any(map(id.overlaps, known))]
    return line, known, unknown + [text for text in texts if text.text not in in_a_deck]


def wording_of(line: str) -> str:
    """What two lines share if they differ only in a card's name and in numbers."""
    return _blanked(_LOOSE_NAME.sub("", CARD_NAME.sub("", line)))


def blanked_line(line: str) -> str:
    """The line without its numbers and its garbled names, to compare with a wording."""
    return _blanked(re.sub(rf"\b(?:{_NEARLY_A_NAME.pattern})\b", "0", line))


def _words(text: str) -> str:
    """Words with digits, as in `CODE128:2C`, say nothing."""
    return " ".join(filter(str.isalpha, _WORD.findall(text)))


def _says_read(text: str) -> bool:
    return bool(_SAYS_IT_WAS_READ.fullmatch(_words(text)))


def _phrases(line: str) -> Iterator[tuple[Span, tuple[str, ...]]]:
    """Each run of a few words, with the ways in which a deck may hold it."""
    words = list(_WORD.finditer(line))
    for index, first in enumerate(words):
        for last in words[index : index + MAX_WORDS_IN_A_CODE]:
            phrase = line[first.start() : last.end()]
            squeezed = "".join(_WORD.findall(phrase))
            is_long = len(squeezed.lstrip("0")) >= 7
            yield (first.start(), last.end()), (phrase, squeezed) if is_long else (phrase,)


def _with_an_end_cut(id: re.Match[str]) -> list[str]:
    """A row of bytes may take in a counter, a checksum, or a word such as `de` that looks like a byte."""
    parts = id[0].split(id["gap"]) if id["gap"] else []
    shorter = [rest for rest in (parts[1:], parts[:-1], parts[1:-1]) if len(rest) in ID_LENGTHS]
    return [id[0], *plain_ids(id), *(id["gap"].join(rest) for rest in shorter)]


def _kind(id: re.Match[str]) -> Kind:
    return "bytes" if id["gap"] else "number"


def _blanked(text: str) -> str:
    return _NUMBER.sub("0", TAG_ID.sub("0", text)).casefold()
