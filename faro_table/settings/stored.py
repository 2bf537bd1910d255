"""`settings.json` in the data folder: the keys that were changed on the tablet.

For each key the later change wins. The clock cannot say which that is, so each change is stored with what
the config file gave at the time. If the file now gives something else, it has been edited since.
"""

import logging
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, JsonValue, StringConstraints

from faro_table.config import BadSetting, Config, load
from faro_table.journal.folder import DataFolder
from faro_table.settings.keys import RULES, Values, config_of, section_of, written_values
from faro_table.state_file import StateFile

Key = Annotated[str, StringConstraints(pattern=r"^[a-z0-9_]+\.[a-z0-9_]+$")]
Hash = Annotated[
    str, StringConstraints(pattern=r"^\$argon2id\$v=19\$m=\d+,t=\d+,p=1\$[\w+/]{22}\$[\w+/]{43}$")
]

log = logging.getLogger(__name__)


class Role(StrEnum):
    DEALER = "dealer"
    ORGANISER = "organiser"


PIN_KEYS = {"web.pin": Role.DEALER, "web.organiser_pin": Role.ORGANISER}


class Choice(BaseModel):
    """A PIN that was chosen on the tablet."""

    hash: Hash | None
    """None if the choice was to do without the organiser's PIN."""
    digits: bool = True
    """Whether a keypad is enough to type it."""
    config_hash: Hash | None = None
    """The config's PIN at the time. If the config gives another PIN later, that one wins."""


Chosen = dict[Role, Choice]


class Change(BaseModel):
    model_config = ConfigDict(frozen=True)

    value: JsonValue
    file: JsonValue = None
    """What the config file gave for the key when this change was made."""


class Stored(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    format: Literal[1, 2] = 2
    in_force: dict[Key, Change] = {}
    """Never the house rules: once they are in force, the journal has them."""
    waiting: dict[Key | Literal["rules"], Change] = {}
    """For the end of the deal."""
    new_pins: Chosen | None = None
    """Only while a change is being stored. After that, `pins.json` has them."""

    def without_pins(self) -> "Stored":
        in_force = {key: change for key, change in self.in_force.items() if key not in PIN_KEYS}
        return Stored(in_force=in_force, waiting=self.waiting)

    def over(self, file: Config) -> Config:
        return config_of(written_values(file) | values_of(self.in_force))

    def after_waiting(self) -> "Stored":
        return Stored(
            in_force={key: change for key, change in (self.in_force | self.waiting).items() if key != RULES}
        )

    def since_edits_to(self, file: Config) -> "Stored":
        """Without the changes that the file has overruled, or that no longer fit with what it says."""
        written = written_values(file)

        def standing(changes: dict[str, Change]) -> dict[str, Change]:
            return {
                key: change for key, change in changes.items() if written.get(key, change.file) == change.file
            }

        left = Stored(in_force=standing(self.in_force), waiting=standing(self.waiting))
        while True:
            try:
                left.over(file)
                left.after_waiting().over(file)
            except BadSetting as clash:
                fewer = left._without(clash.sections)
                if fewer == left or clash.sections.isdisjoint(map(section_of, written)):
                    raise
                left = fewer
            else:
                return left

    def _without(self, sections: set[str]) -> "Stored":
        in_force, waiting = (
            {key: change for key, change in changes.items() if section_of(key) not in sections}
            for changes in (self.in_force, self.waiting)
        )
        return Stored(in_force=in_force, waiting=waiting)


def values_of(changes: dict[str, Change]) -> Values:
    return {key: change.value for key, change in changes.items()}


def settings_file(folder: DataFolder) -> StateFile[Stored]:
    return StateFile(folder.path / "settings.json", Stored)


def load_stored(file: Config, folder: DataFolder) -> Stored:
    """The settings of a table that is starting. Settings that fit no config are set aside as damaged."""
    try:
        return (settings_file(folder).load() or Stored()).without_pins().since_edits_to(file)
    except BadSetting as error:
        log.warning("The settings made on the tablet cannot be used. %s", error.message)
        settings_file(folder).set_aside()
        return Stored()


def with_stored(file: Config, folder: DataFolder) -> Config:
    """The settings that a table on this folder runs with. Nothing is written."""
    return (settings_file(folder).read() or Stored()).without_pins().since_edits_to(file).over(file)


def load_settings(config_path: Path | None, folder: DataFolder) -> Config:
    return with_stored(load(config_path), folder)
