"""Whole copies of the data and the settings, made before an upgrade or a rollback.

The files are copied as they are, with the table stopped. So this works for any release's files, and for
a damaged journal.
"""

import re
import shutil
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from faro_table.appliance import places
from faro_table.appliance.steps import Machine, execute
from faro_table.errors import Unavailable
from faro_table.journal.folder import DataFolder

FOLDER = Path("/var/backups/faro-table")
PARTS = {places.DATA: "data", places.SETTINGS: "settings"}
UPGRADES_KEPT = 3

Occasion = Literal["upgrade", "rollback"]


@dataclass(frozen=True)
class Copy:
    machine: Machine
    path: Path

    @property
    def python(self) -> Path | None:
        """The Python of the release that was in service."""
        link = self.machine.file(self.path / "python")
        return link.readlink() if link.is_symlink() else None

    def of(self, part: Path) -> Path:
        return self.path / PARTS[part]

    def put_back(self, part: Path) -> None:
        """Replace the folder `part`. Whatever it holds now is deleted, so copy that first."""
        folder = self.machine.file(part)
        incoming, outgoing = (folder.with_name(f".{folder.name}.{way}") for way in ("incoming", "outgoing"))
        for stale in (incoming, outgoing):
            shutil.rmtree(stale, ignore_errors=True)
        _copy(self.machine.file(self.of(part)), incoming)
        if folder.exists():
            folder.rename(outgoing)
        incoming.rename(folder)
        shutil.rmtree(outgoing, ignore_errors=True)


def make(machine: Machine, occasion: Occasion, python: Path | None) -> Copy:
    """Copies are numbered, since the clock may be wrong. One that has a number is whole."""
    draft, data = machine.file(FOLDER / "draft"), machine.file(places.DATA)
    made = FOLDER / f"{max(_numbered(machine, '.*'), default=0) + 1}-before-{occasion}"
    shutil.rmtree(draft, ignore_errors=True)
    try:
        draft.parent.mkdir(0o700, parents=True, exist_ok=True)
        draft.mkdir()
        if python:
            (draft / "python").symlink_to(python)
        with DataFolder(data).locked() if data.exists() else nullcontext():
            for part, name in PARTS.items():
                if machine.file(part).exists():
                    _copy(machine.file(part), draft / name)
        draft.rename(machine.file(made))
        execute(["sync", str(draft.parent)])
    except (OSError, Unavailable) as error:
        shutil.rmtree(draft, ignore_errors=True)
        raise Unavailable(
            f"There is no {occasion} without a backup, and none could be made in {FOLDER}. "
            f"Free some space and try again.\n{error}"
        ) from None
    # A copy from before a rollback may hold the only copy of some deals, so none of those is deleted.
    for old in list(_numbered(machine, "upgrade").values())[:-UPGRADES_KEPT]:
        shutil.rmtree(machine.file(old.path))
    return Copy(machine, made)


def before_last_upgrade(machine: Machine) -> Copy | None:
    return next(reversed(_numbered(machine, "upgrade").values()), None)


def _numbered(machine: Machine, occasion: str) -> dict[int, Copy]:
    """Oldest first."""
    names = (re.fullmatch(rf"(\d+)-before-{occasion}", path.name) for path in machine.file(FOLDER).glob("*"))
    numbered = sorted((int(name[1]), name[0]) for name in names if name)
    return {number: Copy(machine, FOLDER / name) for number, name in numbered}


def _copy(source: Path, target: Path) -> None:
    """`cp` keeps the owners, which `shutil` does not. The source itself may be a link to another disk."""
    execute(["cp", "--archive", f"{source}/.", str(target)])
    execute(["sync", "--file-system", str(target)])
