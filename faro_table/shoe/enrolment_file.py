"""The codes of an unfinished enrolment: `enrolment.json` in the data folder."""

from pathlib import Path
from typing import Annotated

from pydantic import Field, field_validator

from faro_table.decks.deck import fingerprint
from faro_table.decks.deck_store import DeckStore
from faro_table.game.cards import DECK
from faro_table.language.text import Text
from faro_table.shoe.drafts import Draft, DraftFile
from faro_table.shoe.reader_tasks import Enrolment, ReaderTask


class EnrolmentDraft(Draft):
    deck: str
    codes: list[Annotated[str, Field(min_length=1)]] = Field(max_length=len(DECK) - 1)
    """From the ace of spades on."""

    @field_validator("codes")
    @classmethod
    def _each_once(cls, codes: list[str]) -> list[str]:
        if len(set(map(fingerprint, codes))) < len(codes):
            raise ValueError("a code is there twice")
        return codes


class EnrolmentFile(DraftFile[ReaderTask, EnrolmentDraft]):
    FORMAT = 1
    not_resumed = Text("An unfinished enrolment could not be resumed after the restart.")
    model = EnrolmentDraft

    def __init__(self, data_folder: Path, store: DeckStore) -> None:
        super().__init__(data_folder / "enrolment.json")
        self._store = store

    def draft_of(self, task: ReaderTask) -> EnrolmentDraft | None:
        if not isinstance(task, Enrolment):
            return None
        return EnrolmentDraft.model_construct(format=self.FORMAT, deck=task.deck, codes=list(task.codes))

    def task_of(self, draft: EnrolmentDraft) -> Enrolment | None:
        saved = self._store.decks.get(draft.deck)
        if saved and tuple(map(saved.card, draft.codes)) == DECK[:-1]:
            return None  # the power went just after its last card
        return Enrolment(self._store, draft.deck, draft.codes)
