"""Labelled folders of renders that share no font or art with training, for `tools.bench.recognition`."""

import csv
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path

import click
import cv2
import numpy as np

from faro_table.game.cards import DECK, Card, Rank, Suit
from faro_table.vision.pictures import Picture, decode_picture
from tools.train import faces, scenes
from tools.train.art import Kit, debian_package, validation_kit
from tools.train.dice import Dice
from tools.train.faces import HEIGHT, Face
from tools.train.textures import texture

Shot = tuple[str, Picture, Card | None]

# Whole decks by other artists, from GNOME's card games: all have English indices.
GNOME_DECKS = (
    *("anglo", "anglo_modern", "atlasnye", "bellot", "dondorf", "neoclassical", "orell"),
    *("ornamental", "plastic", "tango", "tigullio"),
)
_WIDTH = 240


def made_up_decks(kit: Kit, dice: Dice) -> Iterator[Shot]:
    for card in DECK * 8:
        size, step = dice.choice(((480, dice.uniform(16, 38)), (240, dice.uniform(28, 50))))
        picture, truths = scenes.room(kit, dice, [faces.face(kit, dice, card)], size, step)
        if any(truth.legible for truth in truths):
            yield "card", picture, card


def no_cards(kit: Kit, dice: Dice) -> Iterator[Shot]:
    for _ in range(80):
        for name, kind in (
            ("back", faces.back),
            ("joker", faces.joker),
            ("lookalike", faces.lookalike),
            ("writing", faces.written_back),
        ):
            yield name, scenes.room(kit, dice, [kind(kit, dice)], 480, dice.uniform(20, 45))[0], None
        yield "empty", scenes.room(kit, dice, [], 480, 24)[0], None
        two = [faces.face(kit, dice, card) for card in dice.sample(DECK, 2)]
        picture, truths = scenes.room(kit, dice, two, 560, dice.uniform(16, 26))
        if len({truth.card for truth in truths if truth.legible}) == 2:
            yield "two", picture, None


def corners(kit: Kit, dice: Dice) -> Iterator[Shot]:
    """Only the index, as a window or a dealing machine shows it."""
    for card in DECK * 5:
        shot = scenes.close_up(faces.face(kit, dice, card), texture(kit, dice, 256, 256), dice)
        if shot and shot[1].legible:
            yield "corner", np.asarray(cv2.resize(shot[0], None, fx=2, fy=2)), card


def gnome_decks(kit: Kit, dice: Dice, work: Path) -> Iterator[Shot]:
    sheets = debian_package(work, "gnome-cards-data") / "usr/share/aisleriot/cards"
    cards: list[Card | None] = [Card(rank, Suit(suit)) for suit in "CDHS" for rank in Rank]
    for name in GNOME_DECKS:
        command = ["rsvg-convert", "-b", "white", "-w", str(13 * _WIDTH), "-h", str(5 * HEIGHT)]
        drawn = subprocess.run([*command, sheets / f"{name}.svgz"], check=True, capture_output=True)
        cells = [cell for row in np.vsplit(decode_picture(drawn.stdout), 5) for cell in np.hsplit(row, 13)]
        for cell, card in zip(cells, [*cards, None, None, None], strict=False):  # two jokers and a back
            face = Face(np.ascontiguousarray(cell))
            yield name, scenes.room(kit, dice, [face], 560, dice.uniform(28, 44), in_the_clear=True)[0], card


def write(folder: Path, shots: Iterable[Shot]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "labels.csv").open("w", newline="") as file:
        labels = csv.writer(file)
        labels.writerow(("file", "rank", "suit", "kind"))
        for number, (name, picture, card) in enumerate(shots):
            path = folder / f"{name}-{number:03}.jpg"
            cv2.imwrite(str(path), picture)
            labels.writerow(
                (path.name, card.rank, card.suit, "card") if card else (path.name, "", "", "none")
            )


@click.command()
@click.option(
    "--work", type=Path, required=True, help="A folder for fonts and art, and for what is rendered."
)
@click.option("--seed", default=1)
def main(work: Path, seed: int) -> None:
    """Render the folders made-up-decks, corners, no-cards and gnome-decks under WORK/validation."""
    cv2.setNumThreads(1)
    kit, dice = validation_kit(work), Dice(f"validation {seed}")
    write(work / "validation/made-up-decks", made_up_decks(kit, dice))
    write(work / "validation/corners", corners(kit, dice))
    write(work / "validation/no-cards", no_cards(kit, dice))
    write(work / "validation/gnome-decks", gnome_decks(kit, dice, work))


if __name__ == "__main__":
    main()
