"""Bring each language's `.po` file up to date with the source: `python -m tools.catalogues [NEW_CODE]`."""

import io
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from babel.messages.catalog import Catalog, Message
from babel.messages.extract import extract
from babel.messages.pofile import read_po, write_po

from faro_table.language.catalogue import FOLDER
from faro_table.language.text import PLACEHOLDER

PACKAGE = FOLDER.parents[1]

Key = str | tuple[str, ...]

_STRINGS = r'"(?:[^"\\\n]|\\.)*"(?:\s*\+?\s*"(?:[^"\\\n]|\\.)*")*'
_CALL = re.compile(rf"(?<![\w.])(?:_\(\s*({_STRINGS})|plural\(\s*({_STRINGS}),\s*({_STRINGS}))")
"""In a script or a template. Babel's own reader of JavaScript misses a call inside another's arguments."""


def texts() -> Catalog:
    """Every text of the source, with the files that hold it."""
    found = Catalog(project="Faro Table", fuzzy=False)
    for path in sorted(PACKAGE.rglob("*")):
        for key in _keys_in(path):
            found.add(key, locations=[(path.relative_to(PACKAGE).as_posix(), 0)])
    return found


def faults(catalogue: Catalog, source: Catalog) -> Iterator[str]:
    """What is missing, stale or broken in one language."""
    for message in filter(_is_text, catalogue):
        if (wanted := source.get(message.id)) is None or wanted.id != message.id:
            yield f"No longer used: {message.id!r}"
    for wanted in filter(_is_text, source):
        found = catalogue.get(wanted.id)
        forms = _forms(found.string) if found else ()
        if found is None or not all(forms) or found.fuzzy:
            yield f"Not translated: {wanted.id!r}"
        elif len(forms) != (catalogue.num_plurals if wanted.pluralizable else 1):
            yield f"The wrong number of plural forms: {wanted.id!r}"
        elif not _fit(forms, _forms(wanted.id)):
            yield f"Its placeholders or asterisks differ from the English: {wanted.id!r}"
        elif _files(found) != _files(wanted):
            yield f"Used in other files now: {wanted.id!r}"


def load(path: Path) -> Catalog:
    with path.open("rb") as file:
        return read_po(file, abort_invalid=True)


def save(catalogue: Catalog, path: Path) -> None:
    with path.open("wb") as file:
        write_po(file, catalogue, width=110, ignore_obsolete=True, include_lineno=False)


def _keys_in(path: Path) -> Iterator[Key]:
    if path.suffix == ".py":
        calls = {"Text": None, "Noun": None, "plural": (1, 2)}
        yield from (key for _, key, *_ in extract("python", io.BytesIO(path.read_bytes()), calls) if key)
    elif path.suffix in (".js", ".html"):
        for single, one, many in _CALL.findall(path.read_text()):
            yield _literal(single) if single else (_literal(one), _literal(many))


def _literal(source: str) -> str:
    return "".join(map(json.loads, re.findall(r'"(?:[^"\\]|\\.)*"', source)))


def _is_text(message: Message) -> bool:
    return bool(message.id)  # the header has none


def _forms(words: str | tuple[str, ...] | list[str] | None) -> tuple[str, ...]:
    return (words or "",) if words is None or isinstance(words, str) else tuple(words)


def _fit(forms: tuple[str, ...], english: tuple[str, ...]) -> bool:
    """A plural's first form may leave its count out only if the English does."""
    first_fits = _marks(forms[0]) in map(_marks, english)
    return first_fits and all(_marks(form) == _marks(english[-1]) for form in forms[1:])


def _marks(pattern: str) -> tuple[set[tuple[str, str]], int]:
    return set(PLACEHOLDER.findall(pattern)), pattern.count("*")


def _files(message: Message) -> set[str]:
    return {path for path, _ in message.locations}


def main(new_codes: list[str]) -> int:
    for code in new_codes:
        if not (path := FOLDER / f"{code}.po").exists():
            save(Catalog(code, project="Faro Table", header_comment="# Faro Table", fuzzy=False), path)
    source, wrong = texts(), []
    for path in sorted(FOLDER.glob("*.po")):
        catalogue = load(path)
        catalogue.update(source, no_fuzzy_matching=True, update_creation_date=False)
        save(catalogue, path)
        wrong += [f"{path.name}: {fault}" for fault in faults(load(path), source)]
    print("\n".join(wrong) or f"Each language has all {len(source)} texts.")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
