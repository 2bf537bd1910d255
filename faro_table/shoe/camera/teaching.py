"""A lesson as a deck task, and its pictures on disk until it is saved."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import cv2
from pydantic import AfterValidator, Field

from faro_table.decks.tasks import DeckTask, Draft, DraftFile, Summary
from faro_table.errors import Malformed
from faro_table.files import write_atomically
from faro_table.game.cards import DECK
from faro_table.language.text import Text
from faro_table.state_file import not_saved
from faro_table.vision.lesson import Lesson, Shot
from faro_table.vision.pictures import load_picture

_CARDS = {str(card): card for card in DECK}


class Teaching(Lesson, DeckTask):
    @property
    def whole_deck(self) -> bool:
        """If not, it is retaking some pictures of a deck that has been saved."""
        return len(self.cards) == len(DECK)

    def summary(self) -> Summary:
        counts = {"done": len(self.shots), "all": len(self.cards)}
        if self.whole_deck:
            return Summary(Text("Teaching the camera a deck: {done} of {all}.", **counts), "/camera")
        return Summary(Text("Retaking a taught deck's pictures: {done} of {all}.", **counts), "/camera")


def _known(name: str) -> str:
    if name not in _CARDS:
        raise ValueError("not a card")
    return name


CardName = Annotated[str, AfterValidator(_known)]


class LessonDraft(Draft):
    cards: list[CardName] = Field(min_length=1)
    pictures: dict[CardName, Annotated[str, Field(pattern="^[0-9a-f]{16}$")]]
    """Each is the name of a JPEG file in the same folder. The newest is last."""


class LessonFile(DraftFile[Teaching, LessonDraft]):
    """Each picture is a file of its own, so that a card costs one small write."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder / "lesson.json", LessonDraft)
        self._on_file: set[str] = set()
        self._shots: list[Shot] = []

    def draft_of(self, task: Teaching) -> LessonDraft:
        self._shots = list(task.shots.values())
        return LessonDraft.model_construct(
            cards=[name for name, card in _CARDS.items() if card in task.cards],
            pictures={str(card): shot.id for card, shot in task.shots.items()},
        )

    def task_of(self, draft: LessonDraft) -> Teaching:
        shots = {}
        for name, id in draft.pictures.items():
            with suppress(Malformed):
                shots[_CARDS[name]] = Shot(load_picture(self._picture(id)), id)
        self._on_file = {shot.id for shot in shots.values()}
        lesson = Teaching((_CARDS[name] for name in (*draft.cards, *draft.pictures)), shots)
        if lost := [_CARDS[name] for name in draft.pictures if _CARDS[name] not in shots]:
            lesson.retake(lost[0])
            lesson.note = f"Damaged pictures, to be taken again: {len(lost)}."
        return lesson

    def save(self, content: LessonDraft) -> None:
        try:
            for shot in self._shots:
                if shot.id not in self._on_file:
                    jpeg = cv2.imencode(".jpg", shot.picture, [cv2.IMWRITE_JPEG_QUALITY, 95])[1]
                    write_atomically(self._picture(shot.id), jpeg.tobytes())
            super().save(content)
            self._keep_only(set(content.pictures.values()))
        except OSError as error:
            raise not_saved(error) from None

    def remove(self) -> None:
        super().remove()
        with suppress(OSError):
            self._keep_only(set())

    def _keep_only(self, pictures: set[str]) -> None:
        self._on_file = pictures
        for path in self.path.parent.glob("*.jpg"):
            if path.stem not in self._on_file:
                path.unlink()

    def _picture(self, id: str) -> Path:
        return self.path.with_name(f"{id}.jpg")
