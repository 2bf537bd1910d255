"""Logs, versions and settings in one zip file, for whoever is asked to help. It has no secret in it."""

import io
import json
import platform
import zipfile
from contextlib import suppress
from importlib.metadata import distributions
from pathlib import Path

from flask import Response, send_file

from faro_table.appliance import places
from faro_table.appliance.hotspot import Hotspot
from faro_table.config import SECRETS
from faro_table.errors import FaroError
from faro_table.settings.keys import all_values, without_secrets
from faro_table.web.api.described import described
from faro_table.web.site import Site, organiser_only, site

ZIP = "application/zip"

_ABOUT_THE_PI = (Path("/proc/device-tree/model"), Path("/etc/os-release"))


@described("Logs, versions and settings, with no secret. For the organiser.", files=(ZIP,))
@organiser_only
def download_logs() -> Response:
    here, bundle = site(), io.BytesIO()
    settings = without_secrets(all_values(here.config))
    del settings["shoe.seed"]  # it would give the mock shoe's hidden soda
    texts = {
        "versions.txt": _versions(),
        "settings.json": json.dumps(settings, indent=1, ensure_ascii=False),
        "devices.json": json.dumps(here.table.snapshot.desk["devices"], indent=1, ensure_ascii=False),
        "table.log": "".join(map(_text_of, reversed(here.folder.log_files))),
    }
    with zipfile.ZipFile(bundle, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in texts.items():
            archive.writestr(name, blanked(text, _secrets(here)))
    bundle.seek(0)
    return send_file(bundle, ZIP, as_attachment=True, download_name="faro-table-logs.zip")


def blanked(text: str, secrets: list[str]) -> str:
    for secret in sorted(filter(None, secrets), key=len, reverse=True):
        text = text.replace(secret, "[secret]")
    return text


def _secrets(here: Site) -> list[str]:
    values = all_values(here.config)
    found = [*here.access.pins.values(), *(values[key] for key in SECRETS)]
    found += [_text_of(path).strip() for path in (here.folder.pin_file, here.folder.cookie_key_file)]
    with suppress(FaroError, OSError):
        if hotspot := Hotspot.load(places.HOTSPOT):
            found.append(hotspot.password)
    return [secret for secret in found if secret and len(secret) >= 4]


def _versions() -> str:
    packages = sorted({f"{each.name} {each.version}" for each in distributions()}, key=str.lower)
    system = [f"Python {platform.python_version()}", platform.platform(), *map(_text_of, _ABOUT_THE_PI)]
    return "\n".join(filter(None, (line.strip("\0\n") for line in (*system, *packages)))) + "\n"


def _text_of(path: Path) -> str:
    try:
        return path.read_text(errors="replace")
    except OSError:
        return ""
