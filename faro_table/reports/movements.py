"""Each time that a player gained or lost chips, as it was paid at the table."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from faro_table.game import events as ev
from faro_table.game.bets import Place
from faro_table.game.cards import Card
from faro_table.game.guests.events import Counted
from faro_table.reports.evenings import PlayedAction


@dataclass(frozen=True, slots=True)
class Movement:
    row: int
    deal: int
    turn: int
    """The turns settled by then."""
    player: str
    what: str
    """A bet's result, or `buy-in`, `cash-out`, `goodwill`, `claim`, `correction` or `count`."""
    chips: int
    """The change in what the player has, in the rack and on the layout together."""
    place: Place | None = None
    stake: int | None = None
    cards: tuple[Card, Card] | None = None
    """The loser and the winner on which a bet was paid."""
    counted: int | None = None
    note: str = ""


def movements(step: PlayedAction) -> Iterator[Movement]:
    deal = step.after.deal
    moved = partial(Movement, step.entry.seq, deal.number if deal else 0, len(deal.turns) if deal else 0)
    for event in step.events:
        match event:
            case ev.BoughtIn(player, chips):
                yield moved(player, "buy-in", chips)
            case ev.CashedOut(player, chips, counted):
                yield moved(player, "cash-out", -chips, counted=counted)
            case Counted(_, guest, counted):
                yield moved(guest, "count", 0, counted=counted, note="withdrawn" if counted is None else "")
            case ev.GoodwillPaid(player, chips, reason):
                yield moved(player, "goodwill", chips, note=reason)
            case ev.Claimed(player, owner, place, chips):
                yield moved(owner, "claim", -chips, place, chips, note=f"to {player}")
                yield moved(player, "claim", chips, place, chips, note=f"from {owner}")
            case ev.Corrected(differences=differences, settled=True):
                yield from (moved(player, "correction", chips) for player, chips in differences)
            case ev.TurnSettled(outcomes) if deal:
                cards = deal.pair(len(deal.turns))
                for each in outcomes:
                    bet = each.bet
                    yield moved(bet.player, each.result.value, each.gain, bet.place, bet.chips, cards)
