"""The running table. One lock gives every card and every order its place in one sequence."""

import logging
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Unpack

from faro_table.errors import Refused, Unavailable
from faro_table.game import commands as do
from faro_table.game.book.book import Line
from faro_table.game.book.commands import BookCommand
from faro_table.game.book.entries import DoubtChecked
from faro_table.game.book.play import Life, Play
from faro_table.game.book.standings import Others, Standings
from faro_table.game.decide import for_real_chips, nothing_to_undo
from faro_table.game.rules import Rules
from faro_table.game.state import State
from faro_table.journal.entry import Entry
from faro_table.journal.writer import Journal
from faro_table.language.text import Text, joined
from faro_table.shoe.source import SHOE, Gap, Read, Seen, Verdict
from faro_table.table import again, membership, orders
from faro_table.table.arrivals import first_buy_in, seats_left_since_the_backup, words_on_buy_in
from faro_table.table.dealer_view import Desk, Notices
from faro_table.table.intake import Intake
from faro_table.table.ledger import Ledger
from faro_table.table.orders import DEALER, HOUSE, Order, Sender, Withdrawals, bets_are_closed
from faro_table.table.phones import Phones
from faro_table.table.reconcile.late_bets import refusal
from faro_table.table.reconcile.rulings import without_codes
from faro_table.table.snapshot import ChipAdvice, Public, Snapshot, WithChips
from faro_table.table.view_types import ChipAlertView, DealerExtras, SeatView

Watcher = Callable[[Snapshot], None]

_BEGINS_PLAY = do.NewDeal, do.BuyIn, orders.Seat, orders.Admit
_LEFT_IN_DOUBT = Text(
    "The last deal ended with a question open, so some of its turns may be unpaid. "
    "To see them, undo New deal and answer it."
)

log = logging.getLogger(__name__)


