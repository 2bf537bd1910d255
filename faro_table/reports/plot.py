"""Coordinates for the graph of the bank's result through an evening. The report draws them as SVG."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from math import ceil, floor

WIDTH, HEIGHT = 640, 200
_MAX_LEVELS, _MAX_LABELS = 6, 20


@dataclass(frozen=True, slots=True)
class Plot:
    line: list[tuple[float, float]]
    levels: list[tuple[float, int]]
    """The height of each grid line, and its chips."""
    deals: list[tuple[float, int]]
    """The middle of each labelled deal, and its number."""
    edges: list[float]
    """Where each labelled deal begins."""
    width: int = WIDTH
    height: int = HEIGHT


def plot(course: list[list[int]]) -> Plot:
    """Lay the graph out with the same width for each deal. `course` must have at least one deal."""
    values = [0, *(bank for deal in course for bank in deal)]
    step = _round_step(max(values) - min(values), _MAX_LEVELS)
    low = floor(min(values) / step) * step
    high = max(ceil(max(values) / step) * step, low + step)
    span = WIDTH / len(course)

    def y(bank: int) -> float:
        return round(HEIGHT * (high - bank) / (high - low), 1)

    line = [
        (round(span * (number + index / max(1, len(deal) - 1)), 1), y(bank))
        for number, deal in enumerate(course)
        for index, bank in enumerate(deal)
    ]
    every = _round_step(len(course), _MAX_LABELS)
    labelled = range(every, len(course) + 1, every)
    return Plot(
        line,
        [(y(bank), bank) for bank in range(low, high + 1, step)],
        [(round(span * (number - 0.5), 1), number) for number in labelled],
        [round(span * (number - 1), 1) for number in labelled],
    )


def _round_step(extent: int, most: int) -> int:
    """The least of 1, 2, 5, 10, 20 … that covers `extent` in `most` steps."""
    steps: Iterator[int] = (digit * 10**power for power in count() for digit in (1, 2, 5))
    return next(step for step in steps if step * most >= extent)
