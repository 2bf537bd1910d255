"""A config as plain values under keys such as `shoe.port`, and back again."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import tomlkit
from pydantic import BaseModel

from faro_table.config import SECRETS, Config, validate, whole_config
from faro_table.game.rules import Rules

Values = dict[str, Any]
"""JSON values by key. None stands for the default. The house rules are one value, under `RULES`."""

RULES = "rules"


def all_values(config: Config) -> Values:
    values: Values = {RULES: rules_value(config.rules)}
    for name, section in _sections(config):
        for key, field in type(section).model_fields.items():
            value = getattr(section, key)
            not_fitted = value is None and field.default is not None  # a pin, which the file gives as false
            values[f"{name}.{key}"] = False if not_fitted else _plain(value)
    return values


def written_values(config: Config) -> Values:
    """Only the keys that the config itself gives."""
    written = {f"{name}.{key}" for name, section in _sections(config) for key in section.model_fields_set}
    written |= config.model_fields_set & {RULES}
    return {key: value for key, value in all_values(config).items() if key in written}


def rules_value(rules: Rules) -> Values:
    return {"preset": rules.preset, **rules.changes}


def config_of(values: Values) -> Config:
    """Raises `BadSetting`. The keys of a plug-in that has been removed are passed over."""
    sections = in_sections({key: value for key, value in values.items() if value is not None})
    return validate({name: keys for name, keys in sections.items() if name in whole_config().model_fields})


def in_sections(values: Mapping[str, Any]) -> dict[str, Values]:
    sections: dict[str, Values] = {}
    for key, value in values.items():
        section, _, name = key.partition(".")
        sections.setdefault(section, {}).update({name: value} if name else value)
    return sections


def without_secrets(values: Values) -> Values:
    return {key: value for key, value in values.items() if key not in SECRETS}


def section_of(key: str) -> str:
    return key.partition(".")[0]


def as_toml(config: Config) -> str:
    """A config file with the same settings, but for the PINs. Keys at their default are left out."""
    usual = all_values(whole_config()())
    chosen = {key: value for key, value in all_values(config).items() if value != usual[key]}
    head = "# Faro Table's settings, for `faro-table run --config FILE`. The PINs are left out.\n\n"
    return head + tomlkit.dumps(in_sections(without_secrets(chosen)))


def _sections(config: Config) -> Iterator[tuple[str, BaseModel]]:
    return ((name, section) for name, section in config if isinstance(section, BaseModel))


def _plain(value: object) -> object:
    if isinstance(value, Path):
        return str(value.absolute())
    return list(value) if isinstance(value, tuple) else value
