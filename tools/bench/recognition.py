"""How well and how fast a labelled folder is read: `python -m tools.bench.recognition --help`."""

import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import click
import cv2
import numpy as np

from faro_table.cli.options import indices_option
from faro_table.errors import FaroError
from faro_table.game.cards import Card
from faro_table.game.indices import Indices
from faro_table.vision.network import MODEL
from faro_table.vision.pictures import Labelled, Picture, load_picture, read_labels
from faro_table.vision.recognizer import Reading, Recognizer

Random = np.random.Generator
TILE, COLUMNS, MAX_TILES = 320, 6, 48
FRAME = (640, 480)
OUTCOMES = ("right", "rank only", "wrong", "no answer", "refused")


def rotated(picture: Picture, random: Random) -> Picture:
    height, width = picture.shape[:2]
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), random.uniform(0, 360), 1)
    size = np.abs(turn[:, :2]) @ (width, height)
    turn[:, 2] += (size - (width, height)) / 2
    return np.asarray(cv2.warpAffine(picture, turn, (int(size[0]), int(size[1])), flags=cv2.INTER_CUBIC))


def quarter_turned(picture: Picture, random: Random) -> Picture:
    return np.ascontiguousarray(np.rot90(picture, int(random.integers(1, 4))))


def blurred(picture: Picture, random: Random) -> Picture:
    return np.asarray(cv2.GaussianBlur(picture, (0, 0), random.uniform(1, 2)))


def darkened(picture: Picture, random: Random) -> Picture:
    return _clipped(picture * random.uniform(0.2, 0.4) + random.normal(0, 2, picture.shape))


def tinted(picture: Picture, random: Random) -> Picture:
    return _clipped(picture * random.permutation([0.55, random.uniform(0.55, 1.1), 1.1]))


def shadowed(picture: Picture, random: Random) -> Picture:
    """Bands of shadow with sharp edges, so that some cross the card."""
    rows, columns = np.indices(picture.shape[:2]) / max(picture.shape)
    angle, phase = random.uniform(0, 2 * np.pi, 2)
    wave = np.sin(20 * (rows * np.sin(angle) + columns * np.cos(angle)) + phase)
    return _clipped(picture * (0.7 + 0.3 * (6 * wave).clip(-1, 1))[..., None])


def shrunk(picture: Picture, random: Random) -> Picture:
    scale = random.uniform(0.4, 0.7)
    return np.asarray(cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))


def mirrored(picture: Picture, random: Random) -> Picture:
    """Here no answer is the proper one, unless the rank looks the same in a mirror."""
    return np.ascontiguousarray(picture[:, ::-1])


def _clipped(levels: np.ndarray) -> Picture:
    return np.asarray(levels.clip(0, 255), np.uint8)


COPIES = (quarter_turned, rotated, blurred, darkened, tinted, shadowed, shrunk, mirrored)


class Trial(NamedTuple):
    label: Labelled
    reading: Reading
    ms: float
    tile: Picture | None  # for the contact sheet, if it failed


def outcome(truth: Card | None, answer: Card | None) -> str:
    """A label with no suit is judged on rank alone. Any answer for a picture of no card is wrong."""
    if answer is None:
        return "no answer" if truth else "refused"
    if truth is None or truth.rank != answer.rank:
        return "wrong"
    if truth.suit in (None, answer.suit):
        return "right"
    return "wrong" if answer.suit else "rank only"


def attempt(label: Labelled, picture: Picture, read: Callable[[Picture], Reading]) -> Trial:
    start = time.process_time()
    reading = read(picture)
    ms = 1000 * (time.process_time() - start)
    failed = outcome(label.card, reading.answer) not in ("right", "refused")
    return Trial(label, reading, ms, _tile(label, picture, reading) if failed else None)


def on_a_fixed_rig(label: Labelled, picture: Picture, recognizer: Recognizer) -> Trial:
    """The picture as a 640x480 frame, read with the hint from a frame in which it lay two pixels away."""
    if len(picture) > picture.shape[1]:
        picture = np.ascontiguousarray(np.rot90(picture))
    frame = _fitted(picture, *FRAME)
    hint = recognizer.read(np.roll(frame, 2, axis=1)).where
    return attempt(label, frame, lambda shown: recognizer.read(shown, hint))


def _fitted(picture: Picture, width: int, height: int) -> Picture:
    scale = min(width / picture.shape[1], height / len(picture))
    size = max(int(picture.shape[1] * scale), 1), max(int(len(picture) * scale), 1)
    fitted = np.zeros((height, width, 3), np.uint8)
    interpolation = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    fitted[: size[1], : size[0]] = cv2.resize(picture, size, interpolation=interpolation)
    return fitted


