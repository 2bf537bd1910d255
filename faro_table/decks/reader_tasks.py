"""What a dealer does with the reader between deals: enrol a deck, replace a card, check a deck."""

import re
import time
from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from faro_table.decks.codes import fingerprint
from faro_table.decks.deck import Deck, check_suit, in_words
from faro_table.decks.deck_store import LABELS, DeckStore
from faro_table.decks.tasks import DeckTask, Draft, DraftFile, Summary, TaskSlot
from faro_table.errors import FaroError, Refused, quote
from faro_table.game.cards import DECK, Card
from faro_table.language.text import Text, joined, sentence
from faro_table.shoe.source import Verdict

Kind = Literal["enrol", "replace", "check"]

MAX_FOREIGN_CODES = 200
LAPSE_MINUTES = 2
RANDOM_ID = re.compile(r"08[0-9A-F]{6}", re.I)
"""ISO 14443-3 keeps these IDs for devices that make up a new one each time, as phones do."""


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

    @property
    def done(self) -> bool:
        return self._finished

    @abstractmethod
    def take(self, code: str) -> Verdict:
        """DEALT means that the code was taken. Raises a `FaroError` that says why it cannot be."""

    @abstractmethod
    def finish(self) -> None: ...

    @abstractmethod
    def progress(self) -> Progress: ...

    def summary(self) -> Summary:
        progress = self.progress()
        return Summary(Text("{task}: {done} of 52.", task=progress.title, done=len(progress.cards)), "/decks")

    def say(self, verdict: Verdict, remark: str) -> Verdict:
        self._remark, self._warning = remark, verdict is not Verdict.DEALT
        return verdict


class Learning(ReaderTask):
    """Learns a new code for each of `cards`, in their order."""

    _saves_at_once = True
    """If it is false, the deck is saved by `finish`, and not by the last card."""
    _code_before = ""

    def __init__(self, store: DeckStore, deck: str, cards: Sequence[Card], codes: Iterable[str] = ()) -> None:
        self._store = store
        self.deck = deck
        self._cards = cards
        self.codes = list(codes)

    @property
    def wanted(self) -> Card | None:
        return None if self.done else next(iter(self._cards[len(self.codes) :]), None)

    @property
    def taken(self) -> Sequence[Card]:
        return self._cards[: len(self.codes)]

    def take(self, code: str) -> Verdict:
        if self.codes and fingerprint(code) == fingerprint(self.codes[-1]):
            return self.say(Verdict.REPEAT, f"That is the {self.taken[-1].words} again.")
        if not (card := self.wanted):
            raise Refused("Another tag has come by, and was not taken. Save the first, or step back.")
        deck = self._deck_with(card, code)
        before, self._code_before = self._code_before, code
        if RANDOM_ID.fullmatch(code) and code != before:  # A few cheap tags have such an ID for good.
            raise Refused(
                "That looks like a phone, which gives a new ID each time, so it was not taken. "
                "Keep phones away from the reader. If it was the card, present it again."
            )
        if card == self._cards[-1] and self._saves_at_once:
            self._save(deck)
        self.codes.append(code)
        return self.say(Verdict.DEALT, f"The {card.words} is {quote(code)}.")

    def step_back(self) -> None:
        self.say(Verdict.DEALT, f"The {self.taken[-1].words} is forgotten.")
        self.codes.pop()

    def _deck_with(self, card: Card, code: str) -> Deck:
        """Refuses a code that cannot be this card's in this deck."""
        deck = self._deck_so_far()
        if taken := deck.card(code):
            raise Refused(f"That code is already this deck's {taken.words}.")
        if (known := self._store.identify(code)) and known.card != card:
            raise Refused(f"That is the {known.card.words} of {quote(known.deck)}.")
        return deck.with_code(card, code)

    @abstractmethod
    def _deck_so_far(self) -> Deck: ...

    @abstractmethod
    def _save(self, deck: Deck) -> None: ...


class Enrolment(Learning):
    """Learns a new deck's codes, in the order of `DECK`."""

    def __init__(self, store: DeckStore, name: str, codes: Iterable[str] = ()) -> None:
        super().__init__(store, store.vacant(name), DECK, codes)

    def swap(self, one: Card, other: Card) -> None:
        codes = self._deck_so_far().swapped(one, other).codes
        self.codes = [codes[card] for card in self.taken]
        self.say(Verdict.DEALT, swap_in_words(one, other))

    def finish(self) -> None:
        raise Refused("A deck is saved with its last card. Present the rest, or cancel.")

    def progress(self) -> Progress:
        wanted, cards = self.wanted, tuple(self.taken)
        prompt = f"Present the {wanted.words}." if wanted else _saved(self.deck)
        return Progress("enrol", self.deck, cards, wanted, prompt, self._remark, self._warning, self.done)

    def _deck_so_far(self) -> Deck:
        return Deck(dict(zip(self.codes, DECK, strict=False)))

    def _save(self, deck: Deck) -> None:
        self._store.add(self.deck, deck)
        self._finished = True


