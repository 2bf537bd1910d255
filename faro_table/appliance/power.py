"""Shutting the Pi down from a service that does not have permission to do so itself.

The service makes a file; a systemd path unit sees it and powers off, stopping the table cleanly on the
way. So the table needs no sudo, and one that was started by hand can never turn off a laptop.
"""

import os
from dataclasses import dataclass
from pathlib import Path

from faro_table.errors import Refused, Unavailable
from faro_table.language.text import Text

VARIABLE = "FARO_TABLE_SHUTDOWN_FILE"


@dataclass(frozen=True)
class PowerSwitch:
    request: Path | None = None

    @classmethod
    def from_environment(cls) -> "PowerSwitch":
        return cls(Path(name) if (name := os.environ.get(VARIABLE)) else None)

    def shut_down(self) -> None:
        if self.request is None:
            raise Refused(
                Text(
                    "This table was started by hand, so it will not shut the computer down. "
                    "Stop it with Ctrl-C, or set it up as a service with `faro-table install`."
                )
            )
        try:
            self.request.touch()
        except OSError as error:
            raise Unavailable(
                Text(
                    "Cannot ask for a shutdown ({cause}). Everything is saved, so pull the plug.",
                    cause=error.strerror,
                )
            ) from None
