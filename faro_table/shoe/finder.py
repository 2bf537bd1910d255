"""Finds the card in a line of text from a scanner or from somebody's sketch, in any language.

The table knows every code that matters, so it looks for those. Two things need more care. A short name such
as `AS`, `2C` or `5s` may be an ordinary word, and a new tag is in no deck yet. Both are settled by the line's
*wording*, which is what is left without the code and the numbers: `karte <name> nach 0 ms`. A wording that
has carried a card is trusted from then on.
"""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from faro_table.decks.codes import CARD_NAME, ID_LENGTHS, TAG_ID, card_named, plain_ids, respellings
from faro_table.decks.deck import Deck
from faro_table.errors import quote
from faro_table.game.cards import Card
from faro_table.language.text import Text
from faro_table.shoe.protocols.base import Noise, Scan
from faro_table.shoe.source import Doubt

BANNER_SECONDS = 0.05
"""A line that follows chatter this closely is part of the same banner."""
PRINTOUT_SECONDS = 0.5
"""A line that follows a tag's ID this closely gives more details of that tag, such as its memory."""
SETTLED_SECONDS = 30
"""For this long after a code, the next one is expected to be of the same kind."""
MAX_WORDINGS = 16
MAX_WORDS_IN_A_CODE = 8

# The word for a card in each of the table's languages. It only saves the dealer a tap while a wording is
# new: no line is dropped for want of it.
_CARD = "card|karte|carte|carta|barcode|scanned"
_TAG = f"{_CARD}|tag|uid"
_NAME_KEY, _CODE_KEY = (
    re.compile(rf"""(?:^|[^a-z\s_.-]) ?(?:(?:{words})[ "':=_-]+)+$""", re.I)
    for words in (_CARD, f"{_TAG}|id")
)
_SPEAKS_OF_A_CARD = re.compile(rf"\b(?:{_TAG})\b(?! \w+ ?[:=])", re.I)
_END_OF_A_VALUE = re.compile(r"""["'.!]? ?(?:$|[,;|(})\]]|\w+=)""")

_GLUED_PREFIX = re.compile(r"^\\\d{6}|^UID(?=[0-9A-F]{8})|\\x(?=[0-9A-F]{2})", re.I)
"""A scanner names a barcode's character set with a backslash and six digits."""
_WORD = re.compile(r"[^\W_]+")
_PIECE = re.compile(r"[a-z]+://\S+|\w(?:[\w./+-]*\w)?", re.I)
_NUMBER = re.compile(r"(?:-?\b(?!(?:10|[2-9])[SHDC]\b)\w*\d[\w.]*)")
_ALSO_A_WORD_OR_BYTE = re.compile(r"A[SH]|[2-9A][CD]")
_ALSO_PROSE = re.compile(r"[Aa][shdc]|\d+[shdc]|[Tt][SHDCshdc]")
"""Such as `as`, `5s` for five seconds, and `ts` for a timestamp."""
_NEARLY_A_NAME = re.compile(r"(?:10|[2-9AJQK])[A-Z]?|[A-Z][SHDC]")
_CODE_ID_AND_NAME = re.compile(r"[A-Za-z]((?:10|[2-9AJQK])[SHDC])")
"""Some scanners put a letter for the kind of barcode before its text."""

Finding = tuple[list[Scan | Doubt | Noise], str]
"""What the table should be told, and the reason for the log. The reason never names a card or a code."""


@dataclass(frozen=True)
class Mention:
    """A part of a line that may be a card's code."""

    line: str
    start: int
    end: int
    kind: Literal["name", "bytes", "number", "text"]
    code: str
    card: Card | None = None
    """None if no deck has the code."""

    @property
    def text(self) -> str:
        return self.line[self.start : self.end]

    @property
    def is_whole_line(self) -> bool:
        return self.text == self.line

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
        """Whether it is given as in `Card: 2C`, and not as in `Next card: 2C` or `Card SAK: 2C`."""
        key = _NAME_KEY if self.kind == "name" else _CODE_KEY
        return bool(key.search(self.line[: self.start]) and _END_OF_A_VALUE.match(self.line, self.end))

    @property
    def wording(self) -> str:
        if self.is_whole_line and self.kind == "text":  # there are no words, so the code's shape stands in
            return re.sub(r"\d+", "0", re.sub(r"[^\W\d]", "a", TAG_ID.sub("0", self.text)))
        return f"{_blanked(self.line[: self.start])}<{self.kind}>{_blanked(self.line[self.end :])}"

    def overlaps(self, other: "Mention") -> bool:
        return self.start < other.end and other.start < self.end


