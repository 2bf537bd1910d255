"""The organiser's routes to download a backup and to restore one."""

from pathlib import Path
from tempfile import TemporaryDirectory

from flask import Blueprint, Response, request, send_file
from pydantic import Field
from typing_extensions import TypedDict

from faro_table.errors import Refused, Unavailable
from faro_table.journal import portable
from faro_table.journal.summary import summarise
from faro_table.web.api.bodies import Body
from faro_table.web.api.described import described
from faro_table.web.api.restoring import CheckedBackup, Restoring
from faro_table.web.site import body_as, organiser_only, site

SQLITE = "application/vnd.sqlite3"

backup_routes = Blueprint("backups", __name__)


class Restore(Body):
    upload: str = Field(max_length=64)


class Restarting(TypedDict):
    restores: int
    """When `restores` in /api/setup is more than this, the table is back, and `restored` says how it went."""


@backup_routes.get("/api/backup")
@described("The whole journal as of now, verified, with decks and logos. For the organiser.", files=(SQLITE,))
@organiser_only
def download_backup() -> Response:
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


@backup_routes.post("/api/restore/check")
@described("Check the backup that is the body, and say what it would replace. For the organiser.")
@organiser_only
def check_backup() -> CheckedBackup:
    return _restoring().check(request.stream, site().table)


@backup_routes.post("/api/restore")
@described("Restore the backup that was checked, and restart the table. For the organiser.", body=Restore)
@organiser_only
def restore_backup() -> Restarting:
    restoring = _restoring()
    count = restoring.count
    restoring.ask(body_as(Restore).upload, site().table)
    return {"restores": count}


def _restoring() -> Restoring:
    if restoring := site().restoring:
        return restoring
    raise Refused("Only a table that was started with `faro-table run` can be restored. This is a demo.")
