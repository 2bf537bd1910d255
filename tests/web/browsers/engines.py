"""Debian's Firefox and WebKitGTK, driven by the same few WebDriver commands.

Playwright drives only its own builds of them. Debian has no geckodriver, so Firefox is spoken to in
Marionette, which is WebDriver over a plain socket.
"""

import base64
import io
import json
import os
import signal
import socket
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
from PIL import ImageGrab

from tests import needs
from tests.tables import wait_until

PATIENCE = 90
"""Seconds, for a browser to start or to answer."""

_COMMANDS = {
    "Navigate": ("POST", "url"),
    "ExecuteScript": ("POST", "execute/sync"),
    "PerformActions": ("POST", "actions"),
    "NewWindow": ("POST", "window/new"),
    "SwitchToWindow": ("POST", "window"),
    "SetWindowRect": ("POST", "window/rect"),
    "GetWindowRect": ("GET", "window/rect"),
}
"""Each by its name in Marionette, with its route in WebDriver."""

_FIREFOX_PREFERENCES = {
    "marionette.port": 0,  # any free one, which it writes to a file
    "network.dns.disabled": True,  # so it calls no one
    "network.proxy.type": 0,
    "ui.prefersReducedMotion": 1,
}

_CENTRE = """
    const target = document.querySelector(arguments[0]);
    if (!target || target.disabled) return null;
    target.scrollIntoView({block: "nearest"});
    const box = target.getBoundingClientRect();
    const centre = [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
    return target.contains(document.elementFromPoint(...centre)) ? centre : null;"""
_NOTE_ERRORS = """
    window.errors = [];
    // A ResizeObserver's notice is no fault: it says only that one size will be reported in the next frame.
    addEventListener("error", ({message}) => message.startsWith("ResizeObserver") || errors.push(message));
    addEventListener("unhandledrejection", ({reason}) => errors.push(String(reason)));
    console.error = (error) => errors.push(String(error));"""


class Window:
    """One screen. `send` is what `firefox` or `webkit` gives. Windows stand side by side."""

    def __init__(self, send, size, left):
        self._send = send
        self._handle = send("NewWindow", type="window")["handle"]
        self._do("SetWindowRect", x=left, y=0)
        self.resize(size)

    def resize(self, size):
        width, height = size
        self._do("SetWindowRect", width=width, height=height)
        bars = self.run("return outerHeight - innerHeight")
        self._do("SetWindowRect", width=width, height=height + bars)

    def go(self, url):
        self._do("Navigate", url=url)
        self.run(_NOTE_ERRORS)

    def run(self, script, *args):
        return self._do("ExecuteScript", script=script, args=args)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((each) => each.textContent.trim())"
        return self.run(script, selector)

    def shows(self, selector, *texts):
        with suppress(AssertionError):
            wait_until(lambda: self.texts(selector) == list(texts))
        assert self.texts(selector) == list(texts)

    def click(self, *selectors):
        """With the mouse, once each shows with nothing over it."""
        for selector in selectors:
            x, y = wait_until(lambda selector=selector: self.run(_CENTRE, selector))
            steps = [{"type": "pointerMove", "x": x, "y": y}]
            steps += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
            self._do("PerformActions", actions=[{"type": "pointer", "id": "mouse", "actions": steps}])

    def fill(self, selector, text):
        self.run("document.querySelector(arguments[0]).value = arguments[1]", selector, text)

    def photograph(self, path):
        path.write_bytes(base64.b64decode(self._do("TakeScreenshot", full=False)))

    def _do(self, command, **parameters):
        self._send("SwitchToWindow", handle=self._handle, focus=False)
        return self._send(command, **parameters)


@contextmanager
def firefox(folder):
    program = needs.tool("firefox-esr", "firefox-esr")
    lines = [f'user_pref("{name}", {json.dumps(value)});' for name, value in _FIREFOX_PREFERENCES.items()]
    (folder / "user.js").write_text("\n".join(lines))
    port_file = folder / "MarionetteActivePort"
    with _running([program, "--headless", "--marionette", "--no-remote", "--profile", folder], folder):
        port = wait_until(lambda: port_file.exists() and port_file.read_text(), PATIENCE)
        with (
            socket.create_connection(("127.0.0.1", int(port)), PATIENCE) as link,
            link.makefile("rb") as answers,
        ):

            def receive():
                length = b"".join(iter(lambda: answers.read(1) or b":", b":"))
                return json.loads(answers.read(int(length)))

            def send(command, **parameters):
                message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
                link.sendall(b"%d:%s" % (len(message), message))
                *_, error, answer = receive()
                assert not error, error
                return answer.get("value", answer) if answer else None

            receive()  # its greeting
            send("NewSession")
            yield send


@contextmanager
def webkit(folder):
    driver = needs.tool("WebKitWebDriver", "webkit2gtk-driver")
    xvfb = needs.tool("Xvfb", "xvfb")
    program = next(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser"))
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    with _running([xvfb, "-displayfd", "1", "-screen", "0", "4000x1200x24"], folder) as screen:
        display = f":{int(screen.stdout.readline())}"
        with (
            _running(
                [driver, f"--port={port}"], folder, DISPLAY=display, WEBKIT_DISABLE_COMPOSITING_MODE="1"
            ),
            httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=PATIENCE, trust_env=False) as client,
        ):
            wait_until(lambda: _answers(client), PATIENCE)
            options = {"webkitgtk:browserOptions": {"binary": str(program), "args": ["--automation"]}}
            session = _value(client.post("/session", json={"capabilities": {"alwaysMatch": options}}))[
                "sessionId"
            ]

            def send(command, **parameters):
                if command == "TakeScreenshot":
                    return _grab(display, **send("GetWindowRect"))
                method, route = _COMMANDS[command]
                body = parameters if method == "POST" else None
                return _value(client.request(method, f"/session/{session}/{route}", json=body))

            yield send


def _grab(display, x, y, width, height):
    """From the X server, because the driver's own screenshot can wait for ever."""
    picture = io.BytesIO()
    ImageGrab.grab((x, y, x + width, y + height), xdisplay=display).save(picture, "PNG")
    return base64.b64encode(picture.getvalue())


def _answers(client):
    with suppress(httpx.ConnectError):
        return client.get("/status").is_success


def _value(response):
    assert response.is_success, response.text
    return response.json()["value"]


@contextmanager
def _running(command, home, **variables):
    """A program in a home of its own. It and all that it starts are ended afterwards."""
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8", **variables}
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, start_new_session=True
    ) as process:
        try:
            yield process
        finally:
            os.killpg(process.pid, signal.SIGTERM)
