"""The `deck` commands that need the reader: enrol, replace and check."""

import os
import select
import sys
import threading
from collections.abc import Callable
from pathlib import Path

import click

from faro_table.app.reader_tasks import reader_of, reading
from faro_table.cli.options import config_option, data_option
from faro_table.decks import deck_file
from faro_table.decks.reader_tasks import Check, Enrolment, Progress, ReaderTask, Replacement
from faro_table.devices.shoe import Shoe
from faro_table.errors import FaroError, Malformed, Refused, Unavailable
from faro_table.game.cards import Card
from faro_table.journal.folder import DataFolder
from faro_table.settings.stored import load_settings
from faro_table.shoe.source import Seen, Verdict

POLL_SECONDS = 0.05
ENROL_KEYS = 'Enter steps back, "swap 2S 3S" swaps two cards, and Ctrl-C gives up.'


@click.command()
@click.argument("name")
@config_option
@data_option
def enrol(name: str, config_path: Path | None, data_path: Path | None) -> None:
    """Learn a deck's tags or barcodes.

    Present spades, hearts, diamonds and clubs, each from ace to king.
    """
    shoe = _reader(config_path, data_path)

    def obey(line: str) -> None:
        match line.lower().split():
            case []:
                shoe.router.step_back()
            case ["swap", one, other]:
                shoe.router.swap("", Card.parse(one), Card.parse(other))
            case _:
                raise Malformed(ENROL_KEYS)

    _run_task(shoe, Enrolment(shoe.router.store, name), ENROL_KEYS, obey)


@click.command()
@click.argument("name")
@click.argument("card")
@config_option
@data_option
def replace(name: str, card: str, config_path: Path | None, data_path: Path | None) -> None:
    """Learn a new tag for one damaged card."""
    shoe = _reader(config_path, data_path)
    replacement = Replacement(shoe.router.store, name, Card.parse(card), watching=True)
    _run_task(shoe, replacement, "Ctrl-C gives up.", lambda _: None)


@click.command()
@click.argument("name", required=False)
@config_option
@data_option
def check(name: str | None, config_path: Path | None, data_path: Path | None) -> None:
    """Name a deck's missing and foreign cards.

    Pass every card over the reader. NAME may be left out.
    If it is a CSV file, that file is checked, and no reader is needed.
    """
    if name and name.lower().endswith(".csv") and Path(name).exists():
        left_out = deck_file.left_out(deck_file.read(Path(name)))
        click.echo(f"{name} is sound: 52 cards, each with a code of its own.{left_out}")
        return
    shoe = _reader(config_path, data_path)
    task = Check(shoe.router.store, name)
    progress = _run_task(shoe, task, "Press Enter to finish.", lambda _: shoe.router.finish())
    if progress.warning:
        lines = [f"Foreign: {card}." for card in progress.foreign]
        raise Refused("\n".join([*lines, "The deck is not fit to deal."]))


class Terminal:
    """Stands in for the table while a task has the reader."""

    def __init__(self) -> None:
        self._health = ""
        self.ready = threading.Event()

    def see(self, seen: Seen) -> Verdict:
        return Verdict.STRAY

    def notice(self, message: str) -> None:
        click.echo(message, err=True)

    def health(self, device: str, ok: bool, message: str) -> None:
        if message != self._health:
            self._health = message
            self.notice(message)
        if ok:
            self.ready.set()


def _reader(config_path: Path | None, data_path: Path | None) -> Shoe:
    folder = DataFolder.at(data_path)
    return reader_of(load_settings(config_path, folder), folder)


def _run_task(shoe: Shoe, task: ReaderTask, keys: str, on_line: Callable[[str], None]) -> Progress:
    """Run the reader, and print each change until the task is done."""
    terminal = Terminal()
    with reading(shoe, task, terminal) as still_reading:
        terminal.ready.wait(5)
        click.echo(keys)
        shown, keyboard, unfinished = None, [sys.stdin], b""
        while True:
            if (progress := shoe.router.progress()) and progress != shown:
                _show(shown := progress)
            if progress and progress.done:
                return progress
            if not still_reading():
                raise Unavailable("The reader has stopped. Nothing was saved.")
            if select.select(keyboard, [], [], POLL_SECONDS)[0]:
                typed = os.read(sys.stdin.fileno(), 1024)
                keyboard = keyboard if typed else []
                *lines, unfinished = (unfinished + typed).split(b"\n")
                for line in lines:
                    try:
                        on_line(line.decode(errors="replace"))
                    except FaroError as error:
                        click.secho(f"       {error.message}", fg="yellow")
            if not keyboard and progress and progress.kind == "check" and len(progress.cards) == 52:
                on_line("")  # in a script, there is nobody to press Enter


def _show(progress: Progress) -> None:
    if progress.remark:
        click.secho(f"       {progress.remark}", fg="yellow" if progress.warning else None)
    click.secho(f"{len(progress.cards):2}/52  {progress.prompt}", bold=True)
