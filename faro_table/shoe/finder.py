"""Finds the card in a line of text from a scanner or from somebody's sketch, in any language.

`CodeFinder.find` takes each line through these steps, and stops at the first that gives an answer:

1. `mentions_in` lists the parts of the line that are a deck's code or a card's name, or that could be a code.
2. `_known` deals a known code if it is plainly a card, or if the line's wording is trusted.
3. `_doubtful` holds or asks about any other known code, since the line may be `Expected KS` or `Wait 5s`.
4. `_new_code` gives a code that is in no deck, to enrol it or to tell the dealer of it.
5. `_unsure` asks about a code that is garbled. In an enrolment, `_study` works out where the code stands.

A line's *wording* is what is left without the code and the numbers: `karte <name> nach 0 ms`. A wording is
trusted once it has plainly carried a card, or the dealer has put on record the card that it was held for.
"""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import NamedTuple

from faro_table.decks.codes import respellings
from faro_table.decks.deck import Deck
from faro_table.errors import quote
from faro_table.game.cards import Card, Suit
from faro_table.game.deal import Deal
from faro_table.language.text import Text
from faro_table.shoe.mentions import WORD_AND_NUMBER, Mention, blanked_line, mentions_in
from faro_table.shoe.protocols.base import Scan
from faro_table.shoe.source import Doubt, Gap

BANNER_SECONDS = 0.05
"""A line that follows chatter this closely is part of the same banner."""
PRINTOUT_SECONDS = 0.5
"""A line that follows a tag's ID this closely gives more details of that tag, such as its memory."""
SETTLED_SECONDS = 30
"""For this long after a code, the next one is expected to be of the same kind."""
BEATS = 4
"""Lines such as `TEMP 23` are a heartbeat once this many have come at a steadier pace than a hand's."""
MAX_WORDINGS = 16

_SLOT = re.compile(r"(.*)<(?:name|bytes|number|text)>(.*)")
_GLUED_NAME = re.compile(r"[a-z]{3}(?:[AJQK][SHDC]|(?:10|[2-9])[SHDCshdc])$|^(?:10|[2-9JQK])[SHDC][a-z]{3}")

Finding = tuple[list[Scan | Doubt | Gap], str]
"""What the table should be told, and the reason for the log. The reason never names a card or a code."""


class Held(NamedTuple):
    """A line that has held the table. The dealer's answer shows whether its wording carries cards."""

    card: Card
    wording: str
    cards_before: int
    at: float


