"""A summary of one deal: its cards, its tab, and whatever was corrected or taken back."""

from collections.abc import Iterator
from dataclasses import dataclass

from faro_table.game import commands as do
from faro_table.game import events as ev
from faro_table.game.cards import RANKS, Card, Rank
from faro_table.game.deal import BEFORE_HOCK, FATES, Cards, Deal
from faro_table.game.rules import Rules
from faro_table.journal.reader import JournalReader
from faro_table.language.text import Text, joined, sentence
from faro_table.reports.evenings import PlayedAction, find_evening, not_undone, steps_of
from faro_table.wording.narrator import cards_to_hide, correction_in_words

MARKS = {"S": "·", "L": "0", "W": "1", "X": "×", "H": "–"}
"""Foster's notation: a dot for the soda, a 0 for a loss, a 1 for a win, a cross for each card
of a split, and a dash for the hock."""


@dataclass(frozen=True, slots=True)
class DealSummary:
    """A summary holds only what the room has seen, so it never names a hidden soda."""

    number: int
    began: str
    rules: Rules
    ending: str
    """`finished`, `void` or `in progress`."""
    cards: Cards
    hock: Card | None
    tab: dict[Rank, str]
    """In Foster's notation."""
    turns: int
    splits: int
    bank: int
    """The bank's result from the start of this deal to the start of the next."""
    corrections: tuple[str, ...]
    cards_undone: int
    seal: str | None
    """The journal's hash when the deal ended or was last corrected, as the board showed it."""


def deal_summary(steps: list[PlayedAction]) -> DealSummary:
    """Sum up one deal from its actions, which start at its New deal."""
    first, last = steps[0], steps[-1]
    deal = last.after.deal
    assert deal is not None
    kept = not_undone(steps)
    splits = _split_turns(deal)
    changed = next(step for step in reversed(steps) if step.after.deal is not step.before.deal)
    return DealSummary(
        number=deal.number,
        began=first.entry.at,
        rules=deal.rules,
        ending="void" if deal.voided else "finished" if deal.over else "in progress",
        cards=deal.shown,
        hock=deal.hock,
        tab=_tab(deal, splits),
        turns=len(deal.turns),
        splits=len(splits),
        bank=last.after.bank - first.after.bank,
        corrections=tuple(_corrections(kept)),
        cards_undone=_cards_shown(steps) - _cards_shown(kept),
        seal=changed.entry.hash if deal.over else None,
    )


def latest_deal_summary(reader: JournalReader) -> DealSummary | None:
    """The summary of the present evening's latest deal, or None if it has had no deal."""
    evening = find_evening(reader)
    return deal_summary(steps_of(reader, *evening.cuts[-2:])) if evening.deals else None


def _split_turns(deal: Deal) -> set[int]:
    pairs = ((turn, *deal.pair(turn)) for turn in range(1, len(deal.turns) + 1))
    return {turn for turn, loser, winner in pairs if loser.rank is winner.rank}


def _tab(deal: Deal, splits: set[int]) -> dict[Rank, str]:
    tab = dict.fromkeys(RANKS, "")
    for index, card in enumerate((*deal.shown[:BEFORE_HOCK], deal.hock)):
        if card:
            tab[card.rank] += MARKS["X" if (index + 1) // 2 in splits else FATES[index]]
    return tab


def _cards_shown(steps: list[PlayedAction]) -> int:
    return sum(isinstance(step.events[0], ev.CardShown | ev.SodaNamed) for step in steps)


def _corrections(kept: list[PlayedAction]) -> Iterator[str]:
    actions = [step.action for step in kept]
    for action, hide in zip(actions, cards_to_hide(actions), strict=True):
        if isinstance(action.command, do.Correction):
            differed = any(isinstance(event, ev.Corrected) and event.differences for event in action.events)
            settled = (
                Text("The difference was settled.")
                if action.command.settle
                else Text("The difference was not settled.")
            )
            yield joined([sentence(correction_in_words(action, hide)), settled if differed else ""])