class CodeFinder:
    """One instance follows one reader. Every answer depends only on the lines and the times given."""

    def __init__(self, decks: Callable[[], Iterable[Deck]] = tuple, wordings: Iterable[str] = ()) -> None:
        self._decks = decks
        self.wordings = deque(wordings, MAX_WORDINGS)
        """The trusted wordings."""
        self._last: Mention | None = None
        self._dealt_kind: str | None = None
        """The kind of the latest code that was in a deck."""
        self._code_at = self._banner_ends = self._printout_ends = -float("inf")
        self._history: dict[str, deque[str]] = defaultdict(lambda: deque(maxlen=8))
        """The latest codes that have come in each wording that is not trusted yet."""

    @property
    def _reads_tags(self) -> bool:
        return self._last is not None and self._last.is_tag

    def find(self, line: str, now: float, in_task: bool = False, after_noise: bool = False) -> Finding:
        """`in_task` says that a deck task has the reader, so a code that is in no deck is expected."""
        if len(self._history) > 16 * MAX_WORDINGS:
            self._history.clear()
        line, known, unknown = self._mentions(line)
        if known and self._may_be_noise(known[0], now, after_noise):
            return [_unclear(line)], "asked: noise may have spelt a name, and this deck has other codes"
        found = self._known(known, unknown, now) or self._unknown(line, unknown, now, in_task)
        if not found or not found[0]:
            self._banner_ends = now + BANNER_SECONDS
        if now < self._printout_ends and any(mention.is_tag for mention in unknown):
            self._printout_ends = now + PRINTOUT_SECONDS
        return found or ([], "chatter: it holds no code")

    def best_match(self, line: str) -> tuple[int, Card | None]:
        """The length and the card of the line's longest code, to compare readings by. Nothing is learnt."""
        _, known, unknown = self._mentions(line)
        codes = known + [mention for mention in unknown if mention.kind == "number" and mention.is_whole_line]
        return max(
            ((len(code.text), code.card) for code in codes), key=lambda pair: pair[0], default=(0, None)
        )

    def _mentions(self, sent: str) -> tuple[str, list[Mention], list[Mention]]:
        """The tidied line, the known codes and card names in it, and what else could be a code."""
        decks, line = list(self._decks()), " ".join(_GLUED_PREFIX.sub("", sent).split())

        def look_up(start: int, end: int, *spellings: str) -> Mention | None:
            for deck in decks:
                if card := next(filter(None, map(deck.card, spellings)), None):
                    id = TAG_ID.fullmatch(line[start:end]) or TAG_ID.fullmatch(deck.codes[card])
                    kind = _kind(id) if id else "name" if card_named(deck.codes[card]) else "text"
                    return Mention(line, start, end, kind, deck.codes[card], card)
            return None

        ids = list(TAG_ID.finditer(line))
        found = [look_up(0, len(line), sent), *(look_up(*id.span(), *_with_an_end_cut(id)) for id in ids)]
        long_ids = [id for id in ids if not id["gap"] or id[0].count(id["gap"]) > 2]

        def is_free(start: int, end: int) -> bool:
            return not any(start < id.end() and end <= id.end() and id.start() <= start for id in long_ids)

        names = [name for name in CARD_NAME.finditer(line) if is_free(*name.span())]
        spans = [name.span() for name in names] + [(1, len(line))] * bool(_CODE_ID_AND_NAME.fullmatch(line))
        for start, end in spans:
            name = str(card_named(line[start:end]))
            found.append(look_up(start, end, name) or Mention(line, start, end, "name", name))
        found += [look_up(start, end, *forms) for start, end, forms in _phrases(line) if is_free(start, end)]
        known: list[Mention] = []
        for mention in sorted(filter(None, found), key=lambda mention: -len(mention.text)):
            if not any(map(mention.overlaps, known)):
                known.append(mention)

        unknown = [Mention(line, *id.span(), _kind(id), (plain_ids(id) or [id[0]])[0]) for id in ids]
        unknown = [mention for mention in unknown if not any(map(mention.overlaps, known))]
        pieces = [piece for piece in _PIECE.finditer(line) if is_free(*piece.span())]
        if not ids and re.fullmatch(r"\w+:\d+|[A-Z]{2,} \d+", line):
            pieces = list(re.finditer(".+", line))
        return line, known, unknown + [Mention(line, *piece.span(), "text", piece[0]) for piece in pieces]

    def _may_be_noise(self, mention: Mention, now: float, after_noise: bool) -> bool:
        """Two random bytes can spell a name. Among tags or long codes, only a clean label is believed."""
        is_recent = now < self._code_at + SETTLED_SECONDS
        among_other_codes = is_recent and self._dealt_kind not in (None, "name")
        is_scrap = len(mention.line) < 8 and " " not in mention.line and mention.line != mention.code
        return among_other_codes and mention.kind == "name" and (after_noise or is_scrap)

    def _known(self, known: list[Mention], unknown: list[Mention], now: float) -> Finding | None:
        """Deal with a line that holds a deck's code or a card's name. None if it turns out to be chatter."""
        trusted = [mention for mention in known if self._is_trusted(mention)]
        if not (sure := trusted or list(filter(_is_plainly_a_card, known))):
            return self._doubtful(known, now)
        if not (trusted or any(mention.is_long for mention in sure)):
            sure += [mention for mention in known if mention.kind == "name" and not _is_prose(mention)]
        if sure[0].kind == "bytes":
            sure += [other for other in unknown if other.kind == "bytes" and _is_plainly_an_id(other)]
        if len({mention.card or mention.code for mention in sure}) == 1:
            return [self._take(sure[0], now)], "a trusted wording" if trusted else "plainly a card"
        for mention in sure:
            self._history[mention.wording].append(mention.code)
        line = quote(sure[0].line)
        two = Text("The reader sent two codes at once: {line}. Neither was taken.", line=line)
        return [Noise(two)], "asked: it holds two different codes"

    def _doubtful(self, known: list[Mention], now: float) -> Finding | None:
        """A short code in a new wording may be a word or a number. It is never dealt on that alone."""
        news = []
        for mention in (mention for mention in known if mention.is_long or not self._reads_tags):
            history = self._history[mention.wording]
            if mention.card and mention.code not in list(history)[-1:]:
                news += [] if self._is_too_faint(mention, now) else [mention]
                history.append(mention.code)
        if not news:
            return None
        first, line = news[0], news[0].line
        spoken_of = _SPEAKS_OF_A_CARD.search(line) and first.kind == "name"
        likely = spoken_of or re.fullmatch(r"(?i:[JQK][SHDC])|\d+[SH]", first.text)
        if first.card and likely and len(known) == 1 and not (_is_prose(first) or _is_joined(first)):
            reason = Text("The reader sent a line that may name a card.")
            return [Doubt(reason, (first.card,))], "held: a likely name in a new wording"
        return [_unclear(line)], "asked: a short code in a new wording"

    def _is_too_faint(self, mention: Mention, now: float) -> bool:
        """Whether a doubtful code is so surely chatter that the dealer is not asked."""
        if mention.is_long:
            return now < self._banner_ends
        if mention.kind == "name" and any(
            code[-1] != mention.code[-1] for code in self._history[mention.wording]
        ):
            return False  # this wording has had another suit
        is_a_word = re.fullmatch("[Aa][shdc]", mention.text)
        cards_come_otherwise = self._last and not _SPEAKS_OF_A_CARD.search(mention.line)
        return bool(is_a_word or (cards_come_otherwise and _is_prose(mention)))

    def _unknown(self, line: str, unknown: list[Mention], now: float, in_task: bool) -> Finding | None:
        """Find a new code, to enrol it or to tell the dealer that no deck has it."""
        in_banner, in_printout = now < self._banner_ends, now < self._printout_ends
        codes = [mention for mention in unknown if _could_be_a_code(mention)]
        alone = [
            mention
            for mention in codes
            if mention.is_whole_line
            and not mention.text.isalpha()
            and not (mention.kind == "bytes" and (in_printout or "." in mention.text))
            and (
                mention.is_tag or not (in_banner or in_printout or (self._reads_tags and not mention.is_long))
            )
        ]
        ids = [
            id
            for id in codes
            if _is_plainly_an_id(id) and not (in_banner and re.fullmatch(r"0x\w+", id.text))
        ]
        for reason, chosen in (
            ("a trusted wording", [mention for mention in codes if mention.wording in self.wordings]),
            ("announced as a code", [mention for mention in codes if mention.is_announced]),
            ("alone on its line", alone),
            ("plainly a tag's ID", [] if in_printout else ids),
        ):
            chosen = [one for one in chosen if not any(_is_inside(one, other) for other in chosen)]
            if chosen and all(_same_code(chosen[0].code, other.code) for other in chosen):
                return [self._take(chosen[0], now, learn=in_task)], f"a new code: {reason}"
        if self._is_cut_short(line, unknown, in_printout):
            return [_unclear(line)], "asked: a code is cut short or garbled"
        if in_task and now > self._code_at + SETTLED_SECONDS:
            return self._study(
                [mention for mention in codes if mention.is_long or mention.is_whole_line], now
            )
        long_numbers = [id for id in codes if id.kind == "number" and len(id.code) >= 10 and not self._last]
        if not in_printout and (ids or long_numbers):
            return [_unclear(line)], "asked: it may hold an ID"
        return None

    def _study(self, parts: list[Mention], now: float) -> Finding | None:
        """Enrolment: the code is the part that is the same when one card comes twice, and then differs."""
        repeated, changed = list[Mention](), list[tuple[str, Mention]]()
        for part in parts:
            (history := self._history[part.wording]).append(part.code)
            *_, first, second, third = None, None, *history
            repeated += [part] * (second == third)
            changed += [(second, part)] if second and first == second != third else []
        if len(changed) == 1 and (len(repeated) == 0 or changed[0][1].is_tag):
            before, part = changed[0]
            return [Scan(before), self._take(part, now)], "a new code: it differs from card to card"
        if len(repeated) == 1 and repeated[0].is_tag and _SPEAKS_OF_A_CARD.search(repeated[0].line):
            return [self._take(repeated[0], now)], "a new code: it is the same when the card comes twice"
        if not any(part.is_tag for part in parts) and (not parts or now < self._banner_ends):
            return None
        line = quote(parts[0].line)
        again = Text("The reader sent {line}. If that was the card, present it again.", line=line)
        onward = Text("The reader sent {line}. If that was the card again, present the next one.", line=line)
        return [Noise(onward if len(repeated) == 1 else again)], "asked: the code's place is not known yet"

    def _is_trusted(self, mention: Mention) -> bool:
        """Chatter does not run through three suits: `5s` and `2h` are times, and `2C` and `3D` are bytes."""
        codes = {*self._history.get(mention.wording, ()), mention.code}
        kinds = {code[-1] for code in codes} if mention.kind == "name" else codes if mention.is_long else ()
        return len(kinds) >= 3 or mention.wording in self.wordings

    def _is_cut_short(self, line: str, unknown: list[Mention], in_printout: bool) -> bool:
        """Whether the line begins as a card's line does and then goes wrong, or holds a part of an ID."""
        blanked = _blanked(re.sub(rf"\b(?:{_NEARLY_A_NAME.pattern})\b", "0", line))
        for words, slot, _ in (wording.rpartition("<") for wording in self.wordings):
            if slot and re.search("[a-z]", words) and blanked.startswith(f"{words}0"):
                return True
        return not in_printout and any(
            (mention.kind == "bytes" and _has_hex(mention) and _size(mention) < 16 and _size(mention) != 6)
            or (mention.is_whole_line and _NEARLY_A_NAME.fullmatch(mention.text))
            for mention in unknown
            if not _is_plainly_an_id(mention)
        )

    def _take(self, mention: Mention, now: float, learn: bool = True) -> Scan:
        """Many sketches name one tag twice: in hex and in decimal, or as it comes and as it leaves."""
        last, wording, self._code_at = self._last, mention.wording, now
        self._printout_ends = now + PRINTOUT_SECONDS * mention.is_tag
        if last and last.is_tag and wording != last.wording and _same_code(mention.code, last.code):
            (history := self._history[f"again {wording}"]).append(last.code)
            return Scan(last.code, echo=len(set(history)) > 1)
        if learn and wording not in self.wordings:
            self.wordings.append(wording)
        self._last, self._dealt_kind = mention, mention.kind if mention.card else self._dealt_kind
        return Scan(mention.code)


