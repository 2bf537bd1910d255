"""The queries and answers of the Decks and Camera pages' routes."""

from typing_extensions import TypedDict

from faro_table.decks.reader_tasks import Kind


class DeckView(TypedDict):
    name: str
    fixed: bool
    """It is the config's deck or the printed labels, and cannot be changed here."""


class ReaderTaskView(TypedDict):
    kind: Kind
    title: str
    deck: str | None
    cards: list[str]
    """The cards that have been enrolled or found so far."""
    wanted: str | None
    newest: str | None
    """The card that `back` would forget."""
    prompt: str
    remark: str
    """What came of the last code."""
    warning: bool
    note: str
    """Says so if it was resumed after a restart."""
    foreign: list[str]
    done: bool
    interrupted: bool


class DecksView(TypedDict):
    between_deals: bool
    decks: list[DeckView]
    problems: list[str]
    chore: ReaderTaskView | None


class DeckActionView(DecksView):
    message: str
    """What was done, where nothing else shows it."""


class ImportQuery(TypedDict, total=False):
    deck: str
    """The deck's name. Left out, it is made from `file`."""
    file: str


class ImportView(DecksView):
    imported: str
    left_out: str


class CardFaceView(TypedDict):
    name: str
    face: str
    words: str
    red: bool


class CardPictureView(TypedDict):
    card: CardFaceView
    url: str


class RegionView(TypedDict):
    left: float
    top: float
    right: float
    bottom: float


class SightView(TypedDict):
    fault: str | None
    live: bool
    fps: int | None
    region: RegionView
    mirrored: bool
    """The camera gives a mirror image, and the table flips it."""
    card: CardFaceView | None
    """It has no suit if only the rank is sure."""
    guesses: list[CardFaceView]
    advice: list[str]


class TaughtDeckView(TypedDict):
    cards: int
    indexed: bool
    taught_here: bool


class LessonView(TypedDict):
    taken: list[CardFaceView]
    """The newest last."""
    wanted: CardFaceView | None
    of: int
    """52, or fewer where pictures of a saved deck are being retaken."""
    note: str
    """Says so if it was resumed after a restart."""


class TeachingView(TypedDict):
    deck: TaughtDeckView | None
    lesson: LessonView | None
    can_resume: bool
    pictures: list[CardPictureView]
    """Each picture that can be retaken: the lesson's, and then the saved deck's."""
    problems: list[str]


class LearntView(TypedDict):
    pictures: int
    ranks: list[str]
    """Those of which it has a picture."""
    words: str


class CameraView(SightView, TeachingView):
    between_deals: bool
    learnt: LearntView
    """What the camera has learnt of the deck as it was dealt."""
