"""Who is the dealer or the organiser: the PINs, the limit on guessing, and the cookie for a correct one."""

import hmac
import math
import secrets
import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass

from faro_table.config import Config
from faro_table.errors import FaroError, TooMany
from faro_table.journal.folder import DataFolder
from faro_table.language.text import Text
from faro_table.web.auth.login_record import LoginRecord
from faro_table.web.auth.login_record import Role as Role

DEALER_COOKIE = "faro_dealer"
SEAT_COOKIE = "faro_seat"

_EVERYONE = "*"


class NotLoggedIn(FaroError):
    code = "not_logged_in"


@dataclass
class _Bucket:
    tokens: float
    filled: float


class RateLimiter:
    """For each key, a burst of tries and then one every `seconds`."""

    MOST_KEYS = 4096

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
            if len(self._buckets) > self.MOST_KEYS:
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


class Access:
    """A cookie is a random login, signed for one role. It holds no time, so the clock logs nobody out."""

    def __init__(
        self,
        pin: str,
        key: str,
        clock: Callable[[], float] = time.monotonic,
        organiser_pin: str | None = None,
        logins: LoginRecord | None = None,
    ) -> None:
        self._key = key
        self._logins = logins or LoginRecord()
        self._each_address = RateLimiter(5, 30, clock)
        self._all_strangers = RateLimiter(30, 5, clock)
        self._known: set[str] = set()
        self.set_pins(pin, organiser_pin)

    @staticmethod
    def to(folder: DataFolder, config: Config) -> "Access":
        pin, logins = config.web.pin or folder.pin(), LoginRecord(folder.path / "logins.json")
        return Access(pin, folder.cookie_key(), organiser_pin=config.web.organiser_pin, logins=logins)

    def set_pins(self, pin: str, organiser_pin: str | None) -> None:
        """A new PIN ends every login of its role, even if the old one is brought back later."""
        pins = {Role.DEALER: pin} | ({Role.ORGANISER: organiser_pin} if organiser_pin else {})
        self._logins.note_pins({role: _sign(self._key, f"{role} {pins.get(role)}") for role in Role})
        self.pins = pins

    @property
    def pin(self) -> str:
        return self.pins[Role.DEALER]

    @property
    def highest_role(self) -> Role:
        """Who may do the organiser's work."""
        return Role.ORGANISER if Role.ORGANISER in self.pins else Role.DEALER

    @property
    def numeric(self) -> bool:
        return all(pin.isdigit() for pin in self.pins.values())

    def log_in(self, pin: str, address: str, held: str | None = None) -> str:
        """The cookie for a right PIN. Strangers cannot use up the tries of an address that has logged in."""
        self._each_address.spend(address, Text("wrong PINs"))
        stranger = address not in self._known
        if stranger:
            self._all_strangers.spend(_EVERYONE, Text("wrong PINs"))
        if not (roles := [role for role, right in self.pins.items() if _same(pin.strip(), right)]):
            raise NotLoggedIn(Text("That PIN is wrong. The organiser has the right one."), "wrong_pin")
        self._each_address.refund(address)
        if stranger:
            self._all_strangers.refund(_EVERYONE)
            self._known.add(address)
        return self.cookie(roles[-1], held)

    def log_out(self, cookie: str | None) -> None:
        """Raises `Unavailable` if the login could be ended only until the next start."""
        if cookie and self.role_of(cookie):
            self._logins.end(_login_of(cookie))

    def cookie(self, role: Role = Role.DEALER, held: str | None = None) -> str:
        """A good cookie that is `held` gives its login to the new one, so that Log out ends both."""
        login = _login_of(held) if held and self.role_of(held) else secrets.token_hex(8)
        return self._signed(login, role, self.pins[role])

    def role_of(self, cookie: str | None) -> Role | None:
        if cookie is None or self._logins.has_ended(login := _login_of(cookie)):
            return None
        roles = (role for role, pin in self.pins.items() if _same(cookie, self._signed(login, role, pin)))
        return next(roles, None)

    def is_dealer(self, cookie: str | None) -> bool:
        """The organiser can deal too."""
        return self.role_of(cookie) is not None

    def is_organiser(self, cookie: str | None) -> bool:
        return self.role_of(cookie) is self.highest_role

    def _signed(self, login: str, role: Role, pin: str) -> str:
        prefix = "" if role is Role.DEALER else role  # the dealer's is signed as in the first release
        return f"{login}.{_sign(f'{prefix}{self._logins.salt(role)}{self._key}/{pin}', login)}"


def _login_of(cookie: str) -> str:
    return cookie.partition(".")[0]


def _sign(key: str, text: str) -> str:
    return hmac.digest(key.encode(), text.encode(errors="replace"), "sha256").hex()


def _same(given: str, right: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), right.encode(errors="replace"))