class CodeFinder:
    """One instance follows one reader. Every answer depends only on the lines, the times and the record."""

    def __init__(self, decks: Callable[[], Iterable[Deck]] = tuple, wordings: Iterable[str] = ()) -> None:
        self._decks = decks
        self.wordings = deque(wordings, MAX_WORDINGS)
        """The trusted wordings."""
        self._last: Mention | None = None
        """The latest code that was taken."""
        self._dealt_kind: str | None = None
        """The kind of the latest code that was in a deck."""
        self._code_at = self._banner_ends = self._printout_ends = -float("inf")
        self._deal: Deal | None = None
        self._held: Held | None = None
        self._suits: defaultdict[str, set[Suit | None]] = defaultdict(set)
        """The suits that have come in each wording that is not trusted."""
        self._studied: defaultdict[str, deque[str]] = defaultdict(lambda: deque(maxlen=3))
        """In an enrolment, the latest codes in each wording that is not trusted."""
        self._named_again: dict[str, str] = {}
        """The wordings that have repeated a tag, each with the first such tag."""
        self._asked: dict[str, str | None] = {}
        """The doubtful lines of this deal, each with the code that was taken before it."""
        self._readings: deque[tuple[str, float]] = deque(maxlen=16 * BEATS)
        """The wordings of the latest lines that fit `WORD_AND_NUMBER`, with their times."""
        self._chatter: deque[str] = deque(maxlen=4 * MAX_WORDINGS)
        """The heartbeats, and the doubtful lines that have come at two places in one deal, as no card can."""

    @property
    def _reads_tags(self) -> bool:
        return self._last is not None and self._last.is_tag

    def new_deal(self) -> None:
        """A doubtful line is asked about again in each deal, unless it is known to be chatter."""
        self._asked, self._held = {}, None

    def follow(self, deal: Deal | None, in_doubt: bool) -> None:
        """Take the record as it is now. A held line that was dismissed or undone teaches nothing."""
        self._deal, held = deal, self._held
        if held and deal and not in_doubt and len(deal.cards) <= held.cards_before:
            self._held = None

    def find(self, line: str, now: float, in_task: bool = False, after_noise: bool = False) -> Finding:
        """`in_task` says that a deck task has the reader, so a code that is in no deck is expected."""
        for by_wording in (self._suits, self._studied, self._asked, self._named_again):
            if len(by_wording) > 16 * MAX_WORDINGS:
                by_wording.clear()
        line, known, unknown = mentions_in(line, list(self._decks()), loosely=not in_task)
        if known and self._may_be_noise(known[0], now, after_noise):
            return [_unclear(line)], "asked: noise may have spelt a name, and this deck has other codes"
        if not known and WORD_AND_NUMBER.fullmatch(line) and self._is_heartbeat(line, now, in_task):
            return [], "chatter: a heartbeat"
        if known:
            self._learn_from_the_dealer()
        found = (
            self._known(known, unknown, now)
            or self._doubtful(known, now, in_task)
            or self._new_code(unknown, now, in_task)
            or self._unsure(line, unknown, now, in_task)
        )
        if not found:
            self._banner_ends = now + BANNER_SECONDS
        if now < self._printout_ends and any(mention.is_tag for mention in unknown):
            self._printout_ends = now + PRINTOUT_SECONDS
        return found or ([], "chatter: it holds no code")

    def best_match(self, line: str) -> tuple[int, Card | None]:
        """The length and the card of the line's longest code, to compare readings by. Nothing is learnt."""
        _, known, unknown = mentions_in(line, list(self._decks()))
        codes = known + [mention for mention in unknown if mention.kind == "number" and mention.is_whole_line]
        longest = max(codes, key=lambda code: len(code.text), default=None)
        return (len(longest.text), longest.card) if longest else (0, None)

    def _is_heartbeat(self, line: str, now: float, in_task: bool) -> bool:
        """A heartbeat is learnt only outside a deck task, where nobody is presenting new codes in a row."""
        wording = re.sub(r"\d+$", "", line)
        if not in_task and wording not in self._chatter:
            self._readings.append((wording, now))
            times = [at for other, at in self._readings if other == wording][-BEATS:]
            gaps = [later - earlier for earlier, later in pairwise(times)]
            if len(times) == BEATS and max(gaps) < 1.05 * min(gaps):
                self._chatter.append(wording)
        return wording in self._chatter

    def _may_be_noise(self, mention: Mention, now: float, after_noise: bool) -> bool:
        """Two random bytes can spell a name. So after a tag or a long code, only a clean label counts."""
        is_recent = now < self._code_at + SETTLED_SECONDS
        among_other_codes = is_recent and self._dealt_kind not in (None, "name")
        is_scrap = len(mention.line) < 8 and " " not in mention.line and mention.line != mention.code
        return among_other_codes and mention.kind == "name" and (after_noise or is_scrap)

    def _learn_from_the_dealer(self) -> None:
        """This waits for the next line with a code, so that the dealer has time to undo a slip."""
        held, deal = self._held, self._deal
        if held and deal and any(map(held.card.could_be, deal.shown[held.cards_before :])):
            self.wordings.append(held.wording)
            self._held = None

    def _known(self, known: list[Mention], unknown: list[Mention], now: float) -> Finding | None:
        """Deal the line's one sure code. A line that also holds another card or another ID is asked about."""
        trusted = [mention for mention in known if mention.wording in self.wordings]
        if not (sure := trusted or [mention for mention in known if mention.is_plainly_a_card]):
            return None
        if not (trusted or any(mention.is_long for mention in sure)):
            sure += [mention for mention in known if mention.kind == "name" and not mention.may_be_prose]
        if sure[0].kind == "bytes":
            sure += [other for other in unknown if other.kind == "bytes" and other.is_plainly_an_id]
        if len({mention.card or mention.code for mention in sure}) == 1:
            return [self._take(sure[0], now)], "a trusted wording" if trusted else "plainly a card"
        line = quote(sure[0].line)
        two = Text("The reader sent two codes at once: {line}. Neither was taken.", line=line)
        return [Gap(two)], "asked: it holds two different codes"

    def _doubtful(self, known: list[Mention], now: float, in_task: bool) -> Finding | None:
        """A short code among unknown words is never dealt, because only the dealer knows what they mean.

        Chatter keeps to one suit, as `5s` and `4s` do. So a wording whose suit has changed is always held.
        The suit of a hidden soda is not noted, because a later hold would then give it away.
        """
        doubtful = [mention for mention in known if not self._is_no_new_card(mention, now)]
        for mention in [] if self._deal and self._deal.hidden_soda_due else doubtful:
            self._suits[mention.wording].add(mention.card.suit if mention.card else None)
        varying = [mention for mention in doubtful if len(self._suits[mention.wording]) > 1]
        if not (news := varying or [mention for mention in doubtful if self._note_as_asked(mention)]):
            return None
        likely = varying or [mention for mention in news if mention.is_likely_a_card]
        if len(likely) == 1 and in_task:  # A task deals nothing, and has no hold to learn from.
            return [
                self._take(likely[0], now, learn=False)
            ], "for the deck task: a likely card in a new wording"
        if len(likely) == 1 and (card := likely[0].card):
            return [self._hold(card, likely[0].wording, now)], "held: a likely card in a new wording"
        return [_unclear(news[0].line)], "asked: a short code in a new wording"

    def _is_no_new_card(self, mention: Mention, now: float) -> bool:
        """The only reasons for which the dealer never hears of a known code."""
        card, deal, last = mention.card, self._deal, self._last
        if card is None:  # It is a card's name, but the table knows no printed labels.
            return not mention.is_likely_a_card
        is_on_record = deal and not deal.over and card in deal.shown
        is_just_taken = last and last.card == card and now < self._code_at + PRINTOUT_SECONDS
        if is_on_record or is_just_taken:
            return True
        if mention.is_long:
            return now < self._banner_ends
        if mention.text.isdigit():  # Barcodes of one's own may be 1 to 52, and chatter is full of those.
            return bool(last) and not (mention.speaks_of_a_card or mention.is_said_to_be_read)
        is_a_tags_byte = now < self._printout_ends and re.fullmatch("[2-9A][CD]", mention.text, re.I)
        return bool(is_a_tags_byte) or mention.is_plainly_a_word

    def _note_as_asked(self, mention: Mention) -> bool:
        """False if the dealer has heard of this line in this deal, or it is known to be chatter."""
        line, place = mention.wording + mention.code, self._last.code if self._last else None
        is_news = line not in self._asked and line not in self._chatter
        if self._asked.setdefault(line, place) != place and line not in self._chatter:
            self._chatter.append(line)
        return is_news

    def _hold(self, card: Card, wording: str, now: float) -> Doubt:
        """If a sketch names one card in several lines at once, the first is the one to learn."""
        held = self._held
        if self._deal and not (held and held.card == card and now < held.at + PRINTOUT_SECONDS):
            self._held = Held(card, wording, len(self._deal.cards), now)
        return Doubt(Text("The reader sent a line that may name a card."), (card,))

    def _new_code(self, unknown: list[Mention], now: float, in_task: bool) -> Finding | None:
        """The first rule that picks exactly one code decides. The surest rule comes first."""
        in_banner, in_printout = now < self._banner_ends, now < self._printout_ends

        def stands_alone(code: Mention) -> bool:
            if not code.is_whole_line or code.text.isalpha():
                return False
            if code.kind == "bytes":  # but not a row of the tag's memory, or a network address
                return not (in_printout or "." in code.text)
            return code.is_tag or not (in_banner or in_printout or (self._reads_tags and not code.is_long))

        rules: dict[str, Callable[[Mention], bool]] = {
            "a trusted wording": lambda code: code.wording in self.wordings,
            "announced as a code": lambda code: code.is_announced,
            "alone on its line": stands_alone,
            "plainly a tag's ID": lambda code: self._is_an_id(code, now),
        }
        for reason, rule in rules.items():
            chosen = [code for code in unknown if code.could_be_a_code and rule(code)]
            chosen = [code for code in chosen if not any(code.is_inside(other) for other in chosen)]
            if chosen and all(_same_code(chosen[0].code, other.code) for other in chosen):
                return [self._take(chosen[0], now, learn=in_task)], f"a new code: {reason}"
        return None

    def _unsure(self, line: str, unknown: list[Mention], now: float, in_task: bool) -> Finding | None:
        """No code can be taken from this line, but it may have been a card's."""
        codes = [code for code in unknown if code.could_be_a_code]
        garbled = any(part.is_cut_short or self._hides_a_code(part) for part in unknown)
        if self._is_worded_as_a_card(line) or (garbled and now >= self._printout_ends):
            return [_unclear(line)], "asked: a code is cut short or garbled"
        if in_task and now > self._code_at + SETTLED_SECONDS:
            return self._study([code for code in codes if code.is_long or code.is_whole_line], now)
        long_numbers = [code for code in codes if code.kind == "number" and len(code.code) >= 10]
        if any(self._is_an_id(code, now) for code in codes) or (long_numbers and not self._last):
            return [_unclear(line)], "asked: it may hold an ID"
        return None

    def _is_an_id(self, code: Mention, now: float) -> bool:
        """A board prints addresses such as `0x400805f0` as it boots, and a tag's memory follows its ID."""
        is_an_address = now < self._banner_ends and re.fullmatch(r"0x\w+", code.text)
        return code.is_plainly_an_id and not is_an_address and now >= self._printout_ends

    def _study(self, parts: list[Mention], now: float) -> Finding | None:
        """Enrolment: the code is the part that is the same when one card comes twice, and then differs."""
        repeated, changed = list[Mention](), list[tuple[str, Mention]]()
        for part in parts:
            (history := self._studied[part.wording]).append(part.code)
            *_, first, second, third = None, None, *history
            repeated += [part] * (second == third)
            changed += [(second, part)] if second and first == second != third else []
        if len(changed) == 1 and (len(repeated) == 0 or changed[0][1].is_tag):
            before, part = changed[0]
            return [Scan(before), self._take(part, now)], "a new code: it differs from card to card"
        if len(repeated) == 1 and repeated[0].is_tag and repeated[0].speaks_of_a_card:
            return [self._take(repeated[0], now)], "a new code: it is the same when the card comes twice"
        if not any(part.is_tag for part in parts) and (not parts or now < self._banner_ends):
            return None
        line = quote(parts[0].line)
        again = Text("The reader sent {line}. If that was the card, present it again.", line=line)
        onward = Text("The reader sent {line}. If that was the card again, present the next one.", line=line)
        return [Gap(onward if len(repeated) == 1 else again)], "asked: the code's place is not known yet"

    def _is_worded_as_a_card(self, line: str) -> bool:
        """Whether it has a trusted wording's words up to the code, or after it if the code comes first."""
        blanked = blanked_line(line)
        for parts in filter(None, map(_SLOT.fullmatch, self.wordings)):
            start = f"{parts[1]}0" if re.search("[a-z]", parts[1]) else f"{parts[1]}0{parts[2]}"
            if re.search("[a-z]", start) and blanked.startswith(start):
                return True
        return False

    def _hides_a_code(self, word: Mention) -> bool:
        """As `TAG045E71C2` and `CardQS` do. A long number may hold a code's digits by chance."""
        codes = (code.upper() for deck in self._decks() for code in deck.codes.values() if len(code) >= 8)
        text = "" if word.text.isdigit() else word.text.upper()
        return bool(_GLUED_NAME.search(word.text)) or any(code in text and code != text for code in codes)

    def _take(self, mention: Mention, now: float, learn: bool = True) -> Scan:
        """Many sketches name one tag twice: in hex and in decimal, or as it comes and as it leaves."""
        last, wording = self._last, mention.wording
        self._code_at, self._held = now, None
        self._printout_ends = now + PRINTOUT_SECONDS * mention.is_tag
        if last and last.is_tag and wording != last.wording and _same_code(mention.code, last.code):
            return Scan(last.code, echo=self._named_again.setdefault(wording, last.code) != last.code)
        if mention.card and not (last and last.code == mention.code):
            self._studied.clear()
        if learn and wording not in self.wordings:
            self.wordings.append(wording)
        self._last, self._dealt_kind = mention, mention.kind if mention.card else self._dealt_kind
        return Scan(mention.code)


def _same_code(one: str, other: str) -> bool:
    return one == other or bool(respellings(one) & respellings(other))


def _unclear(line: str) -> Gap:
    return Gap(Text("The reader sent a code that cannot be made out: {line}.", line=quote(line)))
