"""Frozen dataclasses as JSON and back, led by their type annotations.

Cards and spots are stored as they are written in a script. A member of a union names its class in `is`.
A `Text` keeps its facts, so that it can still be translated after a restart.
"""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields, is_dataclass
from enum import Enum
from functools import cache, lru_cache
from types import NoneType, UnionType
from typing import Any, Generic, TypeVar, get_args, get_origin, get_type_hints

from faro_table.game.bets import Place
from faro_table.game.cards import Card
from faro_table.game.spots import parse_spot
from faro_table.language.text import Text

T = TypeVar("T")


class Codec(Generic[T]):
    def __init__(self, kind: Any) -> None:
        self._form = _form(kind)

    def dumps(self, value: T) -> str:
        return self._form.write(value)

    def loads(self, text: str) -> T:
        """Raises ValueError for anything that `dumps` would not have written."""
        try:
            value: T = self._form.read(json.loads(text))
        except Exception as error:  # a damaged row can be wrong in any way
            raise ValueError(f"unreadable: {error!r}") from error
        return value


_to_json = lru_cache(512, typed=True)(json.JSONEncoder(ensure_ascii=False).encode)
"""For one plain value. Row after row holds the same few names, numbers and times."""


@dataclass(frozen=True)
class _Form:
    write: Callable[[Any], str]
    """Gives JSON text."""
    read: Callable[[Any], Any]
    """Takes parsed JSON."""


def _write_as_text(value: object) -> str:
    return _to_json(str(value))


def _read_place(text: str) -> Place:
    return Place(parse_spot(text.removesuffix(" copper")), text.endswith(" copper"))


_AS_IT_IS = _Form(_to_json, lambda value: value)
_AS_WRITTEN = {
    Card: _Form(_write_as_text, Card.parse),
    Place: _Form(_write_as_text, _read_place),
    Text: _Form(lambda text: json.dumps(text.to_json(), ensure_ascii=False), Text.from_json),
}


@cache
def _form(kind: Any) -> _Form:
    if kind in _AS_WRITTEN:
        return _AS_WRITTEN[kind]
    if is_dataclass(kind):
        return _record(kind)
    if isinstance(kind, UnionType):
        return _union(get_args(kind))
    if get_origin(kind) is tuple:
        return _tuple(get_args(kind))
    if isinstance(kind, type) and issubclass(kind, Enum):
        return _Form(lambda member: _to_json(member.value), kind)
    return _AS_IT_IS


def _record(kind: Any, *first: str) -> _Form:
    """`first` is JSON text that goes before the fields."""
    hints = get_type_hints(kind)
    forms = {field.name: _form(hints[field.name]) for field in fields(kind)}
    writers = [_field_writer(name, form) for name, form in forms.items()]
    return _Form(
        lambda value: "{" + ",".join([*first, *[write(value) for write in writers]]) + "}",
        lambda data: kind(**{name: forms[name].read(item) for name, item in data.items()}),
    )


def _field_writer(name: str, form: _Form) -> Callable[[Any], str]:
    """Most fields hold the same frozen object as they did one row ago, so their text is used again."""
    latest = object(), ""

    def write(record: Any) -> str:
        nonlocal latest
        written, text = latest
        if (item := getattr(record, name)) is not written:
            text = f'"{name}":{form.write(item)}'
            latest = item, text
        return text

    return write


def _tuple(kinds: tuple[Any, ...]) -> _Form:
    if kinds[-1] is Ellipsis:
        each = _form(kinds[0])
        return _Form(lambda items: _array(map(each.write, items)), lambda items: tuple(map(each.read, items)))
    forms = [_form(kind) for kind in kinds]
    return _Form(
        lambda items: _array(form.write(item) for form, item in zip(forms, items, strict=True)),
        lambda items: tuple(form.read(item) for form, item in zip(forms, items, strict=True)),
    )


def _array(texts: Iterable[str]) -> str:
    return f"[{','.join(texts)}]"


def _union(kinds: tuple[Any, ...]) -> _Form:
    if kinds[1:] == (NoneType,):
        some = _form(kinds[0])
        return _Form(
            lambda value: "null" if value is None else some.write(value),
            lambda data: None if data is None else some.read(data),
        )
    forms = {kind.__name__: _record(kind, f'"is":"{kind.__name__}"') for kind in kinds}
    return _Form(
        lambda value: forms[type(value).__name__].write(value),
        lambda data: forms[data.pop("is")].read(data),
    )
