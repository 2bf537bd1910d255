"""Events in, the next state out. No rule is checked here: `decide` has done that."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import get_args

from faro_table.game import events as ev
from faro_table.game.bets import Bet, Outcome
from faro_table.game.branding import Face
from faro_table.game.deal import Deal, Turn, turns_in
from faro_table.game.guests.book import Move
from faro_table.game.guests.chain import Chain
from faro_table.game.guests.events import CashierEvent, EveningNamed, FaceSet
from faro_table.game.guests.stamps import NEVER, next_move
from faro_table.game.settlement import still_standing
from faro_table.game.state import UNDO_DEPTH, Habit, Player, State
from faro_table.game.trail import Trail, stake_of

_CASHIER_EVENTS = frozenset(get_args(CashierEvent))


def apply(state: State, events: ev.Events) -> State:
    """The state after one action."""
    match events:
        case ():
            return state
        case (ev.Undone(),):
            assert state.before is not None
            if state.before.entries is state.entries:
                return state.before
            return replace(state.before, entries=state.entries, face=state.face)
        case (ev.EveningBegun(_, rules),):
            return with_guests(State(rules), events)
        case (entry,) if type(entry) in _CASHIER_EVENTS:
            return with_guests(state, events)
    if state.depth == 2 * UNDO_DEPTH:
        state = _with_shorter_memory(state, lambda earlier: earlier.depth == UNDO_DEPTH)
    draft = _Draft(state)
    draft.follow(events)
    for event in events:
        draft.enter(event)
    if draft.deal and draft.deal.cards and state.deal and not state.deal.cards:
        # New deal can still be undone after its cards are, so the deal before is kept, but none older.
        state = _with_shorter_memory(state, partial(_opens, state.deal.number - 1))
    return State(
        draft.rules,
        draft.players,
        draft.deal,
        draft.bank,
        draft.bought,
        draft.cashed,
        state,
        state.depth + 1,
        draft.trail,
        draft.moves,
        state.entries,
        state.face,
        draft.habits,
    )


def with_guests(state: State, events: ev.Events) -> State:
    """Follow only what an action does to the guests, and to the evening's branding."""
    moves, entries, face = state.moves, state.entries, state.face
    for event in events:
        face = _face_after(face, event)
        if isinstance(event, ev.BoughtIn | ev.CashedOut):
            moves = _with_move(moves, entries, event)
        elif isinstance(event, CashierEvent):
            entries = entries.plus(event)
    return replace(state, moves=moves, entries=entries, face=face)


def _face_after(face: Face, event: object) -> Face:
    match event:
        case ev.EveningBegun(name) | EveningNamed(_, name):
            return replace(face, name=name)
        case FaceSet(_, part, value):
            return replace(face, **{part.value: value})
    return face


def _with_move(
    moves: Chain[Move], entries: Chain[CashierEvent], event: ev.BoughtIn | ev.CashedOut
) -> Chain[Move]:
    own = (newest.stamp if newest else NEVER for newest in (moves.newest, entries.newest))
    stamp = next_move(max(event.heard, *own))
    if isinstance(event, ev.BoughtIn):
        return moves.plus(
            Move(stamp, event.player, event.chips, counts_heard=event.counts_heard, nameless=event.nameless)
        )
    return moves.plus(Move(stamp, event.player, 0, event.chips, event.counted, event.counts_heard))


def _opens(deal: int, state: State) -> bool:
    return state.deal_number == deal and state.opens_deal


def _with_shorter_memory(state: State, is_oldest: Callable[[State], bool]) -> State:
    newest = [state]
    while (before := newest[-1].before) and not is_oldest(newest[-1]):
        newest.append(before)
    state = replace(newest.pop(), before=None, depth=0)
    for later in reversed(newest):
        state = replace(later, before=state, depth=state.depth + 1)
    return state


