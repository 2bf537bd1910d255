"""The PINs of the dealer and the organiser.

A role's PIN is the one that was chosen on the tablet, or else the config's. A dealer who has neither uses the
first PIN, which the table makes, and which anyone with the SD card can read. So the first PIN is erased as
soon as the dealer has another. If every PIN is lost after that, the table makes a new first PIN.

Nobody at a venue could find a lost PIN, so `pins.json` has a checksum and a spare copy.
"""

import hmac
import os
import secrets
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Lock
from typing import Literal, Protocol, Self, TypeVar

from nacl.exceptions import InvalidkeyError
from nacl.pwhash import argon2id
from pydantic import BaseModel, ConfigDict, model_validator

from faro_table.config import BadSetting, WebSettings
from faro_table.errors import Unavailable
from faro_table.files import MIB
from faro_table.journal.folder import DataFolder
from faro_table.settings.keys import Values, all_values, config_of
from faro_table.settings.stored import PIN_KEYS, Choice, Chosen, Role, Stored, settings_file
from faro_table.state_file import LineFile, StateFile, Unusable, set_aside_beside

Content = TypeVar("Content", covariant=True)

HASH_PASSES, HASH_BYTES = 2, 19 * MIB
"""The cost of Argon2id. The memory is small, because a Pi also runs the camera."""

_one_hash_at_a_time = Lock()


class _Readable(Protocol[Content]):
    def read(self) -> Content | None: ...


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Kept(_Frozen):
    first: str | None = None
    chosen: Chosen = {}

    @property
    def checksum(self) -> int:
        return zlib.crc32(self.model_dump_json().encode())


class PinsFile(_Frozen):
    format: Literal[1] = 1
    pins: Kept
    checksum: int

    @model_validator(mode="after")
    def _whole(self) -> Self:
        if self.checksum != self.pins.checksum:
            raise ValueError("the checksum is wrong")
        return self


