"""Which summaries make up this table's event. Tables that have the same summaries get the same answer."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property

from faro_table.hall.messages import Signed, Summary


@dataclass(frozen=True, eq=False)
class Members:
    own: Signed
    others: Collection[Signed] = ()
    """Every summary that this table keeps, of any event. Its own earlier records are among them."""
    online: Collection[str] = ()
    """The ids of the other tables that are in touch."""

    @cached_property
    def latest(self) -> dict[str, Signed]:
        """What each table is doing now, by its id."""
        in_order = sorted(self.others, key=lambda each: each.summary.number)
        return {each.table: each for each in (*in_order, self.own)}

    @cached_property
    def counted(self) -> list[Signed]:
        """In the order of the tables' names."""
        found = [each for each in self.candidates if not self.is_removed(each)]
        return sorted([self.own, *found], key=lambda each: (each.summary.name.casefold(), each.key))

    @cached_property
    def candidates(self) -> list[Signed]:
        """The event's other summaries, with those that have been removed."""
        names, same_name = self.own.summary.event_keys, list[Signed]()
        rest = [each for each in self.others if self._may_count(each)]
        while joining := [each for each in rest if each.summary.event_keys & names]:
            rest = [each for each in rest if not each.summary.event_keys & names]
            same_name += joining
            names = names.union(*(each.summary.event_keys for each in joining))
        ended = {record for each in (self.own, *same_name) for record in each.summary.ended}
        return [each for each in same_name if each.summary.record not in ended]

    @cached_property
    def elsewhere(self) -> list[Summary]:
        """The tables that are in touch, but at another event."""
        here = {each.key for each in (self.own, *self.candidates)}
        return [
            each.summary for each in self.latest.values() if each.key not in here and self.is_playing(each)
        ]

    def is_online(self, table: str) -> bool:
        return table == self.own.table or table in self.online

    def is_playing(self, signed: Signed) -> bool:
        """Whether its table is in touch, and still keeps that record."""
        return self.is_online(signed.table) and self.latest[signed.table] is signed

    def is_removed(self, signed: Signed) -> bool:
        return signed.summary.number <= self.removed.get(signed.table, -1) and not self.is_playing(signed)

    @cached_property
    def removed(self) -> dict[str, int]:
        """The number up to which each removed table is left out."""
        return highest(pair for each in (self.own, *self.candidates) for pair in each.summary.removed.items())

    def _may_count(self, signed: Signed) -> bool:
        own, summary = self.own.summary, signed.summary
        return (
            signed.key != self.own.key
            and own.record not in summary.ended
            and (bool(summary.record) or self.latest[signed.table] is signed)
        )


def highest(numbers: Iterable[tuple[str, int]]) -> dict[str, int]:
    return dict(sorted(numbers, key=lambda pair: pair[1]))
