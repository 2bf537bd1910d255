"""What the table remembers of each player's betting, so that the dealer need not enter it again."""

from dataclasses import dataclass, replace

from faro_table.game.bets import Bet
from faro_table.game.deal import Deal
from faro_table.game.spots import Call


@dataclass(frozen=True, slots=True)
class Habit:
    """It lasts until the player cashes out, and decides nothing in the game."""

    player: str
    stake: int
    """The size of the bet that they last put chips on. Calls do not count."""
    opening: tuple[Bet, ...] = ()
    """Their first bets of the deal before."""

    def after(self, deal: Deal | None) -> "Habit":
        """For the next deal. A deal that was voided before its first turn changes nothing."""
        if deal is None or not deal.turns:
            return self
        each_turn = (
            tuple(bet for bet in turn.stood if bet.player == self.player and is_habitual(bet))
            for turn in deal.turns
        )
        return replace(self, opening=next(filter(None, each_turn), ()))


def is_habitual(bet: Bet) -> bool:
    return not isinstance(bet.place.spot, Call)
