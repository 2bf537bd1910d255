"""Errors as the API gives them."""

import json
from typing import NotRequired

from typing_extensions import TypedDict

from faro_table.config import BadSetting
from faro_table.errors import FaroError, Forbidden, Malformed, TooMany
from faro_table.language.catalogue import ENGLISH, Language
from faro_table.web.auth.access import NotLoggedIn

_STATUSES = {Malformed: 400, NotLoggedIn: 401, Forbidden: 403, TooMany: 429}


class Failure(TypedDict):
    code: str
    message: str
    key: NotRequired[str]
    """The setting at fault, such as `shoe.port`, or its section."""


class Error(TypedDict):
    error: Failure


def status_of(error: FaroError) -> int:
    if error.code == "too_large":
        return 413
    return next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 409)


def body_of(error: FaroError, language: Language = ENGLISH) -> bytes:
    failure = Failure(code=error.code, message=language.translate(error.message))
    if isinstance(error, BadSetting):
        failure["key"] = error.key
    return json.dumps(Error(error=failure)).encode()
