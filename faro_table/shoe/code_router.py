"""Where a reader's codes go: to the table as cards, or to the active task."""

from faro_table.decks.deck_store import DeckStore, KnownCard
from faro_table.errors import Refused, quote
from faro_table.game.card_words import the
from faro_table.game.cards import Card
from faro_table.language.text import Text
from faro_table.shoe.enrolment_file import EnrolmentFile
from faro_table.shoe.reader_tasks import Enrolment, Progress, ReaderTask, swap_in_words
from faro_table.shoe.source import Doubt, Gap, Verdict
from faro_table.shoe.tasks import TaskSlot


class CodeRouter:
    """Shared by the reader's thread and the dealer's requests."""

    def __init__(self, store: DeckStore, has_reader: bool = True, file: EnrolmentFile | None = None) -> None:
        self.store = store
        self.has_reader = has_reader
        self.tasks: TaskSlot[ReaderTask] = TaskSlot(file)
        self._deck_in_play: str | None = None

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
            if (
                isinstance(task, Enrolment)
                and not task.done
                and deck.casefold() in ("", task.deck.casefold())
            ):
                task.swap(one, other)
            else:
                self.store.swap(deck, one, other)
        return swap_in_words(one, other)

    def new_deal(self) -> None:
        """Give the reader back to the table. It takes no lock, as it must not wait."""
        self.tasks.interrupt()
        self._deck_in_play = None

    def intercept(self, code: str) -> Verdict | None:
        """Offer a code to the active task. None if there is none, and the code is the table's."""
        with self.tasks.changing():
            task = self.tasks.active
            return task.take(code) if task else None

    def intercept_mishap(self, mishap: Doubt | Gap) -> bool:
        """Show the active task that the reader could not name a card. False if it is the table's to hear."""
        with self.tasks.lock:
            if task := self.tasks.active:
                several = isinstance(mishap, Doubt) and mishap.cards == 2
                task.warn(mishap.reason + (" Neither was taken: present one at a time." if several else ""))
            return task is not None

    def mixed(self, code: str, dealt: KnownCard) -> str | None:
        """Record a dealt card. Returns a warning if the card before it came from another deck."""
        before, self._deck_in_play = self._deck_in_play, dealt.deck
        if before is None or before == dealt.deck:
            return None
        if (deck := self.store.decks.get(before)) and deck.card(code):  # the two are copies, or nearly
            self._deck_in_play = before
            return None
        return Text(
            "{card} is from {deck}, and the card before it from {other}. Check the deck after this deal.",
            card=the(dealt.card),
            deck=quote(dealt.deck),
            other=quote(before),
        )

    def _require(self) -> ReaderTask:
        if task := self.tasks.active:
            return task
        raise Refused("No deck is being enrolled or checked.")
