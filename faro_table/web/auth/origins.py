"""Keeping other web sites out: foreign Host headers (DNS rebinding) and cross-site posts."""

from collections.abc import Collection, Mapping
from functools import lru_cache
from ipaddress import ip_address
from urllib.parse import urlsplit

from faro_table.errors import Forbidden, quote

_LOCAL_ENDINGS = (".local", ".localhost", ".lan", ".home", ".home.arpa", ".internal", ".localdomain", ".test")


def check_origin(method: str, headers: Mapping[str, str], names: Collection[str]) -> None:
    host = headers.get("host", "").lower()
    name = _name(host)
    if name is None or not (_is_local(name) or name in names):
        raise Forbidden(
            f"This table does not answer to {quote(host)}. Use its address, or add the name to web.names.",
            "foreign_host",
        )
    if method in ("GET", "HEAD"):
        return
    own = (f"http://{host}", f"https://{host}")
    if headers.get("origin", own[0]).lower() not in own or headers.get("sec-fetch-site") == "cross-site":
        raise Forbidden("A page of another site cannot act on this table.", "cross_site")


def _name(host: str) -> str | None:
    try:
        parts = urlsplit(f"//{host}")
        well_formed = parts.netloc == host and "@" not in host and parts.port != 0
    except ValueError:
        return None
    return parts.hostname.removesuffix(".") if well_formed and parts.hostname else None


@lru_cache(maxsize=64)
def _is_local(name: str) -> bool:
    """An address, or a name that nobody can register on the internet and then point at this table."""
    try:
        ip_address(name)
    except ValueError:
        return "." not in name or name.endswith(_LOCAL_ENDINGS)
    return True
