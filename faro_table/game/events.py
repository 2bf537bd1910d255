"""What happened. Events hold outcomes, so that a later change to the rules never changes a stored evening.

They and the classes inside them are the journal's format, which tests/journal/test_stored_names.py pins.
A class or field may be added, with a default, but never renamed.
"""

from dataclasses import dataclass, field

from faro_table.game.bets import Bet, Outcome, Place
from faro_table.game.cards import Card
from faro_table.game.deal import Cards, Turn
from faro_table.game.guests.events import CashierEvent
from faro_table.game.guests.stamps import NEVER, Stamp
from faro_table.game.rules import Rules
from faro_table.game.state import Habit, Player


@dataclass(frozen=True, slots=True)
class EveningBegun:
    name: str
    rules: Rules


@dataclass(frozen=True, slots=True)
class RulesChosen:
    rules: Rules


@dataclass(frozen=True, slots=True)
class Seated:
    player: str
    seat: int


@dataclass(frozen=True, slots=True)
class BoughtIn:
    player: str
    chips: int
    heard: Stamp = NEVER
    """The latest stamp that the table had received from the hall's other tables."""
    counts_heard: int | None = None
    """How many counts under this name the table knew of. None for a table in no hall, which knows of all."""
    nameless: bool = False


@dataclass(frozen=True, slots=True)
class CashedOut:
    player: str
    chips: int
    counted: int | None = None
    heard: Stamp = NEVER
    counts_heard: int | None = None


@dataclass(frozen=True, slots=True)
class GoodwillPaid:
    player: str
    chips: int
    reason: str


@dataclass(frozen=True, slots=True)
class DealBegun:
    """Carries the whole state forward, so that a restart need read only the latest deal."""

    number: int
    rules: Rules
    players: tuple[Player, ...]
    bank: int
    bought: int
    cashed: int
    habits: tuple[Habit, ...] = field(default=(), compare=False)
    """They are not compared, because a journal may lack them and they decide nothing in the game."""


@dataclass(frozen=True, slots=True)
class CardShown:
    card: Card | None
    """None is a soda burnt unread."""


@dataclass(frozen=True, slots=True)
class SodaNamed:
    card: Card


@dataclass(frozen=True, slots=True)
class TurnSettled:
    outcomes: tuple[Outcome, ...]


@dataclass(frozen=True, slots=True)
class HandedBack:
    outcomes: tuple[Outcome, ...]


@dataclass(frozen=True, slots=True)
class Voided:
    pass


@dataclass(frozen=True, slots=True)
class Staked:
    """A bet's new state, with 0 chips if it was taken down. The difference goes to or from the rack."""

    bet: Bet


@dataclass(frozen=True, slots=True)
class Claimed:
    player: str
    owner: str
    place: Place
    chips: int


@dataclass(frozen=True, slots=True)
class Corrected:
    """The record has changed. If `settled`, each difference goes to a rack. `Staked` events may follow."""

    cards: Cards
    turns: tuple[tuple[int, Turn], ...]
    """The turns that are new or changed, each with its number."""
    differences: tuple[tuple[str, int], ...]
    """What the corrected cards would have given each player, less what they got."""
    settled: bool
    reopened: tuple[Bet, ...] = ()
    claims: tuple[int, ...] = ()
    """The new value in chips of each claim of a dead bet, if settled. `differences` includes the change."""


@dataclass(frozen=True, slots=True)
class Undone:
    opening: bool = False
    """Whether it takes back the beginning of a deal."""


Event = (
    EveningBegun
    | RulesChosen
    | Seated
    | BoughtIn
    | CashedOut
    | GoodwillPaid
    | DealBegun
    | CardShown
    | SodaNamed
    | TurnSettled
    | HandedBack
    | Voided
    | Staked
    | Claimed
    | Corrected
    | Undone
    | CashierEvent
)
Events = tuple[Event, ...]
"""All the events of one action."""
