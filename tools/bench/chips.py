"""How well and how fast the chip camera's pictures are read, on one thread.

`CHIP_TABLES` names a folder with a folder for each table. Each has `empty.jpg`, the sample `chips.jpg`, and
the pictures that its `truth.json` lists. Without it, the project's own renders are read, which flatters the
reader. `CHIP_PHOTOS` names the folder of the real photographs that `chip_counts.csv` describes.
With `CHIP_AMOUNTS=1`, the tables are counted as warily as for the dealer's screen.
"""

import csv
import json
import os
import re
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import click
import cv2
import numpy as np

from faro_table.chip_camera.reader import ChipReader
from faro_table.chip_camera.reading import Reading, Stack
from faro_table.chip_camera.stacks import FOR_AMOUNTS, FOR_COUNTS
from faro_table.game.spots import PLACES, parse_spot
from faro_table.sim.chip_scene import ChipScene, Pile, middle_of, sample
from faro_table.vision.pictures import Picture, load_picture
from tools.bench.figures import Figure

COUNTS = Path(__file__).with_name("chip_counts.csv")
_SAME_BASE = 25  # Millimetres. Two stacks cannot stand this close.
_SAME_TOP = 0.08  # A share of a photograph's width.
_LOW_STACK = 5
_CARE = FOR_AMOUNTS if os.environ.get("CHIP_AMOUNTS") == "1" else FOR_COUNTS

Pair = tuple[Stack | None, Stack | None]
"""A true stack and what was read for it. One is None if a stack was missed or made up."""


class Table(NamedTuple):
    name: str
    reader: ChipReader
    pictures: Iterator[tuple[str, Picture, Reading]]
    """Each with its name and its truth."""


def measure(_scratch: Path) -> Iterator[Figure]:
    cv2.setNumThreads(1)
    if tables := os.environ.get("CHIP_TABLES"):
        folders = sorted(truth.parent for truth in Path(tables).glob("*/truth.json"))
        if not folders:
            raise click.ClickException(f"No folder in {tables} has a truth.json. Check CHIP_TABLES.")
        yield from measure_tables("Tables", map(_stored, folders))
    else:
        yield from measure_tables("Our own renders", map(_rendered, range(3)))
    if photos := os.environ.get("CHIP_PHOTOS"):
        yield from measure_photos(Path(photos))
    else:
        click.echo("No real photographs were read, because CHIP_PHOTOS is not set.")


def measure_tables(what: str, tables: Iterator[Table]) -> Iterator[Figure]:
    pairs: list[Pair] = []
    times, clear, hands = list[float](), list[bool](), list[bool]()
    for table in tables:
        readings = []
        for name, picture, truth in table.pictures:
            start = time.process_time()
            reading = table.reader.read(picture)
            times.append(1000 * (time.process_time() - start))
            (clear if truth.clear else hands).append(reading.clear)
            if truth.clear:
                readings.append((name, truth, reading))
        origin = _origin([(truth, reading) for _, truth, reading in readings])
        for name, truth, reading in readings:
            bases = np.reshape([stack.base or () for stack in reading.stacks], (-1, 2)) - origin
            true_bases = np.reshape([stack.base or () for stack in truth.stacks], (-1, 2))
            found = _paired(truth.stacks, reading.stacks, true_bases, bases, _SAME_BASE)
            pairs += _reported(f"{table.name}/{name}", found, "spot", "colour", "copper", "chips")
    right, wrong = _judged(pairs, "spot", "colour", "copper")
    stacks = [pair for pair in pairs if pair[0]]
    yield Figure(f"{what}: stacks", len(stacks), "")
    yield _share(f"{what}: right spot, colour and copper", right, len(stacks), at_least=98)
    yield Figure(f"{what}: wrong in one of those, or made up", wrong, "", at_most=0)
    right, wrong = _judged(stacks, "chips")
    yield _share(f"{what}: counts given and right", right, len(stacks), at_least=85)
    yield _share(f"{what}: counts wrong", wrong, len(stacks), at_most=1)
    yield Figure(f"{what}: of {len(hands)} with a hand, called clear", sum(hands), "", at_most=0)
    yield Figure(f"{what}: of {len(clear)} with no hand, called hidden", clear.count(False), "")
    yield Figure(f"{what}: CPU time for a picture, median", float(np.median(times)), "ms")
    yield Figure(f"{what}: CPU time for a picture, worst", max(times), "ms", at_most=250)


