"""From a byte on the serial port to the paint, with 12 players, in a Chromium whose CPU is slowed six times.

Each page has a table of its own. The tables play the same deal, and take each card in turn, so that a busy
machine slows every page alike. For a short run, or for a profile: `python -m tools.bench.paint --help`.
"""

import json
import shutil
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import click
from playwright.sync_api import Browser, sync_playwright

from faro_table import Game
from faro_table.game.cards import Card
from faro_table.game.commands import DealCard
from tools.bench.figures import Figure
from tools.bench.harness import PIN, Dealer, Shoe, play, table_process

SLOWDOWN, TARGET, TURNS = 6, 3, 50
REST_SECONDS = 0.15
PAGES = {"bare": ("/api/state", 1280, 800), "dealer": ("/", 1280, 800), "board": ("/board", 1920, 1080)}
TITLES = {"bare": "a bare page", "dealer": "the dealer's screen", "board": "the board"}

_BARE_PAGE = """() => {
    const line = document.createElement("h1");
    document.body.replaceChildren(line);
    new EventSource("/api/stream").onmessage = ({data}) => {
        const state = JSON.parse(data);
        line.textContent = `${state.seq} ${state.call}`;
        line.dataset.cards = state.cards.length;
    };
}"""
"""The least that any page must do: read the state, and show a line of it."""

_AWAIT_PAINT = """(selector) => {
    if (document.querySelector(selector)) throw new Error(`${selector} shows before its card`);
    window.painted = new Promise((resolve, reject) => {
        const afterFrame = new MessageChannel();
        afterFrame.port1.onmessage = () => resolve(performance.timeOrigin + performance.now());
        const changes = new MutationObserver(() => {
            if (!document.querySelector(selector)) return;
            changes.disconnect();
            requestAnimationFrame(() => afterFrame.port2.postMessage(null));
        });
        changes.observe(document.body, {attributes: true, subtree: true});
        setTimeout(reject, 20_000, new Error(`${selector} never showed`));
    });
}"""
"""The time ends after the style, layout and paint of the first frame that holds the card's result."""

_TRACED = [
    "devtools.timeline",
    "disabled-by-default-devtools.timeline",
    "disabled-by-default-v8.cpu_profiler",
]
_STAGES = ("RunMicrotasks", "UpdateLayoutTree", "Layout", "PrePaint", "Paint", "Layerize", "RasterTask")


class Screen:
    """One page, with its table and shoe."""

    def __init__(self, stack: ExitStack, browser: Browser, folder: Path, name: str) -> None:
        self.name = name
        self.ms: dict[str, list[float]] = {"loser": [], "winner": []}
        self.shoe = stack.enter_context(closing(Shoe()))
        config = f'{self.shoe.config}[table]\nbetting = "entered"\n'
        port = stack.enter_context(table_process(folder / name, config)).port
        self.dealer = stack.enter_context(closing(Dealer(port)))
        self.dealer.wait_for_shoe()
        path, width, height = PAGES[name]
        origin = f"http://127.0.0.1:{port}"
        self.page = browser.new_page(viewport={"width": width, "height": height}, base_url=origin)
        stack.callback(self.page.close)
        self.page.request.post("/api/login", data={"pin": PIN})
        self.page.goto(path)
        if name == "bare":
            self.page.evaluate(_BARE_PAGE)
        self._tools = self.page.context.new_cdp_session(self.page)

    def time(self, card: Card, number: int) -> None:
        """Deal the card with that number. A slowed page keeps a core busy, so it is slowed only meanwhile."""
        role = "winner" if number % 2 else "loser"
        result = f'[data-spot="{card.rank}"][data-plain]' if role == "winner" else f'[data-card="{card}"]'
        time.sleep(REST_SECONDS)
        self.page.evaluate(_AWAIT_PAINT, f'[data-cards="{number}"]' if self.name == "bare" else result)
        self._tools.send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
        start = time.time()
        self.shoe.send(card)
        time.sleep(REST_SECONDS)  # a question to the page now would be timed too
        self.ms[role].append(self.page.evaluate("window.painted") - 1000 * start)
        self._tools.send("Emulation.setCPUThrottlingRate", {"rate": 1})


def _deal(screens: Sequence[Screen], turns: int) -> None:
    game, cards_left = Game(), 2 * turns
    for command in play(game):
        number = len(game.state.deal.cards) if game.state.deal else 0
        timed = isinstance(command, DealCard) and number > 1
        for screen in screens:
            if isinstance(command, DealCard) and timed:
                screen.time(command.card, number)
            elif isinstance(command, DealCard):
                screen.shoe.send(command.card)
                time.sleep(REST_SECONDS)
            else:
                screen.dealer.do(command)
        cards_left -= timed
        if not cards_left:
            return


def measure(
    folder: Path, turns: int = TURNS, pages: Sequence[str] = ("dealer", "board"), trace: Path | None = None
) -> Iterator[Figure]:
    with sync_playwright() as playwright, ExitStack() as stack:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        bare, *others = screens = [Screen(stack, browser, folder, name) for name in ("bare", *pages)]
        if trace:
            browser.start_tracing(path=trace, categories=_TRACED)
        _deal(screens, turns)
        if trace:
            browser.stop_tracing()
    for role in ("loser", "winner"):
        floor = median(bare.ms[role])
        yield Figure(f"a {role} to the paint of {TITLES['bare']}, median", floor, "ms")
        for screen in others:
            ms = median(screen.ms[role])
            yield Figure(f"a {role} to the paint of {TITLES[screen.name]}, median", ms, "ms")
            yield Figure("  against the bare page", ms / floor, "times", TARGET)


def _stages(trace: Path) -> Iterator[str]:
    """Where the time went in a trace, bets included. A layout that a script forces counts under both."""
    micros: Counter[str] = Counter()
    counts: Counter[str] = Counter()
    for event in json.loads(trace.read_text())["traceEvents"]:
        if event["name"] in _STAGES and "dur" in event:
            micros[event["name"]] += event["dur"]
            counts[event["name"]] += 1
    return (
        f"{stage:<20} {total // 1000:>8,} ms in {counts[stage]:,}" for stage, total in micros.most_common()
    )


@click.command()
@click.argument("pages", nargs=-1, type=click.Choice(["dealer", "board"]))
@click.option("--turns", default=10, show_default=True)
@click.option(
    "--trace", type=click.Path(path_type=Path), help="Save a profile for DevTools' Performance tab."
)
def main(pages: tuple[str, ...], turns: int, trace: Path | None) -> None:
    """Time the named pages, or both, beside the bare page. A profile makes the times longer."""
    with TemporaryDirectory() as folder:
        for figure in measure(Path(folder), turns, pages or ("dealer", "board"), trace):
            click.echo(figure)
    for line in _stages(trace) if trace else ():
        click.echo(line)


if __name__ == "__main__":
    main()
