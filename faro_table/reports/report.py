"""The figures of one event: standings, the bank's course, each deal, and the splits."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from faro_table.game.branding import Face
from faro_table.game.guests.standings import Standings, standings
from faro_table.game.state import State
from faro_table.hall.parts import Part
from faro_table.journal.guests import guests_in
from faro_table.journal.losses import Loss
from faro_table.journal.reader import JournalReader
from faro_table.reports.deals import DealSummary, deal_summary
from faro_table.reports.evenings import UNNAMED, Evening, PlayedAction, not_undone, stretches
from faro_table.reports.splits import Splits, compare_splits
from faro_table.reports.warnings import of_losses, of_the_hall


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
        return sum(each.deals for each in self.tables) or len(self.deals)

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
    """Reads one deal at a time. `rate` takes the place of the event's own; `tables` are the hall's."""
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
    parts = [each._replace(book=book, deals=len(deals)) if each.here else each for each in hall]
    guests = standings([each.book for each in parts] or [book], rate)
    if evening.name == UNNAMED:
        evening = replace(evening, name=next((each.event for each in parts if each.event), UNNAMED))
    banks: list[State | Part] = [state, *(each for each in parts if not each.here)]
    return Report(
        evening,
        face,
        guests,
        deals,
        course,
        sum(each.bank for each in banks),
        sum(each.bought for each in banks),
        sum(each.cashed for each in banks),
        splits,
        parts,
        [*of_losses(evening, losses), *of_the_hall(parts, book)],
    )


def _is_plotted(step: PlayedAction) -> bool:
    before, after = step.before, step.after
    assert before.deal and after.deal
    return after.bank != before.bank or len(after.deal.turns) > len(before.deal.turns)
