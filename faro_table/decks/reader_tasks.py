"""What a dealer does with the reader between deals: enrol a deck, replace a card, check a deck."""

import re
import time
from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, field_validator

from faro_table.decks.codes import fingerprint
from faro_table.decks.deck import Deck, check_suit, in_words
from faro_table.decks.deck_store import LABELS, DeckStore
from faro_table.decks.tasks import DeckTask, Draft, DraftFile, Summary, TaskSlot
from faro_table.errors import FaroError, Refused, quote
from faro_table.game.cards import DECK, Card
from faro_table.language.text import Text, joined, sentence

Kind = Literal["enrol", "replace", "check"]

MAX_FOREIGN_CODES = 200
LAPSE_MINUTES = 2
RANDOM_ID = re.compile(r"08[0-9A-F]{6}", re.I)
"""ISO 14443-3 keeps these IDs for devices that make up a new one each time, as phones do."""


class Outcome(Enum):
    """What a task did with a code."""

    TAKEN = auto()
    REPEAT = auto()
    REFUSED = auto()


@dataclass(frozen=True, slots=True)
class Progress:
    """A task as the tablet and the terminal show it."""

    kind: Kind
    deck: str | None
    cards: tuple[Card, ...]
    """The cards that have been enrolled or found so far."""
    wanted: Card | None
    prompt: str
    """What to do next or, at the end, how it came out."""
    remark: str
    """What came of the last code."""
    warning: bool
    done: bool
    foreign: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        match self.kind:
            case "enrol":
                return Text("Enrolling “{deck}”", deck=self.deck)
            case "replace":
                return Text("Replacing a card in “{deck}”", deck=self.deck)
            case "check":
                return Text("Checking “{deck}”", deck=self.deck) if self.deck else Text("Checking a deck")


class ReaderTask(DeckTask):
    _remark = ""
    _warning = False
    _finished = False
    _random_id = ""

    @property
    def done(self) -> bool:
        return self._finished

    @property
    def taken(self) -> Sequence[Card]:
        return ()

    @abstractmethod
    def take(self, code: str) -> Outcome:
        """Raises a `FaroError` that says why a code cannot be taken."""

    @abstractmethod
    def finish(self) -> None: ...

    @abstractmethod
    def progress(self) -> Progress: ...

    def summary(self) -> Summary:
        progress = self.progress()
        if progress.kind == "replace":
            return Summary(sentence(progress.title), "/decks")
        return Summary(Text("{task}: {done} of 52.", task=progress.title, done=len(progress.cards)), "/decks")

    def step_back(self) -> None:
        """A task that takes no cards has none to forget."""

    def warn(self, remark: str) -> Outcome:
        return self._say(Outcome.REFUSED, remark)

    def _check_not_a_phone(self, code: str) -> None:
        """A few cheap tags have such an ID for good, so one that comes twice running is accepted."""
        before, self._random_id = self._random_id, code
        if RANDOM_ID.fullmatch(code) and code != before:
            raise Refused(
                "That looks like a phone, which gives a new ID each time, so it was not taken. "
                "Keep phones away from the reader. If it was the card, present it again."
            )

    def _say(self, outcome: Outcome, remark: str) -> Outcome:
        self._remark, self._warning = remark, outcome is not Outcome.TAKEN
        return outcome


class Enrolment(ReaderTask):
    """Learns a new deck's codes, in the order of `DECK`."""

    def __init__(self, store: DeckStore, name: str, codes: Iterable[str] = ()) -> None:
        self._store = store
        self.deck = store.vacant(name)
        self.codes = list(codes)

    @property
    def wanted(self) -> Card | None:
        return None if self.done else DECK[len(self.codes)]

    @property
    def taken(self) -> Sequence[Card]:
        return DECK[: len(self.codes)]

    def take(self, code: str) -> Outcome:
        card = DECK[len(self.codes)]
        if self.codes and fingerprint(code) == fingerprint(self.codes[-1]):
            return self._say(Outcome.REPEAT, f"That is the {self.taken[-1].words} again.")
        _check_free(code, card, self._learnt(), self._store)
        self._check_not_a_phone(code)
        if card == DECK[-1]:
            self._store.add(self.deck, self._learnt().with_code(card, code))
            self._finished = True
        self.codes.append(code)
        return self._say(Outcome.TAKEN, f"The {card.words} is {quote(code)}.")

    def step_back(self) -> None:
        self._say(Outcome.TAKEN, f"The {self.taken[-1].words} is forgotten.")
        self.codes.pop()

    def swap(self, one: Card, other: Card) -> None:
        codes = self._learnt().swapped(one, other).codes
        self.codes = [codes[card] for card in self.taken]
        self._say(Outcome.TAKEN, swap_in_words(one, other))

    def finish(self) -> None:
        raise Refused("A deck is saved with its last card. Present the rest, or cancel.")

    def progress(self) -> Progress:
        wanted, cards = self.wanted, tuple(self.taken)
        prompt = f"Present the {wanted.words}." if wanted else _saved(self.deck)
        return Progress("enrol", self.deck, cards, wanted, prompt, self._remark, self._warning, self.done)

    def _learnt(self) -> Deck:
        return Deck(dict(zip(self.codes, DECK, strict=False)))


