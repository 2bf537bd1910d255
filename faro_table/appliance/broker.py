"""`install --hall`: this Pi's Mosquitto becomes the hall's broker, and its own table joins it."""

import base64
import hashlib
import secrets
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from faro_table.appliance import places
from faro_table.appliance.hotspot import PLAIN_LETTERS
from faro_table.appliance.steps import InstallStep, Machine, Run, Write
from faro_table.config import Config
from faro_table.errors import Malformed
from faro_table.hall.settings import USUAL_USER
from faro_table.journal.folder import DataFolder
from faro_table.settings import stored
from faro_table.settings.keys import written_values
from faro_table.state_file import StateFile, as_json

PROGRAM = Path("/usr/sbin/mosquitto")
OWN_ADDRESS = "127.0.0.1"
MIN_PASSWORD_LENGTH, MAX_PASSWORD_LENGTH = 8, 63

_ROUNDS = 101
"""This is the number of rounds that `mosquitto_passwd` uses."""


@dataclass(frozen=True)
class HallPassword:
    password: str
    salt: str
    format: Literal[1] = 1

    def __post_init__(self) -> None:
        typeable = self.password.isprintable() and self.password == self.password.strip()
        if not (typeable and MIN_PASSWORD_LENGTH <= len(self.password) <= MAX_PASSWORD_LENGTH):
            raise Malformed(
                f"The hall's password must be one line of {MIN_PASSWORD_LENGTH} to {MAX_PASSWORD_LENGTH} "
                "characters, with no space at either end."
            )

    @classmethod
    def choose(cls, machine: Machine, password: str | None) -> "HallPassword":
        """Unless another is given, the old one is kept: the other tables have it."""
        with suppress(PermissionError):  # a dry run needs no sudo
            old = StateFile(machine.file(places.HALL), cls).read()
            if old and password in (None, old.password):
                return old
        if password is None:
            password = "".join(secrets.choice(PLAIN_LETTERS) for _ in range(10))
        return cls(password, secrets.token_hex(6))

    def account(self) -> bytes:
        """A line of Mosquitto's password file."""
        salt = self.salt.encode()
        digest = hashlib.pbkdf2_hmac("sha512", self.password.encode(), salt, _ROUNDS)
        head = f"{USUAL_USER}:$7${_ROUNDS}".encode()
        return b"$".join((head, base64.b64encode(salt), base64.b64encode(digest))) + b"\n"


def steps(machine: Machine, config: Config, hall: HallPassword | None) -> Iterator[InstallStep]:
    """With no `hall`, a table that used this Pi's broker is alone again."""
    if hall:
        yield Write(places.HALL, as_json(hall), "the hall's password", 0o600)
        yield Write(places.HALL_ACCOUNT, hall.account(), "its hash, for the broker", 0o600)
        yield Run(["chown", "mosquitto:", str(places.HALL_ACCOUNT)], "lets the broker read it")
    try:
        old = stored.settings_file(DataFolder(machine.file(places.DATA))).read() or stored.Stored()
    except (Malformed, PermissionError):
        return  # the table sets an unusable file aside when it starts, and a dry run needs no sudo
    in_force = {key: change for key, change in old.in_force.items() if not key.startswith("hall.")}
    if hall:
        values = {"hall.broker": OWN_ADDRESS, "hall.username": None, "hall.password": hall.password}
        written = written_values(config)
        in_force |= {key: stored.Change(value=value, file=written.get(key)) for key, value in values.items()}
    elif stored.values_of(old.in_force).get("hall.broker") != OWN_ADDRESS:
        return
    if in_force != old.in_force:
        new = stored.Stored(in_force=in_force, waiting=old.waiting)
        why = "this table joins its own hall" if hall else "this table leaves the hall"
        yield Write(stored.settings_file(DataFolder(places.DATA)).path, as_json(new), why, 0o600)
