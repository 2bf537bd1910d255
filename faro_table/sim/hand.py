"""A simulated dealer's hand: it draws a mock shoe's cards from a box, in step with the table's record."""

from threading import Event, Lock

from faro_table.devices.shoe import Shoe
from faro_table.errors import FaroError
from faro_table.files import read_text
from faro_table.game.cards import Card
from faro_table.game.deal import Deal
from faro_table.game.script import MAX_SCRIPT
from faro_table.language.text import Text
from faro_table.shoe.mock import MockShoe
from faro_table.shoe.settings import ShoeSettings
from faro_table.shoe.source import Lookout, Read
from faro_table.sim.box import Box
from faro_table.table.snapshot import Snapshot
from faro_table.table.table import Table

TURN_SECONDS = 3.0
READ_WAIT_SECONDS = 8.0


class SimulatedHand:
    def __init__(self, table: Table, box: Box, decks: MockShoe) -> None:
        self._table = table
        self._box = box
        self._order = _Order(decks, table.state.deal)
        self._in_box: list[Card] = []
        self._burnt: Card | None = None
        """The card that the table took for the soda, after a tap on Burn."""
        self._drawing = Lock()
        self._changed = Event()
        table.watch(lambda _: self._changed.set())

    def next_card(self) -> Card | None:
        deal = self._table.state.deal
        if deal is None or deal.over or not (cards := self._undealt(deal)):
            return None
        return cards[-1] if deal.soda_to_name else cards[0]

    def draw(self) -> None:
        """Draw one card, and wait until the table has made something of it."""
        with self._drawing:
            before = self._table.snapshot
            deal = before.public.state.deal
            if deal is None or deal.over or before.desk["hold"] or not (cards := self._undealt(deal)):
                return
            if cards != self._in_box:  # a new deal, or someone has dealt or undone a card by hand
                self._box.load(cards)
            self._in_box = cards[1:]
            self._box.draw()
            while _cards_and_doubts(self._table.snapshot) == _cards_and_doubts(before):
                if not self._changed.wait(READ_WAIT_SECONDS):
                    break
                self._changed.clear()
            hold = self._table.snapshot.desk["hold"]
            if deal.cards == (None,) and self._table.state.deal is deal and (not hold or hold["confirm"]):
                self._burnt = self._burnt or cards[0]

    def pause(self) -> float:
        return _pause(self._table.state.deal, TURN_SECONDS)

    def _undealt(self, deal: Deal) -> list[Card]:
        """A burnt soda goes last, where no turn reaches it."""
        if deal.cards[:1] != (None,):
            self._burnt = None
        return sorted(self._order.undealt(deal), key=lambda card: card == self._burnt)


class SelfDealingShoe(Shoe):
    """The shoe of `shoe.type = "mock"`. It deals by itself each deal that the dealer begins."""

    def __init__(self, decks: MockShoe, turn_seconds: float = TURN_SECONDS) -> None:
        self._decks = decks
        self._turn_seconds = turn_seconds
        self._order: _Order | None = None
        self._live: Deal | None = None
        """The deal, while it is waiting for a card."""

    @classmethod
    def of(cls, settings: ShoeSettings) -> "SelfDealingShoe":
        if settings.script is None:
            return cls(MockShoe(settings.seed), settings.pace)
        text = read_text(settings.script, MAX_SCRIPT)
        try:
            return cls(MockShoe.from_script(text, settings.seed), settings.pace)
        except FaroError as error:
            raise type(error)(f"{settings.script.name}: {error.message}", error.code) from None

    def run(self, lookout: Lookout, stop: Event) -> None:
        lookout.health("shoe", True, Text("The mock shoe is ready."))
        while not stop.wait(_pause(self._live, self._turn_seconds) if self._live else 0.25):
            if self._order and (deal := self._live) and (cards := self._order.undealt(deal)):
                lookout.see(Read(cards[0], certain=True))  # so it is never taken for a burnt soda

    def on_snapshot(self, now: Snapshot) -> None:
        super().on_snapshot(now)
        state, held = now.public.state, now.public.frame.held
        self._order = self._order or _Order(self._decks, state.deal)
        self._live = state.deal if state.dealing and not held else None


class _Order:
    """Which of a mock shoe's cards come next. Its first deck is for the live deal, or else the next one."""

    def __init__(self, decks: MockShoe, deal: Deal | None) -> None:
        self._decks = decks
        self._deals_before = deal.number - (not deal.over) if deal else 0

    def undealt(self, deal: Deal) -> list[Card]:
        cards = self._decks.deck(max(1, deal.number - self._deals_before))
        for dealt in sorted(filter(None, deal.cards), key=lambda card: card.suit is None):
            alike = [card for card in cards if card.rank == dealt.rank]
            if alike:
                cards.remove(dealt if dealt in alike else alike[0])
        return cards


def _cards_and_doubts(snapshot: Snapshot) -> object:
    deal = snapshot.public.state.deal
    return deal and (deal.number, deal.cards, deal.over), snapshot.desk["hold"], snapshot.desk["question"]


def _pause(deal: Deal | None, turn_seconds: float) -> float:
    """Seconds until the next card: a winner comes soon after its loser."""
    return turn_seconds * (0.25 if deal and (deal.locked or not deal.cards) else 0.75)
