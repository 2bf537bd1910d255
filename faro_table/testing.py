"""A real table for another program's tests. Its shoe deals the cards that the test names."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import Any

from faro_table.app.running import App, running_table
from faro_table.config import Config
from faro_table.devices.factory import Rig
from faro_table.devices.shoe import Shoe
from faro_table.errors import FaroError, Refused, Unavailable, check_type
from faro_table.game.apply import apply
from faro_table.game.cards import Card
from faro_table.game.commands import DealCard
from faro_table.game.decide import decide
from faro_table.game.script import at_line, parse_script
from faro_table.journal.folder import DataFolder
from faro_table.recorder.playback import play_back as play_back
from faro_table.shoe.mock import as_card
from faro_table.shoe.settings import ShoeSettings
from faro_table.shoe.source import Lookout, Read, Verdict

START_SECONDS = 30.0


class _ShoeOnRequest(Shoe):
    """A shoe that reads a card when it is told to, on the caller's thread."""

    _lookout: Lookout

    def __init__(self) -> None:
        self.started = Event()

    def run(self, lookout: Lookout, stop: Event) -> None:
        self._lookout = lookout
        lookout.health("shoe", True, "The mock shoe is ready.")
        self.started.set()
        stop.wait()

    def read(self, card: Card) -> Verdict:
        return self._lookout.see(Read(card))


class MockTable:
    """What the `faro_table` fixture gives. Whatever the table refuses raises `FaroError`."""

    def __init__(self, app: App, shoe: _ShoeOnRequest) -> None:
        self.url = f"http://{app.host}:{app.port}"
        self.pin = app.site.access.pin
        """The dealer's PIN, for `POST /api/login`."""
        self._table = app.table
        self._shoe = shoe

    @property
    def state(self) -> dict[str, Any]:
        """The same object as `GET /api/state`."""
        state: dict[str, Any] = json.loads(self._table.snapshot.public.json)
        return state

    def play(self, script: str) -> None:
        """Do what a deal script says, as the dealer, stopping at the first refused line."""
        for line, command in parse_script(check_type(script, str, "script")):
            try:
                if isinstance(command, DealCard):
                    self.deal(command.card)
                else:
                    self._table.submit(command)
            except FaroError as error:
                raise at_line(line, error) from None

    def deal(self, *cards: Card | str) -> None:
        """Pass cards through the shoe, and return when they are on record.

        If the rules would refuse one of them, none is dealt.
        """
        commands = [DealCard(as_card(card)) for card in cards]
        self._check(commands)
        for command in commands:
            if self._shoe.read(command.card) is not Verdict.DEALT:
                # The table took it for a second read of the card before. The test says it is a new card.
                self._table.submit(command)

    def _check(self, commands: list[DealCard]) -> None:
        """Raise if the rules would refuse a card. The table itself would only hold or show a notice."""
        now = self._table.snapshot.public
        if now.frame.held:
            raise Refused("The table is held. Name or dismiss the waiting card first.", "held")
        state = now.state
        for command in commands:
            state = apply(state, decide(state, command))


@contextmanager
def mock_table() -> Iterator[MockTable]:
    """Serve a new table on a free loopback port. Its data is thrown away afterwards."""
    shoe = _ShoeOnRequest()
    config = Config(shoe=ShoeSettings(type="mock")).listening_on("127.0.0.1", 0)
    with (
        TemporaryDirectory(prefix="faro-test-", ignore_cleanup_errors=True) as data,
        running_table(config, DataFolder(Path(data)), Rig(shoe)) as app,
    ):
        if not shoe.started.wait(START_SECONDS):
            raise Unavailable("The mock shoe did not start. The log says why.")
        yield MockTable(app, shoe)
