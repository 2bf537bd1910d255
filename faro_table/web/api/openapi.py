"""The OpenAPI description of every route under /api/. It is made from the routes' own declarations."""

import inspect
from collections.abc import Iterable
from functools import lru_cache
from importlib.metadata import version

from flask import current_app
from pydantic import ConfigDict, TypeAdapter

from faro_table.table.view import Json
from faro_table.table.view_types import StateView
from faro_table.web.api.requests import Command
from faro_table.web.auth.access import DEALER_COOKIE, SEAT_COOKIE
from faro_table.web.failures import Error
from faro_table.web.routes import Route, Routes, Who

routes = Routes("openapi")

_SCHEMAS = "#/components/schemas/"
_COOKIES = {
    Who.ANYONE: (),
    Who.PHONE: ("phone",),
    Who.DEALER_OR_PHONE: ("dealer", "phone"),
    Who.DEALER: ("dealer",),
    Who.ORGANISER: ("dealer",),
}


@routes.get("/api/openapi.json", Who.ANYONE, described=False)
def openapi() -> Json:
    declared = (view for view in current_app.view_functions.values() if isinstance(view, Route))
    return _document(tuple(route for route in declared if route.described and route.path.startswith("/api/")))


def schemas_of(types: Iterable[object]) -> tuple[dict[object, Json], dict[str, Json]]:
    """Each type's JSON schema, and by name the schemas that those refer to."""
    types = tuple(dict.fromkeys(types))
    together: TypeAdapter[object] = TypeAdapter(
        tuple[types],  # type: ignore[valid-type]
        config=ConfigDict(use_attribute_docstrings=True),
    )
    schema = together.json_schema(ref_template=_SCHEMAS + "{model}")
    return dict(zip(types, schema["prefixItems"], strict=True)), schema["$defs"]


@lru_cache(maxsize=1)
def _document(described_routes: tuple[Route, ...]) -> Json:
    used = (kind for route in described_routes for kind in (route.answer, route.body, route.query) if kind)
    schemas, named = schemas_of((*used, Error))
    for name, kind in (("State", StateView), ("Command", Command)):
        named[name], schemas[kind] = schemas[kind], {"$ref": _SCHEMAS + name}
    paths: Json = {}
    for route in described_routes:
        paths.setdefault(route.path, {})[route.method.lower()] = _operation(route, schemas, named)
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


def _operation(route: Route, schemas: dict[object, Json], named: dict[str, Json]) -> Json:
    def as_json(kind: object) -> Json:
        return {"application/json": {"schema": schemas[kind]}}

    query = named.pop(schemas[route.query]["$ref"].removeprefix(_SCHEMAS)) if route.query else {}
    answer: Json = {media_type: {} for media_type in route.media_types} or as_json(route.answer)
    operation: Json = {
        "summary": f"{inspect.getdoc(route.view)}{' For the organiser.' * (route.who is Who.ORGANISER)}",
        "security": [{cookie: []} for cookie in _COOKIES[route.who]],
        "parameters": [
            {"name": name, "in": "query", "required": name in query.get("required", ()), "schema": schema}
            for name, schema in query.get("properties", {}).items()
        ],
        "responses": {
            "200": {"description": "Done.", "content": answer},
            "4XX": {"description": "Refused, and nothing changed.", "content": as_json(Error)},
        },
    }
    if route.body:
        operation["requestBody"] = {"required": route.needs_body, "content": as_json(route.body)}
    if route.upload:
        file = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
        operation["requestBody"] = {"description": f"The limit is {route.upload.words}.", "content": file}
    return operation
