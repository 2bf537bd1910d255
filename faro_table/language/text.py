"""A text that can be said in any language: an English pattern, and the facts that fill it.

    Text("{name} bets {chips} on {place}.", name="Ann", chips=10, place=Text("high card"))

It is a `str` that holds the English, so logs, the command line and the API use it as it is. Only `translated`
looks inside. Adding it to another `str` gives plain English: use `joined`.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields, is_dataclass
from functools import lru_cache
from typing import Any, NamedTuple, Protocol, Self

Facts = Mapping[str, int | str]

PLACEHOLDER = re.compile(r"\{(\w+)(:,)?\}")
"""`{chips}`, or `{chips:,}` for a number with its thousands marked."""
_SENTENCE_ENDS = (". ", "? ", "! ")


class Translator(Protocol):
    def gettext(self, message: str) -> str: ...

    def ngettext(self, one: str, many: str, count: int) -> str: ...

    def number(self, value: int) -> str: ...


class Text(str):
    patterns: tuple[str, ...]
    facts: Facts
    """A fact that is a `Text` is translated too. Any other, such as a player's name, never is."""
    _said: dict[Translator, str]

    def __new__(cls, pattern: str, /, **facts: Any) -> Self:
        for name, value in facts.items():
            if type(value) is not int and not isinstance(value, str):
                facts[name] = str(value)
        return cls._made((pattern,), facts)

    @classmethod
    def _made(cls, patterns: tuple[str, ...], facts: Facts) -> Self:
        pattern = patterns[0 if facts.get("count") == 1 else -1]
        text = str.__new__(cls, _filled(pattern, facts, None) if facts else pattern)
        text.patterns, text.facts, text._said = patterns, facts, {}
        return text

    def __reduce__(self) -> tuple[Any, ...]:
        return self._made, (self.patterns, self.facts)

    def said_by(self, translator: Translator) -> str:
        if translator not in self._said:
            self._said[translator] = self._translated(translator)
        return self._said[translator]

    def _translated(self, translator: Translator) -> str:
        match self.patterns, self.facts.get("count"):
            case (one, many), int(count):
                pattern = translator.ngettext(one, many, count)
            case (english, *_), _:
                pattern = english and translator.gettext(english)
        return _filled(pattern, self.facts, translator)

    def to_json(self) -> object:
        """For storing. A text with no facts is its own pattern."""
        if not self.facts and type(self) is Text:
            return str(self)
        facts = {name: _stored_fact(fact) for name, fact in self.facts.items()}
        return {"patterns": self.patterns, "facts": facts, "noun": isinstance(self, Noun)}

    @staticmethod
    def from_json(stored: Any) -> "Text":
        if isinstance(stored, str):
            return Text(stored)
        facts = {name: _loaded_fact(fact) for name, fact in stored["facts"].items()}
        return (Noun if stored["noun"] else Text)._made(tuple(stored["patterns"]), facts)


class Noun(Text):
    """The name of a thing, such as "the nine". It gets a capital letter where it begins a sentence."""


def plural(one: str, many: str, count: int, /, **facts: object) -> Text:
    """A text whose form depends on `count`, which is also a fact."""
    return Text._made((one, many), Text(one, count=count, **facts).facts)


def joined(parts: Iterable[str], separator: str = " ") -> Text:
    """Whole sentences or a list's items, one after another. Empty ones are left out."""
    facts = {f"part{index}": part for index, part in enumerate(parts) if part}
    return Text._made((_in_a_row(tuple(facts), separator),), facts)


@lru_cache(maxsize=256)
def _in_a_row(names: tuple[str, ...], separator: str) -> str:
    return separator.join(f"{{{name}}}" for name in names)


def sentence(clause: str) -> Text:
    """With a full stop."""
    return Text._made(("{clause}.",), {"clause": clause})


def as_text(words: str) -> Text:
    return words if isinstance(words, Text) else Text(words)


def with_facts_changed(words: str, change: Callable[[str], str]) -> str:
    """Change each piece that came from outside: a text's plain facts, or all of a plain `str`."""
    if not isinstance(words, Text):
        return change(words)
    facts = {
        name: with_facts_changed(fact, change) if isinstance(fact, str) else fact
        for name, fact in words.facts.items()
    }
    return words._made(words.patterns, facts)


def translated(value: Any, translator: Translator) -> Any:
    """A copy of some JSON data, with every `Text` in it translated."""
    kind = type(value)
    if kind is dict:
        return {key: translated(item, translator) for key, item in value.items()}
    if kind is list or kind is tuple:
        return [translated(item, translator) for item in value]
    if kind is str or kind is int or kind is bool or value is None:
        return value
    if isinstance(value, Text):
        return value.said_by(translator)
    if is_dataclass(value):
        return {field.name: translated(getattr(value, field.name), translator) for field in fields(value)}
    return value


class _Place(NamedTuple):
    """A placeholder, with the words that lead up to it."""

    before: str
    name: str
    written: str
    marks_thousands: bool
    begins_sentence: bool


@lru_cache(maxsize=4096)
def _parsed(pattern: str) -> tuple[list[_Place], str]:
    """A pattern's placeholders, and the words after the last."""
    places, end = [], 0
    for found in PLACEHOLDER.finditer(pattern):
        before = pattern[: found.start()]
        places.append(_Place(before[end:], found[1], found[0], bool(found[2]), _begins_sentence(before)))
        end = found.end()
    return places, pattern[end:]


def _filled(pattern: str, facts: Facts, translator: Translator | None) -> str:
    (places, rest), words = _parsed(pattern), ""
    for before, name, written, marks_thousands, begins_sentence in places:
        fact = facts.get(name, written)
        if isinstance(fact, int):
            said = (
                str(fact) if not marks_thousands else translator.number(fact) if translator else f"{fact:,}"
            )
        else:
            said = fact.said_by(translator) if translator and isinstance(fact, Text) else fact
            if begins_sentence and isinstance(fact, Noun):
                said = said[:1].upper() + said[1:]
        words += before + said
    return words + rest


def _begins_sentence(before: str) -> bool:
    return before in ("", "¿", "¡") or before.endswith(_SENTENCE_ENDS)


def _stored_fact(fact: int | str) -> object:
    """A text goes in a list, which tells it from a name."""
    return [fact.to_json()] if isinstance(fact, Text) else fact


def _loaded_fact(stored: Any) -> int | str:
    if isinstance(stored, list):
        return Text.from_json(*stored)
    return stored if type(stored) is int else str(stored)
