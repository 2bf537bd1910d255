"""The config's `[shoe]` section."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints


class ShoeSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    type: Annotated[str, StringConstraints(to_lower=True)] = "manual"
    """One of the kinds in `devices/registry.py`."""

    port: str | None = Field(None, min_length=1, pattern=r"^[^\x00]*$")
    """The reader's device. If a serial reader has none, the only USB serial port is used."""
    protocol: Literal["auto", "line", "rdm6300", "id12", "parallax", "pn532", "faro"] = "auto"
    """`auto` first looks for a PN532, which is silent until it is asked. It then begins as `line`."""
    baud: int | None = Field(None, ge=300, le=4_000_000, strict=True)
    """If it is left out, the protocol's own speed is used."""
    linger: float | None = Field(None, ge=0, le=60, strict=True)
    """Seconds of silence after which the same code counts again. Each protocol has a default."""
    deck: Path | None = None

    seed: int | None = Field(None, strict=True)
    """For the mock shoe's shuffle."""
    pace: float = Field(3.0, ge=0.01, le=600, strict=True)
    """Seconds a turn for the mock shoe."""
    script: Path | None = None
    """A deal script whose cards the mock shoe deals."""
