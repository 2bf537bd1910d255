"""The small JSON files in which the installer and the Wi-Fi helper keep a dataclass, with a version."""

import json
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from faro_table.errors import Malformed

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

FORMAT = 1

Record = TypeVar("Record")


def load(kind: Callable[..., Record], path: Path) -> Record | None:
    try:
        stored = json.loads(path.read_bytes())
        if stored.pop("format") == FORMAT:
            return kind(**stored)
    except FileNotFoundError:
        return None
    except (ValueError, KeyError, TypeError, AttributeError):
        pass
    raise Malformed(f"{path} is damaged, or from a newer version. Delete it and install again.")


def dump(record: "DataclassInstance") -> bytes:
    return json.dumps({"format": FORMAT} | asdict(record), indent=2).encode() + b"\n"
