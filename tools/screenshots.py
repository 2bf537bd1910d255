"""What the scripts that make the manual's pictures share: a table, a browser, and saving a picture."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image
from playwright.sync_api import Page, sync_playwright

from faro_table.app.running import App, running_table
from faro_table.config import Config
from faro_table.game.script import parse_script
from faro_table.journal.folder import DataFolder

IMAGES = Path(__file__).parents[1] / "docs/images"
TABLET, PHONE, TV = (1280, 800), (390, 760), (1920, 1080)
ALL_IS_DRAWN = """() => document.fonts.status === "loaded"
    && [...document.querySelectorAll("#turn use")].every((art) => art.getBBox().width)"""


@contextmanager
def new_table() -> Iterator[App]:
    config = Config().listening_on("127.0.0.1", 0)
    with TemporaryDirectory() as data, running_table(config, DataFolder(Path(data))) as app:
        yield app


@contextmanager
def screen(app: App, path: str, size: tuple[int, int], scale: float = 1) -> Iterator[Page]:
    """A page of the table, laid out at `size`. Its pictures are `scale` times that."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        width, height = size
        page = browser.new_page(
            viewport={"width": width, "height": height}, device_scale_factor=scale, locale="en-US"
        )
        page.goto(f"http://127.0.0.1:{app.port}{path}")
        yield page


def play(app: App, script: str) -> None:
    for _, command in parse_script(script):
        app.table.submit(command)


def photograph(page: Page) -> Image.Image:
    page.wait_for_function(ALL_IS_DRAWN)
    return Image.open(BytesIO(page.screenshot(animations="disabled"))).convert("RGB")


def save(name: str, picture: Image.Image) -> None:
    _in_256_colours(picture).save(IMAGES / name, optimize=True)
    _report(name)


def save_animation(name: str, frames: Sequence[tuple[Image.Image, int]]) -> None:
    """Each frame has its milliseconds. They share a palette, so the file holds only what changes."""
    pictures, milliseconds = zip(*frames, strict=True)
    palette = _in_256_colours(Image.fromarray(np.vstack(pictures)))
    first, *rest = (picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures)
    first.save(IMAGES / name, save_all=True, append_images=rest, duration=milliseconds, loop=0, optimize=True)
    _report(name)


def _in_256_colours(picture: Image.Image) -> Image.Image:
    return picture.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=4)


def _report(name: str) -> None:
    print(f"{name}: {(IMAGES / name).stat().st_size // 1024} KiB")
