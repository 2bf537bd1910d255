"""An evening as a deal script, which `replay` plays to the same state."""

from collections.abc import Iterator

from faro_table.game import commands as do
from faro_table.game import events as ev
from faro_table.game.script import format_line
from faro_table.journal.reader import JournalReader
from faro_table.reports.evenings import Evening, PlayedAction, stretches
from faro_table.wording.narrator import cards_to_hide


def script(reader: JournalReader, evening: Evening) -> Iterator[str]:
    """Every action in order, with the undone ones and their `undo`, so that even an undo plays the same."""
    yield f"# {evening.name}" + (f", begun {evening.began[:10]}" if evening.began else "")
    reopenable_from = reader.latest_opening()
    for number, steps in enumerate(stretches(reader, evening)):
        if number:
            yield f"\n# Deal {number}"
        deal = steps[-1].after.deal if steps else None
        if deal is None or not deal.soda_hidden or evening.cuts[number] < reopenable_from:
            yield from _as_played(steps)
            continue
        lines = list(_keeping_the_soda_hidden(steps))
        yield from lines
        if len(lines) < len(steps):
            yield "# The rest would give away the hidden soda. Export again once it has been turned up."
            return


def _as_played(steps: list[PlayedAction]) -> Iterator[str]:
    for step in steps:
        if isinstance(begun := step.events[0], ev.EveningBegun):
            yield format_line(do.ChooseRules(begun.rules))  # carried over from the evening before
        yield step.entry.script_line


def _keeping_the_soda_hidden(steps: list[PlayedAction]) -> Iterator[str]:
    """The lines of a deal whose soda is still hidden. It is written as burnt, even if the shoe read it.

    The lines stop before the first that could name the soda.
    """
    actions = [step.action for step in steps]
    for action, hide in zip(actions, cards_to_hide(actions), strict=True):
        command, deal = action.command, action.after.deal
        assert deal is not None
        if isinstance(command, do.DealCard) and len(deal.cards) == 1:
            command = do.BurnSoda()
        names_a_first_card = isinstance(command, do.DealCard) and len(deal.cards) <= hide
        corrects_one = isinstance(command, do.Correction) and command.position <= hide
        if names_a_first_card or corrects_one or any(deal.shown[:1]):
            return
        yield format_line(command)
