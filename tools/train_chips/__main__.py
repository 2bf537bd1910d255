"""The recipe: render a few scenes, teach each network a batch from the newest scenes, and repeat."""

import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from pathlib import Path

import click
import cv2
import numpy as np
import torch

from faro_table.chip_camera import stack_networks as nets
from faro_table.chip_camera import stack_side
from faro_table.chip_camera.stack_networks import Numbers
from tools.train.art import training_kit
from tools.train.dice import Dice
from tools.train.optimiser import Optimiser, export
from tools.train_chips import layers, lessons
from tools.train_chips.scenes import Scene, Studio, Truth

NEW_SCENES, SCENES_KEPT = 4, 3000
TILES, TOPS, NEAR_MISSES, DECOYS, SIDES = 10, 46, 8, 26, 128  # In a batch.
# Most stacks are low, and a short view is cheap.
BANDS = 7, 7, 7, 9, 12, 12, 12, 12, stack_side.MAX_CHIPS + 1
INPUTS = {
    "finder": (3, lessons.TILE, lessons.TILE),
    "top": (3, nets.TOP_VIEW, nets.TOP_VIEW),
    "side": (stack_side.PLANES, stack_side.WIDTH, len(stack_side.depths(1))),
}


class School:
    def __init__(self, studio: Studio, dice: Dice) -> None:
        self._studio, self._dice = studio, dice
        parts = {"finder": layers.finder(), "top": layers.top(), "side": layers.side()}
        self.networks = torch.nn.ModuleDict(parts)
        self.networks.to(memory_format=torch.channels_last)
        inner = [weights for each in parts.values() for weights in each[1:-1].parameters()]
        self._optimiser = Optimiser(self.networks, inner)
        self._scenes = deque((studio.scene() for _ in range(100)), SCENES_KEPT)
        self._decoys = deque[tuple[Scene, complex, float]](maxlen=400)

    def teach(self, pace: float) -> dict[str, float]:
        """One batch for each network. Gives the losses."""
        self._scenes.extend(self._studio.scene() for _ in range(NEW_SCENES))
        self.networks.train().zero_grad()
        told: dict[str, float] = {}
        for name, lesson in (("finder", self._finder), ("top", self._top), ("side", self._side)):
            losses = lesson()
            torch.stack(list(losses.values())).sum().backward()
            told |= {f"{name} {part}": loss.item() for part, loss in losses.items()}
        self._optimiser.step(pace)
        return told

    def _finder(self) -> layers.Losses:
        """What the finder wrongly proposes is kept as a decoy for the top network."""
        tiles = [lessons.finder_tile(scene, self._dice) for scene in self._dice.sample(self._scenes, TILES)]
        outputs = self.networks["finder"](torch.from_numpy(nets.planes([tile.view for tile in tiles])))
        for tile, said in zip(tiles, outputs.detach().numpy().copy(), strict=True):
            said[nets.PRESENCE][tile.answers[nets.PRESENCE] != 0] = -np.inf
            self._decoys.extend((tile.scene, *tile.in_scene(each)) for each in nets.proposals(said, -2.4)[:3])
        return layers.finder_losses(outputs, _tensor(tile.answers for tile in tiles))

    def _top(self) -> layers.Losses:
        dice = self._dice
        circles = [(scene, *lessons.near_a_top(truth, dice)) for scene, truth in self._stacks(TOPS)]
        circles += [
            (scene, *lessons.near_miss(scene, truth, dice)) for scene, truth in self._stacks(NEAR_MISSES)
        ]
        circles += dice.sample(self._decoys, min(DECOYS, len(self._decoys)))
        views, answers = zip(*(lessons.top_lesson(*circle) for circle in circles), strict=True)
        outputs = self.networks["top"](torch.from_numpy(nets.planes(views)))
        for (scene, middle, radius), said, truth in zip(
            circles, outputs.detach().numpy(), answers, strict=True
        ):
            if (
                said[nets.PRESENCE] > -0.5 and truth[nets.PRESENCE] == 0
            ):  # It is shown again, as it centred it.
                self._decoys.append((scene, *nets.centred(said, middle, radius)))
            elif said[nets.PRESENCE] < 0 and truth[nets.PRESENCE] == 1:
                self._decoys.append((scene, middle + radius * 0.08 * dice.direction(), radius))
        return layers.top_losses(outputs, _tensor(answers))

    def _side(self) -> layers.Losses:
        bands = self._dice.choice(BANDS)

        def wanted(truth: Truth) -> bool:
            return lessons.shows_side(truth) and (len(truth.faces) <= bands + 2 or self._dice.chance(0.15))

        sides = [lessons.side_lesson(*each, bands, self._dice) for each in self._stacks(SIDES, wanted)]
        views, columns, measured, answers, rows = zip(*sides, strict=True)
        outputs = self.networks["side"](torch.from_numpy(stack_side.side_planes(views, columns, measured)))
        return layers.side_losses(outputs, _tensor(answers), _tensor(rows))

    def _stacks(self, count: int, wanted: Callable[[Truth], bool] = bool) -> list[tuple[Scene, Truth]]:
        found: list[tuple[Scene, Truth]] = []
        while len(found) < count:
            scene = self._dice.choice(self._scenes)
            for truth in self._dice.sample(scene.stacks, len(scene.stacks) // 2):
                if truth.seen > lessons.SEEN_ENOUGH and wanted(truth):
                    found.append((scene, truth))
        return found[:count]


def _tensor(rows: Iterable[Numbers]) -> torch.Tensor:
    return torch.from_numpy(np.array(list(rows)))


@click.command()
@click.option("--work", type=Path, required=True, help="A folder for fonts, art and the unfinished model.")
@click.option(
    "--out", type=Path, default=nets.MODEL, help="The model's folder. The default is the package's own."
)
@click.option("--batches", type=click.IntRange(1), default=9000, show_default=True)
@click.option("--seed", default=1)
@click.option("--start", type=Path, help="A chips.pt from the work folder of an earlier run, to go on from.")
@click.option("--pace", default=(1.0, 0.0), nargs=2, help="The first and last share of the learning rate.")
def train(
    work: Path, out: Path, batches: int, seed: int, start: Path | None, pace: tuple[float, float]
) -> None:
    """Train the chip camera's networks on one core, from nothing unless --start is given."""
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(seed)
    dice = Dice(f"chips {seed}")
    school, recent = School(Studio(training_kit(work), dice), dice), defaultdict(list)
    if start:
        school.networks.load_state_dict(torch.load(start))
    for number, pace_now in enumerate(np.linspace(*pace, batches).tolist(), 1):
        for name, loss in school.teach(pace_now).items():
            recent[name].append(loss)
        if number % 250 == 0 or number == batches:
            losses = ", ".join(f"{name} {np.mean(each):.3f}" for name, each in recent.items())
            click.echo(f"{time.process_time() / 60:5.1f} min, batch {number}: {losses}")
            recent.clear()
            torch.save(school.networks.state_dict(), work / "chips.pt")
            for name, shape in INPUTS.items():
                export(school.networks[name], shape, out / f"{name}.onnx", any_size=name != "top")


if __name__ == "__main__":
    train()
