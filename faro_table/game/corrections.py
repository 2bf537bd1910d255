"""Mending the record of a deal, and moving the chips that the real cards would have moved."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from faro_table.errors import Refused
from faro_table.game import commands as do
from faro_table.game import events as ev
from faro_table.game.bets import Bet, Outcome, Result
from faro_table.game.betting import seat
from faro_table.game.cards import DECK
from faro_table.game.deal import BEFORE_HOCK, Cards, Deal, Turn, check_in_box, turns_in
from faro_table.game.dealing import clear_layout, missing_from_layout, return_stakes, with_restored
from faro_table.game.settlement import settle, still_standing
from faro_table.game.state import State
from faro_table.game.trail import Claim, Stake, bets_that_count, chips_that_count, stake_of
from faro_table.language.text import Text


def correct(state: State, command: do.Correction) -> ev.Events:
    if (recorded := state.deal) is None:
        raise Refused(Text("There is no deal to correct."), "no_deal")
    real = replace(recorded, cards=_edit(recorded, command))
    again = Resettlement(state, real, command.position // 2)
    owed = tuple((name, chips) for name, chips in again.differences.items() if chips)
    awaits_winner = len(real.cards) == 2 * turns_in(real.cards) + 2
    if not command.settle:
        turns = tuple(again.left_as_paid.items())
        reopened = recorded.reopened if awaits_winner else ()
        return (
            ev.Corrected(real.cards, turns, owed, False, reopened),
            *return_stakes(state.bets if real.over else ()),
        )
    turns, reopened = tuple(again.paid_afresh.items()), again.reopened if awaits_winner else ()
    layout = {stake_of(bet): bet for bet in again.layout}
    if real.locked and len(recorded.turns) > turns_in(real.cards):
        layout |= {stake_of(bet): bet for bet in _handed_back_too_soon(state, recorded, reopened)}
    emptied = (replace(bet, chips=0) for bet in state.bets if stake_of(bet) not in layout)
    unchanged = set(state.bets)
    return (
        *seat(state, [name for name, _ in owed]),
        ev.Corrected(real.cards, turns, owed, True, reopened, again.claims),
        *(ev.Staked(bet) for bet in (*emptied, *layout.values()) if bet not in unchanged),
        *clear_layout(tuple(layout.values()), real),
    )


def _handed_back_too_soon(state: State, recorded: Deal, reopened: tuple[Bet, ...]) -> Iterator[Bet]:
    """The stakes to put back on the layout, because the turn that handed them back has not really ended."""
    won = (paid for paid in recorded.turns[-1].outcomes if paid.result is Result.WON and not paid.left)
    gone = {stake_of(outcome.bet) for outcome in (*won, *recorded.handed_back)}
    return missing_from_layout(state, tuple(bet for bet in reopened if stake_of(bet) in gone))


def _edit(deal: Deal, command: do.Correction) -> Cards:
    cards, inserting = deal.cards, isinstance(command, do.InsertCard)
    for position in (command.position, command.position + isinstance(command, do.SwapCards)):
        if not 1 <= position <= len(cards) + inserting:
            raise Refused(
                Text(
                    "There is no card {position}: this deal has {number} on record, the soda first.",
                    position=position,
                    number=len(cards),
                ),
                "no_such_card",
            )
    index = command.position - 1
    before, after = cards[:index], cards[index if inserting else index + 1 :]
    if isinstance(command, do.RemoveCard):
        return before + after
    if isinstance(command, do.SwapCards):
        if cards[index] is None:
            raise Refused(
                Text("A soda that was burnt unread cannot be swapped. Fix each card."), "soda_dealt"
            )
        return (*before, after[0], cards[index], *after[1:])
    if len(before + after) == len(DECK):
        raise Refused(Text("This deal has all 52 cards. Remove the wrong one first."), "deal_full")
    if None in after:
        raise Refused(Text("Nothing comes before a burnt soda. Insert the card after it."), "soda_dealt")
    check_in_box(command.card, before + after, soda_hidden=deal.soda_hidden)
    return (*before, command.card, *after)


class Resettlement:
    """A deal settled again, turn by turn, on its corrected cards.

    `named` is the turn that the dealer corrected. That turn is settled again even if its cards are the same.
    """

    def __init__(self, state: State, real: Deal, named: int) -> None:
        assert state.deal is not None
        self._state, self._recorded, self._real, self._named = state, state.deal, real, named
        self._left: list[dict[Stake, int]] = [{}]
        """What the corrected cards leave on the layout after 0, 1, 2 … turns."""
        self.differences: Counter[str] = Counter()
        self.paid_afresh: dict[int, Turn] = {}
        """The turns that change if the difference is settled."""
        self.left_as_paid: dict[int, Turn] = {}
        """The turns that change if only the record is corrected."""
        self.reopened = state.deal.reopened if len(state.deal.turns) == turns_in(real.cards) else ()
        """The stakes of a turn that no longer has its winner."""
        self._settle_turns()
        self.claims = tuple(map(self._settle_claim, state.trail.claims))
        """The chips that each claim of the deal comes to."""

    @property
    def layout(self) -> tuple[Bet, ...]:
        """What the corrected cards leave of the bets that lie on the layout."""
        completed = turns_in(self._real.cards) > len(self._recorded.turns)
        return bets_that_count(self._state.bets, {} if completed else self._state.trail.now, self._left[-1])

    def _settle_turns(self) -> None:
        whole_turns, trail = turns_in(self._real.cards), self._state.trail
        played = self._recorded.turns
        if whole_turns > len(played):
            played += (self._turn_in_play(),)
        for number, (was, origins) in enumerate(zip(played, (*trail.turns, trail.now), strict=False), 1):
            bets = bets_that_count(was.stood, origins, self._left[-1])
            # A difference that was left unsettled comes up again only when its own turn is corrected.
            touched = self._touched(number)
            paid_on = None if touched else was.paid_on
            outcomes = self._outcomes(bets, self._real.cards if paid_on is None else paid_on, number)
            self._left.append({stake_of(bet): bet.chips for bet in still_standing(bets, outcomes)})
            for sign, payments in ((1, outcomes), (-1, was.outcomes)):
                for outcome in payments:
                    self._owe(outcome.bet.player, sign * outcome.gain)
            if number > whole_turns:
                self.reopened = bets
            elif touched or outcomes != was.outcomes:
                self.paid_afresh[number] = Turn(was.stood, outcomes, paid_on)
                if touched:
                    self.left_as_paid[number] = was

    def _turn_in_play(self) -> Turn:
        """The turn that the correction completes. It was played on the bets locked on the layout."""
        deal = self._recorded
        locked = tuple(outcome.bet for outcome in deal.handed_back) if deal.voided else self._state.bets
        turn = deal.paid_too_soon or Turn(deal.reopened, ())
        return replace(turn, stood=with_restored(locked, turn.stood))

    def _touched(self, turn: int) -> bool:
        recorded, real = self._recorded, self._real
        return (
            turn == self._named
            or turn > min(len(recorded.turns), turns_in(real.cards))
            or recorded.pair(turn) != real.pair(turn)
            or (2 * turn + 1 == BEFORE_HOCK and recorded.call_pays != real.call_pays)
        )

    def _outcomes(self, bets: tuple[Bet, ...], cards: Cards, turn: int) -> tuple[Outcome, ...]:
        return settle(bets, replace(self._real, cards=cards), turn) if turn <= turns_in(cards) else ()

    def _settle_claim(self, claim: Claim) -> int:
        """The chips that a claimant keeps: what the corrected cards leave of the bet, if it was dead."""
        was_dead, is_dead = self._dead_by_then(claim)
        stands = is_dead or (claim.chips > 0 and not was_dead)
        left = self._left[min(claim.turn, len(self._left) - 1)]
        chips = chips_that_count(claim.bet, claim.origin, left) if stands else 0
        self._owe(claim.caller, chips - claim.chips)
        self._owe(claim.bet.player, claim.chips - chips)
        return chips

    def _dead_by_then(self, claim: Claim) -> Iterator[bool]:
        for deal in (self._recorded, self._real):
            yield replace(deal, cards=deal.cards[: 2 * claim.turn + 1]).is_dead(claim.bet.place.spot)

    def _owe(self, name: str, chips: int) -> None:
        """Add to a player's difference. One who cashed out may have come back as "ANN" instead of "Ann"."""
        if chips:
            player = self._state.find(name)
            self.differences[player.name if player else name] += chips
