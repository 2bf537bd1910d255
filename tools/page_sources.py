"""Write the pages' types and constants from the server's own: `python -m tools.page_sources`."""

import json
import textwrap
from pathlib import Path

from faro_table.game.cards import Rank, Suit
from faro_table.game.deal import TURNS
from faro_table.table.view import COLOURS, Json
from faro_table.web.api import settings
from faro_table.web.api.openapi import schemas_of
from faro_table.web.app import ROUTES

FOLDER = Path(__file__).parents[1] / "faro_table/web/static/js"

_HEAD = "// Made from the server's code by `python -m tools.page_sources`. Do not edit.\n"
_PLAIN = {"string": "string", "integer": "number", "number": "number", "boolean": "boolean", "null": "null"}


def sources() -> dict[Path, str]:
    return {FOLDER / "views.d.ts": _HEAD + _declarations(), FOLDER / "vocabulary.js": _HEAD + _vocabulary()}


def _vocabulary() -> str:
    """What a page must know of the game without asking the table."""
    constants = {
        "TURNS": TURNS,
        "CHIP_COLOURS": len(COLOURS),
        "RANKS": [str(rank) for rank in Rank],
        "SUITS": {suit.value: suit.name.lower() for suit in Suit},
    }
    return "".join(
        f"\nexport const {name} = {json.dumps(value, indent=2)};\n" for name, value in constants.items()
    )


def _declarations() -> str:
    """The type of each route's answer, and every type inside it. A JSDoc comment needs no import for them."""
    declared = (route for routes in ROUTES if routes is not settings.routes for route in routes.all)
    _, named = schemas_of(route.answer for route in declared if route.answer and "/api/" in route.path)
    return "".join(f"\n{_comment(schema)}type {name} = {_type(schema)};\n" for name, schema in named.items())


def _type(schema: Json) -> str:
    match schema:
        case {"$ref": str(reference)}:
            return reference.rpartition("/")[2]
        case {"const": value}:
            return json.dumps(value)
        case {"enum": values}:
            return " | ".join(map(json.dumps, values))
        case {"anyOf": choices}:
            return " | ".join(map(_type, choices))
        case {"items": items}:
            return f"({item})[]" if "|" in (item := _type(items)) else f"{item}[]"
        case {"properties": properties}:
            keys = "".join(_key(name, key, schema) for name, key in properties.items())
            return "{\n" + textwrap.indent(keys, "  ") + "}"
        case {"additionalProperties": values}:
            return f"Record<string, {_type(values)}>"
    return _PLAIN[schema["type"]]


def _key(name: str, schema: Json, parent: Json) -> str:
    always = name in parent.get("required", ())
    return f"{_comment(schema)}{name}{'' if always else '?'}: {_type(schema)};\n"


def _comment(schema: Json) -> str:
    return f"/** {' '.join(words.split())} */\n" if (words := schema.get("description")) else ""


if __name__ == "__main__":
    for path, text in sources().items():
        path.write_text(text)
