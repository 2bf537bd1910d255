"""Film two deals of any labelled folder through the real shoe and table, and count the holds in each.

    python -m tools.bench.learning FOLDER...

A folder has a labels.csv of file, rank and suit, and all 52 cards. The dealer names a held card by its rank.
The second deal uses another picture of each card where there is one, and every card lies a little differently
each time. It fails if a wrong card is dealt.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import click
import cv2
import numpy as np

from faro_table.game import commands as do
from faro_table.game.cards import DECK, Card
from faro_table.journal.writer import Journal
from faro_table.shoe.camera.feeds import VideoFrame
from faro_table.shoe.camera.settings import CameraSettings
from faro_table.shoe.camera.shoe import CameraShoe
from faro_table.table.orders import Dismiss
from faro_table.table.table import Table
from faro_table.vision.pictures import Picture, load_picture, read_labels, thumbnail
from faro_table.vision.places import IndexPlace
from faro_table.vision.recognizer import Reading, Recognizer
from tools.bench.films import Filming

FILMING = Filming(fps=10, rest=1.3, sliding=2)
RELOADING_SECONDS = 20


class Blinded(Recognizer):
    blind = False

    def read(
        self, picture: Picture, hint: Sequence[IndexPlace] | None = None, *, search: bool = True
    ) -> Reading:
        return Reading() if self.blind else super().read(picture, hint, search=search)


class Evening:
    """A table with a camera, and a dealer who answers each hold at once."""

    def __init__(self, folder: Path, blind_to: Collection[Card]) -> None:
        self._now, self._blind_to = 0.0, blind_to
        self._table = Table(Journal.in_memory(), clock=lambda: self._now)
        self._shoe = CameraShoe(CameraSettings(), folder)
        self._shoe._recognizer = self._reader = Blinded()
        self._table.watch(self._shoe.on_snapshot)

    def deal(self, stills: Mapping[Card, Picture], seed: int) -> Counter[str]:
        cards, tally, showing = list(stills), Counter(holds=0, wrong=0), 0
        self._now += RELOADING_SECONDS
        self._table.submit(do.NewDeal())
        for picture, still in FILMING.frames(list(stills.values()), seed):
            showing = showing if still is None else still
            self._reader.blind = still is None or cards[still] in self._blind_to
            self._now += 1 / FILMING.fps
            self._shoe.take(VideoFrame(picture, self._now), self._table)
            if self._table.snapshot.desk["hold"]:
                tally["holds"] += 1
                due = len(self._on_record)
                self._table.submit(do.DealCard(Card(cards[due].rank)) if due <= showing else Dismiss())
        tally["wrong"] = sum(not card.could_be(on) for card, on in zip(cards, self._on_record, strict=False))
        if self._table.state.dealing:
            tally["wrong"] += 1
            self._table.submit(do.Void())
        return tally

    @property
    def _on_record(self) -> Sequence[Card | None]:
        return deal.cards if (deal := self._table.state.deal) else ()


def two_deals(shots: Mapping[Card, Sequence[Picture]], blind: float, seed: int) -> list[Counter[str]]:
    """The reader has no answer for a share of the cards, `blind`. They are the same in both deals."""
    rng = Random(seed)
    with TemporaryDirectory() as folder:
        evening = Evening(Path(folder), rng.sample(DECK, round(blind * len(DECK))))
        return [
            evening.deal(
                {card: _nudged(shots[card][n], rng) for card in rng.sample(DECK, len(DECK))}, seed + n
            )
            for n in (0, -1)
        ]


def _nudged(picture: Picture, rng: Random) -> Picture:
    height, width = picture.shape[:2]
    move = cv2.getRotationMatrix2D((width / 2, height / 2), rng.uniform(-2, 2), 1)
    move[:, 2] += [rng.uniform(-0.015, 0.015) * side for side in (width, height)]
    return np.asarray(cv2.warpAffine(picture, move, (width, height), borderMode=cv2.BORDER_REPLICATE))


def shots_in(folder: Path, rng: Random) -> dict[Card, list[Picture]]:
    """Each card's pictures, shuffled, at the size of the first and at most 640 pixels."""
    labels = read_labels(folder / "labels.csv")
    first = load_picture(labels[0].path)
    height, width = thumbnail(first, min(640, max(first.shape))).shape[:2]
    shots = defaultdict(list)
    for label in rng.sample(labels, len(labels)):
        if label.card:
            sized = cv2.resize(load_picture(label.path), (width, height), interpolation=cv2.INTER_AREA)
            shots[label.card].append(np.asarray(sized, np.uint8))
    if missing := [str(card) for card in DECK if card not in shots]:
        raise click.ClickException(f"{folder} has no picture of: {' '.join(missing)}. A deal needs them all.")
    return shots


@click.command(help=__doc__)
@click.argument("folders", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--blind",
    "shares",
    multiple=True,
    default=(0, 0.5, 1),
    type=click.FloatRange(0, 1),
    help="The share of the cards for which the reader has no answer.",
)
@click.option("--seed", default=1, type=click.IntRange(1), help="It chooses the pictures and their order.")
def main(folders: tuple[Path, ...], shares: tuple[float, ...], seed: int) -> None:
    wrong = 0
    for folder in folders:
        shots = shots_in(folder, Random(seed))
        for share in shares:
            first, second = two_deals(shots, share, seed)
            wrong += first["wrong"] + second["wrong"]
            click.echo(
                f"{folder.name}, blind to {share:.0%}: {first['holds']} holds in the first deal, "
                f"{second['holds']} in the second, {first['wrong'] + second['wrong']} wrong"
            )
    raise SystemExit(wrong > 0)


if __name__ == "__main__":
    main()
