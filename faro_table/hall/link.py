"""The connection to the broker. paho's own thread does all the waiting, so no call here waits."""

import secrets
import socket
from collections import deque
from collections.abc import Callable, Iterator
from threading import Thread
from typing import Self

from paho.mqtt.client import Client, MQTTMessage, MQTTv5
from paho.mqtt.enums import CallbackAPIVersion, MQTTErrorCode
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties
from paho.mqtt.reasoncodes import ReasonCode
from paho.mqtt.subscribeoptions import SubscribeOptions

from faro_table.hall.broker import HALL_USER, secret_for
from faro_table.hall.messages import TOPIC
from faro_table.hall.settings import USUAL_USER, Address, HallSettings
from faro_table.hall.signing import MAX_BYTES
from faro_table.language.text import Text

KEEPALIVE_SECONDS = 5
MAX_WAITING_BYTES = 8 * MAX_BYTES
"""Of messages that are not read yet. In a flood the rest are dropped, and their tables send them again."""

_NOT_LET_IN = ("Not authorized", "Bad user name or password")
_WRONG_PASSWORD = Text("The broker does not accept this password. Give the hall’s password in Settings.")


class _Client(Client):
    crash: Exception | None = None

    def loop_forever(self, timeout: float = 1.0, retry_first_connection: bool = False) -> MQTTErrorCode:
        try:
            return super().loop_forever(timeout, retry_first_connection)
        except Exception as error:
            self.crash = error
            return MQTTErrorCode.MQTT_ERR_UNKNOWN


class MqttLink:
    """Enter it to connect, and to connect again whenever the connection is lost.

    `will` gives the last will for a connection, from that connection's random name. `wake` tells of news.

    Anyone on the Wi-Fi can read the login. So the table logs in as `HALL_USER`, and gives the hall's password
    itself only to a broker of another kind, which refuses that user. That password also opens the backups.
    `own_brokers` gathers those that have let `HALL_USER` in. They never get it, even if they refuse later.
    """

    def __init__(
        self,
        settings: HallSettings,
        key: str,
        will: Callable[[str], bytes],
        wake: Callable[[], None],
        own_brokers: set[Address],
    ) -> None:
        self.connection: str | None = None
        self.fault: str | None = None
        self.own_host = ""
        self._settings, self._root, self._will, self._wake = settings, f"faro/{key}", will, wake
        self._next_connection = ""
        self._refusal: str | None = None
        self._own_brokers = own_brokers
        self._untried: list[tuple[str | None, str | None]] = []
        """The logins that come next, if the broker refuses this one."""
        self._inbox: deque[bytes] = deque()
        self._waiting_bytes = 0
        self._client = client = _Client(CallbackAPIVersion.VERSION2, client_id=key, protocol=MQTTv5)
        client.reconnect_delay_set(1, 1)
        client.on_pre_connect = lambda *_: self._connecting()
        client.on_connect = lambda _client, _data, _flags, reason, _properties: self._answered(reason)
        client.on_connect_fail = lambda *_: self._lost()
        client.on_disconnect = lambda *_: self._lost()
        client.on_message = lambda _client, _data, message: self._take(message)

    def __enter__(self) -> Self:
        limits = Properties(PacketTypes.CONNECT)  # type: ignore[no-untyped-call]
        limits.MaximumPacketSize = MAX_BYTES + 1024  # The broker itself then holds back anything larger.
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

    def publish(self, topic: str, payload: bytes) -> None:
        if self.connection:
            self._client.publish(f"{self._root}/{topic}", payload)

    def received(self) -> Iterator[bytes]:
        """Raises if paho's thread has ended, as it does when something that is no broker answers."""
        if self._client.crash:
            raise self._client.crash
        self._waiting_bytes = 0
        for _ in range(len(self._inbox)):
            yield self._inbox.popleft()

    def _logins(self) -> list[tuple[str | None, str | None]]:
        user, password = self._settings.user, self._settings.password
        if user != USUAL_USER or not password:
            return [(user, password)]
        secret = HALL_USER, secret_for(HALL_USER, password)
        return [secret] if self._settings.address in self._own_brokers else [secret, (user, password)]

    def _connecting(self) -> None:
        login, *self._untried = self._untried or self._logins()
        self._client.username_pw_set(*login)
        self._next_connection = secrets.token_hex(6)
        self._client.will_set(f"{self._root}/{TOPIC}", self._will(self._next_connection))

    def _answered(self, reason: ReasonCode) -> None:
        if not reason.is_failure:
            if self._client.username == HALL_USER != self._settings.user:
                self._own_brokers.add(self._settings.address)
            if isinstance(connected := self._client.socket(), socket.socket):
                connected.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                self.own_host = connected.getsockname()[0]
            self._client.subscribe(f"faro/+/{TOPIC}", options=SubscribeOptions(noLocal=True))
            self.connection, self.fault = self._next_connection, None
            self._wake()
        elif str(reason) in _NOT_LET_IN:
            self._refusal = _WRONG_PASSWORD
        else:
            self._refusal = Text(
                "The broker refuses this table ({reason}). Use Mosquitto 1.6 or later.", reason=reason
            )

    def _lost(self) -> None:
        refusal, self._refusal = self._refusal, None
        if refusal is _WRONG_PASSWORD and self._untried:
            return
        silent = Text(
            "The broker at {address} does not answer. This table plays on alone.",
            address=self._settings.broker,
        )
        self.connection, self.fault, self._untried = None, refusal or silent, []
        self._wake()

    def _take(self, message: MQTTMessage) -> None:
        if self._waiting_bytes < MAX_WAITING_BYTES:
            self._waiting_bytes += 1024 + len(message.payload)
            self._inbox.append(bytes(message.payload))
            self._wake()
