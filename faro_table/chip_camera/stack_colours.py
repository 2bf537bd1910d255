"""Comparing the colours of chips. A colour is blue, green and red, along the last axis."""

import numpy as np
from numpy.typing import ArrayLike

from faro_table.chip_camera.stack_networks import Numbers
from faro_table.vision.pictures import Picture

# One colour's brightness varies over a table far more than its hue does. These are in logarithms.
_BRIGHTNESS_SPREAD, _HUE_SPREAD = 0.15, 0.04
_EDGE_BRIGHTNESS_SPREAD = 0.25  # An edge may face the lamp or not.

_STRAY_PIXEL = 0.01  # So often a pixel of an edge is like none in the sample.
_UNKNOWN_COLOUR = -3.2  # The likeness of any edge to a colour that is not in the sample.
_ANOTHER_COLOUR = 0.1  # A chip is taken for another colour if its likeness to that is so much greater.


def unlikeness(one: ArrayLike, other: ArrayLike, brightness_spread: float = _BRIGHTNESS_SPREAD) -> Numbers:
    """In spreads. The darkest levels count for less, since glare lifts them."""

    def in_spreads(colours: ArrayLike) -> Numbers:
        """This is done before the colours are paired, because there are far more pairs than colours."""
        levels = np.log(np.add(colours, 40.0, dtype=np.float32))
        brightness = levels.mean(axis=-1, keepdims=True)
        hue = (levels - brightness) / 3**0.5
        return np.concatenate([brightness / brightness_spread, hue / _HUE_SPREAD], axis=-1)

    apart = in_spreads(one) - in_spreads(other)
    return np.asarray(np.sqrt(np.einsum("...i,...i", apart, apart)))


def is_one_colour(edges: Picture, colour: str | None, sample: dict[str, Picture]) -> bool:
    """Whether each lower chip's edge is most like the sample's edges of the top's colour, spots and all.

    `edges` has a row of pixels for each chip, from the top down. If the sample lacks the colour, the top
    chip's own edge stands in for it.
    """
    own = _likeness(edges[1:], sample.get(colour or "", edges[0]))
    rivals = [_likeness(edges[1:], known) for name, known in sample.items() if colour and name != colour]
    return all(
        (rival < own + _ANOTHER_COLOUR).all() for rival in (np.full_like(own, _UNKNOWN_COLOUR), *rivals)
    )


def _likeness(edges: Picture, known: Picture) -> Numbers:
    """For each row, the mean logarithm of how common its pixels are among the known ones."""
    apart = unlikeness(edges[:, :, None], known, _EDGE_BRIGHTNESS_SPREAD)
    return np.asarray(np.log(np.exp(-(apart**2) / 2).mean(axis=2) + _STRAY_PIXEL).mean(axis=1))