class _Draft:
    """A state while it is being changed."""

    def __init__(self, state: State) -> None:
        self.rules = state.rules
        self.players = dict(state.players)
        self.deal = state.deal
        self.bank = state.bank
        self.bought = state.bought
        self.cashed = state.cashed
        self.trail = state.trail
        self.habits = state.habits
        self.moves, self._entries = state.moves, state.entries

    def follow(self, events: ev.Events) -> None:
        """Add a player's own change of a bet to the trail. Cards and corrections add nothing."""
        match events:
            case (ev.Staked(source), ev.Staked(bet)) if not source.chips:
                self.trail = self.trail.staked(bet, self._lying(bet), stake_of(source))
            case (ev.Staked(), *_, ev.Staked()) | (ev.Staked(),):
                for event in events:
                    assert isinstance(event, ev.Staked)
                    self._follow_stake(event.bet)
            case (ev.Claimed(name, owner, place, chips),):
                self.trail = self.trail.claimed(name, Bet(owner, place, chips))

    def _follow_stake(self, bet: Bet) -> None:
        was = self._lying(bet)
        self.trail = self.trail.staked(bet, was)
        habit = self.habits.get(bet.player)
        if bet.chips > was and not bet.is_call and (habit is None or habit.stake != bet.chips):
            habit = Habit(bet.player, bet.chips, habit.opening if habit else ())
            self.habits = {**self.habits, bet.player: habit}

    def enter(self, event: ev.Event) -> None:
        match event:
            case ev.Staked(bet):
                self._stake(bet)
            case ev.DealBegun(number, rules, players, bank, bought, cashed, habits):
                self.habits = {habit.player: habit for habit in habits}
                self.rules, self.deal, self.trail = rules, Deal(number, rules), Trail()
                self.players = {player.name: player for player in players}
                self.bank, self.bought, self.cashed = bank, bought, cashed
            case ev.RulesChosen(rules):
                self.rules = rules
            case ev.Seated(name, seat):
                self.players[name] = Player(name, seat)
            case ev.BoughtIn(name, chips):
                self._credit(name, chips, bought=chips)
                self.bought += chips
                self.moves = _with_move(self.moves, self._entries, event)
            case ev.CashedOut(name, chips):
                del self.players[name]
                self.habits = {other: habit for other, habit in self.habits.items() if other != name}
                self.cashed += chips
                self.moves = _with_move(self.moves, self._entries, event)
            case ev.GoodwillPaid(name, chips):
                self._pay(name, chips)
            case ev.Claimed(name, owner, place, chips):
                self._stake(Bet(owner, place, 0))
                self._credit(owner, -chips)
                self._credit(name, chips)
            case _:
                assert self.deal is not None
                self.deal = self._dealt(self.deal, event)
                self.trail = self.trail.with_turns(len(self.deal.turns))

    def _dealt(self, deal: Deal, event: ev.Event) -> Deal:
        match event:
            case ev.CardShown(card):
                return deal.showing(card)
            case ev.TurnSettled(outcomes):
                stood = tuple([bet for player in self.players.values() for bet in player.bets])
                self._settle(outcomes)
                turns = (*deal.turns, Turn(stood, outcomes))
                return replace(deal, turns=turns, handed_back=(), reopened=(), paid_too_soon=None)
            case ev.HandedBack(outcomes):
                self._settle(outcomes)
                return replace(deal, handed_back=outcomes)
            case ev.SodaNamed(card):
                return replace(deal, cards=(card, *deal.cards[1:]))
            case ev.Voided():
                return replace(deal, voided=True, handed_back=())
            case ev.Corrected():
                return self._corrected(deal, event)
        raise ValueError(f"{event} must be the only event of its action")

    def _corrected(self, deal: Deal, event: ev.Corrected) -> Deal:
        for name, chips in event.differences if event.settled else ():
            self._pay(name, chips)
        if event.claims:
            claims = zip(self.trail.claims, event.claims, strict=True)
            self.trail = replace(self.trail, claims=tuple(claim._replace(chips=n) for claim, n in claims))
        turns = dict(enumerate(deal.turns, 1))
        for number, turn in event.turns:
            turns[number] = turn if event.settled else turns.get(number, turn).as_paid_on(deal.cards)
        kept = tuple(turns[number] for number in range(1, turns_in(event.cards) + 1))
        if len(kept) != len(deal.turns):
            still_paid = len(kept) < len(deal.turns) and not event.settled
            deal = replace(
                deal,
                handed_back=deal.handed_back if deal.voided else (),
                paid_too_soon=deal.turns[-1].as_paid_on(deal.cards) if still_paid else None,
            )
        return replace(
            deal, cards=event.cards, turns=kept, reopened=event.reopened, corrections=deal.corrections + 1
        )

    def _lying(self, bet: Bet) -> int:
        there = self.players[bet.player].bet_at(bet.place)
        return there.chips if there else 0

    def _settle(self, outcomes: tuple[Outcome, ...]) -> None:
        by_player: dict[str, list[Outcome]] = {}
        for outcome in outcomes:
            by_player.setdefault(outcome.bet.player, []).append(outcome)
        for name, own in by_player.items():
            player = self.players[name]
            bets = still_standing(player.bets, own)
            freed = player.staked - sum(bet.chips for bet in bets)
            self.players[name] = Player(name, player.seat, player.rack + freed, player.bought, bets)
            self._pay(name, sum(outcome.gain for outcome in own))

    def _stake(self, bet: Bet) -> None:
        self.players[bet.player] = self.players[bet.player].with_bet(bet)

    def _pay(self, name: str, chips: int) -> None:
        self._credit(name, chips)
        self.bank -= chips

    def _credit(self, name: str, chips: int, bought: int = 0) -> None:
        player = self.players[name]
        self.players[name] = Player(
            name, player.seat, player.rack + chips, player.bought + bought, player.bets
        )
