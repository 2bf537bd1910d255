"""What `run` was asked to start, and the config that stands in while the config file has a mistake in it."""

import hashlib
import tomllib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from faro_table import config as configuration
from faro_table.config import Config
from faro_table.errors import FaroError, Malformed, Unavailable
from faro_table.files import read_text
from faro_table.journal.folder import DataFolder
from faro_table.settings.keys import Values, config_of, written_values
from faro_table.settings.stored import with_stored
from faro_table.state_file import StateFile


class BadConfig(Malformed):
    code = "bad_config"


class LastGood(BaseModel):
    """`last-good-config.json` in the data folder: the config with which the table last started."""

    format: Literal[1] = 1
    values: Values = {}
    stands_in_for: str = ""
    """The hash of a faulty config file. The organiser has chosen to carry on until that file is edited."""


@dataclass(frozen=True)
class StartConfig:
    """The config file's keys, or those that stand in for them if the file has a `fault`."""

    file: Config
    fault: str = ""
    fault_hash: str = ""
    is_last_good: bool = False
    accepted: bool = True


@dataclass
class Launch:
    config_path: Path | None
    folder: DataFolder
    host: str | None
    port: int | None

    @property
    def config_file(self) -> Path:
        return self.config_path or configuration.SERVICE_CONFIG

    def read(self) -> StartConfig:
        """A mistake in the config file is given in the result, and is not raised."""
        try:
            return StartConfig(configuration.load(self.config_path))
        except FaroError as error:
            fault = error.message
        text = ""
        with suppress(Malformed):
            text = read_text(self.config_file)
        fault_hash = hashlib.sha256(text.encode()).hexdigest()
        with suppress(Malformed):  # a later version of Faro Table may refuse what an earlier one took
            if last := self._last_good.load():
                return StartConfig(
                    config_of(last.values), fault, fault_hash, True, last.stands_in_for == fault_hash
                )
        return StartConfig(_only_the_way_in(text), fault, fault_hash, accepted=False)

    def config_of(self, start: StartConfig) -> Config:
        return start.file.listening_on(self.host, self.port)

    def settings_of(self, start: StartConfig) -> Config:
        """The config with the tablet's settings laid over it, if those can be read."""
        with suppress(Malformed, OSError):
            return with_stored(self.config_of(start), self.folder)
        return self.config_of(start)

    def started(self, start: StartConfig) -> None:
        """Keep the config as the last good one. A full disk does not stop a table that has started."""
        with suppress(Unavailable):
            self.keep(start)

    def keep(self, start: StartConfig) -> None:
        """The caller holds the data folder's lock."""
        last = LastGood(values=written_values(start.file), stands_in_for=start.fault_hash)
        if last != self._last_good.load():
            self._last_good.save(last)

    @property
    def _last_good(self) -> StateFile[LastGood]:
        return StateFile(self.folder.path / "last-good-config.json", LastGood)


def _only_the_way_in(text: str) -> Config:
    """A table that has never started keeps the file's address and PINs, if `[web]` itself has no mistake."""
    try:
        return configuration.validate({"web": tomllib.loads(text).get("web", {})})
    except (Malformed, ValueError, RecursionError):
        return Config()