def _phrases(line: str) -> Iterator[tuple[int, int, tuple[str, ...]]]:
    """Each run of a few words, with the ways in which a deck may hold it."""
    words = list(_WORD.finditer(line))
    for index, first in enumerate(words):
        for last in words[index : index + MAX_WORDS_IN_A_CODE]:
            phrase = line[first.start() : last.end()]
            squeezed = phrase.replace(" ", "")
            yield first.start(), last.end(), (phrase, squeezed) if len(squeezed) >= 8 else (phrase,)


def _with_an_end_cut(id: re.Match[str]) -> list[str]:
    """A row of bytes may take in a counter, a checksum, or a word such as `de` that looks like a byte."""
    parts = id[0].split(id["gap"]) if id["gap"] else []
    shorter = [rest for rest in (parts[1:], parts[:-1], parts[1:-1]) if len(rest) in ID_LENGTHS]
    return [id[0], *plain_ids(id), *(id["gap"].join(rest) for rest in shorter)]


def _is_plainly_a_card(mention: Mention) -> bool:
    before, after = mention.line[: mention.start], mention.line[mention.end :]
    if mention.is_whole_line or mention.is_announced:
        return True
    if mention.is_long:  # but a count of milliseconds, as in `"ms":12345678`, can run through such a code
        return not (re.fullmatch(r"[1-9]\d{6,7}", mention.text) and re.search(r'\w(?:":|=)$', before))
    if _is_joined(mention) or _is_prose(mention) or not mention.text.isupper():
        return False
    if not re.search(r"[^\W\d]", re.sub(r"\[.*?\]", "", before) + after):  # as in `17,2C` or `[log] 2C`
        among_bytes = re.search(r"(?<!\S)\d\d[ :-]$", before) or re.match(r"[ :-]\d\d\b", after)
        return not (among_bytes and _ALSO_A_WORD_OR_BYTE.fullmatch(mention.text))
    may_be_a_time = (
        mention.line.isupper() and re.search(r"[A-Z][:=]? ?$", before) and mention.text[0].isdigit()
    )
    return not (may_be_a_time or _ALSO_A_WORD_OR_BYTE.fullmatch(mention.text))


