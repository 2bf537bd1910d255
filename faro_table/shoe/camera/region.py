"""The camera's aim: the part of its picture that is watched, and which way round that picture is."""

import logging
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Self

import cv2
import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from faro_table.errors import Malformed, Refused
from faro_table.files import read_text, write_atomically
from faro_table.vision.outline import find_outlines
from faro_table.vision.pictures import Picture

SMALLEST = 0.15

log = logging.getLogger(__name__)


class Region(BaseModel):
    """In fractions of the picture's width and height."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)

    left: float = Field(0, ge=0, le=1)
    top: float = Field(0, ge=0, le=1)
    right: float = Field(1, ge=0, le=1)
    bottom: float = Field(1, ge=0, le=1)

    @model_validator(mode="after")
    def _roomy(self) -> Self:
        if min(self.right - self.left, self.bottom - self.top) < SMALLEST - 1e-9:
            raise ValueError(f"the region must be at least {SMALLEST:.0%} of the picture each way")
        return self

    @staticmethod
    def around_card(picture: Picture | None, margin: float = 0.2) -> "Region":
        """The region around the card, with a margin so that a card sliding off the box can be detected."""
        if picture is None or not (outlines := find_outlines(picture)):
            raise Refused("No whole card is in view. Put a deck in the box, or draw the region by hand.")
        corners = outlines[0].corners / picture.shape[1::-1]
        size = np.ptp(corners.clip(0, 1), axis=0)
        room = np.maximum(margin * size, SMALLEST - size)
        (left, top), (right, bottom) = np.clip(
            [corners.min(axis=0) - room, corners.max(axis=0) + room], 0, 1
        ).tolist()
        return Region(left=left, top=top, right=right, bottom=bottom)

    def cut(self, picture: Picture) -> Picture:
        height, width = picture.shape[:2]
        top, left = int(self.top * height), int(self.left * width)
        return picture[top : int(self.bottom * height) + 1, left : int(self.right * width) + 1]


@dataclass(frozen=True, slots=True)
class Aim:
    region: Region = field(default_factory=Region)
    """In the picture as it is once it has been put right."""
    mirrored: bool = False

    def put_right(self, picture: Picture) -> Picture:
        return np.asarray(cv2.flip(picture, 1), np.uint8) if self.mirrored else picture

    def flipped(self) -> "Aim":
        """The same part of the box, seen the other way round."""
        sides = {"left": 1 - self.region.right, "right": 1 - self.region.left}
        return Aim(self.region.model_copy(update=sides), not self.mirrored)


class _File(BaseModel):
    format: Literal[1, 2] = 1
    region: Region
    mirrored: bool = False


def save_aim(aim: Aim, path: Path) -> None:
    """Only a mirrored aim needs format 2. An older release can still use any other."""
    file = _File(format=2 if aim.mirrored else 1, region=aim.region, mirrored=aim.mirrored)
    write_atomically(path, file.model_dump_json(exclude=None if aim.mirrored else {"mirrored"}).encode())


def load_aim(path: Path) -> Aim:
    """The whole picture as it comes, unless an aim has been saved."""
    if not path.exists():
        return Aim()
    try:
        file = _File.model_validate_json(read_text(path))
    except (ValidationError, Malformed):
        log.warning("%s cannot be read, so the whole picture is watched. Aim the camera again.", path)
        return Aim()
    return Aim(file.region, file.mirrored)
