"""The API for outside programs, in OpenAPI. It is made from the routes that are marked `@described`."""

from collections.abc import Iterable
from functools import lru_cache
from importlib.metadata import version

from flask import Blueprint, Flask, current_app
from pydantic import ConfigDict, TypeAdapter

from faro_table.table.view import Json
from faro_table.table.view_types import DealerStateView, StateView
from faro_table.web.api.described import ANYONE, Operation, operation_of
from faro_table.web.api.failures import Error
from faro_table.web.api.requests import Command
from faro_table.web.auth.access import DEALER_COOKIE, SEAT_COOKIE

description = Blueprint("openapi", __name__)

Route = tuple[str, str, Operation]
"""A path, a method in lower case, and what it does."""

_SCHEMAS = "#/components/schemas/"
_OF_THE_ASGI_FRONT: tuple[Route, ...] = (
    ("/api/state", "get", Operation("The state.", ANYONE, StateView)),
    (
        "/api/stream",
        "get",
        Operation("The state, at once and on every change.", ANYONE, files=("text/event-stream",)),
    ),
    (
        "/api/events",
        "get",
        Operation("Named events: card, turn, deal_end, correction.", ANYONE, files=("text/event-stream",)),
    ),
    ("/api/dealer/state", "get", Operation("The state, with the dealer's `desk`.", answer=DealerStateView)),
)


@description.get("/api/openapi.json")
def openapi() -> Json:
    return _document((*_OF_THE_ASGI_FRONT, *_described_routes(current_app)))


def schemas_of(types: Iterable[object]) -> tuple[dict[object, Json], dict[str, Json]]:
    """Each type's JSON schema, and by name the schemas that those refer to."""
    types = tuple(dict.fromkeys(types))
    together: TypeAdapter[object] = TypeAdapter(
        tuple[types],  # type: ignore[valid-type]
        config=ConfigDict(use_attribute_docstrings=True),
    )
    schema = together.json_schema(ref_template=_SCHEMAS + "{model}")
    return dict(zip(types, schema["prefixItems"], strict=True)), schema["$defs"]


def _described_routes(app: Flask) -> list[Route]:
    """The practice table repeats some of them under /practice, and is left out."""
    return [
        (rule.rule, method.lower(), operation)
        for rule in app.url_map.iter_rules()
        if rule.rule.startswith("/api/") and (operation := operation_of(app.view_functions[rule.endpoint]))
        for method in (rule.methods or set()) - {"HEAD", "OPTIONS"}
    ]


@lru_cache(maxsize=1)
def _document(routes: tuple[Route, ...]) -> Json:
    used = (kind for *_, each in routes for kind in (each.answer, each.body, each.query) if kind)
    schemas, named = schemas_of((*used, Error))
    for name, kind in (("State", StateView), ("Command", Command)):
        named[name], schemas[kind] = schemas[kind], {"$ref": _SCHEMAS + name}
    paths: Json = {}
    for path, method, operation in routes:
        paths.setdefault(path, {})[method] = _operation(operation, schemas, named)
    return {
        "openapi": "3.1.0",
        "info": {"title": "Faro Table", "version": version("faro-table")},
        "paths": paths,
        "components": {
            "schemas": named,
            "securitySchemes": {
                "dealer": {"type": "apiKey", "in": "cookie", "name": DEALER_COOKIE},
                "phone": {"type": "apiKey", "in": "cookie", "name": SEAT_COOKIE},
            },
        },
    }


def _operation(operation: Operation, schemas: dict[object, Json], named: dict[str, Json]) -> Json:
    def content(kind: object) -> Json:
        return {"application/json": {"schema": schemas[kind]}}

    query = named[schemas[operation.query]["$ref"].removeprefix(_SCHEMAS)] if operation.query else {}
    answer: Json = {media_type: {} for media_type in operation.files} or content(operation.answer)
    return {
        "summary": operation.summary,
        "security": [{cookie: []} for cookie in operation.who],
        "parameters": [
            {"name": name, "in": "query", "required": name in query.get("required", ()), "schema": schema}
            for name, schema in query.get("properties", {}).items()
        ],
        "responses": {
            "200": {"description": "Done.", "content": answer},
            "4XX": {"description": "Refused, and nothing changed.", "content": content(Error)},
        },
    } | ({"requestBody": {"required": True, "content": content(operation.body)}} if operation.body else {})
