"""Working out how the lamps are wired, from what a person sees. The answers so far are an argument.

The LEDs are lit one at a time along the strip, and each answer is a word of `casekeeper.rows`. The first
LED of a rank tells where all four are. A colour strip is then asked about two of its three colours.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from faro_table.casekeeper.colours import DARK, WALK_COLOURS, WHITE, Light
from faro_table.casekeeper.frame import LAMPS, LAMPS_PER_RANK
from faro_table.casekeeper.settings import BACKWARDS, MAX_UNUSED, UNUSED, CasekeeperSettings
from faro_table.errors import Malformed, Refused, quote
from faro_table.game.cards import RANKS

COLOURS = ("red", "green", "blue")
MAX_ANSWERS = len(RANKS) + MAX_UNUSED + len(COLOURS) - 1


@dataclass(frozen=True, eq=False)
class Question:
    about: Literal["place", "colour"]
    words: str
    choices: tuple[str, ...]
    settings: CasekeeperSettings
    """The lamps are driven by these while it is asked."""
    light: Light


@dataclass(frozen=True)
class Wiring:
    rows: tuple[str, ...]
    colour_order: str

    def as_settings(self) -> dict[str, object]:
        """The keys of `[casekeeper]` to change. The row holds every gap and turn, so the others hold none."""
        plain = {"serpentine": False, "offset": 0, "rank_gap": 0, "row_gap": 0}
        return {"rows": list(self.rows), "colour_order": self.colour_order, **plain}


def work_out(settings: CasekeeperSettings, answers: Sequence[str]) -> Question | Wiring:
    """The next question after these answers, or the wiring once there is nothing left to ask."""
    places: list[str] = []
    colours: list[str] = []
    for answer in answers:
        question = _next_question(settings, places, colours)
        if question is None or answer not in question.choices:
            raise Malformed(f"{quote(answer)} is no answer to that question about the lamps. Begin again.")
        (places if question.about == "place" else colours).append(answer)
    if question := _next_question(settings, places, colours):
        return question
    order = "".join(colour[0] for colour in (*colours, *_others(COLOURS, colours)))
    return Wiring((" ".join(places),), order if colours else settings.colour_order)


def _next_question(settings: CasekeeperSettings, places: list[str], colours: list[str]) -> Question | None:
    unused = places.count(UNUSED)
    if unused > MAX_UNUSED:
        raise Refused(f"{MAX_UNUSED} LEDs have lit no lamp, which is the limit. Check the lamps' wiring.")
    if ranks := _others([str(rank) for rank in RANKS], [place.removesuffix(BACKWARDS) for place in places]):
        led = unused + LAMPS_PER_RANK * (len(places) - unused)
        return Question(
            "place",
            "One lamp is lit, at one end of its rank. Tap that end, as the players see it.",
            (*ranks, *(rank + BACKWARDS for rank in ranks), UNUSED),
            _beginning_at(led, settings),
            Light([WHITE, *[DARK] * (LAMPS - 1)]),
        )
    if settings.type == "apa102" and len(colours) < len(COLOURS) - 1:
        # In the order "rgb", red is an LED's first byte and green is its second.
        wiring = Wiring((" ".join(places),), "rgb").as_settings()
        return Question(
            "colour",
            "What colour are they now?" if colours else "All the lamps are lit. What colour are they?",
            _others(COLOURS, colours),
            _with_room(settings.model_copy(update=wiring)),
            Light([WALK_COLOURS[len(colours)]] * LAMPS),
        )
    return None


def _others(choices: Sequence[str], taken: Sequence[str]) -> tuple[str, ...]:
    return tuple(choice for choice in choices if choice not in taken)


def _beginning_at(led: int, settings: CasekeeperSettings) -> CasekeeperSettings:
    """The ace's first lamp is this LED. The wide gap reaches past the end of any strip, to keep it dark."""
    layout = {"rows": ("A", "2 3 4 5 6 7 8 9 10 J Q K"), "offset": led, "rank_gap": 0, "row_gap": MAX_UNUSED}
    return _with_room(settings.model_copy(update=layout))


def _with_room(settings: CasekeeperSettings) -> CasekeeperSettings:
    """A longer strip may need a higher cap than the table's own."""
    return settings.model_copy(
        update={"max_milliamps": max(settings.max_milliamps, settings.least_milliamps)}
    )
