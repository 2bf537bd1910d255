"""What the dealer's screen shows. Each part is worked out only if he looks at it, to shorten a long run."""

from faro_table.game.deal import Deal
from faro_table.game.history import Action
from faro_table.game.spots import parse_spot
from faro_table.table.snapshot import Snapshot
from tools.simulation.chips import Chips, Json, Stake


class Screen:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._state = state = snapshot.public.state
        self._deal = deal = state.deal or Deal(0, state.rules)
        self.phase: str = state.phase.value
        self.cards, self.voided, self.corrections = deal.shown, deal.voided, deal.corrections
        self.hold = snapshot.dealer.hold
        self.question = snapshot.dealer.question
        self.notices = snapshot.dealer.notices
        self.bets_open = self.phase == "loser" and not self.hold

    @property
    def ranks(self) -> list[str | None]:
        return [str(card.rank) if card else None for card in self.cards]

    @property
    def rules(self) -> Json:
        return self._state.rules_in_force.options

    @property
    def calls(self) -> list[str]:
        return [str(call) for call in self._deal.calls]

    @property
    def barred(self) -> set[Stake]:
        return {(bet.player, str(bet.place.spot), bet.place.copper) for bet in self._state.bets if bet.barred}

    @property
    def chips(self) -> Chips:
        chips = Chips()
        for name, player in self._state.players.items():
            chips.racks[name] = player.rack
            for bet in player.bets:
                chips.stakes[name, str(bet.place.spot), bet.place.copper] = bet.chips
        return chips

    @property
    def everything(self) -> object:
        """All but the seal, which is a hash over the wall clock and so differs from run to run."""
        return self.snapshot.public.view | {"seal": None}, self.snapshot.desk

    def is_dead(self, stake: Stake) -> bool:
        return self._deal.is_dead(parse_spot(stake[1]))

    @property
    def to_move(self) -> list[Action]:
        """The actions whose lists are on the screen and not marked as done, oldest first."""
        public = self.snapshot.public
        lists = () if public.in_doubt else public.lists.unsure + public.lists.due
        return sorted(lists, key=lambda action: action.seq)
