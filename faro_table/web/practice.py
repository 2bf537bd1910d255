"""The practice tables. Each tablet has one to itself, kept in memory, with the same API as the real table."""

import secrets
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from threading import Lock

from faro_table.config import TableSettings
from faro_table.game import commands as do
from faro_table.game.rules import MAX_CHIPS, Rules
from faro_table.journal.writer import Journal
from faro_table.table.snapshot import Snapshot
from faro_table.table.table import Table

PRACTICE_COOKIE = "faro_practice"
MAX_TABLETS = 4
"""One more takes the table that has been idle for longest."""
LESSON_BETS = 4
"""The rack must cover this many, whatever the buy-in."""


@dataclass
class Practice:
    api: str
    table: Table = field(default_factory=lambda: Table(Journal.in_memory()))
    tablet: str | None = None
    last_used: int = 0

    def begin(self, rules: Rules, chips: TableSettings) -> None:
        """Clear the table, and take up the house's rules and chips."""
        table = self.table
        if table.state.dealing:
            table.submit(do.Void())
        for player in list(table.state.players.values()):
            table.submit(do.CashOut(player.name))
        table.submit(do.NewEvening("Practice"))
        table.submit(do.ChooseRules(rules))
        enough = min(MAX_CHIPS, LESSON_BETS * max(5, rules.min_bet, *chips.chip_sizes[:1]))
        table.show_dealer(buy_in=max(chips.buy_in, enough), chip_sizes=list(chips.chip_sizes))


class Practices:
    def __init__(self) -> None:
        self.all = [Practice(f"/practice{f'/{n}' if n else ''}/api") for n in range(MAX_TABLETS)]
        self._lock = Lock()
        self._uses = count(1)
        for practice in self.all:
            practice.table.watch(partial(self._used, practice))

    def begin(self, tablet: str | None, rules: Rules, chips: TableSettings) -> Practice:
        """A fresh lesson for the tablet with this cookie, or for a new one."""
        with self._lock:
            own = [practice for practice in self.all if tablet and practice.tablet == tablet]
            practice = min(own or self.all, key=lambda practice: practice.last_used)
            practice.tablet = tablet if own else secrets.token_hex(8)
            practice.begin(rules, chips)
            return practice

    def _used(self, practice: Practice, _: Snapshot) -> None:
        practice.last_used = next(self._uses)
