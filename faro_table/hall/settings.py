"""The `[hall]` section of the config."""

import re
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

USUAL_PORT = 1883
USUAL_USER = "table"
"""The account that `install --hall` makes."""

_HOST = re.compile(r"([\w-]{1,63}\.)*[\w-]{1,63}\.?|[0-9a-f:.]+", re.ASCII)


def _address(broker: str) -> tuple[str, int]:
    try:
        parts = urlsplit("//" + re.sub(r"^(mqtt|tcp)://|/$", "", broker.strip(), flags=re.IGNORECASE))
        plain = not (parts.path or parts.query or parts.fragment or "@" in parts.netloc or parts.port == 0)
        if plain and parts.hostname and _HOST.fullmatch(parts.hostname):
            return parts.hostname, parts.port or USUAL_PORT
    except ValueError:
        pass
    raise ValueError(f"give the broker's address, such as 10.42.0.1 or 10.42.0.1:{USUAL_PORT}")


def _an_address(broker: str) -> str:
    _address(broker)
    return broker


def _one_line(text: str) -> str:
    if not text.isprintable():
        raise ValueError("it must be one line")
    return text


def _as_text(value: object) -> object:
    """An empty text is the same as none, and digits need no quotes."""
    return str(value) if type(value) is int else None if value == "" else value


_Line = Annotated[str, Field(max_length=256), AfterValidator(_one_line)]


class HallSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    broker: Annotated[Annotated[_Line, AfterValidator(_an_address)] | None, BeforeValidator(_as_text)] = None
    """Left out, the table is alone."""
    username: Annotated[_Line | None, BeforeValidator(_as_text)] = None
    password: Annotated[_Line | None, BeforeValidator(_as_text)] = Field(None, repr=False)

    @property
    def address(self) -> tuple[str, int]:
        assert self.broker is not None
        return _address(self.broker)

    @property
    def user(self) -> str | None:
        return self.username or (USUAL_USER if self.password else None)