class Replacement(ReaderTask):
    """Learns a new code for one card of a saved deck.

    Any tag may come by while the dealer is on another page. So the task asks before it saves, and ends by
    itself if it is left alone. Someone who is `watching` at a terminal needs neither safeguard.
    """

    def __init__(
        self,
        store: DeckStore,
        name: str,
        card: Card,
        *,
        watching: bool = False,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._store = store
        self._card = check_suit(card)
        self._name = store.changeable(name)
        self._watching = watching
        self._clock = clock
        self._code: str | None = None
        self._wait_afresh()

    @property
    def done(self) -> bool:
        return self._finished or (not self._watching and self._clock() >= self._lapses_at)

    @property
    def wanted(self) -> Card | None:
        return None if self._code or self.done else self._card

    @property
    def taken(self) -> Sequence[Card]:
        return (self._card,) if self._code else ()

    def take(self, code: str) -> Outcome:
        if self._code and fingerprint(code) == fingerprint(self._code):
            return Outcome.REPEAT
        if self._code:
            return self.warn("Another tag has come by, and was not taken. Save the first, or step back.")
        _check_free(code, self._card, self._deck(), self._store)
        self._check_not_a_phone(code)
        if self._watching:
            self._save(code)
        self._code = code
        self._wait_afresh()
        return self._say(Outcome.TAKEN, f"The new {self._card.words} is {quote(code)}.")

    def step_back(self) -> None:
        self._code = None
        self._wait_afresh()
        self._say(Outcome.TAKEN, "That tag is forgotten.")

    def finish(self) -> None:
        if not self._code:
            raise Refused(f"Present the new {self._card.words} first.")
        self._save(self._code)
        self._say(Outcome.TAKEN, f"The {self._card.words} is {quote(self._code)}.")

    def summary(self) -> Summary:
        summary = super().summary()
        waiting = Text("A tag waits to be saved.") if self._code else ""
        return summary._replace(words=joined([summary.words, waiting]))

    def progress(self) -> Progress:
        remark, warning, done = self._remark, self._warning, self.done
        if self._finished:
            prompt = _saved(self._name)
        elif done:
            prompt, remark = "The deck was not changed.", f"This was left for {LAPSE_MINUTES} minutes."
        elif self._code:
            prompt = f"Save this tag as the {self._card.words}? Its old tag will no longer be read."
        else:
            prompt = f"Present the new {self._card.words}."
        cards = tuple(card for card in DECK if card != self.wanted)
        return Progress("replace", self._name, cards, self.wanted, prompt, remark, warning, done)

    def _wait_afresh(self) -> None:
        self._lapses_at = self._clock() + LAPSE_MINUTES * 60

    def _deck(self) -> Deck:
        """The deck is read afresh, because another tablet may have changed or removed it."""
        return self._store.decks[self._store.find(self._name)]

    def _save(self, code: str) -> None:
        _check_free(code, self._card, self._deck(), self._store)
        self._store.update(self._name, self._deck().with_code(self._card, code))
        self._finished = True


class Check(ReaderTask):
    """Takes cards in any order, and names the missing and the foreign ones.

    With no name given, the deck is the one that most of the cards belong to.
    """

    def __init__(self, store: DeckStore, name: str | None = None) -> None:
        self._store = store
        self._decks = {(name := store.find(name)): store.decks[name]} if name else store.decks
        self._codes: dict[str, str] = {}

    @property
    def wanted(self) -> Card | None:
        found = self.progress().cards
        return next((card for card in DECK if card not in found), None)

    def take(self, code: str) -> Outcome:
        if fingerprint(code) in self._codes:
            return self._say(Outcome.REPEAT, f"Seen already: {self._describe(code)}.")
        if len(self._codes) < MAX_FOREIGN_CODES or self._store.identify(code):
            self._codes[fingerprint(code)] = code
        name = self._likeliest()
        if name and (card := self._decks[name].card(code)):
            return self._say(Outcome.TAKEN, f"Found the {card.words}.")
        return self.warn(f"Foreign: {self._describe(code)}.")

    def finish(self) -> None:
        self._finished = True
        self._remark, self._warning = "", False

    def progress(self) -> Progress:
        name = self._likeliest()
        found = {code: self._decks[name].card(code) if name else None for code in self._codes.values()}
        cards = tuple(dict.fromkeys(filter(None, found.values())))
        foreign = tuple(self._describe(code) for code, card in found.items() if card is None)
        missing = [card for card in DECK if card not in cards]
        if self.done:
            prompt = _result(missing, len(foreign))
        elif missing:
            prompt = "Present every card, in any order."
        else:
            prompt = "All 52 are here. Present any cards left over, then finish."
        warning = bool(missing or foreign) if self.done else self._warning
        return Progress("check", name, cards, None, prompt, self._remark, warning, self.done, foreign)

    def _likeliest(self) -> str | None:
        if len(self._decks) == 1:
            return next(iter(self._decks))
        votes = {
            name: sum(deck.card(code) is not None for code in self._codes.values())
            for name, deck in self._decks.items()
        }
        return max(votes, key=votes.__getitem__) if any(votes.values()) else None

    def _describe(self, code: str) -> str:
        if known := self._store.identify(code):
            whose = "with a printed label" if known.deck == LABELS else f"of {quote(known.deck)}"
            return f"the {known.card.words} {whose}"
        return f"the unknown code {quote(code)}"


def swap_in_words(one: Card, other: Card) -> str:
    return f"The {one.words} and the {other.words} are swapped."


def _check_free(code: str, card: Card, deck: Deck, store: DeckStore) -> None:
    """Refuse a code that cannot be this card's in this deck."""
    if taken := deck.card(code):
        raise Refused(f"That code is already this deck's {taken.words}.")
    if (known := store.identify(code)) and known.card != card:
        raise Refused(f"That is the {known.card.words} of {quote(known.deck)}.")


def _saved(name: str) -> str:
    return f"The deck {quote(name)} is saved and ready to deal."


def _result(missing: list[Card], foreign: int) -> str:
    if not missing and not foreign:
        return "The deck is whole: 52 cards, and none foreign."
    lacks = f"Missing: {in_words(missing)}." if missing else "No card is missing."
    return f"{lacks} Foreign cards: {foreign or 'none'}."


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
    def __init__(self, data_folder: Path, store: DeckStore) -> None:
        super().__init__(data_folder / "enrolment.json", EnrolmentDraft)
        self._store = store

    def draft_of(self, task: ReaderTask) -> EnrolmentDraft | None:
        if not isinstance(task, Enrolment):
            return None
        return EnrolmentDraft.model_construct(deck=task.deck, codes=list(task.codes))

    def task_of(self, draft: EnrolmentDraft) -> Enrolment | None:
        saved = self._store.decks.get(draft.deck)
        if saved and tuple(map(saved.card, draft.codes)) == DECK[:-1]:
            return None  # the power went just after its last card
        return Enrolment(self._store, draft.deck, draft.codes)


class CodeRouter:
    """Sends a reader's codes to the active task. The reader's thread and the dealer's requests share it."""

    def __init__(self, store: DeckStore, has_reader: bool = True, file: EnrolmentFile | None = None) -> None:
        self.store = store
        self.has_reader = has_reader
        self.tasks: TaskSlot[ReaderTask] = TaskSlot(file)

    @property
    def busy(self) -> bool:
        return self.tasks.active is not None

    def progress(self) -> Progress | None:
        with self.tasks.lock:
            return self.tasks.task.progress() if self.tasks.task else None

    def begin(self, task: ReaderTask) -> None:
        if not self.has_reader:
            raise Refused("This table has no reader. Choose one in Settings.")
        self.tasks.begin(task)

    def step_back(self) -> None:
        with self.tasks.changing():
            if not (task := self._require()).taken:
                raise Refused("There is no card to step back to.")
            task.step_back()

    def finish(self) -> None:
        with self.tasks.changing():
            self._require().finish()

    def swap(self, deck: str, one: Card, other: Card) -> str:
        """In a saved deck, or in the one that is being enrolled, which needs no name. Says what was done."""
        with self.tasks.changing():
            task = self.tasks.task
            unsaved = task if isinstance(task, Enrolment) and not task.done else None
            if unsaved and deck.casefold() in ("", unsaved.deck.casefold()):
                unsaved.swap(one, other)
            else:
                self.store.swap(deck, one, other)
        return swap_in_words(one, other)

    def intercept(self, code: str) -> Outcome | None:
        """Offer a code to the active task. None if there is none, and the code is the table's."""
        with self.tasks.changing():
            if not (task := self.tasks.active):
                return None
            try:
                return task.take(code)
            except FaroError as error:
                return task.warn(error.message)

    def warn(self, reason: str, two_cards: bool) -> bool:
        """Show the active task that the reader could not name a card. False if there is no such task."""
        with self.tasks.lock:
            if task := self.tasks.active:
                task.warn(reason + (" Neither was taken: present one at a time." if two_cards else ""))
            return task is not None

    def _require(self) -> ReaderTask:
        if task := self.tasks.active:
            return task
        raise Refused("No deck is being enrolled or checked.")
