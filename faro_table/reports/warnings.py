"""Why an event's papers may differ from what happened. Each paper carries these sentences."""

from collections.abc import Iterator, Sequence

from faro_table.game.guests.book import GuestBook
from faro_table.hall.parts import Part, disputed_counts
from faro_table.journal.losses import Loss
from faro_table.reports.evenings import Evening

_NOT_SHOWN = "These figures lack whatever was not entered again."


def of_losses(evening: Evening, losses: Sequence[Loss]) -> Iterator[str]:
    """`losses` are all of this table's."""
    first, end = evening.cuts[0], max(evening.cuts[-1], 2)  # a journal that has lost every row is empty
    for loss in losses:
        if loss.is_after(first) and not loss.is_after(end):
            yield " ".join([loss.headline, *loss.missing, _NOT_SHOWN])


def of_the_hall(tables: Sequence[Part], own: GuestBook) -> Iterator[str]:
    if not tables and any(move.counts_heard is not None for move in own.moves):
        yield "Other tables took part in this event, but these figures are this table’s alone."
    for each in tables:
        if each.lost and not each.here:
            lost = f"The record of {each.name} has lost actions: {each.lost}."
            yield f"{lost} That table’s report lists them. {_NOT_SHOWN}"
    yield from disputed_counts(tables)
