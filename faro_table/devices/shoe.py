"""What all shoes have in common: following the deals, lending themselves to deck tasks, and being tried."""

import time
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from faro_table.decks.reader_tasks import CodeRouter
from faro_table.decks.tasks import TaskSlot
from faro_table.devices.contract import OPENING_SECONDS, Device, Finding, Grade, Helper, Witness
from faro_table.game.state import State
from faro_table.shoe.source import Doubt, Lookout, Read, Seen, Verdict
from faro_table.table.snapshot import Snapshot

ASKED_SECONDS = 30


class Shoe(Device):
    """A device that reads cards. Its `run` calls `lookout.see` for each one."""

    title = "Shoe"
    """The shoe's name in `doctor` and in Settings."""
    remedy = "Check the shoe, and its settings."
    """What `doctor` advises when the shoe is there but names no card."""
    has_camera = False
    router: CodeRouter
    """Set by a shoe that reads codes. Any other shoe is given one that can only import and list decks."""
    learnt: dict[str, Any] | None = None
    """Keys of `[shoe]` that the shoe has found out, and already works by. The table stores them."""
    _game: State | None = None

    @cached_property
    def tasks(self) -> TaskSlot[Any]:
        """Set by a shoe that can enrol or learn a deck."""
        return TaskSlot()

    @cached_property
    def trial(self) -> "ShoeTrial":
        return ShoeTrial()

    def new_deal(self) -> None:
        """The dealer has begun a deal. This must not wait."""

    def take_back_deal(self) -> None:
        """The dealer has undone New deal. This must not wait."""

    def on_snapshot(self, now: Snapshot) -> None:
        before, game = self._game, now.public.state
        self._game = game
        self.trial.follow(game)
        self.tasks.follow(game.dealing)
        if before is None or _deal_number(before) == _deal_number(game):
            return
        # New deal changed the number if a deal is live. Otherwise an undo or a new evening changed it.
        if game.dealing:
            self.new_deal()
        elif before.dealing:
            self.take_back_deal()

    def join(self, table: Lookout) -> Lookout:
        self.tasks.restore()
        self.trial.table = table
        return self.trial

    def check(self, helper: Helper | None) -> Iterator[Finding]:
        witness = Witness()
        with witness.watching(self):
            if asked := witness.wait_for(lambda: witness.ok, OPENING_SECONDS) and helper:
                asked.tell("Deal one card from the shoe.")
                witness.wait_for(lambda: witness.seen, asked.wait_seconds)
        match witness.seen if asked else []:
            case [Read(card), *_]:
                yield Finding(self.title, Grade.OK, f"It read the {card.words}.")
            case [Doubt(reason), *_]:
                yield Finding(self.title, Grade.FAILED, f"{reason} {self.remedy}")
            case _ if asked and witness.ok:
                said = witness.notices[-1] if witness.notices else "It is there, but read no card."
                yield Finding(self.title, Grade.FAILED, f"{said} {self.remedy}")
            case _:
                yield witness.finding(self.title)


def _deal_number(game: State) -> int | None:
    return game.deal.number if game.deal else None


class ShoeTrial:
    """Stands between a shoe and the table, and tells Settings what the shoe read between deals.

    A card that is read between deals may be the next soda. So where the soda is hidden, the trial names
    only the one card that follows `ask`.
    """

    table: Lookout

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.said = ""
        """What the shoe last said between deals. The next deal clears it."""
        self.count = 0
        self.must_ask = True
        self._clock = clock
        self._dealing = True
        self._asked_until = 0.0

    @property
    def asked(self) -> bool:
        return self._clock() < self._asked_until

    def ask(self) -> None:
        self.said, self._asked_until = "", self._clock() + ASKED_SECONDS

    def follow(self, game: State) -> None:
        hidden = game.rules_in_force.soda == "hidden"
        if game.dealing or hidden != self.must_ask:
            self.said, self._asked_until = "", 0
        self._dealing, self.must_ask = game.dealing, hidden

    def see(self, seen: Seen) -> Verdict:
        may_name = self.asked or not self.must_ask
        if isinstance(seen, Doubt):
            self._show(seen.reason if may_name else "A card was not named.")
        elif isinstance(seen, Read) and may_name:
            self._asked_until = 0
            self._show(f"It read the {seen.card.words}.")
        return self.table.see(seen)

    def notice(self, message: str) -> None:
        self._show(message)
        self.table.notice(message)

    def health(self, device: str, ok: bool, message: str) -> None:
        self.table.health(device, ok, message)

    def _show(self, words: str) -> None:
        if not self._dealing:
            self.said, self.count = words, self.count + 1
