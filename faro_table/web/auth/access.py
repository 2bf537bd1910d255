"""Who is the dealer or the organiser: the limit on guessing a PIN, and the cookie for a right one."""

import hashlib
import hmac
import math
import secrets
import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from itsdangerous import Signer
from pydantic import BaseModel

from faro_table.errors import FaroError, TooMany, Unavailable
from faro_table.journal.folder import DataFolder
from faro_table.language.text import Text
from faro_table.settings.pins import Pins
from faro_table.settings.stored import Role
from faro_table.state_file import LineFile, StateFile, set_aside_beside

DEALER_COOKIE = "faro_dealer"
SEAT_COOKIE = "faro_seat"

MAX_ENDED = 10_000
"""After this many logins have ended, the list of them is emptied and everyone logs in again."""

_EVERYONE = "*"


class NotLoggedIn(FaroError):
    code = "not_logged_in"


@dataclass
class _Bucket:
    tokens: float
    filled: float


class RateLimiter:
    """For each key, a burst of tries and then one every `seconds`."""

    MAX_KEYS = 4096

    def __init__(self, burst: int, seconds: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._burst = burst
        self._seconds = seconds
        self._clock = clock
        self._buckets: OrderedDict[str, _Bucket] = OrderedDict()
        self._lock = threading.Lock()

    def spend(self, key: str, what: str) -> None:
        with self._lock:
            now = self._clock()
            bucket = self._buckets.setdefault(key, _Bucket(self._burst, now))
            self._buckets.move_to_end(key)
            if len(self._buckets) > self.MAX_KEYS:
                self._buckets.popitem(last=False)
            bucket.tokens = min(self._burst, bucket.tokens + (now - bucket.filled) / self._seconds)
            bucket.filled = now
            if bucket.tokens < 1:
                raise TooMany(
                    Text(
                        "Too many {what}. Wait {seconds} s.",
                        what=what,
                        seconds=math.ceil((1 - bucket.tokens) * self._seconds),
                    )
                )
            bucket.tokens -= 1

    def refund(self, key: str) -> None:
        with self._lock:
            if bucket := self._buckets.get(key):
                bucket.tokens += 1


class Guesses:
    """The limits on wrong PINs. Strangers cannot use up the tries of an address that has logged in."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._each_address = RateLimiter(5, 30, clock)
        self._all_strangers = RateLimiter(30, 5, clock)
        self._known: set[str] = set()

    def spend(self, address: str) -> None:
        self._each_address.spend(address, Text("wrong PINs"))
        if address not in self._known:
            self._all_strangers.spend(_EVERYONE, Text("wrong PINs"))

    def was_right(self, address: str) -> None:
        self._each_address.refund(address)
        if address not in self._known:
            self._all_strangers.refund(_EVERYONE)
            self._known.add(address)


class Logins(BaseModel):
    """`logins.json`: what the table must remember so that an ended login stays ended."""

    format: Literal[1] = 1
    ended: set[str] = set()
    pins: dict[Role, str] = {}
    """A keyed hash of each PIN's identity, by which a change of PIN is noticed."""
    salts: dict[Role, str] = {}
    """Each is signed into its role's cookies, so a new salt ends every login of that role."""

    @staticmethod
    def all_ended() -> "Logins":
        return Logins(salts={role: secrets.token_hex(8) for role in Role})


class Access:
    """A cookie is a random login, signed for one role. It holds no time, so a wrong clock logs nobody out."""

    def __init__(self, pins: Pins, key: str, file: StateFile[Logins] | None = None) -> None:
        """With no file, an ended login is remembered only in memory."""
        self.pins = pins
        self.guesses = Guesses()
        self._key, self._file = key, file
        self._lock = threading.Lock()
        stored = file.load() if file else None
        self._logins = stored or (Logins.all_ended() if file and set_aside_beside(file.path) else Logins())
        self.note_pins()

    @staticmethod
    def to(folder: DataFolder, pins: Pins) -> "Access":
        """The caller holds the data folder's lock."""
        key_file = LineFile(folder.cookie_key_file, "[0-9a-f]{64}")
        if (key := key_file.load()) is None:
            key_file.save(key := secrets.token_hex())
        return Access(pins, key, StateFile(folder.path / "logins.json", Logins))

    @property
    def pin(self) -> str:
        """The dealer's PIN, for a demo or a test to show. It is empty if it was chosen on the tablet."""
        return self.pins.readable(Role.DEALER) or ""

    @property
    def highest_role(self) -> Role:
        """The role that may do the organiser's work."""
        return self.pins.roles[-1]

    def note_pins(self) -> None:
        """Call this after a change of PIN. It ends the role's logins, even if the old PIN comes back later.

        A new salt follows from the old one. So if it cannot be saved, the next start finds the same salt.
        """
        with self._lock:
            logins = self._logins
            hashes = {role: self._hash(f"{role} {self.pins.identity(role)}") for role in Role}
            if logins.pins != hashes:
                for role, new in hashes.items():
                    if logins.pins.get(role, new) != new:
                        logins.salts[role] = self._hash(logins.salts.get(role, "") + new)
                logins.pins = hashes
                with suppress(Unavailable):
                    self._save()

    def log_in(self, pin: str, address: str, held: str | None = None) -> str:
        """The cookie for a right PIN."""
        self.guesses.spend(address)
        if not (roles := [role for role in self.pins.roles if self.pins.is_right(role, pin.strip())]):
            raise NotLoggedIn(Text("That PIN is wrong. The organiser has the right one."), "wrong_pin")
        self.guesses.was_right(address)
        return self.cookie(roles[-1], held)

    def log_out(self, cookie: str | None) -> None:
        """Raises `Unavailable` if the login could be ended only until the next start."""
        if cookie and self.role_of(cookie):
            with self._lock:
                self._logins.ended.add(_login_of(cookie))
                if len(self._logins.ended) > MAX_ENDED:
                    self._logins = Logins.all_ended().model_copy(update={"pins": self._logins.pins})
                self._save()

    def cookie(self, role: Role = Role.DEALER, held: str | None = None) -> str:
        """A good cookie that is `held` gives its login to the new one, so that Log out ends both."""
        login = _login_of(held) if held and self.role_of(held) else secrets.token_hex(8)
        return self._signer(role).sign(login).decode()

    def role_of(self, cookie: str | None) -> Role | None:
        if not cookie or not cookie.isascii() or _login_of(cookie) in self._logins.ended:
            return None
        return next((role for role in self.pins.roles if self._signer(role).validate(cookie)), None)

    def is_dealer(self, cookie: str | None) -> bool:
        """The organiser can deal too."""
        return self.role_of(cookie) is not None

    def is_organiser(self, cookie: str | None) -> bool:
        return self.role_of(cookie) is self.highest_role

    def _signer(self, role: Role) -> Signer:
        salt = f"{role} {self._logins.salts.get(role, '')} {self.pins.identity(role)}"
        return Signer(self._key, salt, key_derivation="hmac", digest_method=hashlib.sha256)

    def _hash(self, text: str) -> str:
        return hmac.digest(self._key.encode(), text.encode(), "sha256").hex()

    def _save(self) -> None:
        if self._file:
            self._file.save(self._logins)


def _login_of(cookie: str) -> str:
    return cookie.partition(".")[0]
