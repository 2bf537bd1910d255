"""Cards on their way into the record, from the shoe or by hand. It stores what `reconcile` decides."""

import logging
from collections.abc import Callable

from faro_table.errors import Refused, Unavailable
from faro_table.game import commands as do
from faro_table.game.card_words import the
from faro_table.game.cards import Card
from faro_table.game.deal import Deal
from faro_table.language.text import Text, as_text
from faro_table.shoe.source import LATE_SECONDS, Doubt, Gap, Read, Seen, Verdict
from faro_table.table.ledger import Ledger
from faro_table.table.orders import Sender
from faro_table.table.reconcile import dealer, shoe
from faro_table.table.reconcile.late_bets import LateBets, changes_since
from faro_table.table.reconcile.log import Draw, ShoeLog, Step
from faro_table.table.reconcile.rulings import Hold, rule, without_codes

TAP_LAG_SECONDS = 1.0
"""A tap this soon after a read of the same rank was sent before the dealer could see that read."""

_SHOE = Sender("shoe")

log = logging.getLogger(__name__)


class Intake:
    def __init__(self, ledger: Ledger, notice: Callable[[str], None]) -> None:
        self._ledger = ledger
        self._notice = notice
        self._unsaved: tuple[Draw, ...] = ()
        """What the disk has refused, in order. Most readers cannot be asked for it again."""
        if ledger.state.dealing:
            ledger.assume(
                shoe=self._log.with_question(Text("The table has restarted."), len(self._deal.cards))
            )

    @property
    def hold(self) -> Hold | None:
        if not self._ledger.held:
            return None
        ruling = rule(self._log, self._deal, self._late_bets(self._log.waiting[0]))
        return ruling if isinstance(ruling, Hold) else None

    @property
    def card_age(self) -> float | None:
        if self._ledger.held:
            return self._ledger.now() - self._log.waiting[0].at
        last = None if self._log.taps else self._log.last
        return self._ledger.now() - last.at if last else None

    def see(self, seen: Seen) -> Verdict:
        """Raises `Unavailable` if the disk refuses. The draw is then kept for `catch_up`."""
        draw = self._as_draw(seen)
        self._unsaved = shoe.queued(self._unsaved, draw)
        try:
            return self.catch_up()
        except Unavailable:
            self._log_decision(draw, Step(self._log, Verdict.UNSAVED, why="the disk refuses, so it waits"))
            raise

    def catch_up(self) -> Verdict:
        """Deal whatever has waited for the disk or behind a hold. Gives the verdict on the newest draw."""
        verdict = Verdict.REPEAT
        while True:
            if self._ledger.held and not self.hold:
                self._store(shoe.take_first(self._log, self._deal), _SHOE, self._log.waiting[0])
            elif self._unsaved:
                draw = self._unsaved[0]
                step = shoe.receive(self._log, self._ledger.state.deal, draw, self._late_bets(draw))
                verdict = self._store(step, _SHOE, draw)
                self._unsaved = self._unsaved[1:]
            else:
                return verdict

    def enter(self, command: do.DealCard | do.BurnSoda, sender: Sender) -> None:
        if not (hold := self.hold):
            self._ledger.decide(command)  # The game's refusal comes first, since there may be no deal.
            self._check_not_just_read(command)
        elif hold.late_bets:
            raise Refused(Text("First allow or refuse the bets that came late."), "held")
        self._store(dealer.enter(self._log, self._deal, hold, command), sender)

    def dismiss(self, hold: Hold, sender: Sender) -> None:
        self._store(dealer.dismiss(self._log, self._deal, hold), sender)

    def confirm(self, sender: Sender) -> None:
        if step := self._ledger.state.deal and dealer.confirm(self._log, self._deal, self.hold):
            self._store(step, sender)

    @property
    def _log(self) -> ShoeLog:
        return self._ledger.side_state.shoe

    @property
    def _deal(self) -> Deal:
        assert self._ledger.state.deal is not None
        return self._ledger.state.deal

    def _as_draw(self, seen: Seen) -> Draw:
        at, late = self._ledger.now() - seen.age, seen.age >= LATE_SECONDS
        match seen:
            case Read(card, certain):
                return Draw(at, card, seen.id, late, certain, picture=seen.picture, was_there=seen.was_there)
            case Doubt(reason, guesses, picture):
                return Draw(at, None, seen.id, late, False, as_text(reason), guesses, picture, seen.cards)
            case Gap(reason):
                return Draw(at, doubt=as_text(without_codes(reason, self._ledger.state.deal)), cards=0)

    def _late_bets(self, draw: Draw) -> LateBets:
        row = self._ledger.side_state.timeline.row_at(draw.at)
        return changes_since(row, self._ledger.history.standing) if row < self._ledger.seq else ()

    def _store(self, step: Step, sender: Sender, draw: Draw | None = None) -> Verdict:
        """One transaction. A change that the room can see gets a row of the journal."""
        was = self._log
        if step.command:
            self._ledger.act(step.command, sender, step.draw, shoe=step.log)
        elif sender is not _SHOE:
            self._ledger.note(step.why, sender, shoe=step.log)
        elif len(step.log.waiting) > len(was.waiting):
            self._ledger.note(Text("A card waits for the dealer to name it."), sender, shoe=step.log)
        elif step.log.waiting != was.waiting:
            self._ledger.note(Text("A waiting read was no new card."), sender, shoe=step.log)
        elif step.log != was:
            self._ledger.keep(shoe=step.log)
        if step.notice:
            self._notice(step.notice)
        if draw:
            self._log_decision(draw, step, logging.DEBUG if step.why == shoe.SAME_PASS else logging.INFO)
        else:
            log.info("Row %d, by the dealer: %s", self._ledger.seq, step.why)
        return step.verdict

    def _log_decision(self, draw: Draw, step: Step, level: int = logging.INFO) -> None:
        """While a soda is hidden or may soon be, only a card that is dealt face up is named."""
        if not log.isEnabledFor(level):
            return
        state = self._ledger.state
        secret = self._deal.soda_hidden if state.dealing else self._ledger.chosen_rules.soda == "hidden"
        if draw.card is None:
            what = "Doubt" if draw.cards != 0 else "Gap"
        elif secret and not (step.command and self._deal.shown[-1]):
            what = "Read of a card"
        else:
            what = f"Read of {draw.card}"
        why = step.why if state.dealing or not secret else "no deal is in progress"
        age = self._ledger.now() - draw.at
        log.log(
            level, "%s, %.1f s old, at row %d: %s: %s", what, age, self._ledger.seq, step.verdict.name, why
        )

    def _check_not_just_read(self, command: do.DealCard | do.BurnSoda) -> None:
        read, standing = self._log.last and self._log.last.card, self._ledger.history.standing
        if not (read and standing) or command != do.DealCard(Card(read.rank)) or self._deal.shown[-1] != read:
            return
        timeline = self._ledger.side_state.timeline
        recent = standing[-1].seq > timeline.row_at(self._ledger.now() - TAP_LAG_SECONDS)
        if recent and standing[-1].command == do.DealCard(read) and not self._deal.soda_to_name:
            raise Refused(
                Text("The shoe has just read {card}. If this is another, enter it again.", card=the(read)),
                "already_read",
            )
