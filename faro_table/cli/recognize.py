"""`faro-table recognize`: name the card in each picture."""

import json
import time
from collections.abc import Callable
from pathlib import Path

# Only for annotations: `faro-table --help` imports every command, and should not wait for OpenCV.
from typing import TYPE_CHECKING

import click

from faro_table.cli.options import indices_option
from faro_table.errors import FaroError
from faro_table.game.indices import Indices

if TYPE_CHECKING:
    from faro_table.vision.pictures import Picture
    from faro_table.vision.verdict import Reading


@click.command()
@click.argument("images", metavar="IMAGE...", nargs=-1, required=True)
@click.option("--deck", type=Path, metavar="PATH", help="A deck learnt with `deck teach`.")
@indices_option
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each picture.")
@click.pass_context
def recognize(
    ctx: click.Context, images: tuple[str, ...], deck: Path | None, indices: Indices, as_json: bool
) -> None:
    """Name the card in each picture.

    A picture may show a whole card, or only its index corner. When the suit is in doubt the answer is the
    rank alone, and when the rank is in doubt there is no answer. A file that cannot be read is reported,
    the others are still read, and the exit status is 1.
    """
    from faro_table.vision.pictures import load_picture

    read, failed = _reader(deck, indices), False
    for image in images:
        try:
            picture = load_picture(Path(image))
        except FaroError as error:
            click.echo(error.message, err=True)
            failed = True
            continue
        start = time.perf_counter()
        reading = read(picture)
        ms = 1000 * (time.perf_counter() - start)
        click.echo(
            _json(image, reading, ms) if as_json else f"{click.format_filename(image)}: {_words(reading)}"
        )
    if failed:
        ctx.exit(1)


def _reader(deck: Path | None, indices: Indices) -> "Callable[[Picture], Reading]":
    from faro_table.vision.recognizer import Recognizer

    recognizer = Recognizer(indices=indices)
    if deck is None:
        return recognizer.read

    from faro_table.vision.taught import TaughtReader, load_deck

    return TaughtReader(load_deck(deck), recognizer).read


def _json(image: str, reading: "Reading", ms: float) -> str:
    card, rank = (str(part) if part else None for part in (reading.card, reading.rank))
    return json.dumps(
        {
            "file": image,
            "card": card,
            "rank": rank,
            "confidence": round(reading.confidence, 3),
            "ms": round(ms, 1),
        }
    )


def _words(reading: "Reading") -> str:
    if answer := reading.answer:
        words = answer.words if answer.suit else f"{answer.words}, suit unsure"
        return f"{answer} ({words}), confidence {reading.confidence:.2f}"
    if reading.foreign:
        return "no answer (its letter belongs to another country's deck: name that with --indices)"
    if reading.mirrored:
        return "no answer (the picture is a mirror image: flip it)"
    if reading.conflict:
        return "no answer (more than one card is in view)"
    if likely := [str(guess.card) for guess in reading.guesses if guess.confidence > 0.2]:
        return f"no answer (perhaps {' or '.join(likely)})"
    return "no answer"
