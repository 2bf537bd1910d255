"""Check that the package and its `pi` extra resolve from wheels alone on each 64-bit Raspberry Pi OS.

    python -m tools.check_pi_wheels

Every wheel must be at the version in constraints.txt. This needs a package index, and installs nothing.
"""

import sys
from typing import NamedTuple

from tools.constraints import CONSTRAINTS, Unresolved, pinned, resolve

EMPTY_LGPIO = "0.0.0.2"


class PiOS(NamedTuple):
    name: str
    debian: int
    python: str
    glibc: str
    """The newest that a wheel may need."""
    lgpio_from_apt: bool

    @property
    def uv_options(self) -> tuple[str, ...]:
        platform = f"aarch64-manylinux_{self.glibc.replace('.', '_')}"
        return f"--python-version={self.python}", f"--python-platform={platform}", "--only-binary=:all:"

    def requirements(self) -> str:
        return resolve(*self.uv_options, f"--constraint={CONSTRAINTS}")


SYSTEMS = (
    PiOS("Bookworm", 12, "3.11", "2.36", lgpio_from_apt=False),
    PiOS("Trixie", 13, "3.13", "2.40", lgpio_from_apt=True),
)
BY_NAME = {system.name.lower(): system for system in SYSTEMS}


def check(system: PiOS) -> tuple[bool, str]:
    try:
        lines = system.requirements()
    except Unresolved as error:
        return False, str(error)
    versions = pinned(lines)
    if loose := sorted(versions.keys() - pinned(CONSTRAINTS.read_text()).keys()):
        return False, f"{CONSTRAINTS.name} lacks {', '.join(loose)}. Run `make constraints`."
    lgpio = versions.get("lgpio")
    if lgpio == EMPTY_LGPIO:
        return False, f"lgpio {lgpio} is an empty package, and would hide the real one."
    if lgpio is None and not system.lgpio_from_apt:
        return False, "The pi extra brings no lgpio."
    return True, f"{len(versions)} wheels; lgpio {lgpio or 'comes from apt'}."


def main() -> int:
    failures = 0
    for system in SYSTEMS:
        ok, detail = check(system)
        failures += not ok
        print(f"{'ok' if ok else 'FAILED':7}{system.name}, Python {system.python}, aarch64: {detail}")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
