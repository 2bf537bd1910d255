"""Learning the deck as it is dealt. Each picture of the deal is an example of what the record says it is."""

import logging
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from threading import Lock
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from faro_table.errors import Malformed, Unavailable
from faro_table.game.cards import Card, Rank
from faro_table.game.deal import Deal
from faro_table.game.history import Pictures
from faro_table.shoe.camera.picture_store import NAME
from faro_table.state_file import StateFile
from faro_table.vision.examples import Example, Examples
from faro_table.vision.ink import SIDE
from faro_table.vision.pictures import Picture, jpeg
from faro_table.vision.places import IndexPlace
from faro_table.vision.recognizer import Guess, Reading
from faro_table.vision.taught import PictureReader
from faro_table.vision.tracker import Sighting
from faro_table.vision.verdict import SURE

MAX_OF_A_RANK = 8  # The examples of the last two deals are kept.
MAX_OFF_RECORD = 56  # These are kept in case they come on record. A whole deal may wait behind a hold.

PictureName = Annotated[str, Field(pattern=NAME.pattern)]

log = logging.getLogger(__name__)


class Seen(BaseModel):
    """One picture of a card on top of the box."""

    rank: Rank | None = None  # The rank on record. A picture that is not on record is no example.
    read_as: Rank | None = None  # The rank that the camera gave it.
    next_in_the_box: bool = False  # It was a face, and came straight after the picture before it.

    @property
    def misread(self) -> bool:
        return None not in (self.rank, self.read_as) and self.rank is not self.read_as


class Learnt(BaseModel):
    """What `learnt.json` holds. Each picture is a JPEG file beside it."""

    format: Literal[1] = 1
    deck: str = ""  # It stands for the settings that say what deck is in use.
    deal: int | None = None
    of_this_deal: list[PictureName] = []  # The ranks of these pictures still follow the record.
    pictures: dict[PictureName, Seen] = {}  # The oldest comes first.


