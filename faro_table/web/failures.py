"""Errors as the API gives them, and the troubles that keep a table from starting."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from math import inf
from threading import Event
from typing import NotRequired

from typing_extensions import TypedDict

from faro_table.config import BadSetting
from faro_table.errors import FaroError, Forbidden, Malformed, Refused, TooMany
from faro_table.language.catalogue import ENGLISH, Language
from faro_table.web.auth.access import NotLoggedIn

_STATUSES = {Malformed: 400, NotLoggedIn: 401, Forbidden: 403, TooMany: 429}
_STATUSES_OF_CODES = {"stalled": 408, "too_large": 413}


class Failure(TypedDict):
    code: str
    message: str
    key: NotRequired[str]
    """The setting at fault, such as `shoe.port`, or its section."""


class Error(TypedDict):
    error: Failure


def status_of(error: FaroError) -> int:
    by_kind = (status for kind, status in _STATUSES.items() if isinstance(error, kind))
    return _STATUSES_OF_CODES.get(error.code) or next(by_kind, 409)


def body_of(error: FaroError, language: Language = ENGLISH) -> bytes:
    failure = Failure(code=error.code, message=language.translate(error.message))
    if isinstance(error, BadSetting):
        failure["key"] = error.key
    return json.dumps(Error(error=failure)).encode()


@dataclass(frozen=True)
class WayOut:
    name: str
    label: str
    consequence: str
    take: Callable[[], object]


@dataclass(frozen=True)
class Trouble:
    """Why the table cannot start. Anyone on the Wi-Fi can read this, so it holds no secret."""

    code: str
    title: str
    details: tuple[str, ...]
    way_out: WayOut
    retry_seconds: float = inf
    """When to try again by itself, for a trouble that may pass though no file changes."""
    done: Event = field(default_factory=Event, compare=False)
    """It is set once the organiser has taken the way out."""

    @property
    def words(self) -> str:
        return " ".join((f"{self.title}.", *self.details))

    @property
    def refusal(self) -> Refused:
        return Refused(f"The table has not started. {self.words}", self.code)
