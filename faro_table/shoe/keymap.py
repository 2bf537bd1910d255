"""Learns which country a keyboard reader is set for, from what it types and from the dealer's answers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from faro_table.decks.codes import NOT_IN_A_CODE
from faro_table.game.cards import Card
from faro_table.language.text import Text
from faro_table.shoe.protocols.base import Noise, Scan
from faro_table.shoe.protocols.keys import KEYMAPS
from faro_table.shoe.source import Doubt

_UNKNOWN = Text("The table does not know yet which country's keyboard this reader types.")
_GUESSED = Text(
    "The reader types like a French or a Czech keyboard, and the table took it for French. "
    "If the last card is wrong, correct it, and the table will learn."
)
_CHANGED = Text("The reader has been set for another country's keyboard. Check the latest aces and queens.")


@dataclass
class Choice:
    """A read that was one card under some keymaps, and another card under others."""

    keymaps: dict[Card, list[str]]
    on_record: Card | None


class KeymapFinder:
    def __init__(self, possible: Sequence[str] = (), confirmed: bool = False) -> None:
        self.possible = [name for name in possible if name in KEYMAPS] or list(KEYMAPS)
        """The keymaps that fit everything typed so far. The first is used."""
        self.confirmed = confirmed
        """Whether the dealer has had a say in which of them is first."""
        self.choice: Choice | None = None
        """The choice that the latest line needed, if any."""

    def read(
        self, readings: Mapping[str, str], best_match: Callable[[str], tuple[int, Card | None]]
    ) -> list[Scan | Doubt | Noise]:
        """The line that was meant, or a doubt. `best_match` is the one of `CodeFinder`."""
        matches = {line: best_match(line) for line in set(readings.values())}

        def fit(name: str) -> tuple[int, bool, bool]:
            length, card = matches[readings[name]]
            return length, card is not None, not NOT_IN_A_CODE.search(readings[name])

        best, notes = max(map(fit, readings)), []
        if best[0]:
            fitting = [name for name in readings if fit(name) == best]
            if not set(fitting) & set(self.possible):
                self.possible, self.confirmed, notes = fitting, False, [Noise(_CHANGED)]
            self.possible = [name for name in self.possible if name in fitting]
        line = readings[
            max(self.possible, key=lambda name: (fit(name), sum(map(str.isalnum, readings[name]))))
        ]

        keymaps: dict[Card, list[str]] = {}
        for name in self.possible:
            if card := matches[readings[name]][1]:
                keymaps.setdefault(card, []).append(name)
        self.choice = Choice(keymaps, next(iter(keymaps))) if len(keymaps) > 1 else None
        if self.choice and not self.confirmed:
            if "us" in self.possible:  # no digit has been typed yet
                self.choice.on_record = None
                return [Doubt(_UNKNOWN, tuple(keymaps)), *notes]
            # France and Czechia type digits alike, so no label tells them apart.
            notes.append(Noise(_GUESSED))
        return [Scan(line), *notes]

    def learn(self, choice: Choice, on_record: Card) -> None:
        """The dealer may have named this read's card, or corrected it."""
        for card, keymaps in choice.keymaps.items():
            if card != choice.on_record and on_record in (card, Card(card.rank)):
                self.possible.sort(key=lambda name: name not in keymaps)
                self.confirmed, choice.on_record = True, card
