"""What other web sites may do. They cannot act on the table, and only those that are listed can read it."""

from collections.abc import Collection
from ipaddress import ip_address
from urllib.parse import urlsplit

from flask import Response, request

from faro_table.errors import Forbidden, quote

_LOCAL_ENDINGS = (".local", ".localhost", ".lan", ".home", ".home.arpa", ".internal", ".localdomain", ".test")
_PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET",
    "Access-Control-Allow-Headers": "cache-control, content-type, last-event-id",
    "Access-Control-Allow-Private-Network": "true",
}


def check_origin(names: Collection[str]) -> None:
    """Refuse a post from another site, and a host name that a site could point here (DNS rebinding)."""
    headers = request.headers
    host = headers.get("host", "").lower()
    name = _name(host)
    if name is None or not (_is_local(name) or name in map(str.lower, names)):
        raise Forbidden(
            f"This table does not answer to {quote(host)}. Use its address, or add the name to web.names.",
            "foreign_host",
        )
    if request.method in ("GET", "HEAD", "OPTIONS"):
        return
    own = (f"http://{host}", f"https://{host}")
    if headers.get("origin", own[0]).lower() not in own or headers.get("sec-fetch-site") == "cross-site":
        raise Forbidden("A page of another site cannot act on this table.", "cross_site")


def share(response: Response, origins: Collection[str]) -> None:
    """Let the calling page read this answer, if its site is listed. A browser then sends no cookie."""
    if request.origin in origins:
        response.access_control_allow_origin = request.origin
        response.vary.add("Origin")
        if request.method == "OPTIONS":
            response.headers.update(_PREFLIGHT)


def _name(host: str) -> str | None:
    try:
        parts = urlsplit(f"//{host}")
        well_formed = parts.netloc == host and "@" not in host and parts.port != 0
    except ValueError:
        return None
    return parts.hostname.removesuffix(".") if well_formed and parts.hostname else None


def _is_local(name: str) -> bool:
    """An address, or a name that nobody can register on the internet and then point at this table."""
    try:
        ip_address(name)
    except ValueError:
        return "." not in name or name.endswith(_LOCAL_ENDINGS)
    return True
