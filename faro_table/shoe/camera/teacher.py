"""Which taught deck is in use, and teaching another from the tablet."""

from pathlib import Path
from zlib import crc32

from faro_table.decks.deck import check_suit
from faro_table.decks.tasks import TaskSlot
from faro_table.errors import FaroError, Refused, Unavailable
from faro_table.game.cards import Card
from faro_table.game.indices import Indices
from faro_table.shoe.camera.teaching import LessonFile, Teaching
from faro_table.vision.pictures import Picture
from faro_table.vision.recognizer import Recognizer
from faro_table.vision.taught import TaughtDeck, learn, relearn
from faro_table.vision.taught_file import load_deck, save_deck

_NO_DECK = "No deck has been taught. Tap Teach a deck first."


class Teacher:
    """A deck taught on the tablet is used in place of the configured one until it is forgotten."""

    def __init__(self, folder: Path, configured: Path | None, indices: Indices) -> None:
        self._indices = indices
        self.own: TaughtDeck | None = None
        self.complaint: str | None = None
        self._file = folder / "taught.deck"
        self._configured = load_deck(configured) if configured else None
        self.tasks = TaskSlot(LessonFile(folder / "lesson"))
        if self._file.exists():
            try:
                self.own = load_deck(self._file)
            except FaroError as error:  # the page that mends this needs the table to start
                self.complaint = error.message

    @property
    def deck(self) -> TaughtDeck | None:
        return self.own or self._configured

    @property
    def deck_name(self) -> str:
        """It changes when the table is told of another deck: its court letters, or a taught one."""
        faces = self.deck.faces.values() if self.deck else ()
        return f"{self._indices} {crc32(b''.join(face.tobytes() for face in faces)):08x}"

    def watch(self, picture: Picture, at: float) -> bool:
        """Whether a lesson took the frame, which the table must then not see."""
        if not self.tasks.active:
            return False
        with self.tasks.changing():
            if lesson := self.tasks.active:
                lesson.watch(picture, at)
            return lesson is not None

    def begin(self) -> None:
        with self.tasks.lock:
            if not ((lesson := self.tasks.active) and lesson.whole_deck):
                self.tasks.begin(Teaching())

    def retake(self, card: Card) -> None:
        """In the lesson, or with none, in the saved deck. That changes only at `save`."""
        check_suit(card)
        with self.tasks.changing():
            if self.tasks.interrupted:
                raise Refused("A lesson is unfinished. Carry on with it, or cancel it first.")
            if not self.tasks.active:
                if not self.deck:
                    raise Refused(_NO_DECK)
                self.tasks.begin(Teaching([card]))
            self._current().retake(card)

    def resume(self) -> None:
        self.tasks.resume()

    def take(self) -> None:
        with self.tasks.changing():
            self._current().take()

    def back(self, newest: Card | None = None) -> None:
        with self.tasks.lock:
            if self._current().taken:
                self.tasks.tap_step_back(newest)

    def cancel(self) -> None:
        self.tasks.cancel()

    def save(self) -> None:
        """Learn the deck and use it. If it is refused, the lesson stays as it was."""
        with self.tasks.lock:
            lesson = self._current()
            if lesson.wanted:
                raise Refused(f"The deck is not finished. Show the {lesson.wanted.words} next.")
            pictures, shots = lesson.pictures, dict(lesson.shots)
        if lesson.whole_deck:
            # This takes seconds, so it is done without the lock.
            deck = learn(pictures, Recognizer(indices=self._indices))
        elif self.deck:
            deck = relearn(self.deck, pictures)
        else:
            raise Refused(_NO_DECK)
        with self.tasks.lock:
            if self._current() is not lesson or lesson.shots != shots or lesson.wanted:
                raise Refused("The lesson changed while it was being saved. Look again.", "stale")
            try:
                save_deck(deck, self._file)
            except OSError as error:
                raise Unavailable(f"Cannot save the deck in {self._file.parent}: {error.strerror}.") from None
            self.own, self.complaint = load_deck(self._file), None
            self.cancel()

    def forget(self) -> None:
        self.tasks.check_between_deals()
        self._file.unlink(missing_ok=True)
        self.own = self.complaint = None

    def _current(self) -> Teaching:
        self.tasks.check_between_deals()
        if lesson := self.tasks.active:
            return lesson
        raise Refused("No deck is being taught. Tap Teach a deck first.")
