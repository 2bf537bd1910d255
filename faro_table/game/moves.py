"""The dealer's one list of chips to move: a group of lines for each action, with the words for each."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from faro_table.game import commands as do
from faro_table.game import events as ev
from faro_table.game.history import Action
from faro_table.game.transfers import CASHIER, Pile, Transfer, piles, rack, stake, transfers
from faro_table.game.words import call_of_turn, place_in_words, steps_in_words

Kind = Literal["take", "pay", "stay"]
_ORDER: tuple[Kind, ...] = ("take", "pay", "stay")

_STAKE_VERBS = {("layout", "bank"): "take", ("bank", "rack"): "pay", ("layout", "rack"): "hand back"}
_STAKE_DETAILS: dict[str, tuple[Kind, str]] = {
    "take": ("take", "from the layout: "),
    "pay": ("pay", "to the rack, for "),
    "hand back": ("stay", "from the layout: "),
    "leave": ("stay", "on the layout: "),
}
"""A line's kind and detail, by the verb of the dealer's first step at that stake."""

_ROUTES: dict[tuple[str, str], tuple[Kind, str, str]] = {
    ("rack", "bank"): ("take", "take", "from the rack"),
    ("bank", "rack"): ("pay", "pay", "to the rack"),
    ("bank", "layout"): ("pay", "put back", "from the bank to the layout: {target}"),
    ("rack", "layout"): ("stay", "put back", "from the rack to the layout: {target}"),
    ("layout", "rack"): ("pay", "give", "to the rack, from the layout: {source}"),
    ("layout", "layout"): ("stay", "move", "on the layout: from {source} to {target}"),
    ("cashier", "rack"): ("pay", "give", "to the rack"),
    ("rack", "cashier"): ("take", "collect", "from the rack"),
}
"""The kind, verb and detail of any other transfer."""

_NAMES: dict[type[ev.Event], str] = {
    ev.Corrected: "Correction",
    ev.Voided: "Void",
    ev.Claimed: "Claim",
    ev.BoughtIn: "Buy-in",
    ev.GoodwillPaid: "Goodwill",
    ev.CashedOut: "Cash-out",
    ev.HandedBack: "Stakes going back",
}
"""An action is named after the first of these among its events."""


class MoveLine(NamedTuple):
    player: str
    kind: Kind
    words: str
    detail: str
    transfers: tuple[Transfer, ...]


def on_the_list(action: Action) -> bool:
    """Players move their own chips to place or change a bet, and New deal only carries the racks over."""
    if action.by_cashier:
        return False
    return isinstance(action.command, do.ClaimBet) or not isinstance(action.command, do.Wager | do.NewDeal)


def heading_of(action: Action) -> tuple[str, str]:
    """A short title for an action's lines, and a note to go with it."""
    if action.undone:
        return f"Undo: {heading_of(action.undone)[0].lower()}", "Only for chips that were already moved"
    kinds, deal = {type(event) for event in action.events}, action.after.deal
    if deal and ev.TurnSettled in kinds:
        return f"Turn {len(deal.turns)}", call_of_turn(deal, len(deal.turns))
    return next((name for kind, name in _NAMES.items() if kind in kinds), "Bet"), ""


def lines_of(action: Action) -> list[MoveLine]:
    """The chips that one action moves, takes before pays."""
    if action.before.players == action.after.players and isinstance(action.events[-1], ev.CardShown):
        return []  # half of all actions, and it must be quick
    if action.undone:
        moved = [each.reversed() for each in transfers(action.after, action.before, action.undone.events)]
    else:
        moved = transfers(action.before, action.after, action.events)
    lines = [
        *_stake_lines([each for each in moved if _own_stake(each)], action),
        *(_line(each, action) for each in _joined(each for each in moved if not _own_stake(each))),
    ]
    return _with_count(sorted(lines, key=_place_in_list), action.events)


