"""`faro-table deck teach`"""

from pathlib import Path

import click

from faro_table.cli.options import indices_option
from faro_table.errors import Malformed
from faro_table.game.cards import DECK
from faro_table.game.indices import Indices


@click.command()
@click.option("--photos", required=True, type=Path, metavar="LABELS.csv", help="Columns: file, rank, suit.")
@click.option("--out", required=True, type=Path, metavar="PATH", help="Where to write the taught deck.")
@indices_option
def teach(photos: Path, out: Path, indices: Indices) -> None:
    """Teach the camera a deck, such as one with no corner indices, from a picture of each card."""
    # OpenCV is slow to load, and the other deck commands do without it.
    from faro_table.vision.labels import read_labels
    from faro_table.vision.pictures import load_picture
    from faro_table.vision.recognizer import Recognizer
    from faro_table.vision.taught import learn
    from faro_table.vision.taught_file import save_deck

    labelled = [(label.card, label.path) for label in read_labels(photos) if label.card]
    if out.resolve() in {path.resolve() for path in (photos, *(path for _, path in labelled))}:
        raise Malformed(f"--out would overwrite {out}, which it is to learn from. Give another name.")
    if out.is_dir():
        raise Malformed(f"{out} is a folder. Give --out a file name, such as {out / 'period.deck'}.")
    for card, path in labelled:
        if card.suit is None:
            raise Malformed(f"{photos} gives no suit for {path.name}. Teaching needs a rank and a suit.")
    deck = learn(((card, load_picture(path)) for card, path in labelled), Recognizer(indices=indices))
    save_deck(deck, out)

    how = "by their indices first" if deck.indexed else "by their faces, either way up"
    click.echo(f"Learnt {len(deck.faces)} of 52 cards, to be read {how}. Wrote {out}.")
    if missing := [str(card) for card in DECK if card not in deck.faces]:
        click.echo(
            f"There was no picture of: {' '.join(missing)}. Add them before dealing this deck.", err=True
        )
