"""What every JSON body has in common."""

from pydantic import BaseModel, ConfigDict, Field


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, defer_build=True)


class CommandBody(Body):
    id: str = Field(min_length=1, max_length=128, description="Yours to choose. A repeat does nothing.")
    seen: int | None = Field(
        default=None, description="The `seq` last shown. Refused if a card has shown since."
    )
