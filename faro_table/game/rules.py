"""House options, and the presets made of them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, get_args, get_type_hints

from faro_table.errors import Malformed, check_type, quote, suggest
from faro_table.game.chips import Sizes, rounded_up
from faro_table.language.text import Text

MAX_CHIPS = 1_000_000
MAX_ODDS = 1_000

Option = str | int | bool


@dataclass(frozen=True, slots=True)
class Rules:
    """The options of one deal. The defaults are the `classic` preset. A limit of 0 means none."""

    preset: str = "classic"
    split: Literal["half", "all"] = "half"
    odd_chip: Literal["player", "bank"] = "player"
    stakes_stay: bool = True
    high_card_pair: Literal["split", "push"] = "split"
    call_pays: int = 4
    cathop_pays: int = 2
    dead_bet: Literal["return", "claim"] = "return"
    soda: Literal["shown", "hidden"] = "shown"
    min_bet: int = 1
    max_bet: int = 0
    case_max_bet: int = 0
    bets: Literal["all", "simple"] = "all"
    chip_sizes: Sizes = field(default=(), compare=False)
    """The table's real chips. They are no house option: each New deal brings them from the settings."""

    @staticmethod
    def of(preset: str = "classic", options: Mapping[str, object] | None = None) -> "Rules":
        """A preset with some options changed. A value may be given as text, as in a script."""
        if check_type(preset, str, "preset").lower() not in PRESETS:
            raise Malformed(f"The preset {quote(preset)} is not known. {suggest(preset, PRESETS)}")
        changes = {key.lower(): _value(key.lower(), value) for key, value in (options or {}).items()}
        rules = replace(PRESETS[preset.lower()], **changes)  # type: ignore[arg-type]
        for name, most in (("max_bet", rules.max_bet), ("case_max_bet", rules.case_max_bet)):
            if 0 < most < rules.min_bet:
                raise Malformed(
                    Text(
                        "{name} {most} is below min_bet {least}. Raise it, or use 0 for none.",
                        name=name,
                        most=most,
                        least=rules.min_bet,
                    )
                )
        return rules

    def with_chips(self, sizes: Collection[int]) -> "Rules":
        """Chips that make no stake within the limits cannot be the ones in play, so they are left out."""
        chips = tuple(sorted(sizes))
        usable = rounded_up(max(1, self.min_bet), chips) <= (self.max_bet or MAX_CHIPS)
        return replace(self, chip_sizes=chips if usable else ())

    @property
    def has_calls(self) -> bool:
        return self.call_pays > 0 and self.bets == "all"

    @property
    def options(self) -> dict[str, Option]:
        return {name: getattr(self, name) for name in OPTIONS}

    @property
    def as_json(self) -> dict[str, Option]:
        return {"preset": self.preset, **self.options, "smallest_chip": min(self.chip_sizes, default=1)}

    @property
    def changes(self) -> dict[str, Option]:
        """The options that differ from the preset."""
        usual = PRESETS[self.preset].options
        return {name: value for name, value in self.options.items() if value != usual[name]}


PRESETS = {
    "classic": Rules(),
    "parlour": Rules("parlour", stakes_stay=False, call_pays=5, dead_bet="claim"),
    "stuss": Rules("stuss", split="all", call_pays=0),
}
OPTIONS = {name: kind for name, kind in get_type_hints(Rules).items() if name not in ("preset", "chip_sizes")}
"""Each option's type: `bool`, `int`, or a `Literal` of its choices."""


def _value(name: str, value: object) -> Option:
    if name not in OPTIONS:
        raise Malformed(f"The house option {quote(name)} is not known. {suggest(name, OPTIONS)}")
    text = str(value).lower()
    if OPTIONS[name] is int:
        most = MAX_ODDS if name.endswith("_pays") else MAX_CHIPS
        if not (text.isascii() and text.isdigit() and len(text) < 10 and int(text) <= most):
            raise Malformed(
                Text(
                    "{name} cannot be {value}. Give a whole number from 0 to {most:,}.",
                    name=name,
                    value=quote(value),
                    most=most,
                )
            )
        return int(text)
    choices = ("true", "false") if OPTIONS[name] is bool else get_args(OPTIONS[name])
    if text not in choices:
        raise Malformed(f"{name} cannot be {quote(value)}. {suggest(text, choices)}")
    return text == "true" if OPTIONS[name] is bool else text
