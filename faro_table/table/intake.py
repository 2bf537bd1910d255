"""Cards on their way into the record, from the shoe or by hand. It stores what `reconcile` decides."""

from collections.abc import Callable
from dataclasses import replace
from itertools import takewhile

from faro_table.errors import Refused
from faro_table.game import commands as do
from faro_table.game.card_words import the
from faro_table.game.cards import Card
from faro_table.game.deal import Deal
from faro_table.game.history import Action
from faro_table.language.text import Text, as_text
from faro_table.shoe.source import Doubt, Gap, Read, Seen, Verdict
from faro_table.table.ledger import Ledger
from faro_table.table.orders import Sender
from faro_table.table.questions import late_bets_in_words, without_codes
from faro_table.table.reconcile import dealer, shoe
from faro_table.table.reconcile.log import Draw, ShoeLog, Step, Tap
from faro_table.table.reconcile.rulings import Hold, rule
from faro_table.table.side_state import SideState

LATE_SECONDS = 1.0
"""A read that is this old was delayed in the shoe."""
TAP_LAG_SECONDS = 1.0
"""A tap this soon after a read of the same rank was sent before the dealer could see that read."""

_SHOE = Sender("shoe")


class Intake:
    def __init__(self, ledger: Ledger, notice: Callable[[str], None]) -> None:
        self._ledger = ledger
        self._notice = notice
        self._unsaved: list[Draw] = []
        """What the disk has refused, in order. Most readers cannot be asked for it again."""
        if ledger.state.dealing:  # not saved, because every restart asks this question again
            log = self._log.with_question(Text("The table has restarted."), len(self._deal.cards))
            ledger.side_state = replace(ledger.side_state, shoe=log)

    @property
    def hold(self) -> Hold | None:
        ruling = rule(self._log, self._deal) if self._ledger.held else None
        return ruling if isinstance(ruling, Hold) else None

    def see(self, seen: Seen) -> Verdict:
        """Raises `Unavailable` if the disk refuses. The draw is then kept for `catch_up`."""
        draw = self._as_draw(seen)
        again = self._unsaved and replace(self._unsaved[-1], at=draw.at, late=draw.late) == draw
        if not again and len(self._unsaved) < shoe.MOST_WAITING:
            self._unsaved.append(draw)
        return self.catch_up()

    def catch_up(self) -> Verdict:
        """Deal whatever has waited for the disk or behind a hold. Gives the verdict on the newest draw."""
        verdict = Verdict.REPEAT
        while True:
            if self._ledger.held and not self.hold:
                self._store(shoe.take_first(self._log, self._deal))
            elif self._unsaved:
                verdict = self._store(shoe.hear(self._log, self._ledger.state.deal, self._unsaved[0]))
                del self._unsaved[0]
            else:
                return verdict

    def enter(self, command: do.DealCard | do.BurnSoda, sender: Sender) -> None:
        if not (hold := self.hold):
            self._ledger.decide(command)  # the game's refusal comes first: there may be no deal
            self._check_not_just_read(command)
        self._store(dealer.enter(self._log, self._deal, hold, command), sender)

    def dismiss(self, sender: Sender) -> None:
        if not (hold := self.hold):
            raise Refused(Text("The table is not held, so there is nothing to dismiss."), "not_held")
        self._store(dealer.dismiss(self._log, self._deal, hold), sender)

    def confirm(self, sender: Sender) -> None:
        if self._log.question:
            side_state = replace(self._ledger.side_state, shoe=replace(self._log, question=None))
            self._ledger.note(
                Text("The dealer confirms the cards on record."), sender.who, sender.id, side_state
            )

    def play(
        self, command: do.Command, sender: Sender, side_state: SideState, draw: Draw | None = None
    ) -> None:
        """Any action of the game. The shoe's log follows what it does to the record."""
        action = self._ledger.decide(command, draw.picture if draw and not draw.several else None)
        if action.after.deal is not action.before.deal:
            side_state = self._following(action, side_state, draw)
        self._ledger.commit(action, sender.who, sender.id, side_state, draw.at if draw else None)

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
            case Read(late=True):
                return Draw(self._log.began, seen.card, seen.id, True, seen.certain, picture=seen.picture)
            case Read():
                return Draw(
                    at, seen.card, seen.id, late, seen.certain, picture=seen.picture, was_there=seen.was_there
                )
            case Doubt():
                return Draw(
                    at,
                    None,
                    seen.id,
                    late,
                    False,
                    as_text(seen.reason),
                    seen.guesses,
                    seen.picture,
                    seen.cards,
                )
            case Gap():
                return Draw(at, doubt=as_text(without_codes(seen.reason, self._ledger.state.deal)), cards=0)

    def _store(self, step: Step, sender: Sender = _SHOE) -> Verdict:
        """One transaction. A change that the room can see gets a row of the journal."""
        was, side_state = self._log, replace(self._ledger.side_state, shoe=step.log)
        if step.command:
            self.play(step.command, sender, side_state, step.draw)
        elif sender is not _SHOE:
            self._ledger.note(Text("The dealer dismisses the held card."), sender.who, sender.id, side_state)
        elif step.log.waiting != was.waiting:
            more = len(step.log.waiting) > len(was.waiting)
            words = (
                Text("A card waits for the dealer to name it.")
                if more
                else Text("A waiting read was no new card.")
            )
            self._ledger.note(words, sender.who, None, side_state)
        elif step.log != was:
            self._ledger.keep(side_state)
        if step.notice:
            self._notice(step.notice)
        return step.verdict

    def _following(self, action: Action, side_state: SideState, draw: Draw | None) -> SideState:
        before, after, log, now = action.before.deal, action.after.deal, side_state.shoe, self._ledger.now()
        if before and after and before.number == after.number:
            if draw and draw.late and after.locked and (bets := self._bets_since(draw.at)):
                log = log.with_question(late_bets_in_words(bets), len(after.cards))
            tap = Tap(now) if draw is None else Tap(now, at_hold=True) if draw.several else None
            log = dealer.record_changed(log, action.command, before, after, tap)
            return replace(side_state, shoe=log, last_shoe=None if after.cards else side_state.last_shoe)
        if action.undone:
            return replace(
                side_state,
                shoe=dealer.for_another_deal(side_state.last_shoe or ShoeLog(), log),
                last_shoe=None,
            )
        return replace(side_state, shoe=dealer.for_another_deal(ShoeLog(began=now), log), last_shoe=log)

    def _bets_since(self, then: float) -> list[Action]:
        """The changes to bets since then, and since the last card on record."""
        seq, standing = self._ledger.seq_at(then), reversed(self._ledger.history.standing)
        since = takewhile(lambda each: each.seq > seq and each.before.deal is each.after.deal, standing)
        return [each for each in since if each.before.bets != each.after.bets][::-1]

    def _check_not_just_read(self, command: do.DealCard | do.BurnSoda) -> None:
        read, standing = self._log.last and self._log.last.card, self._ledger.history.standing
        if not (read and standing) or command != do.DealCard(Card(read.rank)) or self._deal.shown[-1] != read:
            return
        recent = standing[-1].seq > self._ledger.seq_at(self._ledger.now() - TAP_LAG_SECONDS)
        if recent and standing[-1].command == do.DealCard(read) and not self._deal.soda_to_name:
            raise Refused(
                Text("The shoe has just read {card}. If this is another, enter it again.", card=the(read)),
                "already_read",
            )
