"""Teach a photographed deck with its indices painted out, then read it shifted, turned and relit.

    python -m tools.bench.period_deck FOLDER

FOLDER holds pictures of whole cards and a labels.csv. Each card's clearest picture is taught.
"""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import process_time

import click
import cv2
import numpy as np

from faro_table.game.cards import Card
from faro_table.vision.outline import Outline, clearest_outline
from faro_table.vision.pictures import Picture, load_picture, read_labels
from faro_table.vision.recognizer import Recognizer
from faro_table.vision.taught import TaughtDeck, TaughtReader, learn, load_deck, save_deck

INDEX = np.array([(0.015, 0.015), (0.17, 0.015), (0.17, 0.29), (0.015, 0.29)])
UNIT = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)


def painted_out(picture: Picture, outline: Outline) -> Picture:
    """The picture with bare card where its two indices were."""
    warp = cv2.getPerspectiveTransform(UNIT, outline.corners)
    where = np.zeros(picture.shape[:2], np.uint8)
    for corner in (INDEX, 1 - INDEX):
        cv2.fillConvexPoly(where, cv2.perspectiveTransform(corner[None], warp).astype(np.int32), 255)
    bare = cv2.morphologyEx(cv2.blur(picture, (3, 3)), cv2.MORPH_CLOSE, np.ones((61, 61), np.uint8))
    return np.where(where[..., None], bare, picture)


def disturbed(picture: Picture, rng: np.random.Generator) -> Picture:
    """Any turn, a shift and a new size; then a colour cast, uneven light, blur, noise and JPEG."""
    height, width = picture.shape[:2]
    side = 720
    move = cv2.getRotationMatrix2D((width / 2, height / 2), rng.uniform(0, 360), rng.uniform(0.4, 0.7))
    move[:, 2] += (side - np.array([width, height])) / 2 + rng.uniform(-50, 50, 2)
    moved = cv2.warpAffine(picture, move, (side, side), borderMode=cv2.BORDER_REPLICATE).astype(np.float32)
    lamp = cv2.resize(rng.uniform(0.55, 1.15, (3, 3)).astype(np.float32), (side, side))[..., None]
    cast = (rng.uniform(0.7, 1.2, 3) * rng.uniform(0.5, 1.3)).astype(np.float32)
    lit = cv2.GaussianBlur(
        255 * (moved / 255) ** rng.uniform(0.7, 1.4) * lamp * cast, (7, 7), rng.uniform(0.3, 1.4)
    )
    noisy = (
        (lit + rng.uniform(0, 4) * rng.standard_normal(lit.shape, np.float32)).clip(0, 255).astype(np.uint8)
    )
    jpeg = cv2.imencode(".jpg", noisy, [cv2.IMWRITE_JPEG_QUALITY, 80])[1]
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR), np.uint8)


def shadowed(picture: Picture, rng: np.random.Generator) -> Picture:
    """With a hard-edged band of shadow near its middle."""
    height, width = picture.shape[:2]
    y, x = np.ogrid[-height // 2 : height // 2, -width // 2 : width // 2]
    angle = rng.uniform(0, np.pi)
    across = abs(x * np.cos(angle) + y * np.sin(angle) - rng.uniform(-0.15, 0.15) * width)
    light = np.where(across < rng.uniform(0.03, 0.25) * width, rng.uniform(0.45, 0.75), 1)
    return np.asarray(picture * cv2.blur(light, (9, 9))[..., None], np.uint8)


def report(title: str, answers: Iterable[tuple[TaughtReader, Card | None, Picture]]) -> int:
    """Print one row, and return how many answers were wrong."""
    tally: Counter[str] = Counter()
    times = []
    for reader, card, picture in answers:
        start = process_time()
        answer = reader.read(picture).card
        times.append(1000 * (process_time() - start))
        tally["none" if answer is None else "right" if answer == card else "wrong"] += 1
    if times:
        counts = f"{tally['right']} right, {tally['wrong']} wrong, {tally['none']} no answer"
        click.echo(f"{title}: {counts} ({tally['right'] / len(times):.1%}), median {median(times):.0f} ms")
    return tally["wrong"]


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--copies", default=10, help="Disturbed copies of each card.")
@click.option("--seed", default=0)
def main(folder: Path, copies: int, seed: int) -> None:
    cv2.setNumThreads(1)
    rng = np.random.default_rng(seed)
    photos = []
    for label in read_labels(folder / "labels.csv"):
        picture = load_picture(label.path)
        outline = clearest_outline(picture)
        if label.card:
            photos.append((outline.clarity, label.card, painted_out(picture, outline)))
    taught = {card: picture for _, card, picture in sorted(photos, key=lambda photo: photo[0])}

    recognizer = Recognizer()
    with TemporaryDirectory() as scratch:
        save_deck(learn(taught.items(), recognizer), Path(scratch, "deck"))
        deck = load_deck(Path(scratch, "deck"))
    if deck.indexed:
        raise click.ClickException("The indices could still be read after painting. Are these whole cards?")
    reader = TaughtReader(deck, recognizer)

    def lacking(card: Card) -> TaughtReader:
        return TaughtReader(TaughtDeck({c: f for c, f in deck.faces.items() if c != card}, False), recognizer)

    wrong = report(
        "Shifted, turned and relit",
        ((reader, card, disturbed(picture, rng)) for card, picture in taught.items() for _ in range(copies)),
    )
    wrong += report(
        "The same, under a hard shadow",
        ((reader, card, disturbed(shadowed(picture, rng), rng)) for card, picture in taught.items()),
    )
    wrong += report(
        "Other photographs of the deck",
        ((reader, card, picture) for _, card, picture in photos if picture is not taught[card]),
    )
    wrong += report(
        "A card left out of the teaching",
        ((lacking(card), None, disturbed(picture, rng)) for card, picture in taught.items()),
    )
    raise SystemExit(wrong > 0)


if __name__ == "__main__":
    main()
