"""The hall as one table's pages see it. It outlasts any one connection, and a table alone has one too."""

import json
import time
from collections.abc import Callable, Mapping
from concurrent.futures import wait
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from threading import Event

from faro_table.errors import Refused, Unavailable
from faro_table.game.book.commands import BookCommand
from faro_table.game.book.standings import Others
from faro_table.game.commands import NewEvening
from faro_table.hall.broker import Broker
from faro_table.hall.exchange import Exchange
from faro_table.hall.link import MqttLink
from faro_table.hall.memory import remembered
from faro_table.hall.outlook import Member, Outlook
from faro_table.hall.settings import LOOPBACK, MIN_PASSWORD_LENGTH, Address, HallSettings
from faro_table.language.text import Text, joined
from faro_table.shoe.source import Lookout
from faro_table.table.orders import DEALER, Order, Sender, Withdraw
from faro_table.table.snapshot import Snapshot
from faro_table.table.table import Table

HALL = "hall"
"""The device's name."""
STEP_SECONDS = 0.1
LIST_SECONDS = 5.0
"""The guests are added up this often, so that a screen waits only for those who have changed since."""


class Hall:
    """Any thread may call."""

    def __init__(self, table: Table, folder: Path, web_host: str, web_port: Callable[[], int]) -> None:
        self._table, self._folder, self._web_host, self._web_port = table, folder, web_host, web_port
        self.broker_port = 0
        """Of the broker that this table runs, while it does."""
        self.status: Callable[[], Mapping[str, object]] = dict
        """A little JSON for the other tables. It is asked for at each step, so it must be quick."""
        self._name, self._settings = "", HallSettings()
        self._exchange: Exchange | None = None
        self._link: MqttLink | None = None
        self._own_brokers: set[Address] = set()
        self._wake, self._seated = Event(), 0
        table.watch(self._on_snapshot)

    def use(self, name: str, settings: HallSettings) -> None:
        """When this returns, the table has the hall as it was last known."""
        self._name, self._settings = name, settings
        if settings.in_hall:
            self._exchange = self._exchange or Exchange(self._table, self._folder, lambda: self._name)
        elif exchange := self._exchange:
            self._exchange = None
            exchange.leave()

    @property
    def members(self) -> list[Member]:
        if exchange := self._exchange:
            return [self._reachable(member) for member in exchange.outlook.members]
        return [Member(self._table.life, self._name, True, True, True, "", json.dumps(self.status()))]

    @property
    def strangers(self) -> list[Member]:
        """The tables that are in touch, but at another evening."""
        return [*map(self._reachable, exchange.outlook.strangers)] if (exchange := self._exchange) else []

    @property
    def joinable(self) -> list[str]:
        """The ids of the strangers whose evening this table can join."""
        return (
            [other.life.table for other in exchange.outlook.joinable] if (exchange := self._exchange) else []
        )

    @property
    def connected(self) -> bool:
        return bool((link := self._link) and link.connection)

    @property
    def out_of_touch(self) -> list[str]:
        members = exchange.outlook.members if (exchange := self._exchange) else ()
        return [member.name for member in members if member.awaited]

    @property
    def troubles(self) -> list[str]:
        return exchange.outlook.troubles if (exchange := self._exchange) else []

    @property
    def head_fault(self) -> str | None:
        return exchange.outlook.head_fault if (exchange := self._exchange) else None

    @property
    def doubts_to_check(self) -> list[str]:
        return exchange.doubts_to_check if (exchange := self._exchange) else []

    @property
    def stood_down(self) -> bool:
        return bool((exchange := self._exchange) and exchange.outlook.stood_down)

    def save(self) -> None:
        """Write the other tables' play to the data folder now. Otherwise that may wait some seconds."""
        if exchange := self._exchange:
            exchange.save()

    def others_at(self, evening: str, first_row: int) -> Others | None:
        """For papers: the rest of the hall in the evening that begins at that row of the journal."""
        standings = self._table.standings
        if evening and evening == standings.book.evening:
            return standings.others
        return remembered(self._folder, evening, first_row)

    def submit(self, order: Order, sender: Sender = DEALER) -> Snapshot:
        """Carry out any order. One that writes in the book goes to the head table, which may take seconds."""
        exchange = None if sender.token else self._exchange
        if exchange and isinstance(order, Withdraw):
            exchange.withdraw(sender)
        elif exchange and isinstance(order, BookCommand | NewEvening):
            done = exchange.send(order, sender)
            self._wake.set()
            while not wait([done], 0.5).done:
                exchange.run_errands()  # The hall's device may have stopped.
            done.result()
        else:
            return self._table.submit(order, sender)
        return self._table.snapshot

    def publish(self, topic: str, payload: bytes) -> None:
        """Send on `faro/ID/topic`. It never waits: with no broker in reach, the message is dropped."""
        if link := self._link:
            link.publish(topic, payload)

    def attend(self, settings: HallSettings, lookout: Lookout, stop: Event) -> None:
        """The work of the hall's device."""
        exchange, told, list_at = self.exchange, None, 0.0
        try:
            with self._broker(settings) as broker:
                if broker:
                    self.broker_port = broker.port
                    settings = settings.model_copy(update={"broker": broker.address})
                with MqttLink(
                    settings, exchange.key, exchange.will, self._wake.set, self._own_brokers
                ) as link:
                    self._link = link
                    while not stop.is_set():
                        self._wake.wait(STEP_SECONDS)
                        self._wake.clear()
                        if broker and not broker.running:
                            raise Unavailable(Text("The broker has stopped, and will be started again."))
                        exchange.address, exchange.status = self._address(link), json.dumps(self.status())
                        exchange.step(link)
                        if time.monotonic() >= list_at:
                            _, list_at = self._table.standings.roster, time.monotonic() + LIST_SECONDS
                        health = self._health(exchange.outlook)
                        if (link.connection or link.fault) and told != health:
                            lookout.health(HALL, *(told := health))
        finally:
            self.broker_port = 0
            exchange.save()
            exchange.note_link(None, Text("This table is not connected to the hall."))

    def _on_snapshot(self, snapshot: Snapshot) -> None:
        """A guest who leaves may be at another table in a moment. Other changes wait for the next step."""
        if self._seated != (seated := len(snapshot.public.state.players)):
            self._seated = seated
            self._wake.set()

    @property
    def exchange(self) -> Exchange:
        """For the organiser's taps."""
        if exchange := self._exchange:
            return exchange
        raise Refused("This table is not in a hall. Give it the hall’s address in Settings.", "alone")

    def _broker(self, settings: HallSettings) -> AbstractContextManager[Broker | None]:
        if not settings.serve:
            return nullcontext()
        if len(settings.password or "") < MIN_PASSWORD_LENGTH:
            raise Unavailable(
                Text(
                    "The broker needs a password of {count} or more characters. Choose one in Settings.",
                    count=MIN_PASSWORD_LENGTH,
                )
            )
        _, port = settings.address
        return Broker(settings.password, self._web_host, (port, port + 1))

    def _address(self, link: MqttLink) -> str:
        host = f"[{link.own_host}]" if ":" in link.own_host else link.own_host
        return f"http://{host}:{self._web_port()}" if host and self._web_port() else ""

    def _reachable(self, member: Member) -> Member:
        """A table that gives its address as this computer's own is on the same computer as the broker."""
        if self._settings.serve or member.here:
            return member
        host = self._settings.address[0]
        return member._replace(address=member.address.replace(f"//{LOOPBACK}:", f"//{host}:"))

    def _health(self, outlook: Outlook) -> tuple[bool, str]:
        if troubles := outlook.troubles:
            return False, joined(troubles[:2])
        if silent := self.out_of_touch:
            return True, Text("In touch with the broker. Out of touch: {tables}.", tables=", ".join(silent))
        count = len(outlook.members)
        return True, Text("In touch with the broker. Tables at this event: {count}.", count=count)
