"""The settings' shapes for the OpenAPI description. They are made from the config's own types."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, create_model

from faro_table.config import SECRETS, Config
from faro_table.game.rules import OPTIONS, PRESETS


def _types_in(section: object) -> dict[str, Any]:
    if not isinstance(section, BaseModel):
        return {"preset": Literal[*PRESETS], **OPTIONS}
    types: dict[str, Any] = {}
    for key, field in type(section).model_fields.items():
        kind: Any = field.annotation
        is_a_pin = kind == int | None and field.default is not None
        types[key] = int | Literal[False] if is_a_pin else kind
    return types


def _model(title: str, types: dict[str, Any], *, whole: bool) -> type[BaseModel]:
    fields: dict[str, Any] = {key: (kind, ... if whole else None) for key, kind in types.items()}
    return create_model(title, __config__=ConfigDict(defer_build=True), **fields)


_GIVEN = {
    name: _model(
        f"{name.title()}Section",
        {key: kind for key, kind in _types_in(section).items() if f"{name}.{key}" not in SECRETS},
        whole=True,
    )
    for name, section in Config()
}
_TAKEN = {
    name: _model(
        f"{name.title()}Change", {key: kind | None for key, kind in _types_in(section).items()}, whole=False
    )
    for name, section in Config()
}

SettingsView = _model("SettingsView", _GIVEN, whole=True)
SettingsOutcome = _model("SettingsOutcome", {**_GIVEN, "waiting": list[str], "message": str}, whole=True)
SettingsChange = _model("SettingsChange", _TAKEN, whole=False)
