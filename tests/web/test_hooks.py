"""Each recipe of the manual's hooks.md, run as printed, and the limits of what other origins may do."""

import io
import json
import re
import shlex
import subprocess
import sys
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from types import SimpleNamespace

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests import needs
from tests.browser import HOST, TV
from tests.hall.halls import Hall
from tests.tables import wait_until

MANUAL = (Path(__file__).parents[2] / "docs/developer/hooks.md").read_text()
TURN = "new; deal 3H QS 9D"
ORIGIN = "http://localhost:5173"


def recipe(kind):
    (text,) = re.findall(rf"(?s)```{kind}\n(.*?)```", MANUAL)
    return text


@contextmanager
def running(command):
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env={}) as process:
        try:
            yield process.stdout
        finally:
            process.kill()


def test_the_stream_recipe(served):
    with running(
        [sys.executable, "-c", recipe("python").replace("http://faro.local", served.url)]
    ) as printed:
        assert printed.readline() == "Listening\n"
        served.play(f"{TURN}; deal 5C 5D")
        assert [printed.readline().split(". ")[0] for _ in range(2)] == [
            "Take the queens, pay the nines",
            "Split: take half of the fives",
        ]


def test_the_mqtt_recipe(tmp_path):
    program = needs.tool("mosquitto_sub", "mosquitto-clients")
    with Hall(tmp_path) as hall:
        (table,) = hall.tables("Long/Branch #1")
        wait_until(
            lambda: table.running.site.hall.members and table.table.snapshot.desk["devices"].get("hall")
        )
        line = recipe("sh").replace("faro.local", "127.0.0.1").replace("1883", str(hall.broker.port))
        hall.listener().publish("faro/subscribed/turn", b"ready")  # retained, so it comes on subscribing
        with running([program, *shlex.split(line)[1:]]) as printed:
            assert printed.readline() == "ready\n"
            table.play(f"{TURN}; void")
            turn, ending = json.loads(printed.readline()), json.loads(printed.readline())
    assert (turn["table"], turn["winner"], ending["voided"]) == ("Long/Branch #1", "9D", True)


def test_the_overlay_recipe(served, browser, tmp_path):
    def drawn():
        return (
            Image.open(io.BytesIO(page.screenshot(omit_background=True)))
            .convert("RGBA")
            .getchannel("A")
            .getbbox()
        )

    page = browser.open(served, re.search(r"http://faro.local(/overlay)", MANUAL)[1], TV, dealer=False)
    assert drawn() is None
    served.play(TURN)
    expect(page.locator("#call")).to_contain_text("Take the queens, pay the nines")
    assert drawn()[1] > TV[1] * 2 / 3, "the top two thirds are transparent"

    page.evaluate("css => document.styleSheets[0].insertRule(css)", recipe("css"))
    expect(page.locator("#casekeeper")).to_be_hidden()
    browser.expect_in_console("net::ERR")
    served.stop()
    expect(page.locator("#overlay")).to_be_hidden()
    served.start()
    expect(page.locator("#overlay")).to_be_visible()


def test_the_recipe_for_a_page_of_another_origin(serve, browser, tmp_path):
    (folder := tmp_path / "theirs").mkdir()
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as theirs:
        Thread(target=theirs.serve_forever, daemon=True).start()
        served = serve(recipe("toml").replace(ORIGIN, f"http://{HOST}:{theirs.server_port}"))
        (folder / "index.html").write_text(recipe("html").replace("faro.local", f"{HOST}:{served.port}"))
        (folder / "favicon.ico").touch()
        page = browser.open(SimpleNamespace(port=theirs.server_port), dealer=False)
        page.wait_for_function("() => events.readyState === EventSource.OPEN")
        served.play(TURN)
        expect(page.locator("#card")).to_have_text("winner: 9D")
        theirs.shutdown()


def test_only_a_listed_origin_reads_and_only_the_public_routes(serve):
    served = serve('[web]\norigins = ["HTTP://Localhost:5173/", "https://example.org:443"]')

    def shared(path, origin=ORIGIN, method="GET"):
        with served.dealer.stream(method, path, headers={"Origin": origin}) as response:
            assert "access-control-allow-credentials" not in response.headers
            return response.headers.get("access-control-allow-origin") == origin

    public = re.search(r"may read `/api/(.*?)`\. ", MANUAL)[1]
    assert all(shared(f"/api/{name}") for name in re.split(r"`(?:, | and )`", public))
    assert shared("/api/state", "https://example.org") and shared("/api/hall", method="OPTIONS")
    assert not any(
        shared(path) for path in ("/api/dealer/state", "/api/history", "/api/seat", "/api/settings")
    )
    assert not any(shared("/api/state", origin) for origin in ("null", f"{ORIGIN}0", "http://localhost"))
    acting = served.dealer.post("/api/commands", json={"id": "x", "type": "new"}, headers={"Origin": ORIGIN})
    assert (acting.status_code, served.table.state.deal) == (403, None)


@pytest.mark.parametrize(
    "origins", [["*"], ["null"], [f"{ORIGIN}/page"], ["http://a\r\nX: y"], [ORIGIN] * 17]
)
def test_a_bad_list_of_origins_is_refused(served, origins):
    refused = served.dealer.post("/api/settings", json={"web": {"origins": origins}})
    assert (refused.status_code, refused.json()["error"]["key"][:11]) == (400, "web.origins")
    assert (
        "access-control-allow-origin"
        not in served.stranger.get("/api/state", headers={"Origin": ORIGIN}).headers
    )