class Table:
    """Any thread may call. Nothing reaches `snapshot` or a watcher before it is in the journal."""

    def __init__(
        self, journal: Journal, rules: Rules | None = None, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._lock = threading.RLock()
        self._ledger = Ledger(journal, clock)
        self._notices = Notices()
        self._intake = Intake(self._ledger, self._notices.notice)
        self._phones = Phones(self._ledger, clock)
        self._withdrawals = Withdrawals()
        self._watchers: list[Watcher] = []
        house = self._ledger.side_state.house.with_config(rules or Rules(), len(journal.restores()))
        self._ledger.assume(house=house)
        self._extras: DealerExtras = {}
        self._chip_advice: ChipAdvice | None = None
        self._stood_down: str | None = None
        self._cleared_seats: set[str] = set()
        self.snapshot = Snapshot(WithChips(self._public()), self._desk())
        with suppress(Unavailable), self._changing():
            journal.probe()
            self._ledger.keep()
            membership.carry_over(self._ledger)
            self._catch_up()

    @property
    def state(self) -> State:
        return self.snapshot.public.state

    @property
    def standings(self) -> Standings:
        """The evening's guests. A list of them all is slow to work out, so a watcher must not ask for one."""
        return self._ledger.standings()

    @property
    def life(self) -> Life:
        return self._ledger.life

    @property
    def raffle_key(self) -> bytes:
        return self._ledger.raffle_key

    @raffle_key.setter
    def raffle_key(self, key: bytes) -> None:
        self._ledger.raffle_key = key

    @property
    def earlier_evenings(self) -> tuple[str, ...]:
        return self._ledger.side_state.identity.earlier_evenings

    @property
    def is_head(self) -> bool:
        """Whether this table writes in the book. A table that is in no hall always does."""
        return self._ledger.guests.others is None or self._ledger.state.book.head in ("", self.life.table)

    @property
    def chosen_rules(self) -> Rules:
        """The house rules of the next deal. They differ from the state's while a change waits for it."""
        return self._ledger.chosen_rules

    def choose_rules(self, rules: Rules) -> None:
        """Take the organiser's rules. They come into force between deals, and no undo takes them back."""
        with self._changing():
            self._ledger.keep(house=replace(self._ledger.side_state.house, waiting=rules))
            self._catch_up_if_able()

    @property
    def own_play(self) -> Play:
        """What this table tells the hall. It is on disk, and stays the same object until it changes."""
        return self.standings.own

    def receive_others(self, others: Others | None) -> None:
        """Take the news of the hall's other tables, or None for a table that is in no hall."""
        with suppress(Unavailable), self._changing():
            self._ledger.guests.receive(others)
            membership.note_company(self._ledger)
            self._clear_seats_that_were_left()

    def receive_lines(self, lines: Iterable[Line]) -> None:
        """Add lines to this table's copy of the book. They are on disk when this returns."""
        with self._changing():
            membership.copy_lines(self._ledger, lines)

    def carry_over(self, others: Others) -> None:
        """Keep the figures that an earlier version gave the evening in a hall with these tables."""
        with self._changing():
            membership.carry_over(self._ledger, others)

    def join(self, evening: str, head: str, name: str = "") -> None:
        """Make the evening so far, with its play and its lines, a part of that evening."""
        with self._changing():
            membership.join(self._ledger, evening, head, name)

    def follow(self, evening: str, head: str, name: str) -> None:
        """Begin the evening that another table has begun."""
        self.submit(do.NewEvening(name, evening, head), HOUSE)

    def take_head(self) -> None:
        with self._changing():
            membership.take_head(self._ledger)

    def retire(self, play: Play) -> None:
        """Write in the book that the table of that play is gone for good."""
        with self._changing():
            membership.retire(self._ledger, play)

    def mark_as_checked(self, entry: DoubtChecked) -> None:
        with self._changing():
            membership.mark_as_checked(self._ledger, entry)

    def become(self, life: Life) -> None:
        with self._changing():
            membership.become(self._ledger, life)

    def stand_down(self, words: str | None) -> None:
        """Refuse every order with these words, because a later life of this table has taken over."""
        self._stood_down = words

    def watch(self, watcher: Watcher) -> None:
        """Call `watcher` now and after every change. It runs under the table's lock, so it must not wait."""
        with self._lock:
            self._watchers.append(watcher)
            watcher(self.snapshot)

    def submit(self, order: Order, sender: Sender = DEALER) -> Snapshot:
        """Carry out an order, or raise a `FaroError` and change nothing."""
        with self._lock:
            with self._changing():
                if sender.token is not None:
                    sender = replace(sender, who=self._phones.authorise(order, sender.token, sender.id))
                if not self._is_done(order, sender):
                    self._check_allowed(order)
                    self._withdrawals.check(order, sender)
                    self._catch_up()
                    self._check_fresh(order, sender.seen)
                    try:
                        self._obey(order, sender)
                    finally:
                        self._catch_up_if_able()
            return self.snapshot

    def see(self, seen: Seen) -> Verdict:
        try:
            with self._changing():
                verdict = self._intake.see(seen)
                self._catch_up_if_able()
                return verdict
        except Unavailable:
            # A camera must know that a card came between deals, to report a soda again after New deal.
            between_deals = isinstance(seen, Read) and seen.certain and not self.state.dealing
            return Verdict.STRAY if between_deals else Verdict.UNSAVED

    def notice(self, message: str) -> None:
        with self._changing():
            self._notices.notice(without_codes(message, self._ledger.state.deal))

    def health(self, device: str, ok: bool, message: str) -> None:
        with self._lock:
            recovered = ok and self._notices.failing(device)
            if self._notices.report(device, ok, message):
                if recovered:
                    self._after_fault(device)
                self._publish()

    def forget(self, device: str) -> None:
        """Take a device that has been removed off the dealer's list."""
        with self._lock:
            was_failing = self._notices.failing(device)
            self._notices.forget(device)
            if was_failing:
                self._after_fault(device)
            self._publish()

    def _after_fault(self, device: str) -> None:
        if device == SHOE and self._ledger.state.dealing:
            self.see(Gap(Text("The shoe was not reading for a while.")))

    def show_dealer(self, **extras: Unpack[DealerExtras]) -> None:
        """Add keys to the dealer's `desk`."""
        with self._changing():
            self._extras = self._extras | extras

    def show_chips(self, advice: ChipAdvice | None, alerts: list[ChipAlertView]) -> None:
        """Put a chip camera's advice on the screens. It changes nothing in the game."""
        with self._changing():
            self._chip_advice = advice
            self._extras = self._extras | {"chip_alerts": alerts}

    def ask_for_seat(
        self, name: str, address: str, token: str = "", number: str | None = None, secret: str = ""
    ) -> str:
        with self._changing():
            return self._phones.ask(name, address, token, number, secret)

    def stop_asking(self, token: str) -> None:
        with self._changing():
            self._phones.cancel(token)

    def player_of(self, token: str) -> str | None:
        return self._phones.player_of(token)

    def seat_of(self, token: str) -> SeatView:
        """A phone's standing: its `player`, the `request` that it waits under, or why it `left`."""
        return self._phones.seat_of(token)

    def entries(self, deal: int | None = None) -> list[Entry]:
        """The journal's rows for one of this evening's deals, the latest by default."""
        with self._lock:
            return self._ledger.journal.entries_of_deal(deal)

    def tick(self) -> None:
        """Call about once a second. It notices when a failed disk is working again."""
        with self._lock:
            if self._phones.lapse():
                self._publish()
            if self._notices.failing("disk"):
                with suppress(Unavailable), self._changing():
                    self._ledger.journal.probe()
                    self._catch_up()
                    self._notices.report("disk", True, Text("The journal is being written again."))

    def close(self) -> None:
        with self._lock:
            self._ledger.journal.close()

    def _is_done(self, order: Order, sender: Sender) -> bool:
        if sender.id is None:
            return False
        ledger = self._ledger
        if (
            isinstance(order, BookCommand | orders.Withdraw)
            and ledger.line_id(sender) in ledger.state.book.ids
        ):
            return True
        return ledger.journal.has(sender.who, ledger.line_id(sender) if sender.table else sender.id)

    def _check_allowed(self, order: Order) -> None:
        if self._stood_down:
            raise Refused(self._stood_down, "stood_down")
        state = self._ledger.state
        if isinstance(order, _BEGINS_PLAY) and state.book.closes_tables and not state.dealing:
            raise Refused(
                Text("The organiser has closed the tables. Ask them to carry on playing."), "closed"
            )
        if isinstance(order, BookCommand) and not self.is_head:
            raise Refused("Only the head table writes in the event’s book. Make the entry there.", "not_head")

    def _check_fresh(self, order: Order, seen: int | None) -> None:
        if seen is None:
            return
        if seen < self._ledger.side_state.timeline.moved:
            raise Refused(
                Text("A card has shown since that tap, so it was not applied. Look again."), "stale"
            )
        if isinstance(order, do.Undo) and seen < self._ledger.played:
            raise Refused(
                Text("Something has happened since that tap, so nothing was undone. Look again."), "stale"
            )

    def _obey(self, order: Order, sender: Sender) -> None:
        match order:
            case do.DealCard() | do.BurnSoda():
                self._intake.enter(order, sender)
            case orders.Dismiss():
                self._dismiss(sender)
            case orders.Confirm():
                self._intake.confirm(sender)
            case orders.Admit() | orders.Leave() | orders.Decline() | orders.Revoke() | orders.AllowPhones():
                self._phones.obey(order, sender)
            case orders.Seat():
                self._play(first_buy_in(self._ledger.state, self.standings, order), sender)
            case orders.BetAgain(player):
                bets, left_out = again.bets_for(self._ledger.state, self._phones.on_phones, player)
                self._play(bets, sender)
                if left_out:
                    self._notices.notice(left_out)
            case do.Undo():
                self._undo(sender)
            case orders.Withdraw():
                pass  # `submit` has answered it already.
            case _:
                self._play(order, sender)

    def _play(self, command: do.Command, sender: Sender) -> None:
        command = for_real_chips(command, tuple(self._extras.get("chip_sizes", ())))
        stakes_come_down = isinstance(command, do.CashOut) and self._ledger.state.player(command.player).bets
        if self._ledger.held and (isinstance(command, do.Betting) or stakes_come_down):
            raise bets_are_closed()
        was_in_doubt = self._ledger.in_doubt
        guest = (
            self.standings.find(command.guest or command.player) if isinstance(command, do.BuyIn) else None
        )
        self._ledger.act(command, sender)
        if isinstance(command, do.NewDeal):
            self._notices.notices.clear()
            if was_in_doubt:
                self._notices.notice(_LEFT_IN_DOUBT)
        elif isinstance(command, do.BuyIn):
            state = self._ledger.state
            seat = state.sittings.open[state.player(command.player).name]
            if words := [*words_on_buy_in(guest, self.standings, seat)]:
                self._notices.notice(joined(words))

    def _undo(self, sender: Sender) -> None:
        """Any rules that the organiser chose since are undone first, and `_catch_up` then restores them."""
        ledger = self._ledger
        if (action := ledger.to_undo) is None:
            raise nothing_to_undo()
        membership.check_rack_has_not_moved(self.standings, action)
        while ledger.history.standing[-1] is not action:
            ledger.act(do.Undo(), HOUSE, house=replace(ledger.side_state.house, waiting=ledger.chosen_rules))
        ledger.act(do.Undo(), sender)
        if isinstance(action.command, do.ChooseRules):  # No card or chip moves, so this is easy to miss.
            self._notices.notice(Text("Undo has taken back a change of the house rules. Check them."))

    def _clear_seats_that_were_left(self) -> None:
        """Each seat is cleared only once, so that the dealer can undo it for a guest who has come back."""
        for name in seats_left_since_the_backup(self.standings):
            if (seat := self._ledger.state.sittings.open[name].id) not in self._cleared_seats:
                with suppress(Refused):  # Bets are closed, so this is tried again at the next news.
                    self._play(do.CashOut(name, gone=True), HOUSE)
                    self._cleared_seats.add(seat)
                    self._notices.notice(
                        Text(
                            "{name} left with their chips after this table’s backup was made, so that seat "
                            "has been cleared. Hand over no chips.",
                            name=name,
                        )
                    )

    def _dismiss(self, sender: Sender) -> None:
        """If the hold is about late bets, this refuses them, and so puts the bets back as they were."""
        if not (hold := self._intake.hold):
            raise Refused(Text("The table is not held, so there is nothing to dismiss."), "not_held")
        for command in refusal(hold.late_bets, self._ledger.state):
            self._ledger.act(command, Sender(sender.who))
        self._intake.dismiss(hold, sender)

    def _catch_up(self) -> None:
        """Deal the reads that have waited. Between deals, give the game the organiser's rules."""
        membership.settle_in(self._ledger)
        self._intake.catch_up()
        state, waiting = self._ledger.state, self._ledger.side_state.house.waiting
        if waiting and waiting != state.rules and not state.dealing:
            self._ledger.act(do.ChooseRules(waiting), HOUSE)

    def _catch_up_if_able(self) -> None:
        """The order before this is on disk, so it has succeeded even if the disk now fails."""
        try:
            self._catch_up()
        except Unavailable as error:
            self._notices.report("disk", False, error.message)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except Unavailable as error:
                self._notices.report("disk", False, error.message)
                raise
            finally:
                self._publish()

    def _publish(self) -> None:
        shown, desk = self.snapshot.with_chips, self._desk()
        if (shown.public.seq, shown.public.in_doubt) != (self._ledger.seq, self._ledger.in_doubt):
            shown = WithChips(self._public(), self._chip_advice, desk.on_phones)
        elif shown.advice != self._chip_advice:
            shown = WithChips(shown.public, self._chip_advice, desk.on_phones)
        elif desk == self.snapshot.dealer:
            return
        self.snapshot = Snapshot(shown, desk)
        for watcher in self._watchers:
            try:
                watcher(self.snapshot)
            except Exception:  # The change is on disk, so the other watchers must still get it.
                log.exception("A watcher of the table failed")

    def _public(self) -> Public:
        ledger, phones, age = self._ledger, self._ledger.side_state.seating.phones, self._intake.card_age
        return Public(
            ledger.state, ledger.seq, ledger.held, ledger.seal, phones, ledger.lists, ledger.in_doubt, age
        )

    def _desk(self) -> Desk:
        return Desk.of(self._ledger, self._intake.hold, self._notices, self._phones, self._extras)
