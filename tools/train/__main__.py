"""The recipe, round after round: render, look for what fools the networks, and train on both."""

import time
from pathlib import Path

import click
import cv2

from faro_table.vision.network import MODEL
from tools.train.art import training_kit
from tools.train.dice import Dice
from tools.train.examples import NOTHING, close_ups, decoys
from tools.train.learner import Learner, go_halfway_back

ROUND = (48_000, 3_200, 1_600, 3_000)  # close-ups, rooms, the scout's batches, the reader's batches
EASING = 0.7  # the share of the rounds in which the learning rate falls to nothing


@click.command()
@click.option("--work", type=Path, required=True, help="A folder for fonts, art and the unfinished model.")
@click.option("--out", type=Path, default=MODEL, help="The model's folder. The default is the package's own.")
@click.option("--effort", type=click.FloatRange(0.01), default=1.0, help="Scales the pictures and batches.")
@click.option("--rounds", type=click.IntRange(1), default=8, show_default=True)
@click.option("--seed", default=1)
@click.option("--start", type=Path, help="The folder of a model to go on from.")
@click.option("--rate", type=click.FloatRange(0.01), default=1.0, help="Scales the learning rate.")
@click.option("--halfway", is_flag=True, help="End halfway back to --start, which must not be --out.")
def train(
    work: Path,
    out: Path,
    effort: float,
    rounds: int,
    seed: int,
    start: Path | None,
    rate: float,
    halfway: bool,
) -> None:
    """Train the card reader on one core, from nothing unless --start is given."""
    cv2.setNumThreads(1)
    kit, dice, draft = training_kit(work), Dice(f"training {seed}"), work / "draft"
    pictures, rooms, scout_batches, reader_batches = (int(count * effort) for count in ROUND)
    scout, reader = (Learner(name, dice, rate) for name in ("scout", "reader"))
    scout.add(list(decoys(kit, dice, rooms, None, None)))
    judge = None
    for number in range(1, rounds + 1):
        pace = rate * min((1 - number / rounds) / EASING, 1)  # at the end of the round
        shown = list(close_ups(kit, dice, pictures))
        scout.add([each for each in shown if each.letter != NOTHING])  # lookalikes are beyond it
        reader.add(shown)
        if start and number == 1:
            scout.start_from(start)
            reader.start_from(start)
            judge = reader.save(draft)
        _say(number, f"scout: {scout.train(scout_batches, pace)}")
        mined = list(decoys(kit, dice, rooms, scout.save(draft), judge))
        scout.add(mined)
        reader.add(mined)
        _say(number, f"{len(mined)} new decoys; reader: {reader.train(reader_batches, pace)}")
        judge = reader.save(draft)
    scout.save(out)
    reader.save(out)
    if start and halfway:
        go_halfway_back(out, start)


def _say(number: int, news: str) -> None:
    click.echo(f"{time.process_time() / 60:5.1f} min, round {number}: {news}")


if __name__ == "__main__":
    train()
