"""`faro-table deck`: the decks that the reader knows."""

from pathlib import Path

import click

from faro_table import files
from faro_table.cli.deck_tasks import check, enrol, replace
from faro_table.cli.deck_teach import teach
from faro_table.cli.options import config_option, data_option
from faro_table.decks import deck_file
from faro_table.decks.deck_store import DeckStore
from faro_table.decks.labels import SHEETS, label_sheet
from faro_table.decks.reader_tasks import swap_in_words
from faro_table.errors import Refused, Unavailable, quote
from faro_table.game.cards import Card
from faro_table.journal.folder import DataFolder
from faro_table.settings.stored import load_settings

FILE = click.Path(path_type=Path, readable=False)
force_option = click.option("--force", is_flag=True, help="Overwrite the file if there is one.")


@click.group(commands=[enrol, replace, check, teach])
def deck() -> None:
    """Enrol, check, import, export and label decks. While the table runs, use its Decks page."""


@deck.command("list")
@config_option
@data_option
def list_(config_path: Path | None, data_path: Path | None) -> None:
    """Name the decks that can be dealt."""
    store = _store(config_path, data_path)
    for name in store.decks:
        click.echo(name)
    for problem in store.problems:
        click.echo(problem, err=True)


@deck.command("import")
@click.argument("file", type=FILE)
@click.option("--name", help="Default: the file's.")
@config_option
@data_option
def import_(file: Path, name: str | None, config_path: Path | None, data_path: Path | None) -> None:
    """Put a CSV of codes and cards on the shelf."""
    store, read = _store(config_path, data_path), deck_file.read(file)
    name = store.add(store.name_after(file.name) if name is None else name, read)
    click.echo(f"The deck {quote(name)} is saved and ready to deal.{deck_file.left_out(read)}")


@deck.command()
@click.argument("name")
@click.option("--out", type=FILE, metavar="FILE", help="Default: standard output.")
@force_option
@config_option
@data_option
def export(
    name: str, out: Path | None, force: bool, config_path: Path | None, data_path: Path | None
) -> None:
    """Write a deck as CSV."""
    store = _store(config_path, data_path)
    data = deck_file.to_csv(store.decks[store.find(name)]).encode()
    if out:
        _write(out, data, force)
    else:
        click.echo(data, nl=False)


@deck.command()
@click.argument("name")
@click.argument("card")
@click.argument("other")
@config_option
@data_option
def swap(name: str, card: str, other: str, config_path: Path | None, data_path: Path | None) -> None:
    """Swap two cards that were enrolled the wrong way round."""
    cards = Card.parse(card), Card.parse(other)
    _store(config_path, data_path).swap(name, *cards)
    click.echo(swap_in_words(*cards))


@deck.command()
@click.argument("name")
@config_option
@data_option
def remove(name: str, config_path: Path | None, data_path: Path | None) -> None:
    """Take a deck off the shelf."""
    click.echo(f"Removed. Its file is kept as {_store(config_path, data_path).remove(name)}.")


@deck.command()
@click.option(
    "--paper", type=click.Choice(list(SHEETS), case_sensitive=False), default="a4", show_default=True
)
@click.option("--out", type=FILE, metavar="FILE", default="labels.pdf", show_default=True)
@force_option
def labels(paper: str, out: Path, force: bool) -> None:
    """Make a PDF of 52 barcode labels. They need no enrolling, unless shoe.deck is set."""
    _write(out, label_sheet(SHEETS[paper]), force)
    click.echo(f"Print it at actual size, on {SHEETS[paper].title}.")


def _store(config_path: Path | None, data_path: Path | None) -> DeckStore:
    config = load_settings(config_path, folder := DataFolder.at(data_path))
    return DeckStore(folder.path, config.shoe.deck if config.shoe_kind.reads_codes else None)


def _write(path: Path, data: bytes, force: bool) -> None:
    if path.exists() and not path.is_file():
        raise Refused(f"{path} is not a file. Give --out a file's name.")
    try:
        if path.exists() and not force and path.read_bytes() != data:
            raise Refused(f"{path} already exists. Give another --out, or add --force.")
        files.write_atomically(path, data)
    except OSError as error:
        raise Unavailable(f"Cannot write {path}: {error.strerror}. Give another --out.") from None
    click.echo(f"Wrote {path}.")