def _tile(label: Labelled, picture: Picture, reading: Reading) -> Picture:
    marked = picture.copy()
    for place in reading.where:
        cv2.polylines(
            marked, [place.corners().astype(np.int32)], True, (0, 255, 0), max(picture.shape) // 500 + 1
        )
    tile = np.vstack([_fitted(marked, TILE, TILE), np.zeros((36, TILE, 3), np.uint8)])
    guesses = "  ".join(f"{card} {confidence:.2f}" for card, confidence in reading.guesses)
    colour = (80, 80, 255) if outcome(label.card, reading.answer) == "wrong" else (255, 255, 255)
    for line, text in enumerate((f"{label.path.name}: {label.card or 'no card'}", guesses)):
        cv2.putText(
            tile, text, (2, TILE + 14 + 17 * line), cv2.FONT_HERSHEY_SIMPLEX, 0.5, colour, 1, cv2.LINE_AA
        )
    return tile


def write_sheet(path: Path, trials: list[Trial]) -> None:
    """The failures side by side, wrong answers first."""
    ordered = sorted(trials, key=lambda trial: outcome(trial.label.card, trial.reading.answer) != "wrong")
    tiles = [trial.tile for trial in ordered if trial.tile is not None][:MAX_TILES]
    path.unlink(missing_ok=True)
    if tiles:
        tiles += [np.zeros_like(tiles[0])] * (-len(tiles) % COLUMNS)
        rows = [np.hstack(tiles[n : n + COLUMNS]) for n in range(0, len(tiles), COLUMNS)]
        path.parent.mkdir(parents=True, exist_ok=True)
        cv2.imwrite(str(path), np.vstack(rows))


def measure(
    labels: list[Labelled], recognizer: Recognizer, copies: bool, rig: bool
) -> dict[str, list[Trial]]:
    trials: dict[str, list[Trial]] = {}
    for number, label in enumerate(labels):
        try:
            picture = load_picture(label.path)
        except FaroError as error:
            click.echo(error.message, err=True)
            continue
        trials.setdefault("as taken", []).append(attempt(label, picture, recognizer.read))
        if rig:
            trials.setdefault("fixed rig", []).append(on_a_fixed_rig(label, picture, recognizer))
        for copy in COPIES if copies else ():
            altered = copy(picture, np.random.default_rng(number))
            name = copy.__name__.replace("_", " ")
            trials.setdefault(name, []).append(attempt(label, altered, recognizer.read))
    return trials


def in_pairs(labels: list[Labelled], recognizer: Recognizer, count: int) -> list[Trial]:
    """Two pictures of different ranks side by side, for which no answer is the right one."""
    random, trials = np.random.default_rng(0), list[Trial]()
    cards = [(label.path, label.card.rank) for label in labels if label.card]
    while len({rank for _, rank in cards}) > 1 and len(trials) < count:
        (one, rank), (other, other_rank) = (cards[n] for n in random.choice(len(cards), 2))
        if rank is not other_rank:
            left = load_picture(one)
            pair = np.hstack([left, _fitted(load_picture(other), left.shape[1], len(left))])
            trials.append(attempt(Labelled(one, None), pair, recognizer.read))
    return trials


def _row(name: str, *cells: object) -> None:
    click.echo(f"{name:36}" + "".join(f"{cell:>11}" for cell in cells))


def _report(name: str, trials: list[Trial]) -> int:
    """Print a row, and give the number of wrong answers."""
    counts = Counter(outcome(trial.label.card, trial.reading.answer) for trial in trials)
    times = np.percentile([trial.ms for trial in trials], [50, 99])
    _row(name, *(counts[kind] for kind in OUTCOMES), *(f"{ms:.1f}" for ms in times))
    return counts["wrong"]


@click.command()
@click.argument("folders", metavar="FOLDER...", nargs=-1, required=True, type=Path)
@click.option(
    "--copies",
    is_flag=True,
    help="Also read turned, blurred, dark, tinted, shadowed, small and mirrored ones.",
)
@click.option(
    "--rig", is_flag=True, help="Also read each as a 640x480 frame, with a hint, as on a fixed rig."
)
@click.option("--pairs", default=0, help="Also read this many pairs of different cards, side by side.")
@click.option("--sheets", type=Path, help="A folder for contact sheets of the failures.")
@click.option("--model", type=Path, default=MODEL, help="The folder of another model.")
@indices_option
def main(
    folders: tuple[Path, ...],
    copies: bool,
    rig: bool,
    pairs: int,
    sheets: Path | None,
    model: Path,
    indices: Indices,
) -> None:
    """Read every picture in each folder's labels.csv, on one thread. Exits 1 if any answer is wrong.

    "Refused" counts pictures of no card that rightly got no answer. Times are CPU time, without decoding.
    """
    cv2.setNumThreads(1)
    try:
        recognizer = Recognizer(model, indices=indices)
        listed = {folder: read_labels(folder / "labels.csv") for folder in folders}
    except FaroError as error:
        raise click.ClickException(error.message) from None
    wrong = 0
    _row("", *OUTCOMES, "median ms", "p99 ms")
    for folder, labels in listed.items():
        rows = measure(labels, recognizer, copies, rig)
        if paired := in_pairs(labels, recognizer, pairs):
            rows["in pairs"] = paired
        for name, trials in rows.items():
            wrong += _report(f"{folder.name}, {name}", trials)
            if sheets:
                write_sheet(sheets / f"{folder.name} {name}.jpg".replace(" ", "-"), trials)
    raise SystemExit(1 if wrong else 0)


if __name__ == "__main__":
    main()
