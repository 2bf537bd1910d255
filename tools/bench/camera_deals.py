"""Deal simulated decks under the camera, and count what the table is told.

    python -m tools.bench.camera_deals --deals 200

Each deal has a deck, a mount, a lamp and a dealer of its own, and watches the whole picture, the card with a
margin, or the card alone. Every frame goes through the real shoe.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import thread_time

import click
import numpy as np

from faro_table.game.cards import DECK, Card
from faro_table.shoe.camera.aim import Region
from faro_table.shoe.camera.feeds import VideoFrame
from faro_table.shoe.camera.settings import CameraSettings
from faro_table.shoe.camera.shoe import CameraShoe
from faro_table.shoe.source import Read, Seen, Verdict
from faro_table.sim.camera_art import Pattern, face
from faro_table.sim.camera_scene import Mount, Scene
from faro_table.vision.pictures import Picture
from faro_table.vision.recognizer import Recognizer
from faro_table.vision.taught import learn, save_deck

FAULTS = ("wrong", "doubled", "missed")


class Listener:
    """Stands in for the table. A hold is heard as None."""

    def __init__(self) -> None:
        self.heard: list[Card | None] = []

    def see(self, seen: Seen) -> Verdict:
        self.heard.append(seen.card if isinstance(seen, Read) else None)
        return Verdict.DEALT if isinstance(seen, Read) else Verdict.HELD

    def notice(self, message: str) -> None:
        pass

    def health(self, device: str, ok: bool, message: str) -> None:
        pass


def dealing(scene: Scene, faces: Sequence[Picture], rng: Random) -> Iterator[Picture]:
    """Every loser lies clear for a third of a second. Some slides stop half way, and some hands stray."""
    scene.show(faces[0])
    yield from scene.rest(0.5)
    for number, card in enumerate(faces[1:], 2):
        pause = rng.uniform(0.2, 0.6) if rng.random() < 0.04 else 0
        yield from scene.slide(card, rng.uniform(0.15, 0.4), pause)
        yield from scene.rest(1 / 3 if number % 2 == 0 else 0.5)
        if number % 2 and rng.random() < 0.08:
            yield from scene.reach(0.8)
    yield from scene.rest(2.2)


def score(dealt: Sequence[Card], heard: Sequence[Card | None]) -> Counter[str]:
    tally: Counter[str] = Counter(held=heard.count(None))
    ranks = [card.rank for card in dealt], [card.rank if card else None for card in heard]
    for kind, a, a_end, b, b_end in SequenceMatcher(None, *ranks, autojunk=False).get_opcodes():
        if kind == "equal":  # a rank alone is right, but a wrong suit is not
            right = sum(map(Card.could_be, dealt[a:a_end], heard[b:b_end]))
            tally.update(right=right, wrong=a_end - a - right)
            continue
        named = [card for card in heard[b:b_end] if card]
        doubled = sum(heard.count(card) > 1 and card in dealt[max(0, a - 2) : a_end + 1] for card in named)
        tally.update(doubled=doubled, wrong=len(named) - doubled, missed=max(0, a_end - a - (b_end - b)))
    return tally


def teach(faces: Mapping[Card, Picture], scene: Scene, path: Path) -> Path:
    def pictures() -> Iterator[tuple[Card, Picture]]:
        for card, picture in faces.items():
            scene.show(picture)
            yield card, next(scene.rest(1))

    save_deck(learn(pictures(), Recognizer()), path)
    return path


def one_deal(seed: int, period: bool, times: list[float]) -> tuple[list[Card], list[Card | None]]:
    rng = Random(seed)
    pattern, mount = Pattern.random(rng, indexed=not period), Mount.random(rng)
    faces = {card: face(card, pattern) for card in DECK}
    dealt = rng.sample(DECK, len(DECK))
    either_way_up = [np.ascontiguousarray(np.rot90(faces[card], rng.choice([0, 2]))) for card in dealt]
    table = Listener()
    with TemporaryDirectory() as folder:
        deck = teach(faces, Scene(Mount(), seed), Path(folder, "deck")) if period else None
        shoe = CameraShoe(CameraSettings(), Path(folder), deck)
        if margin := rng.choice([None, None, 0.2, 0.01]):
            aiming = Scene(mount)
            aiming.show(faces[DECK[0]])
            shoe.aim(Region.around_card(next(aiming.rest(1)), margin))
        for count, picture in enumerate(dealing(Scene(mount, seed), either_way_up, rng)):
            start = thread_time()
            shoe.take(VideoFrame(picture, count / mount.fps), table)
            times.append(1000 * (thread_time() - start))
    return dealt, table.heard


@click.command(help=__doc__)
@click.option("--deals", default=200)
@click.option("--seed", default=0, help="Of the first deal; the rest follow on.")
@click.option("--period", is_flag=True, help="Decks with no indices, each taught on another mount.")
def main(deals: int, seed: int, period: bool) -> None:
    total: Counter[str] = Counter()
    times: list[float] = []
    for number in range(seed, seed + deals):
        tally = score(*one_deal(number, period, times))
        total += tally
        click.echo(
            f"deal {number}: " + ", ".join(f"{count} {what}" for what, count in (+tally).items()), err=True
        )
    cards = deals * len(DECK)
    click.echo(
        f"{deals} deals, {cards} cards: " + ", ".join(f"{total[k]} {k}" for k in ("right", *FAULTS, "held"))
    )
    median, p99 = np.percentile(times, [50, 99])
    click.echo(f"{len(times)} frames of 640x480, one thread: median {median:.1f} ms, p99 {p99:.1f} ms of CPU")
    raise SystemExit(any(total[fault] for fault in FAULTS) or total["held"] * 500 >= cards)


if __name__ == "__main__":
    main()
