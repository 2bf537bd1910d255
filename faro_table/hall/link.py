"""The connection to the broker. paho's own thread does all the waiting, so no call here waits."""

import secrets
from collections import deque
from collections.abc import Callable, Iterator
from threading import Thread
from typing import NamedTuple

from paho.mqtt.client import Client, MQTTMessage, MQTTv5
from paho.mqtt.enums import CallbackAPIVersion, MQTTErrorCode
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties
from paho.mqtt.reasoncodes import ReasonCode

from faro_table.hall.messages import PRESENCE, ROOT, TOPICS
from faro_table.hall.settings import HallSettings
from faro_table.hall.signing import MAX_BYTES
from faro_table.language.text import Text

KEEPALIVE_SECONDS = 5
MAX_WAITING, MAX_WAITING_BYTES = 1024, 8 * MAX_BYTES
"""Of messages that are not read yet. In a flood the rest are dropped, and their tables send them again."""

_NOT_LET_IN = ("Not authorized", "Bad user name or password")


class Received(NamedTuple):
    table: str
    """Whose topic it came on. That proves nothing about who wrote it."""
    topic: str
    payload: bytes
    stored: bool
    """The broker kept it from before this connection."""


class _Client(Client):
    crash: Exception | None = None

    def loop_forever(self, timeout: float = 1.0, retry_first_connection: bool = False) -> MQTTErrorCode:
        try:
            return super().loop_forever(timeout, retry_first_connection)
        except Exception as error:
            self.crash = error
            return MQTTErrorCode.MQTT_ERR_UNKNOWN


class Link:
    """Enter it to connect, and to connect again whenever the connection is lost.

    `will` gives the last will for a connection, from that connection's random name.
    """

    def __init__(self, settings: HallSettings, table: str, will: Callable[[str], bytes]) -> None:
        self.connection: str | None = None
        """The name of the connection that is up."""
        self.fault: str | None = None
        """Why none is. At first there is neither."""
        self._settings, self._table, self._will = settings, table, will
        self._next_connection = ""
        self._refusal: str | None = None
        self._inbox: deque[Received] = deque()
        self._waiting_bytes = 0
        self._client = client = _Client(CallbackAPIVersion.VERSION2, client_id=table, protocol=MQTTv5)
        client.username_pw_set(settings.user, settings.password)
        client.reconnect_delay_set(1, 1)
        client.on_pre_connect = lambda *_: self._connecting()
        client.on_connect = lambda _client, _data, _flags, reason, _properties: self._answered(reason)
        client.on_connect_fail = lambda *_: self._lost()
        client.on_disconnect = lambda *_: self._lost()
        client.on_message = lambda _client, _data, message: self._take(message)

    def __enter__(self) -> "Link":
        limits = Properties(PacketTypes.CONNECT)  # type: ignore[no-untyped-call]
        limits.MaximumPacketSize = MAX_BYTES + 1024  # the broker itself then holds back anything larger
        host, port = self._settings.address
        self._client.connect_async(host, port, KEEPALIVE_SECONDS, clean_start=True, properties=limits)
        self._client.loop_start()
        return self

    def __exit__(self, *_: object) -> None:
        """paho's thread may be stuck in looking up a name, so it is given only a moment."""
        self._client.disconnect(ReasonCode(PacketTypes.DISCONNECT, "Disconnect with will message"))
        stopping = Thread(target=self._client.loop_stop, name="hall link", daemon=True)
        stopping.start()
        stopping.join(0.3)

    def publish(self, topic: str, payload: bytes, *, retain: bool = False) -> None:
        """On one of this table's own topics. While there is no connection, the message is dropped."""
        if self.connection:
            self._client.publish(f"{ROOT}/{self._table}/{topic}", payload, retain=retain)

    def received(self) -> Iterator[Received]:
        """Raises if paho's thread has ended, as it does when something that is no broker answers."""
        if self._client.crash:
            raise self._client.crash
        self._waiting_bytes = 0
        for _ in range(len(self._inbox)):
            yield self._inbox.popleft()

    def _connecting(self) -> None:
        self._next_connection = secrets.token_hex(8)
        will = self._will(self._next_connection)
        self._client.will_set(f"{ROOT}/{self._table}/{PRESENCE}", will, retain=True)

    def _answered(self, reason: ReasonCode) -> None:
        if not reason.is_failure:
            self._client.subscribe([(f"{ROOT}/+/{topic}", 0) for topic in TOPICS])
            self.connection, self.fault = self._next_connection, None
        elif str(reason) in _NOT_LET_IN:
            self._refusal = Text(
                "The broker does not accept this password. Give the hall’s password in Settings."
            )
        else:
            self._refusal = Text(
                "The broker refuses this table ({reason}). Use Mosquitto 1.6 or later.", reason=reason
            )

    def _lost(self) -> None:
        silent = Text(
            "The broker at {address} does not answer. This table plays on alone.",
            address=self._settings.broker,
        )
        self.connection, self.fault, self._refusal = None, self._refusal or silent, None

    def _take(self, message: MQTTMessage) -> None:
        room = len(self._inbox) < MAX_WAITING and self._waiting_bytes < MAX_WAITING_BYTES
        match message.topic.split("/"):
            case [_, table, topic] if room:
                self._waiting_bytes += len(message.payload)
                self._inbox.append(Received(table, topic, bytes(message.payload), bool(message.retain)))
