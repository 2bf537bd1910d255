"""Film the pictures of any labelled folder as a deal, and count what the tracker makes of it.

    python -m tools.bench.filmed FOLDER...

A folder has a labels.csv of file, rank and suit. Each is filmed in several ways, with the reader blinded
for some cards or all. It fails if a card is missed, doubled or misnamed with no hold.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import get_args

import click
import cv2
import numpy as np

from faro_table.game.cards import Card
from faro_table.game.indices import Indices
from faro_table.vision.pictures import Picture, load_picture, read_labels, thumbnail
from faro_table.vision.recognizer import Recognizer
from tools.bench.films import Filming, Hampered, score, track

SILENT = ("missed", "doubled", "wrong")
Choice = Callable[[Card], bool]


def _none(card: Card) -> bool:
    return False


def _all(card: Card) -> bool:
    return True


def _red(card: Card) -> bool:
    return bool(card.suit and card.suit.red)


def _faint(still: Picture) -> Picture:
    return np.asarray(cv2.convertScaleAbs(cv2.GaussianBlur(still, (0, 0), 2.5), alpha=0.45, beta=110))


def _beside_a_lamp(still: Picture) -> Picture:
    lamp = np.full_like(still[:, ::3], 250)
    return np.hstack([still // 3, lamp])


@dataclass(frozen=True)
class Trial:
    filming: Filming = Filming()  # noqa: RUF009
    blind: Choice = _none
    suitless: Choice = _none
    by_rank: bool = False
    """The deck is sorted so that cards of one rank follow each other."""
    search_seconds: float = 0
    queued: bool = False
    altered: Callable[[Picture], Picture] = np.asarray


TRIALS = {
    "plain": Trial(),
    "red-blind": Trial(blind=_red),
    "blind": Trial(blind=_all, by_rank=True),
    "cuts": Trial(Filming(sliding=0, fps=10), blind=_all, by_rank=True),
    "quick": Trial(Filming(fps=30, rest=1 / 3, sliding=6, direction="up"), blind=_all),
    "quick-10": Trial(Filming(fps=10, rest=1 / 3, sliding=2, direction="left"), blind=_red, by_rank=True),
    "ranks": Trial(Filming(rest=0.5, direction="down"), suitless=_all, by_rank=True),
    "upsets": Trial(Filming(fps=10, upsets=1), blind=_red, suitless=_all),
    "dim": Trial(Filming(light=0.25, noise=6), blind=_red, suitless=_all),
    "faint": Trial(blind=_all, by_rank=True, altered=_faint),
    "lamp": Trial(blind=_red, altered=_beside_a_lamp),
    "slow-dropping": Trial(Filming(rest=0.6), blind=_red, search_seconds=0.4),
    "slow": Trial(Filming(rest=0.6), blind=_red, search_seconds=0.4, queued=True),
}


def deck_of(folder: Path, rng: Random) -> list[tuple[Card, Picture]]:
    """One picture of each card, shuffled, at the size of the first and at most 640 pixels."""
    labels = [label for label in read_labels(folder / "labels.csv") if label.card]
    rng.shuffle(labels)
    paths = {label.card: label.path for label in labels if label.card}
    pictures = [load_picture(path) for path in paths.values()]
    height, width = thumbnail(pictures[0], min(640, max(pictures[0].shape))).shape[:2]
    sized = (
        np.asarray(cv2.resize(each, (width, height), interpolation=cv2.INTER_AREA), np.uint8)
        for each in pictures
    )
    return list(zip(paths, sized, strict=True))


def run(trial: Trial, deck: list[tuple[Card, Picture]], recognizer: Recognizer, seed: int) -> dict[str, int]:
    cards, stills = zip(
        *(sorted(deck, key=lambda each: each[0].rank) if trial.by_rank else deck), strict=True
    )
    reader = Hampered(
        recognizer, lambda n: trial.blind(cards[n]), lambda n: trial.suitless(cards[n]), trial.search_seconds
    )
    frames = trial.filming.frames(list(map(trial.altered, stills)), seed)
    return score(cards, track(frames, trial.filming.fps, reader, trial.queued))


@click.command(help=__doc__)
@click.argument("folders", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--trial", "names", multiple=True, type=click.Choice(list(TRIALS)), help="All, unless given.")
@click.option("--seed", default=0, help="It chooses the pictures, their order and the noise.")
@click.option("--indices", default="en", type=click.Choice(get_args(Indices)), help="The court letters.")
def main(folders: tuple[Path, ...], names: tuple[str, ...], seed: int, indices: Indices) -> None:
    cv2.setNumThreads(1)
    total: Counter[str] = Counter()
    recognizer = Recognizer(indices=indices)
    for folder in folders:
        deck = deck_of(folder, Random(seed))
        for name in names or TRIALS:
            total.update(tally := run(TRIALS[name], deck, recognizer, seed))
            click.echo(
                f"{folder.name}, {name}: " + ", ".join(f"{n} {what}" for what, n in tally.items() if n)
            )
    click.echo("In all: " + ", ".join(f"{count} {what}" for what, count in total.items()))
    raise SystemExit(any(total[fault] for fault in SILENT))


if __name__ == "__main__":
    main()
