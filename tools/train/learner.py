"""The networks' layers and their training. Only this module needs PyTorch."""

import warnings
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from faro_table.game.cards import Rank
from faro_table.vision.network import LETTER, MOVE, PRESENCE, SUIT, WINDOWS, Network
from tools.train.dice import Dice
from tools.train.examples import NOTHING, Batch, Example, batch


class Design(NamedTuple):
    convolutions: tuple[tuple[int, int, int], ...]  # planes, kernel, stride
    hidden: int
    outputs: int
    indices: int  # in a batch
    decoys: int
    misplacement: float  # in steps


DESIGNS = {
    "scout": Design(((16, 4, 2), (32, 3, 2), (48, 3, 2)), 64, MOVE.stop, 112, 144, 0.13),
    "reader": Design(
        ((32, 4, 2), (48, 3, 2), (64, 3, 1), (80, 3, 2), (80, 3, 1)), 112, SUIT.stop, 92, 36, 0.07
    ),
}
MUON_RATE, ADAM_RATE, DECAY = 0.009, 0.003, 0.025
INDICES_KEPT = 80_000  # older ones would be learnt by heart


def _layers(name: str) -> nn.Sequential:
    design, window = DESIGNS[name], WINDOWS[name]
    layers, planes, area = [], 3, window.width * window.height
    for out, kernel, stride in design.convolutions:
        layers += [nn.Conv2d(planes, out, kernel, stride, 1, bias=False), nn.BatchNorm2d(out), nn.ReLU(True)]
        planes, area = out, area // stride**2
    hidden = [nn.Linear(planes * area, design.hidden), nn.BatchNorm1d(design.hidden), nn.ReLU(True)]
    return nn.Sequential(*layers, nn.Flatten(), *hidden, nn.Linear(design.hidden, design.outputs))


class Learner:
    """A network in training, with the examples that it has been given."""

    def __init__(self, name: str, dice: Dice) -> None:
        torch.set_num_threads(1)
        torch.set_flush_denormal(True)
        torch.manual_seed(dice.getrandbits(32))
        self._name, self._design, self._dice = name, DESIGNS[name], dice
        self._pace, self._done = 1.0, 0
        self._net = _layers(name).to(memory_format=torch.channels_last)
        inner = [each for each in self._net[1:-1].parameters() if each.ndim > 1]
        self._momenta = {weights: torch.zeros_like(weights) for weights in inner}
        others = [each for each in self._net.parameters() if each not in self._momenta]
        self._adam = torch.optim.AdamW(others, ADAM_RATE, betas=(0.9, 0.99), fused=True)
        self._indices: list[Example] = []
        self._decoys: list[Example] = []
        self._appeal = np.empty(0)  # of each decoy: how much it fooled the network when it was last shown

    def add(self, examples: list[Example]) -> None:
        self._indices += [each for each in examples if each.card != NOTHING]
        del self._indices[:-INDICES_KEPT]
        self._decoys += [each for each in examples if each.card == NOTHING]
        self._appeal = np.concatenate([self._appeal, np.full(len(self._decoys) - len(self._appeal), 0.3)])

    def train(self, batches: int, pace: float) -> str:
        """Train, easing to this share of the full learning rate. Gives the last losses, in words."""
        self._net.train()
        design, random, recent = self._design, self._dice.arrays, []
        for number, pace_now in enumerate(np.linspace(self._pace, pace, batches).tolist()):
            if number % 50 == 0:
                odds = np.cumsum(self._appeal + 0.02)
            decoys = np.searchsorted(odds, random.random(design.decoys) * odds[-1])
            shown = self._dice.choices(self._indices, k=design.indices) + [self._decoys[n] for n in decoys]
            lesson = batch(shown, WINDOWS[self._name], design.misplacement, self._dice)
            outputs = self._net(torch.from_numpy(lesson.crops).contiguous(memory_format=torch.channels_last))
            losses = self._losses(outputs, lesson)
            self._net.zero_grad()
            torch.stack(list(losses.values())).sum().backward()
            self._step(pace_now)
            self._appeal[decoys] = (
                outputs.detach()[design.indices :, PRESENCE].sigmoid().clamp(max=0.3).numpy()
            )
            recent.append([loss.item() for loss in losses.values()])
        return ", ".join(
            f"{name} {mean:.3f}" for name, mean in zip(losses, np.mean(recent[-200:], 0), strict=True)
        )

    def _losses(self, outputs: torch.Tensor, lesson: Batch) -> dict[str, torch.Tensor]:
        cards, count = torch.from_numpy(lesson.cards), self._design.indices
        present, moves = (cards != NOTHING).float(), torch.from_numpy(lesson.moves[:count])
        losses = {
            "presence": 2 * functional.binary_cross_entropy_with_logits(outputs[:, PRESENCE], present),
            "move": 0.6 * functional.smooth_l1_loss(outputs[:count, MOVE], moves, beta=0.5),
        }
        if self._design.outputs > MOVE.stop:
            for name, part, truth in (
                ("rank", LETTER, cards % len(Rank)),
                ("suit", SUIT, cards // len(Rank)),
            ):
                losses[name] = functional.cross_entropy(
                    outputs[:count, part], truth[:count], label_smoothing=0.002
                )
        return losses

    def _step(self, pace: float) -> None:
        """Adam for the outer layers. Muon for the inner ones: it learns more from each picture."""
        self._done += 1
        self._pace, pace = pace, min(self._done / 50, pace)
        self._adam.param_groups[0]["lr"] = ADAM_RATE * pace
        self._adam.step()
        with torch.no_grad():
            for weights, momentum in self._momenta.items():
                assert weights.grad is not None
                momentum.lerp_(weights.grad, 0.08)
                update = _orthogonal(weights.grad.lerp(momentum, 0.92).flatten(1)).view(weights.shape)
                weights.mul_(1 - MUON_RATE * pace * DECAY).sub_(update, alpha=MUON_RATE * pace)

    def save(self, model: Path) -> Network:
        """Write the network as it is now, and give it back as the table would run it."""
        window = WINDOWS[self._name]
        model.mkdir(parents=True, exist_ok=True)
        with warnings.catch_warnings(
            action="ignore"
        ):  # OpenCV 4 needs the old exporter, which says it is old
            torch.onnx.export(
                self._net.eval(),
                (torch.zeros(2, 3, window.height, window.width),),
                str(model / f"{self._name}.onnx"),
                input_names=["crops"],
                output_names=["outputs"],
                dynamic_axes={"crops": {0: "count"}, "outputs": {0: "count"}},
                dynamo=False,
                opset_version=13,
            )
        return Network(self._name, model)


def _orthogonal(matrix: torch.Tensor) -> torch.Tensor:
    """The matrix with its singular values brought near 1, by Newton-Schulz steps."""
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(4):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (-4.775 * gram + 2.0315 * gram @ gram) @ matrix
    return matrix
