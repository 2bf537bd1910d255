"""The checks for internet that a phone makes on joining a Wi-Fi, and the answers that make it stay.

A sign-in page would not do: iOS leaves the network when that page is closed, and forgets its cookies.
"""

from typing import NamedTuple


class Answer(NamedTuple):
    status: int
    kind: bytes
    body: bytes


_ANDROID = Answer(204, b"text/plain", b"")
_APPLE = Answer(200, b"text/html", b"<HTML><HEAD><TITLE>Success</TITLE></HEAD><BODY>Success</BODY></HTML>")
_FIREFOX_PAGE = b'<meta http-equiv="refresh" content="0;url=https://support.mozilla.org/kb/captive-portal"/>'

_APPLE_HOST = "captive.apple.com"
HOSTS = (
    "connectivitycheck.gstatic.com",
    "connectivitycheck.android.com",
    "clients3.google.com",
    "connect.rom.miui.com",
    "connectivitycheck.platform.hicloud.com",
    _APPLE_HOST,
    "www.msftconnecttest.com",
    "www.msftncsi.com",
    "detectportal.firefox.com",
)
"""The hotspot's DNS gives the table's address for these. No other name is touched, so that a Pi with
Ethernet still passes the real internet on."""

_BY_PATH = {
    "/generate_204": _ANDROID,
    "/gen_204": _ANDROID,
    "/hotspot-detect.html": _APPLE,
    "/library/test/success.html": _APPLE,
    "/connecttest.txt": Answer(200, b"text/plain", b"Microsoft Connect Test"),
    "/ncsi.txt": Answer(200, b"text/plain", b"Microsoft NCSI"),
    "/success.txt": Answer(200, b"text/plain", b"success\n"),
    "/canonical.html": Answer(200, b"text/html", _FIREFOX_PAGE),
}


def answer(host: str, path: str) -> Answer | None:
    """None if the request is no probe. An answer says nothing about the table, so any site may have it."""
    return _APPLE if host == _APPLE_HOST else _BY_PATH.get(path)
