"""A game of faro in memory, in the table's own verbs."""

from collections.abc import Mapping
from typing import get_args, get_origin, get_type_hints

from faro_table.errors import FaroError, Malformed, Refused, check_type, quote
from faro_table.game import commands as do
from faro_table.game.apply import apply
from faro_table.game.bets import Outcome, Place
from faro_table.game.cards import Card, Rank
from faro_table.game.deal import Phase
from faro_table.game.decide import decide
from faro_table.game.events import Events
from faro_table.game.rules import Option, Rules
from faro_table.game.script import at_line, parse_script
from faro_table.game.spots import Call, parse_spot
from faro_table.game.state import Player, State

_FIELDS = {command: get_type_hints(command) for command in get_args(do.Command)}


class Game:
    """`Game("parlour", soda="hidden")`. A refused action raises `FaroError` and changes nothing."""

    def __init__(self, preset: str = "classic", **options: Option) -> None:
        self.state = State(Rules.of(preset, options))

    def act(self, command: do.Command) -> Events:
        events = decide(self.state, _checked(command))
        self.state = apply(self.state, events)
        return events

    def play(self, script: str) -> None:
        """Do whatever a deal script can say, stopping at the first refused line."""
        for line, command in parse_script(check_type(script, str, "script")):
            try:
                self.act(command)
            except FaroError as error:
                raise at_line(line, error) from None

    def buy_in(self, player: str, chips: int) -> None:
        self.act(do.BuyIn(player, chips))

    def cash_out(self, player: str) -> None:
        self.act(do.CashOut(player))

    def new_deal(self) -> None:
        self.act(do.NewDeal())

    def deal(self, *cards: Card | str) -> None:
        for card in cards:
            self.act(do.DealCard(Card.parse(str(card))))

    def bet(self, player: str, chips: int, spot: str, *, copper: bool = False) -> None:
        self.act(do.PlaceBet(player, chips, _place(spot, copper)))

    def take(self, player: str, spot: str, *, copper: bool = False) -> None:
        self.act(do.TakeBet(player, _place(spot, copper)))

    def call(self, player: str, chips: int, loser: str, winner: str) -> None:
        self.act(do.PlaceBet(player, chips, Place(Call(Rank.parse(loser), Rank.parse(winner)))))

    def undo(self) -> None:
        self.act(do.Undo())

    def settlement(self, turn: int | None = None) -> tuple[Outcome, ...]:
        """What a turn of the latest deal did to each bet. By default, the turn that settled last."""
        turns = self.state.deal.turns if self.state.deal else ()
        if turn is None:
            return turns[-1].outcomes if turns else ()
        if not 1 <= check_type(turn, int, "turn") <= len(turns):
            raise Refused(f"There is no turn {turn}: this deal has settled {len(turns)}.", "no_such_turn")
        return turns[turn - 1].outcomes

    @property
    def phase(self) -> Phase:
        return self.state.phase

    @property
    def bank(self) -> int:
        return self.state.bank

    @property
    def players(self) -> Mapping[str, Player]:
        return self.state.players

    @property
    def tab(self) -> dict[str, str]:
        tab = self.state.deal.tab if self.state.deal else dict.fromkeys(Rank, "")
        return {str(rank): fates for rank, fates in tab.items()}


def _place(spot: str, copper: bool) -> Place:
    return Place(parse_spot(check_type(spot, str, "spot")), check_type(copper, bool, "copper"))


def _checked(command: do.Command) -> do.Command:
    if type(command) not in _FIELDS:
        raise Malformed(f"{quote(command)} is not a command. Give a line of a deal script to `play`.")
    for name, kind in _FIELDS[type(command)].items():
        check_type(getattr(command, name), get_origin(kind) if get_origin(kind) is tuple else kind, name)
    return command