class Learner:
    """Any thread may call `forget` and read `counts`. The rest is for the camera's thread.

    All of this can be learnt again, so a fault of the disk never stops a card.
    """

    def __init__(self, folder: Path) -> None:
        self._folder, self._file, self._lock = folder, StateFile(folder / "learnt.json", Learnt), Lock()
        self._learnt = self._file.load() or Learnt()
        self._record: tuple[Deal | None, Pictures] | None = None
        self._studied: dict[str, Example | None] = {}
        self._examples = Examples([])
        self._misread: set[Rank | None] = set()  # The camera has given these ranks wrongly.

    @property
    def counts(self) -> Counter[Rank]:
        """How many examples of each rank there are."""
        with self._lock:
            return Counter(seen.rank for seen in self._learnt.pictures.values() if seen.rank)

    def forget(self) -> None:
        with self._lock:
            self._learnt = Learnt(deck=self._learnt.deck)
            self._changed()

    def use_deck(self, deck: str) -> None:
        """What was learnt of another deck is forgotten."""
        if deck != self._learnt.deck:
            self._learnt.deck = deck
            self.forget()

    def sighted(self, name: str, sighting: Sighting) -> None:
        """A card has come to the top of the box. `name` is that of its picture."""
        follows = not (sighting.lost_for or sighting.flaw or sighting.may_be_a_back or sighting.again)
        with self._lock:
            with suppress(OSError):
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                (self._folder / name).write_bytes(jpeg(sighting.picture, SIDE, quality=92))
            rank = sighting.card.rank if sighting.card else None
            self._learnt.pictures[name] = Seen(read_as=rank, next_in_the_box=follows)
            on_its_way = rank and self._record and self._record[0] and not self._record[0].over
            if self._follow_the_record() or not on_its_way:  # A read must not wait for the disk.
                self._changed()

    def recorded(self, deal: Deal | None, pictures: Pictures) -> None:
        """The deal as it is now on record, and the name of each card's picture."""
        with self._lock:
            self._record = deal, pictures
            if self._follow_the_record():
                self._changed()

    def study(self) -> None:
        """Make one more example ready for use. Called at every frame, so that no frame waits long."""
        with self._lock:
            on_record = (name for name, seen in self._learnt.pictures.items() if seen.rank)
            if name := next((name for name in on_record if name not in self._studied), None):
                self._studied[name] = None
                with suppress(Malformed, OSError):
                    self._studied[name] = Example.of((self._folder / name).read_bytes())
                self._gather()

    def second_opinion(self, picture: Picture, reading: Reading) -> Reading:
        """Examples may name a card that the reader cannot. If they dispute its answer, the dealer decides."""
        if reading.conflict or reading.mirrored or (reading.rank and reading.rank not in self._misread):
            return reading
        rank = self._examples.rank_of(picture)
        if rank is None or rank is reading.rank:
            return reading
        if answer := reading.answer:
            return Reading(None, 0.5, (Guess(Card(rank), 0.5), Guess(answer, 0.5)), reading.where)
        return replace(reading, rank=rank, confidence=SURE, guesses=(Guess(Card(rank), SURE),), foreign=False)

    def _follow_the_record(self) -> bool:
        """Give each picture its rank on record, and say whether anything changed."""
        if self._record is None:
            return False
        learnt, (deal, pictures) = self._learnt, self._record
        number, ranks = (deal.number, self._ranks_in(deal, pictures)) if deal else (None, {})
        taken_back = dict.fromkeys(learnt.of_this_deal if number == learnt.deal else ())
        changed = number != learnt.deal
        for name, rank in (taken_back | ranks).items():
            if (seen := learnt.pictures.get(name)) and seen.rank != rank:
                seen.rank, changed = rank, True
        learnt.deal, learnt.of_this_deal = number, list(ranks)
        return changed

    def _ranks_in(self, deal: Deal, pictures: Pictures) -> dict[str, Rank]:
        """A hidden soda is left out, so that nothing on the Camera page can depend on it."""
        kept, ranks = self._learnt.pictures, {}
        for name, card in zip(pictures, deal.shown, strict=True):
            # Of a void deal, only the dealer's own word is trusted.
            if name and card and name in kept and not (deal.voided and kept[name].read_as is card.rank):
                ranks[name] = card.rank
        if deal.hock_to_read and deal.hock:  # An unread hock is never held, but its rank is the one left.
            name = next((after for before, after in pairwise(kept) if before == pictures[-1]), None)
            if name and kept[name].next_in_the_box and kept[name].read_as in (None, deal.hock.rank):
                ranks[name] = deal.hock.rank
        return ranks

    def _changed(self) -> None:
        pictures, counts = self._learnt.pictures, Counter[tuple[Rank | None, bool]]()
        for name, seen in reversed(list(pictures.items())):
            kind = (seen.rank, seen.misread)  # A card that was read well does not push out a misread one.
            counts[kind] += 1
            if counts[kind] > (MAX_OF_A_RANK if seen.rank else MAX_OFF_RECORD):
                del pictures[name]
        try:
            self._file.save(self._learnt)
            for path in self._folder.glob("*.jpg"):
                if path.name not in pictures:
                    path.unlink()
        except (Unavailable, OSError) as error:
            log.warning("What the camera has learnt is not saved: %s", error)
            with suppress(Unavailable):
                self._file.remove()  # The old list may hold a rank that has since been corrected.
        self._gather()

    def _gather(self) -> None:
        ranks = {name: seen.rank for name, seen in self._learnt.pictures.items() if seen.rank}
        self._studied = {name: example for name, example in self._studied.items() if name in ranks}
        self._examples = Examples((ranks[name], found) for name, found in self._studied.items() if found)
        self._misread = {seen.read_as for seen in self._learnt.pictures.values() if seen.misread}


class Advised:
    """A reader that sends each of its readings to a learner for a second opinion."""

    def __init__(self, reader: PictureReader, learner: Learner) -> None:
        self._reader, self._learner = reader, learner

    def read(self, picture: Picture, hint: tuple[IndexPlace, ...] | None = None, /) -> Reading:
        return self._learner.second_opinion(picture, self._reader.read(picture, hint))
