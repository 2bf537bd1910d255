"""What can be asked of the table beyond the game itself, and who asks."""

from dataclasses import dataclass

from faro_table.game.commands import Command


@dataclass(frozen=True, slots=True)
class Dismiss:
    """End a hold without adding a card: none was drawn, or it is on record already."""


@dataclass(frozen=True, slots=True)
class Confirm:
    """After a restart: the card on record is the one that is showing."""


@dataclass(frozen=True, slots=True)
class Withdraw:
    """Sent with the id of an unanswered order. Succeeds if the order was done, and otherwise cancels it."""


@dataclass(frozen=True, slots=True)
class Seat:
    """A buy-in that is refused if somebody of that name is seated."""

    player: str
    chips: int
    rename: bool = False
    """It is a new guest: if an earlier one had the name, the table chooses another."""


@dataclass(frozen=True, slots=True)
class BetAgain:
    """Place what the dealer's screen offers to bet again, for one player or for all."""

    player: str | None = None


@dataclass(frozen=True, slots=True)
class Admit:
    """Give a waiting phone a seat: that of a seated player, or a new one with a buy-in."""

    request: str
    chips: int
    player: str | None = None
    """Left out: the name that the phone asked for."""
    rename: bool = False
    """Always a new seat: if the name is taken, the table chooses another."""
    handover: str | None = None
    """The rack that the player brings from another table. It takes the place of `chips`."""


@dataclass(frozen=True, slots=True)
class Leave:
    """Give up a seat, and take the rack along to another of the hall's tables."""

    player: str


@dataclass(frozen=True, slots=True)
class Decline:
    request: str


@dataclass(frozen=True, slots=True)
class Revoke:
    """The player keeps their chips, and the dealer enters their bets again."""

    player: str


@dataclass(frozen=True, slots=True)
class AllowPhones:
    allowed: bool


PhoneOrder = Admit | Leave | Decline | Revoke | AllowPhones
Order = Command | Dismiss | Confirm | Withdraw | Seat | BetAgain | PhoneOrder


@dataclass(frozen=True, slots=True)
class Sender:
    who: str = "dealer"
    id: str | None = None
    """A repeated id succeeds and does nothing."""
    seen: int | None = None
    """The `seq` on the sender's screen. If a card has shown since, the order is refused."""
    token: str | None = None
    """A phone's token. It then acts as its own player, and for nobody else."""
