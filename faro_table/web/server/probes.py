"""Answers the phones' checks for internet. They name other sites, so this comes before the host's check."""

from faro_table.appliance import hotspot, probes
from faro_table.web.server.asgi import Scope, Send, start


async def answer_probe(scope: Scope, host: str, send: Send) -> bool:
    """False if the request is for the table itself, or for some site that is not known."""
    name = host.lower().removesuffix(":80")
    if scope["method"] not in ("GET", "HEAD"):
        return False
    if answer := probes.answer(name, scope["path"]):
        status, kind, body = answer
        headers = [(b"content-length", b"%d" % len(body))]
    elif name in probes.HOSTS:  # a browser that was opened to sign in
        status, kind, body = 302, b"text/plain", b""
        headers = [(b"content-length", b"0"), (b"location", f"http://{hotspot.ADDRESS}/join".encode())]
    else:
        return False
    await send(start(status, kind, *headers, (b"connection", b"close")))
    await send({"type": "http.response.body", "body": body})
    return True
