"""The decorator that puts a route in the OpenAPI description. Its schemas come from types.

    @pages.post("/api/lamps/test")
    @described("Light one lamp.", body=LampToTest)
    @dealer_only
    def test_lamp() -> LampView: ...

A type is a `Body`, a dataclass, or a `TypedDict` from `typing_extensions`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeVar

View = TypeVar("View", bound=Callable[..., object])

Callers = tuple[Literal["dealer", "phone"], ...]
"""The cookies that admit a caller. Any one is enough."""
ANYONE: Callers = ()
DEALER: Callers = ("dealer",)


@dataclass(frozen=True)
class Operation:
    summary: str
    who: Callers = DEALER
    answer: object = None
    body: object = None
    query: object = None
    files: tuple[str, ...] = ()


def described(
    summary: str,
    *,
    who: Callers = DEALER,
    answer: object = None,
    body: object = None,
    query: object = None,
    files: tuple[str, ...] = (),
) -> Callable[[View], View]:
    """Describe a route. This neither guards nor parses, and builds no schema until one is asked for.

    The answer's type is the route's return type. A route that returns a `Response` gives `answer`, or else
    `files`: the media types that it may send. `query` is a type with one key for each query parameter.
    """

    def describe(view: View) -> View:
        answered = None if files else answer or view.__annotations__["return"]
        vars(view)["operation"] = Operation(summary, who, answered, body, query, files)
        return view

    return describe


def operation_of(view: object) -> Operation | None:
    return getattr(view, "operation", None)
