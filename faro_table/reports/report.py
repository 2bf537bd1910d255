"""The figures of one evening, and the warnings that say why they may differ from what happened."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from faro_table.game.branding import Face
from faro_table.game.guests.book import GuestBook
from faro_table.game.guests.standings import Standings, standings
from faro_table.game.state import State
from faro_table.hall.parts import Part, disputed_counts
from faro_table.journal.guests import guests_in
from faro_table.journal.losses import Loss
from faro_table.journal.reader import JournalReader
from faro_table.reports.deals import DealSummary, deal_summary
from faro_table.reports.evenings import UNNAMED, Evening, PlayedAction, not_undone, stretches
from faro_table.reports.splits import Splits, compare_splits


@dataclass(frozen=True, slots=True)
class Report:
    """The deals, their course and the splits are this table's. The rest is of the whole hall."""

    evening: Evening
    face: Face
    standings: Standings
    deals: list[DealSummary]
    course: list[list[int]]
    """For each deal, the bank's result as it began and after each turn or payment."""
    bank: int
    bought: int
    cashed: int
    splits: Splits
    tables: list[Part]
    """Empty for a table that was alone."""
    warnings: list[str]

    @property
    def deals_in_all(self) -> int:
        return sum(part.deals for part in self.tables) or len(self.deals)

    @property
    def holding(self) -> int:
        return self.bought - self.cashed - self.bank


def report(
    reader: JournalReader,
    evening: Evening,
    rate: int | None = None,
    tables: Sequence[Part] = (),
    losses: Sequence[Loss] = (),
) -> Report:
    """Read the evening one deal at a time, so that a long one needs little memory.

    `rate` replaces the evening's own chips for a ticket. `tables` are all the tables of the hall.
    """
    deals, course, state = [], [], State()
    for number, steps in enumerate(stretches(reader, evening)):
        if number:
            kept = not_undone(steps)
            deals.append(deal_summary(steps))
            course.append([kept[0].after.bank, *(step.after.bank for step in kept[1:] if _is_plotted(step))])
        state = steps[-1].after if steps else state
    whole = guests_in(reader, evening.cuts[0], evening.cuts[-1])
    book, face = replace(whole, players=state.players).book, whole.face
    finished = [deal for deal in deals if deal.ending == "finished"]
    splits = compare_splits(sum(deal.splits for deal in finished), len(finished))
    hall = tables if len(tables) > 1 else ()
    parts = [part._replace(book=book, deals=len(deals)) if part.here else part for part in hall]
    guests = standings([part.book for part in parts] or [book], rate)
    if evening.name == UNNAMED:
        evening = replace(evening, name=next((part.event for part in parts if part.event), UNNAMED))
    banks: list[State | Part] = [state, *(part for part in parts if not part.here)]
    return Report(
        evening,
        face,
        guests,
        deals,
        course,
        sum(bank.bank for bank in banks),
        sum(bank.bought for bank in banks),
        sum(bank.cashed for bank in banks),
        splits,
        parts,
        [*of_losses(evening, losses), *of_the_hall(parts, book)],
    )


def _is_plotted(step: PlayedAction) -> bool:
    before, after = step.before, step.after
    assert before.deal and after.deal
    return after.bank != before.bank or len(after.deal.turns) > len(before.deal.turns)


_NOT_SHOWN = "These figures lack whatever was not entered again."


def of_losses(evening: Evening, losses: Sequence[Loss]) -> Iterator[str]:
    """Warn of those of the table's losses that fall in this evening."""
    first, end = evening.cuts[0], max(evening.cuts[-1], 2)  # a journal that has lost every row is empty
    for loss in losses:
        if loss.is_after(first) and not loss.is_after(end):
            yield " ".join([loss.headline, *loss.missing, _NOT_SHOWN])


def of_the_hall(tables: Sequence[Part], own: GuestBook) -> Iterator[str]:
    if not tables and any(move.counts_heard is not None for move in own.moves):
        yield "Other tables took part in this event, but these figures are this table’s alone."
    for part in tables:
        if part.lost and not part.here:
            lost = f"The record of {part.name} has lost actions: {part.lost}."
            yield f"{lost} That table’s report lists them. {_NOT_SHOWN}"
    yield from disputed_counts(tables)
