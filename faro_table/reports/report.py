"""The figures of one evening, and the warnings that say why they may differ from what happened."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from faro_table.game.book.play import Play
from faro_table.game.book.prizes import Prizes
from faro_table.game.book.standings import Others, Standings
from faro_table.game.branding import Face
from faro_table.game.state import State
from faro_table.journal.guests import evening_in, old_figures
from faro_table.journal.losses import Loss
from faro_table.journal.reader import JournalReader
from faro_table.reports.deals import DealSummary, deal_summary
from faro_table.reports.evenings import Evening, PlayedAction, not_undone, stretches
from faro_table.reports.splits import Splits, compare_splits
from faro_table.table.guests import own_play
from faro_table.table.side_state import load_side_state

OthersAt = Callable[[str, int], Others | None]
"""Gives the rest of the hall, from an evening's id and its first row in this table's journal."""


def alone(evening: str, first_row: int) -> None:
    """For a table that was in no hall."""


@dataclass(frozen=True, slots=True)
class Report:
    """The deals, their course and the splits are this table's. The rest is of the whole hall."""

    evening: Evening
    face: Face
    standings: Standings
    prizes: Prizes
    deals: list[DealSummary]
    course: list[list[int]]
    """For each deal, the bank's result as it began and after each turn or payment."""
    bank: int
    bought: int
    cashed: int
    splits: Splits
    tables: tuple[Play, ...]
    """Empty for a table that was alone."""
    restores_and_losses: list[str]

    @property
    def warnings(self) -> list[str]:
        checked = (f"The organiser has checked this warning: {words}" for words in self.standings.checked)
        return [*self.restores_and_losses, *self.standings.warnings, *checked, *self.prizes.warnings]

    @property
    def deals_in_all(self) -> int:
        return sum(play.deals for play in self.tables) or len(self.deals)

    @property
    def holding(self) -> int:
        return self.bought - self.cashed - self.bank

    @property
    def sold(self) -> int:
        return sum(guest.sold for guest in self.standings.guests)

    def is_here(self, play: Play) -> bool:
        return play.life.table == self.standings.own.life.table

    def is_online(self, play: Play) -> bool:
        return play.life.table not in (self.standings.others or Others()).out_of_touch


def report(
    reader: JournalReader,
    evening: Evening,
    rate: int | None = None,
    others: OthersAt = alone,
    losses: Sequence[Loss] = (),
) -> Report:
    """Read the evening one deal at a time, so that a long one needs little memory.

    `rate` replaces the evening's own chips for a ticket.
    """
    deals, course, state = [], [], State()
    for number, steps in enumerate(stretches(reader, evening)):
        if number:
            kept = not_undone(steps)
            deals.append(deal_summary(steps))
            course.append([kept[0].after.bank, *(step.after.bank for step in kept[1:] if _is_plotted(step))])
        state = steps[-1].after if steps else state
    head = reader.head()
    state = replace(
        evening_in(reader, evening.cuts[0], evening.cuts[-1]), players=state.players, deal=state.deal
    )
    rest = others(state.book.evening, evening.cuts[0])
    own = own_play(state, load_side_state(head.side_state, head.seq, ()), head.seq, rest)
    book = state.book.with_lines(rest.lines if rest else ())
    book = book.with_lines(old_figures(reader, evening.cuts[-1], Standings(book, own, rest)))
    standings = Standings(book, own, rest, rate)
    plays, prizes = standings.plays, Prizes(standings)
    finished = [deal for deal in deals if deal.ending == "finished"]
    splits = compare_splits(sum(deal.splits for deal in finished), len(finished))
    return Report(
        replace(evening, name=book.face.name or evening.name),
        book.face,
        standings,
        prizes,
        deals,
        course,
        sum(play.bank for play in plays),
        sum(play.bought for play in plays),
        sum(play.cashed for play in plays),
        splits,
        tuple(sorted(plays, key=lambda play: play.name)) if len(plays) > 1 else (),
        list(of_the_record(reader, evening, losses)),
    )


def _is_plotted(step: PlayedAction) -> bool:
    before, after = step.before, step.after
    assert before.deal and after.deal
    return after.bank != before.bank or len(after.deal.turns) > len(before.deal.turns)


_NOT_SHOWN = "These figures lack whatever was not entered again."


def of_the_record(reader: JournalReader, evening: Evening, losses: Sequence[Loss]) -> Iterator[str]:
    """Warn of those of the table's restores and losses that fall in this evening."""
    yield from (
        note.action.removeprefix("# ") for note in reader.restores(evening.cuts[0], evening.cuts[-1] - 1)
    )
    first, end = evening.cuts[0], max(evening.cuts[-1], 2)  # a journal that has lost every row is empty
    for loss in losses:
        if loss.is_after(first) and not loss.is_after(end):
            yield " ".join([loss.headline, *loss.missing, _NOT_SHOWN])