class Pins:
    """Making this only reads the data folder. Call `store` too, if you hold the folder's lock."""

    def __init__(self, folder: DataFolder, config: WebSettings) -> None:
        self._folder = folder
        self._in_config = {Role.DEALER: config.pin, Role.ORGANISER: config.organiser_pin}
        self._files = [StateFile(folder.path / name, PinsFile) for name in ("pins.json", "pins-spare.json")]
        self._first_files = [LineFile(folder.path / name, ".{4,64}") for name in ("pin", "pin-spare")]
        stored = next((file.pins for file in map(_content, self._files) if file), None)
        self._first_on_disk = self._find_first(stored)
        chosen = _left_in_settings(folder, stored_choices := stored.chosen if stored else {})
        self._only_in_settings = chosen != stored_choices
        self._kept = self._with({role: pin for role, pin in chosen.items() if self._stands(role, pin)})

    @property
    def roles(self) -> list[Role]:
        """Those that have a PIN. The last of them may do the organiser's work."""
        return [role for role in Role if self.identity(role)]

    @property
    def first(self) -> str | None:
        """The first PIN, if it is the dealer's."""
        return self._kept.first

    @property
    def digits_only(self) -> bool:
        plain = (self.readable(role) or "0" for role in Role)
        return all(map(str.isdigit, plain)) and all(pin.digits for pin in self._kept.chosen.values())

    def readable(self, role: Role) -> str | None:
        """The PIN itself. Nobody can read one that was chosen on the tablet."""
        if role in self._kept.chosen:
            return None
        return self._in_config[role] or (self.first if role is Role.DEALER else None)

    def identity(self, role: Role) -> str | None:
        """A secret text that changes whenever the role's PIN does."""
        return choice.hash if (choice := self._kept.chosen.get(role)) else self.readable(role)

    def is_right(self, role: Role, pin: str) -> bool:
        if choice := self._kept.chosen.get(role):
            return _matches(choice.hash, pin)
        return bool(right := self.readable(role)) and hmac.compare_digest(_bytes(pin), _bytes(right or ""))

    def store(self) -> None:
        """Mend each copy. Raises `Unavailable` only if the disk refuses a PIN that it does not yet hold."""
        if self._only_in_settings or self.first not in (None, self._first_on_disk):
            self._save()
        else:
            with suppress(Unavailable):
                self._save()

    def reset(self) -> None:
        """Forget the PINs that were chosen on the tablet, and the first PIN."""
        self._first_on_disk = None
        self._kept = self._with({})
        self._save()
        if settings := _content(file := settings_file(self._folder)):
            file.save(settings.without_pins())

    def chosen_after(self, asked: Values) -> Chosen | None:
        """The choices once the PINs under these config keys are taken, or None if no PIN would change."""
        chosen = dict(self._kept.chosen)
        for role, pin in self._checked(asked).items():
            if pin == self._in_config[role]:
                chosen.pop(role, None)
            elif not (self.is_right(role, pin) if pin else self.identity(role) is None):
                chosen[role] = _choice(pin, self._in_config[role])
        return None if chosen == self._kept.chosen else chosen

    @contextmanager
    def taking(self, chosen: Chosen) -> Iterator[None]:
        """Store these choices and put them in force. If the block raises, the old PINs come back."""
        before = self._kept
        try:
            self._kept = self._with(chosen)
            self._save()
            yield
        except BaseException:
            self._kept = before
            with suppress(Unavailable):
                self._save()
            raise

    def _checked(self, asked: Values) -> dict[Role, str | None]:
        """Raises `BadSetting`."""
        valid, pins = all_values(config_of(asked)), {}
        for key in asked:
            role, pin = PIN_KEYS[key], valid[key]
            if pin and (pin != pin.strip() or not pin.isprintable()):
                raise BadSetting(f"{key} must be one line, with no space at either end.", key)
            if pin and pin == self.first:
                raise BadSetting(f"{key} must differ from the first PIN, which is no secret.", key)
            if role is Role.DEALER and not (pin := pin or self._in_config[role]) and not self.first:
                raise BadSetting(f"{key} cannot be taken away. Choose another PIN in its place.", key)
            pins[role] = pin
        for key in asked:
            (other,) = set(Role) - {PIN_KEYS[key]}
            if (pin := pins[PIN_KEYS[key]]) and (
                pin == pins[other] if other in pins else self.is_right(other, pin)
            ):
                raise BadSetting("The organiser's PIN and the dealer's must differ.", key)
        return pins

    def _stands(self, role: Role, choice: Choice) -> bool:
        """A choice gives way to a later edit of the config, and to the same PIN for the other role there."""
        return not any(
            not _matches(choice.config_hash, pin) if owner is role else _matches(choice.hash, pin)
            for owner, pin in self._in_config.items()
            if pin
        )

    def _with(self, chosen: Chosen) -> Kept:
        needs_first = Role.DEALER not in chosen and not self._in_config[Role.DEALER]
        return Kept(first=(self._first_on_disk or new_pin()) if needs_first else None, chosen=dict(chosen))

    def _find_first(self, stored: Kept | None) -> str | None:
        """Deleting `pin` asks for a new one. A changed digit cannot be seen in it, so it is trusted least."""
        path = self._folder.pin_file
        if not os.path.lexists(path) and not set_aside_beside(path):
            return None
        return stored.first if stored else next(filter(None, map(_content, self._first_files[::-1])), None)

    def _save(self) -> None:
        """A spare is removed before its main file changes, so that it can never bring back an old PIN."""
        content = PinsFile(pins=self._kept, checksum=self._kept.checksum)
        main, spare = self._files
        if main.load() != content:
            if spare.load() != content:
                spare.remove()
            main.save(content)
        if spare.load() != content:
            spare.save(content)
        for file in self._first_files:
            if self.first is None:
                file.remove()
            elif (found := file.load()) != self.first:
                if found and self.first == self._first_on_disk:
                    file.set_aside()
                file.save(self.first)


def first_pin(folder: DataFolder) -> str | None:
    """For the installer. It makes the first PIN of a new table, and gives None once that PIN is erased."""
    if not folder.pin_file.exists() and any(folder.path.glob("pins*.json")):
        return None
    pins = Pins(folder, WebSettings())
    pins.store()
    return pins.first


def new_pin() -> str:
    return f"{secrets.randbelow(10**6):06}"


def _left_in_settings(folder: DataFolder, chosen: Chosen) -> Chosen:
    """`settings.json` holds the choices of a change that a power cut stopped. Format 1 holds plain PINs."""
    settings = _content(settings_file(folder)) or Stored()
    if settings.new_pins is not None:
        return settings.new_pins
    return chosen | {
        role: _choice(str(change.value or "") or None, str(change.file or "") or None)
        for key, role in PIN_KEYS.items()
        if (change := settings.in_force.get(key)) and (change.value or role is Role.ORGANISER)
    }


def _content(file: _Readable[Content]) -> Content | None:
    with suppress(Unusable, OSError):
        return file.read()
    return None


def _choice(pin: str | None, in_config: str | None) -> Choice:
    return Choice(hash=_hash(pin), digits=(pin or "0").isdigit(), config_hash=_hash(in_config))


def _hash(pin: str | None) -> str | None:
    with _one_hash_at_a_time:
        return pin and argon2id.str(_bytes(pin), HASH_PASSES, HASH_BYTES).decode()


def _matches(hashed: str | None, pin: str) -> bool:
    with _one_hash_at_a_time, suppress(InvalidkeyError):
        return hashed is not None and argon2id.verify(hashed.encode(), _bytes(pin))
    return False


def _bytes(pin: str) -> bytes:
    return pin.encode(errors="replace")
