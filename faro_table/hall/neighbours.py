"""What has been heard from the other tables. A late or repeated message changes nothing."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from faro_table.hall.messages import MAX_SUMMARIES, Presence, Signed

SILENCE_SECONDS = 8.0
"""A table that has said nothing for this long is out of touch, even with no last will."""


class _Heard(NamedTuple):
    presence: Presence
    until: float


class Neighbours:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self.summaries: dict[str, Signed] = {}
        """By `Signed.key`, the least recently changed first."""
        self._heard: dict[str, _Heard] = {}

    @property
    def online(self) -> dict[str, Presence]:
        now = self._clock()
        return {table: heard.presence for table, heard in self._heard.items() if now < heard.until}

    def take_summary(self, signed: Signed, needed: Collection[str]) -> bool:
        """Whether it is news. When there is no room, one whose key is not `needed` makes way."""
        known = self.summaries.get(signed.key)
        if known and known.summary.number >= signed.summary.number:
            return False
        if known is None and len(self.summaries) >= MAX_SUMMARIES:
            known = next((old for old in self.summaries.values() if old.key not in needed), None)
            if known is None:
                return False
        if known:
            del self.summaries[known.key]
        self.summaries[signed.key] = signed
        return True

    def take_presence(self, table: str, presence: Presence) -> bool:
        """Whether it is a new word from a table that is online."""
        last = self._heard.get(table)
        if not presence.online:
            if last and last.presence.connection == presence.connection:
                self._heard[table] = _Heard(last.presence, -1)
            return False
        if last and presence.number <= last.presence.number:
            return False
        if last is None and len(self._heard) >= MAX_SUMMARIES:
            del self._heard[min(self._heard, key=lambda each: self._heard[each].until)]
        self._heard[table] = _Heard(presence, self._clock() + SILENCE_SECONDS)
        return True

    def lose_touch(self) -> None:
        self._heard = {table: _Heard(heard.presence, -1) for table, heard in self._heard.items()}
