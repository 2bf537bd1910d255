"""The order in which a picture is searched: the likeliest places first, and more only on request."""

from collections.abc import Iterator

import numpy as np

from faro_table.vision import marks
from faro_table.vision.places import Places, Pyramid

QUICK_SIZE = 320  # the longest side at which the quick look is taken, in pixels
QUICK_PAIRS = 14
FIRST_PAIRS = 110
MORE_PAIRS = 200
MOST_SINGLES = 400
SECOND_PAIRS, SECOND_SINGLES = 64, 32  # that are tried for a second card


class Proposals:
    def __init__(self, pyramid: Pyramid) -> None:
        self._pyramid = pyramid
        self._levels = marks.survey(pyramid, QUICK_SIZE)
        self._untried = marks.pairs(self._levels)

    def quick(self) -> Places:
        """A few places, among which a plainly shown index nearly always is. They are offered again later."""
        return self._untried[:QUICK_PAIRS]

    def widening(self, hinted: Places) -> Iterator[Places]:
        """Batches of ever less likely places. With a hint there is only one batch, to keep up with video."""
        self._survey_in_full()
        yield np.concatenate([marks.around(hinted), self._take(FIRST_PAIRS)])
        if len(hinted):
            return
        level = self._levels[0].level
        yield np.concatenate([self._take(MORE_PAIRS), self._finer(level - 1)])
        yield marks.singles(self._levels)[:MOST_SINGLES]
        if level > 1:
            yield self._finer(level - 2)

    def sized_like(self, found: Places) -> Places:
        """Untried places where a second card on the same table might have its index."""
        self._survey_in_full()
        singles = marks.singles(marks.boldest(self._levels))
        return np.concatenate(
            [
                _elsewhere(found, self._untried, -0.5, 2.5)[:SECOND_PAIRS],
                _elsewhere(found, singles, 1.5, 1.7)[:SECOND_SINGLES],
            ]
        )

    def _survey_in_full(self) -> None:
        level = marks.first_level(self._pyramid)
        if level < self._levels[0].level:
            self._levels.insert(0, marks.find_marks(self._pyramid, level))
            self._untried = marks.pairs(self._levels)

    def _take(self, count: int) -> Places:
        taken, self._untried = self._untried[:count], self._untried[count:]
        return taken

    def _finer(self, level: int) -> Places:
        pairs = marks.pairs([marks.find_marks(self._pyramid, level)])
        self._untried = np.concatenate([pairs[MORE_PAIRS:], self._untried])
        return pairs[:MORE_PAIRS]


def _elsewhere(found: Places, places: Places, margin: float, most_ratio: float) -> Places:
    """Places of about the size of the indices found, but not on them, nor `margin` steps from their card."""
    ranks, ends, step = places[:, 0], found[[0, -1], 0], abs(found[0, 1])
    ratios = np.maximum(np.abs(places[:, 1]) / step, step / np.abs(places[:, 1]))
    on_them = (np.abs(ranks[:, None] - np.append(ends, found.sum(axis=1))) < 0.3 * step).any(axis=1)
    between = np.abs(ranks - ends.mean()) < abs(ends[1] - ends[0]) / 2 + margin * step
    return places[np.flatnonzero((ratios < most_ratio) & ~on_them & ~between)]
