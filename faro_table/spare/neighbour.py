"""What a table does for its hall so that a spare can take any table's place.

It answers calls, keeps the backups of two other tables, and follows the broker when that moves to another Pi.
A hall with no password gets none of this, because nothing would then tell its tables from a stranger.
"""

import logging
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from ipaddress import ip_address
from threading import Event, Lock, Thread

from faro_table.config import Config
from faro_table.errors import FaroError
from faro_table.game.book.play import age_order
from faro_table.hall.hall import Hall
from faro_table.hall.outlook import Member
from faro_table.journal.folder import DataFolder
from faro_table.language.text import Text
from faro_table.spare import copies, finding
from faro_table.spare.greetings import BACKUP_PATH, Greeting, greet, greet_all
from faro_table.spare.peers import Peer
from faro_table.table.table import Table

COPIES = "copies"
"""The name under which the dealer is told of a backup that cannot be kept."""
KEEPERS = 2
"""How many tables keep each table's backup. If every table kept them all, they would fill the Wi-Fi."""
ROUND_SECONDS = 3.0
PATIENCE_SECONDS = 30.0
"""A table that has just died still seems to be in touch, so a failed copy is told only after this long."""

log = logging.getLogger(__name__)


@dataclass(eq=False)
class Neighbour:
    table: Table
    hall: Hall
    folder: DataFolder
    config: Callable[[], Config]
    change_settings: Callable[[Mapping[str, object]], None]
    host: str
    port: int
    """With `host`, where the table serves its pages."""
    _stop: Event = field(default_factory=Event)
    _changing: Lock = field(default_factory=Lock)
    _copied: dict[str, copies.Kept] = field(default_factory=dict)
    """The backup that was last copied from each table, by its id."""
    _well_at: float = field(default_factory=time.monotonic)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Its threads may be waiting for the network, so nobody waits for them. They change nothing later."""
        Thread(target=self._repeat, args=[self._answer_calls, 0.5], name="calls", daemon=True).start()
        Thread(
            target=self._repeat, args=[self._do_round, ROUND_SECONDS], name="neighbour", daemon=True
        ).start()
        try:
            yield
        finally:
            with self._changing:
                self._stop.set()

    def greeting(self, reached_at: str) -> Greeting:
        """`reached_at` is this table's own IP address, as the caller's connection has it."""
        settings, members = self.config().hall, self.hall.members
        host, port = settings.address
        if settings.serve or _is_loopback(host):
            host, port = reached_at, self.hall.broker_port or port
        return Greeting(
            table=self.table.life.table,
            life=age_order(self.table.life),
            name=self.config().table.name,
            evening=self.table.state.book.evening,
            runs_broker=bool(self.hall.broker_port),
            broker=f"[{host}]:{port}" if ":" in host else f"{host}:{port}",
            username=None if settings.serve else settings.username,
            in_touch=sum(member.online and not member.here for member in members),
            others=[member.address for member in members if member.address and not member.here],
            backups=copies.offered(self.folder),
        )

    @property
    def password(self) -> str | None:
        settings = self.config().hall
        return settings.password if settings.in_hall and not self._stop.is_set() else None

    def _repeat(self, work: Callable[[], None], seconds: float) -> None:
        while not self._stop.wait(seconds):
            try:
                work()
            except Exception:
                log.exception("The work for the hall's spares failed")

    def _answer_calls(self) -> None:
        if self.password:
            with suppress(OSError):
                finding.answer_calls(self.host, self._sign)

    def _sign(self) -> finding.Sign | None:
        if not self.password:
            return None
        book = self.table.state.book
        return finding.Sign(
            table=self.table.life.table,
            name=self.config().table.name,
            evening=book.evening,
            evening_name=book.face.name,
            port=self.port,
            runs_broker=bool(self.hall.broker_port),
        )

    def _do_round(self) -> None:
        password = self.password
        if password and self._may_move():
            with suppress(FaroError):  # it is tried again in the next round
                self._follow_broker(password)
        fault = password and self._keep_copies(password)
        if not fault:
            self._well_at = time.monotonic()
        with self._changing:
            if self._stop.is_set():
                return
            if fault and time.monotonic() - self._well_at > PATIENCE_SECONDS:
                self.table.health(COPIES, False, fault)
            elif not fault and COPIES in self.table.snapshot.desk["devices"]:
                self.table.forget(COPIES)

    def _keep_copies(self, password: str) -> Text | None:
        """Each table keeps those that follow it in the order of their ids. Says why if it cannot."""
        in_touch = sorted(
            (member for member in self.hall.members if member.online), key=lambda member: member.id
        )
        own = next(place for place, member in enumerate(in_touch) if member.here)
        fault = None
        for member in [*in_touch[own + 1 :], *in_touch[:own]][:KEEPERS]:
            try:
                self._keep_copy(member, password)
            except (FaroError, OSError) as error:
                cause = error.message if isinstance(error, FaroError) else error.strerror
                fault = Text(
                    "The backup of {table} cannot be kept here. {cause}", table=member.name, cause=cause
                )
        return fault

    def _keep_copy(self, member: Member, password: str) -> None:
        """A table that is still at the last evening is left out, since that may have been put away."""
        greeting, peer = greet(member.address, password), Peer(member.address, password)
        if greeting.life != age_order(member.life) or greeting.evening != self.table.state.book.evening:
            return
        for backup in greeting.backups[:1]:
            if backup.table == member.id and self._copied.get(member.id) != backup:
                copies.keep(backup, partial(peer.fetch, BACKUP_PATH, stop=self._stop), self.folder)
                self._copied[member.id] = backup

    def _may_move(self) -> bool:
        """A table that runs the broker is always connected, but another table may have taken that over."""
        return self.config().hall.serve or not self.hall.connected

    def _follow_broker(self, password: str) -> None:
        """The broker gets the password, so only one of the hall's own tables can say where the broker is."""
        settings, evening = self.config().hall, self.table.state.book.evening
        tables = {member.id for member in self.hall.members}

        def belongs(said: finding.Sign | Greeting) -> bool:
            return said.runs_broker and (said.table in tables or said.evening == evening != "")

        signs = finding.find(self.host)
        asked = [address for address, sign in signs.items() if belongs(sign)]
        brokers = [greeting for greeting in greet_all(asked, password).values() if belongs(greeting)]
        own = self.greeting(self.host)  # It comes last, because this table has also greeted itself.
        better = [broker for broker in brokers if not settings.serve or gives_way(own, broker)]
        best = max(better, key=lambda broker: (broker.life[0], broker.in_touch, broker.table), default=None)
        with self._changing:
            if not (best and self.password and self._may_move() and settings == self.config().hall):
                return
            if settings.serve or best.broker != settings.broker:
                self.change_settings({"hall": {"serve": False, "broker": best.broker, "username": None}})
                self.table.notice(
                    Text(
                        "The hall’s broker has moved to {table}. This table has followed it.", table=best.name
                    )
                )


def gives_way(own: Greeting, other: Greeting) -> bool:
    """Whether a table that runs the hall's broker should stop it, and use the one that another table runs."""
    if own.table == other.table:
        return own.life < other.life
    return not own.in_touch and (other.in_touch > 0 or other.table < own.table)


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"