def _is_joined(mention: Mention) -> bool:
    """Whether it is only a part of a word, as in `KS-100` or `1.5s`."""
    before, after = mention.line[: mention.start], mention.line[mention.end :]
    return bool(re.search(r"\w[-./+]?$", before) or re.match(r"[-./+]\w", after))


def _is_prose(mention: Mention) -> bool:
    return mention.kind != "name" or bool(_ALSO_PROSE.fullmatch(mention.text))


def _could_be_a_code(mention: Mention) -> bool:
    if mention.is_tag:
        return mention.kind == "number" or _size(mention) in ID_LENGTHS
    is_no_word = re.search(r"\d|\w[-_/]\w|^[A-Z]{4,}$", mention.text)
    return bool(is_no_word or _NEARLY_A_NAME.fullmatch(mention.text))


def _is_plainly_an_id(mention: Mention) -> bool:
    """A plain number is not, as it could be a counter or the time."""
    return mention.is_tag and _could_be_a_code(mention) and _has_hex(mention) and "." not in mention.text


def _has_hex(id: Mention) -> bool:
    """Whether it has a letter, a leading zero or a large byte. A time such as `00:22:57` does not count."""
    clock = re.fullmatch(r"\d\d([:./-])\d\d\1\d\d", id.text) or "." in id.text
    return not clock and bool(re.search(r"[a-f]|\b0\d|\b\d{3}\b", id.text, re.I))


def _size(id: Mention) -> int:
    return len(_WORD.findall(id.text))


def _kind(id: re.Match[str]) -> Literal["bytes", "number"]:
    return "bytes" if id["gap"] else "number"


def _is_inside(inner: Mention, outer: Mention) -> bool:
    return inner.overlaps(outer) and len(inner.text) < len(outer.text)


def _same_code(one: str, other: str) -> bool:
    return one == other or bool(respellings(one) & respellings(other))


def _blanked(text: str) -> str:
    return _NUMBER.sub("0", TAG_ID.sub("0", text)).casefold()


def _unclear(line: str) -> Noise:
    return Noise(Text("The reader sent a code that cannot be made out: {line}.", line=quote(line)))
