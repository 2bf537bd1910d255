"""The checks that `doctor` and Settings share. Each failure says what to do about it."""

import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path
from statistics import median
from time import perf_counter

from faro_table.appliance import voltage
from faro_table.devices.contract import Finding, Grade

MB = 1_000_000
DISK_LOW, DISK_FULL = 500 * MB, 50 * MB
COMMIT_SLOW, COMMIT_TOO_SLOW = 0.05, 0.25
COMMITS = 15


def computer(folder: Path) -> list[Finding]:
    """All of these checks, for a table whose data is in `folder`."""
    return [free_disk(folder), time_to_commit(folder), power_supply()]


def free_disk(folder: Path) -> Finding:
    try:
        free = shutil.disk_usage(folder).free
    except OSError as error:
        return _unusable("Free disk", folder, error)
    amount = f"{free / 1000 / MB:.1f} GB" if free >= 1000 * MB else f"{free // MB} MB"
    if free >= DISK_LOW:
        return Finding("Free disk", Grade.OK, f"{amount} is free.")
    return Finding(
        "Free disk",
        Grade.WARNING if free >= DISK_FULL else Grade.FAILED,
        f"Only {amount} is free, and a full disk stops the game. "
        f"Run `sudo apt clean`, or move old backups out of {folder}.",
    )


def time_to_commit(folder: Path) -> Finding:
    """Commit as the journal does, to a scratch database beside it. Every card waits this long."""
    times: list[float] = []
    try:
        with (
            tempfile.TemporaryDirectory(dir=folder, prefix=".doctor-") as scratch,
            closing(sqlite3.connect(Path(scratch, "trial.db"), isolation_level=None)) as trial,
        ):
            trial.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE cards (card)")
            while len(times) < COMMITS and sum(times) < 2:
                began = perf_counter()
                trial.execute("INSERT INTO cards VALUES (zeroblob(200))")
                times.append(perf_counter() - began)
    except (OSError, sqlite3.Error) as error:
        return _unusable("Time to commit", folder, error)
    usual, worst = median(times), max(times)
    message = f"A card is on disk in {usual * 1000:.1f} ms, and {worst * 1000:.1f} ms at worst."
    if usual < COMMIT_SLOW:
        return Finding("Time to commit", Grade.OK, message)
    return Finding(
        "Time to commit",
        Grade.WARNING if usual < COMMIT_TOO_SLOW else Grade.FAILED,
        f"{message} The lamps and screens wait for that. Use a new SD card marked A1 or A2.",
    )


def power_supply(hwmon: Path = voltage.HWMON) -> Finding:
    """Ask the firmware about low voltage since boot. Without its tool, ask the kernel about right now."""
    flags = voltage.firmware_flags()
    if flags is None:
        flags = voltage.kernel_flags(hwmon)
    if flags is None:
        return Finding("Power", Grade.SKIPPED, "This computer does not report under-voltage.")
    if flags & voltage.UNDER_VOLTAGE_NOW:
        return Finding("Power", Grade.FAILED, voltage.TOO_LOW)
    if flags & voltage.UNDER_VOLTAGE_SINCE_BOOT:
        return Finding(
            "Power", Grade.WARNING, f"The Pi's voltage has dipped since it started. {voltage.REMEDY}"
        )
    return Finding("Power", Grade.OK, "No under-voltage is reported.")


def _unusable(name: str, folder: Path, error: Exception) -> Finding:
    cause = getattr(error, "strerror", None) or error
    remedy = "Check that this user may write there, and that the disk is not full or read-only."
    return Finding(name, Grade.FAILED, f"Cannot use {folder}: {cause}. {remedy}")