class Replacement(Learning):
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
        super().__init__(store, store.changeable(name), [check_suit(card)])
        self._card = card
        self._saves_at_once = watching
        self._clock = clock
        self._changed_at = clock()

    @property
    def done(self) -> bool:
        lapsed = self._clock() >= self._changed_at + LAPSE_MINUTES * 60
        return self._finished or (lapsed and not self._saves_at_once)

    def say(self, verdict: Verdict, remark: str) -> Verdict:
        if verdict is Verdict.DEALT:
            self._changed_at = self._clock()
        return super().say(verdict, remark)

    def finish(self) -> None:
        if not self.codes:
            raise Refused(f"Present the new {self._card.words} first.")
        self._save(self._deck_with(self._card, self.codes[0]))
        self.say(Verdict.DEALT, f"The {self._card.words} is {quote(self.codes[0])}.")

    def summary(self) -> Summary:
        waiting = Text("A tag waits to be saved.") if self.codes else ""
        return Summary(joined([sentence(self.progress().title), waiting]), "/decks")

    def progress(self) -> Progress:
        remark, warning, done = self._remark, self._warning, self.done
        if self._finished:
            prompt = _saved(self.deck)
        elif done:
            prompt, remark = "The deck was not changed.", f"This was left for {LAPSE_MINUTES} minutes."
        elif self.codes:
            prompt = f"Save this tag as the {self._card.words}? Its old tag will no longer be read."
        else:
            prompt = f"Present the new {self._card.words}."
        cards = tuple(card for card in DECK if card != self.wanted)
        return Progress("replace", self.deck, cards, self.wanted, prompt, remark, warning, done)

    def _deck_so_far(self) -> Deck:
        """The deck is read afresh, because another tablet may have changed or removed it."""
        return self._store.decks[self._store.find(self.deck)]

    def _save(self, deck: Deck) -> None:
        self._store.update(self.deck, deck)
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

    def take(self, code: str) -> Verdict:
        if fingerprint(code) in self._codes:
            return self.say(Verdict.REPEAT, f"Seen already: {self._describe(code)}.")
        if len(self._codes) < MAX_FOREIGN_CODES or self._store.identify(code):
            self._codes[fingerprint(code)] = code
        name = self._likeliest()
        if name and (card := self._decks[name].card(code)):
            return self.say(Verdict.DEALT, f"Found the {card.words}.")
        return self.say(Verdict.STRAY, f"Foreign: {self._describe(code)}.")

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


class EnrolmentFile(DraftFile[ReaderTask, EnrolmentDraft]):
    def __init__(self, data_folder: Path, store: DeckStore) -> None:
        super().__init__(data_folder / "enrolment.json", EnrolmentDraft)
        self._store = store

    def draft_of(self, task: ReaderTask) -> EnrolmentDraft | None:
        if not isinstance(task, Enrolment):
            return None
        return EnrolmentDraft.model_construct(deck=task.deck, codes=list(task.codes))

    def task_of(self, draft: EnrolmentDraft) -> Enrolment | None:
        if len(set(map(fingerprint, draft.codes))) < len(draft.codes):
            raise Refused("A code is there twice.")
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

    def finish(self) -> None:
        with self.tasks.changing():
            if not (task := self.tasks.active):
                raise Refused("No deck is being enrolled or checked.")
            task.finish()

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

    def intercept(self, code: str) -> Verdict | None:
        """Offer a code to the active task. None if there is none, and the code is the table's."""
        with self.tasks.changing():
            if not (task := self.tasks.active):
                return None
            try:
                return task.take(code)
            except FaroError as error:
                return task.say(Verdict.STRAY, error.message)

    def warn(self, reason: str, two_cards: bool) -> bool:
        """Show the active task that the reader could not name a card. False if there is no such task."""
        with self.tasks.lock:
            if task := self.tasks.active:
                task.say(Verdict.STRAY, reason + " Neither was taken: present one at a time." * two_cards)
            return task is not None
