"""The languages that the table speaks: English, and one for each `.po` file in `catalogues/`."""

import io
import json
from functools import cache, cached_property
from gettext import GNUTranslations
from pathlib import Path
from typing import TypeVar, cast

import orjson
from babel import Locale
from babel.messages.catalog import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.numbers import format_decimal, format_percent

from faro_table.language.text import Text, translated

Data = TypeVar("Data")

FOLDER = Path(__file__).with_name("catalogues")
CODES = ("en", *sorted(path.stem.replace("_", "-") for path in FOLDER.glob("*.po")))
"""As browsers write them: `de`, `pt-BR`."""


class Language:
    """English. The source is written in it, so it needs no catalogue."""

    code = "en"
    name = "English"

    def gettext(self, message: str) -> str:
        return message

    def ngettext(self, one: str, many: str, count: int) -> str:
        return one if count == 1 else many

    def number(self, value: int) -> str:
        return f"{value:,}"

    def percent(self, share: float) -> str:
        return f"{share:.2%}"

    def plural_form(self, count: int) -> int:
        return int(count != 1)

    def translate(self, data: Data) -> Data:
        """A text, or JSON data with texts in it."""
        return data

    def to_json(self, data: object) -> bytes:
        """Plain dicts and lists as one line of JSON, with their texts translated."""
        try:
            return self._to_json(data)
        except orjson.JSONEncodeError:  # it refuses a file's name that is not UTF-8
            return json.dumps(self.translate(data), separators=(",", ":")).encode()

    def _to_json(self, data: object) -> bytes:
        return orjson.dumps(data)

    @property
    def for_scripts(self) -> dict[str, str | list[str]]:
        """The translations that the pages' JavaScript needs. A plural has a list of its forms."""
        return {}


class _Translated(Language):
    def __init__(self, code: str) -> None:
        self.code = code

    @cached_property
    def name(self) -> str:  # type: ignore[override]
        return (self._locale.display_name or self.code).title()

    def gettext(self, message: str) -> str:
        return self._translations.gettext(message)

    def ngettext(self, one: str, many: str, count: int) -> str:
        return self._translations.ngettext(one, many, abs(count))

    def number(self, value: int) -> str:
        return format_decimal(value, locale=self._locale)

    def percent(self, share: float) -> str:
        pattern = self._locale.percent_formats[None].pattern.replace("0", "0.00")
        return format_percent(share, pattern, self._locale)

    def plural_form(self, count: int) -> int:
        return int(self._translations.plural(count))  # type: ignore[attr-defined]

    def translate(self, data: Data) -> Data:
        return cast(Data, translated(data, self))

    def _to_json(self, data: object) -> bytes:
        return orjson.dumps(data, self._say, orjson.OPT_PASSTHROUGH_SUBCLASS)

    def _say(self, text: Text) -> str:
        return text.said_by(self)

    @cached_property
    def for_scripts(self) -> dict[str, str | list[str]]:
        found: dict[str, str | list[str]] = {}
        for message in self._catalogue:
            forms = [message.string] if isinstance(message.string, str) else list(message.string or ())
            in_script = any(path.endswith(".js") for path, _ in message.locations)
            if in_script and forms and all(forms) and not message.fuzzy:
                found |= {message.id: forms[0]} if isinstance(message.id, str) else {message.id[0]: forms}
        return found

    @cached_property
    def _locale(self) -> Locale:
        return Locale.parse(self.code, sep="-")

    @cached_property
    def _catalogue(self) -> Catalog:
        with (FOLDER / f"{self.code.replace('-', '_')}.po").open("rb") as file:
            return read_po(file)

    @cached_property
    def _translations(self) -> GNUTranslations:
        """Compiled in memory, so that there is no `.mo` file to go stale."""
        write_mo(compiled := io.BytesIO(), self._catalogue, use_fuzzy=False)
        return GNUTranslations(io.BytesIO(compiled.getvalue()))


ENGLISH = Language()


def find(wanted: str | None) -> Language | None:
    """The language for a code such as `de`, `DE` or `de-AT`, if the table speaks it."""
    tag = (wanted or "").strip().lower().replace("_", "-")
    same = (code for code in CODES if code.lower() == tag)
    related = (code for code in CODES if code.partition("-")[0] == tag.partition("-")[0])
    code = next(same, None) or next(related, None)
    return _language(code) if code else None


def languages() -> list[Language]:
    return [_language(code) for code in CODES]


@cache
def _language(code: str) -> Language:
    return ENGLISH if code == ENGLISH.code else _Translated(code)
