"""The routes to report a problem, and to download or restore a backup."""

import io
import json
import platform
import zipfile
from importlib.metadata import distributions
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from flask import Response, request, send_file
from pydantic import Field
from typing_extensions import TypedDict

from faro_table.errors import Refused, Unavailable
from faro_table.journal import portable
from faro_table.journal.summary import summarise
from faro_table.recorder.tape import RecordedTable
from faro_table.settings.keys import all_values, without_secrets
from faro_table.web.restoring import CheckedBackup, Restoring
from faro_table.web.routes import (
    Body,
    Routes,
    Upload,
    Who,
)
from faro_table.web.site import Site, site

SQLITE = "application/vnd.sqlite3"

_ABOUT_THE_PI = (Path("/proc/device-tree/model"), Path("/etc/os-release"))

routes = Routes("backups")


class Restore(Body):
    upload: str = Field(max_length=64)


class Restarting(TypedDict):
    restores: int
    """When `restores` in /api/setup is more than this, the table is back, and `restored` says how it went."""


@routes.get("/api/backup", Who.ORGANISER)
def download_backup() -> Annotated[Response, SQLITE]:
    """The whole journal as of now, verified, with decks and logos."""
    try:
        with TemporaryDirectory(
            prefix="faro-backup-"
        ) as folder:  # this works even if the data's disk is full
            portable.pack(site().folder, path := Path(folder) / "backup")
            summary, file = summarise(path), path.open("rb")
    except OSError as error:
        raise Unavailable(f"The backup cannot be made: {error.strerror}.", "disk") from None
    name = "-".join(filter(None, ("faro-backup", summary.at[:10], f"row-{summary.rows}.sqlite3")))
    return send_file(file, SQLITE, as_attachment=True, download_name=name)


@routes.post("/api/restore/check", Who.ORGANISER, upload=Upload(portable.MAX_BYTES, portable.LIMIT))
def check_backup() -> CheckedBackup:
    """Check the backup that is the body, and say what it would replace."""
    return _restoring().check(request.stream, site().table)


@routes.post("/api/restore", Who.ORGANISER)
def restore_backup(body: Restore) -> Restarting:
    """Restore the backup that was checked, and restart the table."""
    restoring = _restoring()
    count = restoring.count
    restoring.ask(body.upload, site().table)
    return {"restores": count}


def _restoring() -> Restoring:
    if restoring := site().restoring:
        return restoring
    raise Refused("Only a table that was started with `faro-table run` can be restored. This is a demo.")


@routes.get("/api/logs", Who.ORGANISER)
def download_logs() -> Annotated[Response, "application/zip"]:
    """Report a problem: the logs, versions, settings and recording. They hold no secret and no name."""
    here, bundle = site(), io.BytesIO()
    settings = without_secrets(all_values(here.config))
    del settings["shoe.seed"]  # it would give the mock shoe's hidden soda
    texts = {
        "versions.txt": _versions(),
        "settings.json": json.dumps(settings, indent=1, ensure_ascii=False),
        "devices.json": json.dumps(here.table.snapshot.desk["devices"], indent=1, ensure_ascii=False),
        "table.log": _log_of(here),
    }
    with zipfile.ZipFile(bundle, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, text in texts.items():
            archive.writestr(name, text)
        if isinstance(here.table, RecordedTable):  # The stand-in for a table that cannot start is not.
            here.table.save_in(archive)
    bundle.seek(0)
    return send_file(bundle, "application/zip", as_attachment=True, download_name="faro-table-logs.zip")


def _log_of(here: Site) -> str:
    """Nothing logs a secret. An old log may have a blank for one, and where the blank is gives it away."""
    lines = "".join(map(_text_of, reversed(here.folder.log_files))).splitlines(keepends=True)
    return "".join(line for line in lines if "[secret]" not in line)


def _versions() -> str:
    packages = sorted({f"{package.name} {package.version}" for package in distributions()}, key=str.lower)
    system = [f"Python {platform.python_version()}", platform.platform(), *map(_text_of, _ABOUT_THE_PI)]
    return "\n".join(filter(None, (line.strip("\0\n") for line in (*system, *packages)))) + "\n"


def _text_of(path: Path) -> str:
    try:
        return path.read_text(errors="replace")
    except OSError:
        return ""
