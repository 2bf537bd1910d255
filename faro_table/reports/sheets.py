"""An event as CSV: the standings, and the ledger of every chip that changed hands."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TextIO

from faro_table.game.bets import place_in_words
from faro_table.game.guests.events import Counted
from faro_table.journal.reader import JournalReader
from faro_table.reports.evenings import Evening, not_undone, stretches
from faro_table.reports.movements import movements
from faro_table.reports.report import Report

Row = tuple[str | int | None, ...]

# A spreadsheet set up for semicolons starts a new cell at one, even inside quotes.
_FORMULA = re.compile(r"""(^|;)(?=[\s"]*[-=+@\uff0d\uff1d\uff0b\uff20])""")


def standings(report: Report) -> Iterator[Row]:
    """An event with no cashier has the first release's columns, and no more."""
    rated, has_cashier = report.standings.chips_per_ticket is not None, report.standings.has_cashier
    yield (
        *("player", "bought", "cashed out", "still holds", "result", "counted less recorded"),
        *(("tickets",) if rated else ()),
        *(("chips", "place", "guest number", "tickets handed out") if has_cashier else ()),
    )
    for each in report.standings.guests:
        brought, taken = sum(move.brought for move in each.moves), sum(move.taken for move in each.moves)
        yield (
            *(each.name, brought, taken, each.holding, each.result, each.over_count),
            *((each.tickets,) if rated else ()),
            *((each.chips, each.place, each.number, each.handed) if has_cashier else ()),
        )


def ledger(reader: JournalReader, evening: Evening) -> Iterator[Row]:
    yield (
        "row",
        "deal",
        "turn",
        "player",
        "what",
        "chips",
        "bet",
        "stake",
        "loser",
        "winner",
        "counted",
        "note",
    )
    for steps in stretches(reader, evening):
        counts = (step for step in steps if isinstance(step.events[0], Counted))
        standing = sorted([*not_undone(steps), *counts], key=lambda step: step.entry.seq)
        for each in (movement for step in standing for movement in movements(step)):
            bet = each.place and place_in_words(each.place).replace("-", " & ")  # 9-10 would become a date
            cards = map(str, each.cards) if each.cards else (None, None)
            yield (
                *(each.row, each.deal, each.turn, each.player, each.what, each.chips),
                *(bet, each.stake, *cards, each.counted, each.note),
            )


def write_csv(rows: Iterable[Row], out: TextIO, warnings: Sequence[str] = ()) -> None:
    """Any warnings get a last column, so that the rest stays where programs look for it."""
    if warnings:
        head, *body = rows
        first, *rest = body or [(None,) * len(head)]
        rows = [(*head, "warning"), (*first, " ".join(warnings)), *((*row, None) for row in rest)]
    out.write("\ufeff")  # without it, Excel takes the file for the local code page
    csv.writer(out).writerows(map(_inert, row) for row in rows)


def _inert(cell: str | int | None) -> str | int | None:
    return _FORMULA.sub(r"\1'", cell) if isinstance(cell, str) else cell