def _own_stake(transfer: Transfer) -> Pile | None:
    """The stake that a transfer settles: it is taken, paid, or handed back to its owner."""
    source, target = transfer.source, transfer.target
    if source.at == "layout" and (target.at == "bank" or target == rack(source.player or "")):
        return source
    return transfer.won_by


def _stake_lines(moved: list[Transfer], action: Action) -> Iterator[MoveLine]:
    """A player's stakes share a line if each is treated in the same way and none is divided."""
    settled: dict[Pile, list[Transfer]] = {
        stake(outcome.bet.player, outcome.bet.place): []
        for event in action.events
        if isinstance(event, ev.TurnSettled)
        for outcome in event.outcomes
    }
    for transfer in moved:
        settled.setdefault(_own_stake(transfer) or transfer.source, []).append(transfer)
    was, now = (piles(state) if settled else {} for state in (action.before, action.after))

    shared: dict[object, dict[Pile, dict[str, int]]] = {}
    for pile, its in settled.items():
        steps = {_STAKE_VERBS[transfer.route]: transfer.chips for transfer in its}
        if left := min(was.get(pile, 0), now.get(pile, 0)):
            steps["leave"] = left
        divided = len(steps.keys() - {"pay"}) > 1
        if steps:
            shared.setdefault(pile if divided else (pile.player, *steps), {})[pile] = steps

    for stakes in shared.values():
        first, verbs = next(iter(stakes.items()))
        kind, detail = _STAKE_DETAILS[next(iter(verbs))]
        player = first.player or ""
        yield MoveLine(
            player,
            kind,
            steps_in_words({verb: sum(steps[verb] for steps in stakes.values()) for verb in verbs}),
            detail + ", ".join(_stake_in_words(pile, player) for pile in stakes),
            tuple(transfer for pile in stakes for transfer in settled[pile]),
        )


def _joined(moved: Iterable[Transfer]) -> Iterator[Transfer]:
    totals: dict[tuple[Pile, Pile], int] = {}
    for chips, source, target, _ in moved:
        totals[source, target] = totals.get((source, target), 0) + chips
    return (Transfer(chips, source, target) for (source, target), chips in totals.items())


def _line(transfer: Transfer, action: Action) -> MoveLine:
    chips, source, target, _ = transfer
    player = (target.player if target.at == "rack" else source.player or target.player) or ""
    kind, verb, detail = _ROUTES[transfer.route]
    detail = detail.format(source=_stake_in_words(source, player), target=_stake_in_words(target, player))
    seated = action.after.players.get(player)
    if seated is None and not action.undone:
        verb, detail = ("cash out", detail) if target == CASHIER else ("write off", "owed by the rack")
    elif seated and seated.rack < 0 and rack(player) in (source, target):
        detail += f"; the rack then owes {-seated.rack}"
    return MoveLine(player, kind, f"{verb} {chips}", detail, (transfer,))


def _place_in_list(line: MoveLine) -> tuple[bool, int]:
    """The sort key. A cash-out comes last, after the player's stakes have been handed back."""
    return any(transfer.target == CASHIER for transfer in line.transfers), _ORDER.index(line.kind)


def _with_count(lines: list[MoveLine], events: ev.Events) -> list[MoveLine]:
    """If a cash-out's counted chips differ from the record, add the difference to its line."""
    match events:
        case (*_, ev.CashedOut(player, chips, int(counted))) if counted != chips:
            last = lines.pop() if chips else MoveLine(player, "take", "cash out 0", "from the rack", ())
            gap = f"{chips - counted} short" if counted < chips else f"{counted - chips} over"
            detail = f"{last.detail}; {chips} on record, {counted} counted: {gap}"
            return [*lines, last._replace(detail=detail)]
    return lines


def _stake_in_words(pile: Pile, player: str) -> str:
    words = place_in_words(pile.place) if pile.place else ""
    return words if pile.player == player else f"{pile.player}’s bet on {words}"
