"""Chromium as a tablet sees the table: by touch, over plain http, under a name other than localhost."""

from pathlib import Path

from tests import needs

HOST = "faro.test"
LANDSCAPE, UPRIGHT, PHONE, TV = (1280, 800), (800, 1280), (390, 844), (1920, 1080)
AXE = Path(__file__).parents[1] / "node_modules/axe-core/axe.min.js"


class Browser:
    ARGUMENTS = (
        f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND",
        "--no-proxy-server",
        "--disable-gpu",
        "--disable-quic",
        "--disable-background-networking",
        "--disable-component-update",
    )

    def __init__(self, chromium):
        self._chromium = chromium
        self.prepare = lambda context: None
        """Called with each new device, before its first page loads."""
        self._contexts = []
        self._expected = []
        self.complaints = []

    def open(self, served, path="/", size=LANDSCAPE, *, dealer=True, locale="en-US"):
        """A page on a device of its own. `served` needs only a `port`, and a `dealer` client to log in."""
        origin = f"http://{HOST}:{served.port}"
        viewport = dict(zip(("width", "height"), size, strict=True))
        context = self._chromium.new_context(
            viewport=viewport, has_touch=True, base_url=origin, locale=locale
        )
        self._contexts.append(context)
        self.prepare(context)
        if dealer:
            cookies = served.dealer.cookies.items()
            context.add_cookies([{"name": name, "value": value, "url": origin} for name, value in cookies])
        page = context.new_page()
        page.on("console", lambda line: line.type in ("error", "warning") and self._complain(line.text))
        page.on("pageerror", lambda error: self._complain(str(error)))
        page.goto(path)
        return page

    def expect_in_console(self, text):
        """Chromium logs each refused or failed request. A test that causes one says so."""
        self._expected.append(text)

    def close(self):
        for context in self._contexts:
            context.close()

    def _complain(self, text):
        if not any(expected in text for expected in self._expected):
            self.complaints.append(text)


def serious_violations(page):
    """What axe-core finds serious or critical."""
    page.evaluate(needs.file(AXE, "npm, then run `npm install`").read_text() + "; null")
    found = page.evaluate("axe.run()")["violations"]
    return [
        (each["id"], [node["html"][:120] for node in each["nodes"]])
        for each in found
        if each["impact"] in ("serious", "critical")
    ]


def small_targets(page):
    """The visible controls under 44 px either way."""
    return page.evaluate("""() => [...document.querySelectorAll('button, a, input, select, [role=button]')]
        .filter((each) => each.checkVisibility({visibilityProperty: true}))
        .filter((each) => {
            const box = (each.matches('[type=checkbox], [type=radio]') && each.closest('label') || each)
                .getBoundingClientRect();
            return Math.min(box.width, box.height) < 43.9;
        })
        .map((each) => each.outerHTML.slice(0, 120))""")
