"""Turns the lines of a `line` reader into codes: one for each card, and none for the chatter around it."""

from collections.abc import Callable

from faro_table.decks.deck import fingerprint
from faro_table.decks.deck_store import KnownCard
from faro_table.errors import quote
from faro_table.language.text import Text
from faro_table.shoe.printout import Claim, Mention, mentions
from faro_table.shoe.protocols.base import Noise
from faro_table.shoe.protocols.line import NOT_IN_A_CODE


class CodeFinder:
    def __init__(self, identify: Callable[[str], KnownCard | None]) -> None:
        self._identify = identify
        self._reads_tags = False
        self._last_code = ""
        self._last_spellings: set[str] = set()

    def find(self, line: str) -> str | Noise | None:
        """The line's code, be it in a deck or not. Noise if a card may have passed, and None for chatter."""
        found = [m for m in mentions(line) if not (m.claim is Claim.WEAK and self._reads_tags)]
        known = {code: card for m in found for code in m.spellings if (card := self._card(code))}
        if (whole := self._card(line)) and set(known.values()) != {whole}:
            return line  # a deck may hold any line as it stands
        claimed = [m for m in found if m.claim is not Claim.NONE or known.keys() & m.spellings]
        if not claimed:
            return None
        first = next((m for m in claimed if known.keys() & m.spellings), claimed[0])
        code = next(iter(known), first.spellings[0])
        unknown = [m for m in claimed if m.claim is not Claim.DAMAGED and not known.keys() & m.spellings]
        others = [m for m in unknown if not _forms(m) & _forms(first)]
        if not whole and (others or len(set(known.values())) > 1):
            return Noise(
                Text("The reader sent two codes at once: {line}. Neither was taken.", line=quote(line))
            )
        if not known and (first.claim is Claim.DAMAGED or NOT_IN_A_CODE.search(code)):
            return Noise(Text("The reader sent a code that cannot be made out: {line}.", line=quote(line)))
        return self._as_before(code, first)

    def _as_before(self, code: str, mention: Mention) -> str:
        """Sketches often print one ID twice, in hex and in decimal. Both get the first one's code."""
        forms = _forms(mention)
        if code == self._last_code:
            return code
        if not forms & self._last_spellings or self._card(code) not in (None, self._card(self._last_code)):
            self._last_code, self._last_spellings = code, forms
            self._reads_tags = mention.claim is Claim.TAG and not code.isdigit()
        return self._last_code

    def _card(self, code: str) -> str | None:
        known = self._identify(code)
        return str(known.card) if known else None


def _forms(mention: Mention) -> set[str]:
    """What two printings of one ID share. As a number, an ID's bytes may run either way."""
    if mention.claim is Claim.TEXT:
        return {fingerprint(mention.spellings[0])}
    first, *others = mention.spellings
    backwards = [bytes.fromhex(other)[::-1].hex() for other in others if first.isdigit()]
    return set(map(fingerprint, (first, *others, *backwards)))
