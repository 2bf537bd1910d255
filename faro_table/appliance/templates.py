"""Fills in the system files that are kept in `system/`."""

from importlib.resources import files
from pathlib import Path
from string import Template


def fill(path: Path, **values: object) -> bytes:
    """The contents for `path`, from the template of the same name."""
    template = (files(__package__) / "system" / path.name).read_text(encoding="utf-8")
    return Template(template).substitute(values).encode()
