"""Turns a frame into a colour for each lamp. Time is an argument, so tests can ask for any moment."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

from faro_table.casekeeper.frame import CASE, LAMPS, OFF, LampFrame


class Colour(NamedTuple):
    """Linear light from 0 to 1, as an LED gives it. There is no gamma."""

    red: float
    green: float
    blue: float

    def dimmed(self, level: float) -> "Colour":
        return Colour(self.red * level, self.green * level, self.blue * level)


DARK = Colour(0, 0, 0)
WHITE = Colour(1, 1, 1)
LAMPLIGHT = Colour(1, 0.35, 0.04)

# Brightness marks the newest cards, so the four fates differ only in hue. Colour-blind players can tell
# those hues apart. No fifth hue would be distinct enough, so a case card is shown as a faint light.
HUES = {
    "L": Colour(1, 0.1, 0),
    "W": Colour(0, 0.06, 1),
    "S": WHITE,
    "H": Colour(1, 0.12, 1),
    CASE: Colour(0, 0.035, 0),
    OFF: DARK,
}
OLDER = 0.35
OLDER_WHILE_CLOSED = 0.1
HELD_GLOW = LAMPLIGHT.dimmed(0.08)
QUIET_LOST = 0.25

NEWEST_BLINK_SECONDS = 3.0
WALK_STEP_SECONDS = 0.2
WALK_COLOURS = (Colour(1, 0, 0), Colour(0, 1, 0), Colour(0, 0, 1))
WALK_COLOUR_SECONDS = 1.5
WALK_SECONDS = LAMPS * WALK_STEP_SECONDS + len(WALK_COLOURS) * WALK_COLOUR_SECONDS
WALK_WORDS = (
    "One lamp at a time should light, from the ace to the king and from left to right within a rank. "
    "Then all light together: on a colour strip red, then green, then blue."
)
WLED_WALK_REMEDY = (
    "If they stay dark or show WLED’s own effect, open WLED’s page. Turn on Receive UDP realtime and Force "
    "max brightness under Sync Interfaces, and check the length and colour order under LED Preferences. "
    "Set a wrong order of lamps by sight, in Settings under Lamps."
)
WALK_REMEDY = (
    "If all stay dark, check the lamps' own supply, the shared ground, and that data and clock are not "
    "swapped. If the walk stops part way, resolder there. Set a wrong order or wrong colours by sight, "
    "in Settings under Lamps, or with casekeeper.rows and colour_order. For flicker, lower spi_hz."
)


@dataclass(frozen=True, slots=True)
class Light:
    """A colour for each of a frame's lamps, and how many seconds that stays true."""

    colours: Sequence[Colour]
    lasts: float = inf


def in_colour(frame: LampFrame, age: float) -> Light:
    """For a colour strip, `age` seconds after the frame came. Lamps blink only while the table is held."""
    older = OLDER_WHILE_CLOSED if frame.closed else OLDER
    dimmed = {fate: hue.dimmed(older) for fate, hue in HUES.items()}
    colours = [dimmed[fate] for fate in frame.lamps]
    for n in frame.newest:
        colours[n] = HUES[frame.lamps[n]]
    if not frame.held:
        return Light(colours)
    on, lasts = _blink(age, on=0.5, every=1)
    return Light([HELD_GLOW if on and colour == DARK else colour for colour in colours], lasts)


def in_one_colour(frame: LampFrame, age: float) -> Light:
    """For plain LEDs, which can mark things only by blinking. A lit lamp is a dealt card."""
    lit = [fate not in (OFF, CASE) for fate in frame.lamps]
    blinking: Sequence[int]
    if frame.held:
        blinking = [n for n in range(LAMPS) if not lit[n]]
        on, lasts = _blink(age, on=0.2, every=1)
    elif frame.newest and (frame.closed or age < NEWEST_BLINK_SECONDS):
        blinking = frame.newest
        on, lasts = _blink(age, on=0.25, every=0.5)
    else:
        blinking = [n for n, fate in enumerate(frame.lamps) if fate == CASE]
        on, lasts = _blink(age, on=0.1, every=3)
    for n in blinking:
        lit[n] = on
    return Light([WHITE if on else DARK for on in lit], lasts if blinking else inf)


def quietly(frame: LampFrame, age: float) -> Light:
    """For `quiet` lamps: a steady warm light for each dealt card, dimmer for a loser. Nothing blinks."""
    levels = {OFF: 0, CASE: 0, "L": QUIET_LOST}
    return Light([LAMPLIGHT.dimmed(levels.get(fate, 1)) for fate in frame.lamps])


def walking(age: float) -> Light:
    """The lamp walk, which shows up a dead LED, a wrong strip order or a wrong colour order."""
    step, into = divmod(age, WALK_STEP_SECONDS)
    if step < LAMPS:
        return Light([WHITE if n == step else DARK for n in range(LAMPS)], WALK_STEP_SECONDS - into)
    step, into = divmod(max(0, age - LAMPS * WALK_STEP_SECONDS), WALK_COLOUR_SECONDS)
    return Light([WALK_COLOURS[min(int(step), len(WALK_COLOURS) - 1)]] * LAMPS, WALK_COLOUR_SECONDS - into)


def _blink(age: float, on: float, every: float) -> tuple[bool, float]:
    """Whether a blinking lamp is lit, and for how long it will stay as it is."""
    into = age % every
    return (True, on - into) if into < on else (False, every - into)
