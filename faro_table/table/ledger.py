"""The game and the side state, kept in step with the journal: each change is written before it is used."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import replace

from faro_table.game.commands import Command
from faro_table.game.decide import decide
from faro_table.game.events import EveningBegun, Events
from faro_table.game.guests.commands import CloseRaffle
from faro_table.game.guests.events import RaffleClosed
from faro_table.game.history import Action, History
from faro_table.game.script import format_line
from faro_table.game.state import State
from faro_table.journal.entry import Damaged, picture_remark
from faro_table.journal.guests import guests_before
from faro_table.journal.writer import Journal
from faro_table.table.guests import Guests
from faro_table.table.handovers import remark_on
from faro_table.table.seats import seats_after
from faro_table.table.share import Beginning, beginning_in, share_after
from faro_table.table.side_state import SIDE_STATE, SideState, load_side_state

TIMES_KEPT = 32
_ROUNDING_SECONDS = 0.0005


class Ledger:
    def __init__(self, journal: Journal, clock: Callable[[], float]) -> None:
        self.journal = journal
        opening = journal.latest_opening()
        self.history = History(guests_before(journal, opening))
        self.guests = Guests()
        self.beginning = beginning_in(journal)
        self.played = 0
        """The newest row that is not the cashier's."""
        self.seal: str | None = None
        """The journal's hash when the deal ended or was last corrected. None while it is being dealt."""
        self.listed: tuple[Action, ...] = ()
        """The actions whose chips are on the dealer's list, oldest first."""
        try:
            self.side_state = load_side_state(journal.head().side_state)
        except ValueError:
            raise Damaged("The journal's note of holds and seats cannot be read.") from None
        self._clock = clock
        if self.side_state.times and self.now() < self.side_state.times[-1]:
            self.side_state = replace(self.side_state, clock_offset=self.side_state.times[-1] - clock())
        for entry in journal.entries(opening):
            if command := entry.command:
                self._add(
                    self.history.next_action(entry.seq, command, entry.events, entry.picture), entry.hash
                )
            else:
                self.played = entry.seq

    @property
    def state(self) -> State:
        return self.history.state

    @property
    def seq(self) -> int:
        return self.journal.seq

    @property
    def held(self) -> bool:
        """Whether cards are waiting for the dealer. A void ignores them, but keeps them for an undo."""
        return bool(self.side_state.shoe.waiting and self.state.deal and not self.state.deal.voided)

    def now(self) -> float:
        """Monotonic seconds. They run on through a restart, and after a reboot go on from the last row."""
        return self._clock() + self.side_state.clock_offset

    def seq_at(self, then: float) -> int:
        """The newest row at that time. Rows older than the times that are kept count as earlier."""
        return self.seq - (
            len(self.side_state.times) - bisect_right(self.side_state.times, then + _ROUNDING_SECONDS)
        )

    def decide(self, command: Command, picture: str | None = None) -> Action:
        events = decide(self.state, command, self.guests.others)
        if isinstance(closed := events[0], RaffleClosed):
            command = CloseRaffle(closed.entrants)  # a replay has no other tables to make the list from
        return self.history.next_action(self.seq + 1, command, events, picture)

    def act(self, command: Command, who: str, id: str | None, side_state: SideState) -> None:
        self.commit(self.decide(command), who, id, side_state)

    def commit(
        self, action: Action, who: str, id: str | None, side_state: SideState, drawn_at: float | None = None
    ) -> None:
        """Store an action and the side state in one transaction.

        Drawing a card means that the dealer has moved the listed chips, except any listed after `drawn_at`.
        """
        if action.begins_list:
            side_state = replace(
                side_state, done=max(side_state.done, self.seq if drawn_at is None else self.seq_at(drawn_at))
            )
        if _cards(action.after) != _cards(action.before):
            side_state = replace(side_state, moved=action.seq)
        if action.after.players.keys() != action.before.players.keys():
            seats, left = seats_after(action, side_state.seats, side_state.left)
            side_state = replace(side_state, seats=seats, left=left)
        side_state = share_after(action, side_state)
        line = format_line(action.command) + remark_on(action.seq, side_state.handovers)
        self._append(who, id, line + picture_remark(action.picture), action.events, side_state)
        self._add(action, self.journal.hash)
        if isinstance(begun := action.events[0], EveningBegun):
            self.beginning = Beginning(action.seq, begun.name)
            self.guests.hear(())

    def note(self, words: str, who: str, id: str | None, side_state: SideState) -> None:
        """Change the side state alone, with a row that says why."""
        if side_state.shoe.waiting[:1] != self.side_state.shoe.waiting[:1]:
            side_state = replace(side_state, moved=self.seq + 1)
        self._append(who, id, f"# {' '.join(words.split())}", (), side_state)
        self.played = self.seq

    def keep(self, side_state: SideState) -> None:
        """Change the side state in a way that the room cannot see. It takes no row."""
        self.journal.save_side_state(SIDE_STATE.dumps(side_state))
        self.side_state = side_state

    def _append(self, who: str, id: str | None, line: str, events: Events, side_state: SideState) -> None:
        side_state = replace(side_state, times=(*side_state.times[1 - TIMES_KEPT :], round(self.now(), 3)))
        self.journal.append(who, id, line, events, SIDE_STATE.dumps(side_state))
        self.side_state = side_state

    def _add(self, action: Action, digest: str) -> None:
        self.history.add(action)
        if action.by_cashier:
            return
        self.played = action.seq
        listed = (*self.listed, action)
        self.listed = listed[bisect_right(listed, self.side_state.done, key=lambda each: each.seq) :]
        deal = self.state.deal
        if deal is None or not deal.over:
            self.seal = None  # in mid-deal, trying 52 cards against the hash would reveal a hidden soda
        elif deal is not action.before.deal:
            self.seal = digest


def _cards(state: State) -> object:
    return state.deal and (state.deal.number, state.deal.cards, state.deal.voided)
