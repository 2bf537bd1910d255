"""The three networks' layers, and what counts as an error for each."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from faro_table.chip_camera import stack_networks as nets
from faro_table.chip_camera import stack_side
from tools.train_chips.lessons import IGNORED

Losses = dict[str, Tensor]
Pair = int | tuple[int, int]

_ROW_ANSWERS = 4  # The side network is also asked about each row. That only teaches it faster.


def _layer(
    planes: int, out: int, kernel: Pair = 3, stride: Pair = 1, pad: Pair = 1, gap: Pair = 1
) -> nn.Module:
    convolution = nn.Conv2d(planes, out, kernel, stride, pad, gap, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(out), nn.ReLU(True))


class _Added(nn.Sequential):  # type: ignore[misc, unused-ignore]  # PyTorch may not be installed.
    def forward(self, flow: Tensor) -> Tensor:
        return flow + super().forward(flow)


def _head(inputs: int, outputs: int) -> list[nn.Module]:
    return [nn.Flatten(), nn.Linear(inputs, 128), nn.BatchNorm1d(128), nn.ReLU(True), nn.Linear(128, outputs)]


def finder() -> nn.Sequential:
    last = nn.Conv2d(48, nets.DROP.stop, 1)
    last.state_dict()["bias"][nets.PRESENCE] = -4  # Few cells have a stack.
    return nn.Sequential(
        *(_layer(3, 16, 4, 2), _layer(16, 32, 3, 2), _layer(32, 48, 3, 2)),
        *(_Added(_layer(48, 48, pad=gap, gap=gap)) for gap in (1, 2, 1)),
        last,
    )


def top() -> nn.Sequential:
    return nn.Sequential(
        *(_layer(3, 24, 4, 2), _layer(24, 48, 3, 2), _Added(_layer(48, 48))),
        *(_layer(48, 64, 3, 2), _layer(64, 80, pad=0)),
        *_head(80 * 3 * 3, nets.NAME.stop),
    )


def side() -> nn.Sequential:
    """It narrows the view to one answer for each band, and then reads along the bands.

    Batches differ in their number of bands, so no layer is normalised by its batch.
    """

    def layer(planes: int, out: int, kernel: Pair, stride: Pair, pad: Pair, gap: Pair = 1) -> nn.Module:
        convolution = nn.Conv2d(planes, out, kernel, stride, pad, gap)
        return nn.Sequential(convolution, nn.ReLU(True))

    def along(gap: int) -> nn.Module:
        return _Added(layer(96, 96, (1, 3), 1, (0, gap), (1, gap)), nn.Conv2d(96, 96, 1))

    narrowing = [
        *(layer(stack_side.PLANES, 16, (4, 3), (2, 1), 1), layer(16, 32, (4, 3), (2, 1), 1)),
        *(layer(32, 48, 3, (2, 1), 1), layer(48, 64, (3, 5), (1, stack_side.ROWS_A_CHIP), 1)),
        layer(64, 96, 3, 1, (0, 1)),
    ]
    for each in narrowing:
        nn.init.kaiming_normal_(next(each.parameters()))
    outputs = stack_side.STRETCH.stop + _ROW_ANSWERS * stack_side.ROWS_A_CHIP
    return nn.Sequential(*narrowing, *map(along, (1, 2, 4, 8, 1)), nn.Conv2d(96, outputs, 1))


def _presence(scores: Tensor, truth: Tensor) -> Tensor:
    weight = (truth != IGNORED).float()
    return functional.binary_cross_entropy_with_logits(scores, truth.clamp(min=0), weight, reduction="sum")


def _distance(outputs: Tensor, truth: Tensor) -> Tensor:
    return functional.smooth_l1_loss(outputs, truth, beta=0.05)


def finder_losses(outputs: Tensor, answers: Tensor) -> Losses:
    there = answers[:, nets.PRESENCE] == 1
    said, truth = (each.permute(0, 2, 3, 1)[there] for each in (outputs, answers))
    return {
        "presence": _presence(outputs[:, nets.PRESENCE], answers[:, nets.PRESENCE]) / (6 * len(outputs)),
        "circle": 1.5 * _distance(said[:, 1 : nets.DROP.start], truth[:, 1 : nets.DROP.start]),
        "drop": _distance(said[:, nets.DROP], truth[:, nets.DROP]),
    }


def top_losses(outputs: Tensor, answers: Tensor) -> Losses:
    there = answers[:, nets.PRESENCE] == 1
    said, truth = outputs[there], answers[there]
    return {
        "presence": 3 * _presence(outputs[:, nets.PRESENCE], answers[:, nets.PRESENCE]) / len(outputs),
        "circle": 5 * _distance(said[:, 1 : nets.SQUASH.start], truth[:, 1 : nets.SQUASH.start]),
        "squash": 2 * _distance(said[:, nets.SQUASH], truth[:, nets.SQUASH]),
        "step": _distance(said[:, nets.STEP], truth[:, nets.STEP]),
        "copper": 2
        * functional.binary_cross_entropy_with_logits(said[:, nets.COPPER], truth[:, nets.COPPER]),
        "body": 0.7 * _distance(said[:, nets.BODY], truth[:, nets.BODY]),
        "name": 0.7 * functional.cross_entropy(said[:, nets.NAME], truth[:, -1].long()),
    }


def side_losses(outputs: Tensor, truth: Tensor, rows: Tensor) -> Losses:
    side, count = stack_side, len(outputs)
    said_rows = outputs[:, side.STRETCH.stop :, 0].reshape(count, _ROW_ANSWERS, side.ROWS_A_CHIP, -1)
    said_rows, inside = said_rows.transpose(2, 3).flatten(2), rows[:, :1]
    bands, lowest = outputs[:, : side.STRETCH.stop, 0, side.TOP_BAND :], truth[:, side.LOWEST].long()
    top, whole = bands[..., 0], lowest < bands.shape[2] - 1
    foot, true_foot = bands[torch.arange(count), :, lowest][whole], truth[whole]
    miss, doubt = (foot[:, side.BASE] - true_foot[:, side.BASE]).norm(dim=1).detach(), foot[:, side.DOUBT]
    return {
        "count": functional.cross_entropy(bands[:, side.LOWEST], lowest),
        "base": _distance(foot[:, side.BASE], true_foot[:, side.BASE]),
        "doubt": 0.1 * (miss * torch.exp(-doubt) + doubt).mean(),
        "pitch": 0.5 * _distance(foot[:, side.PITCH], true_foot[:, side.PITCH]),
        "mixed": 1.5
        * functional.binary_cross_entropy_with_logits(foot[:, side.MIXED], true_foot[:, side.MIXED]),
        "column": 3 * _distance(top[:, side.MOVE.start :], truth[:, side.MOVE.start :]),
        "inside": 6 * functional.binary_cross_entropy_with_logits(said_rows[:, :1], inside),
        "phase": ((said_rows[:, 1:3] - rows[:, 1:3]) ** 2 * inside).sum() / inside.sum(),
        "drift": ((said_rows[:, 3:] - rows[:, 3:]).abs() * inside).sum() / inside.sum(),
    }