def measure_photos(folder: Path) -> Iterator[Figure]:
    reader, pairs, low = ChipReader(), list[Pair](), list[Pair]()
    for row in csv.DictReader(COUNTS.read_text(encoding="utf-8").splitlines()):
        picture = load_picture(folder / row["file"])
        truth = [
            Stack(
                None,
                None if colour == "mixed" else colour,
                int(chips) if chips.isdigit() else None,
                None,
                int(x),
                int(y),
            )
            for colour, chips, x, y in re.findall(r"(\w+):(\S+)@(\d+),(\d+)", row["stacks"])
        ]
        read = reader.read(picture).stacks
        true_tops, tops = (np.reshape([(s.x, s.y) for s in stacks], (-1, 2)) for stacks in (truth, read))
        found = _paired(truth, read, true_tops, tops, _SAME_TOP * picture.shape[1])
        pairs += _reported(row["file"], found, "colour")
        low += _reported(row["file"], [pair for pair in found if _is_low(pair[0])], "chips")
    stacks = [pair for pair in pairs if pair[0]]
    right, wrong = _judged(pairs, "colour")
    yield Figure("Photographs: stacks, model-labelled", len(stacks), "")
    yield _share("Photographs: found, with their colour", right, len(stacks), at_least=95)
    yield Figure("Photographs: wrong in colour, or made up", wrong, "")
    right, wrong = _judged(low, "chips")
    yield _share(f"Photographs: of {len(low)} low stacks, counted right", right, len(low), at_least=50)
    yield _share("Photographs: counted wrong", wrong, len(low), at_most=3)


def _is_low(stack: Stack | None) -> bool:
    return stack is not None and stack.chips is not None and stack.chips <= _LOW_STACK


def _stored(folder: Path) -> Table:
    truth = json.loads((folder / "truth.json").read_text(encoding="utf-8"))

    def pictures() -> Iterator[tuple[str, Picture, Reading]]:
        for name, shown in truth["pictures"].items():
            stacks = tuple(
                Stack(parse_spot(s["spot"]), s["colour"], s["chips"], s["copper"], 0, 0, (s["x"], s["y"]))
                for s in shown["stacks"]
            )
            yield name, load_picture(folder / name), Reading(shown["clear"], stacks)

    reader = ChipReader(
        load_picture(folder / "empty.jpg"),
        load_picture(folder / "chips.jpg"),
        truth["colours"],
        care=_CARE,
    )
    return Table(folder.name, reader, pictures())


def _rendered(seed: int) -> Table:
    random, colours = Random(seed), ["red", "blue", "green", "black", "white"]
    scene = ChipScene(elevation=random.uniform(45, 65), turn=180 * seed + random.uniform(-10, 10))

    def pictures() -> Iterator[tuple[str, Picture, Reading]]:
        for number in range(10):
            piles = {
                spot: Pile(
                    *middle_of(spot), random.choice(colours), random.randint(1, 8), random.random() < 0.3
                )
                for spot in random.sample(PLACES, 2 + number)
            }
            hands = [middle_of(random.choice(PLACES))] * (number >= 8)
            stacks = tuple(
                Stack(at, p.colour, p.chips, p.copper, 0, 0, (p.x, p.y)) for at, p in piles.items()
            )
            yield str(number), scene.picture(piles.values(), hands), Reading(not hands, stacks)

    return Table(
        f"render {seed}",
        ChipReader(scene.picture(), scene.picture(sample(colours)), colours, care=_CARE),
        pictures(),
    )


def _origin(readings: list[tuple[Reading, Reading]]) -> np.ndarray:
    """Where the truth measures from. The reader cannot know that, since it sees only the cards."""
    shifts = [
        np.subtract(read.base, true.base)
        for truth, reading in readings
        for true in truth.stacks
        for read in reading.stacks
        if read.spot == true.spot and read.base and true.base
    ]
    return np.asarray(np.median(shifts or [(0, 0)], axis=0))


def _paired(
    truth: Sequence[Stack], read: Sequence[Stack], true_places: np.ndarray, places: np.ndarray, reach: float
) -> list[Pair]:
    """Each true stack with the one that was read nearest to it. Only their places decide."""
    apart = np.linalg.norm(true_places[:, None] - places, axis=2)
    partners: dict[int, int] = {}
    for true, near in sorted(np.argwhere(apart < reach).tolist(), key=lambda pair: apart[*pair]):
        if true not in partners and near not in partners.values():
            partners[true] = near
    pairs: list[Pair] = [(true, read[partners[n]] if n in partners else None) for n, true in enumerate(truth)]
    return pairs + [(None, stack) for n, stack in enumerate(read) if n not in partners.values()]


def _judged(pairs: Sequence[Pair], *facts: str) -> tuple[int, int]:
    """How many stacks have all these facts right, and how many have one that is given and wrong."""
    right = wrong = 0
    for true, read in pairs:
        answers = [(getattr(true, fact, None), getattr(read, fact, None)) for fact in facts]
        right += bool(true and read) and all(given == truth for truth, given in answers)
        wrong += not true or any(given not in (None, truth) for truth, given in answers)
    return right, wrong


def _reported(name: str, pairs: list[Pair], *facts: str) -> list[Pair]:
    for true, read in pairs:
        if read and _judged([(true, read)], *facts)[1]:
            said, truth = (
                ", ".join(str(getattr(stack, fact, "-")) for fact in facts) for stack in (read, true)
            )
            click.echo(f"{name}, pixel {read.x}, {read.y}: read ({said}) for ({truth})", err=True)
    return pairs


def _share(what: str, part: int, whole: int, **target: float) -> Figure:
    return Figure(what, 100 * part / max(whole, 1), "%", **target)
