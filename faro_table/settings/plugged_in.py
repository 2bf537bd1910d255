"""What is plugged in, for the settings that name a device."""

import os
from contextlib import suppress
from pathlib import Path

from faro_table.shoe.ports import PortInfo

MEDIA = (Path("/media"), Path("/mnt"), Path("/run/media"))


def sticks(mounts: Path = Path("/proc/mounts")) -> list[PortInfo]:
    """The mounted drives. None is touched, because a failing stick can hang whoever looks at it."""
    found = []
    with suppress(OSError):
        for line in os.fsdecode(mounts.read_bytes()).splitlines():
            source, place, *_ = line.split(" ")
            path = Path(place.replace("\\040", " "))
            if source.startswith("/dev/") and any(map(path.is_relative_to, MEDIA)) and place.isprintable():
                found.append(PortInfo(str(path), f"The drive {path.name}"))
    return found
