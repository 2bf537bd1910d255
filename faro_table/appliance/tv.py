"""The program that shows the board on the Pi's own HDMI: it waits for the table, then becomes a browser.

Cage gives the browser the whole screen, and never blanks it. The page outlasts a restart of the table.
"""

import os
import shutil
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from http.client import HTTPException
from urllib.request import ProxyHandler, build_opener

COMPOSITOR = "cage"
BROWSERS = ("chromium", "chromium-browser")
"""Pi OS has used both names."""
X_SERVER = "Xwayland"
"""Bookworm's Cage will not start without it, though its package does not ask for it."""
_BROWSER_OPTIONS = (
    "--ozone-platform=wayland",
    "--kiosk",
    "--incognito",
    "--no-first-run",
    "--noerrdialogs",
    "--password-store=basic",
    "--disable-features=Translate",
    "--disable-component-update",
    "--disable-background-networking",
    "--enable-auto-reload",
    "--autoplay-policy=no-user-gesture-required",
)


def wait_for_board(tables: Sequence[str], sleep: Callable[[float], object] = time.sleep) -> str:
    """The board's address, at the first of the table's addresses that serves it."""
    opener = build_opener(ProxyHandler({}))
    while True:
        for board in (f"{table}/board" for table in tables):
            with suppress(OSError, HTTPException), opener.open(board, timeout=5):
                return board
        sleep(1)


def show(tables: Sequence[str]) -> None:
    print("Waiting for the faro table to start...", flush=True)  # this is on the TV
    board = wait_for_board(tables)
    browser = next(filter(shutil.which, BROWSERS), BROWSERS[0])
    os.execvp(COMPOSITOR, [COMPOSITOR, "-s", "--", browser, *_BROWSER_OPTIONS, board])


if __name__ == "__main__":
    show(sys.argv[1:])
