"""The dealer's Decks page: enrol, replace, swap, check, import, export and labels."""

import io
from typing import Literal

from flask import Response, abort, render_template, request, send_file
from pydantic import Field
from typing_extensions import TypedDict

from faro_table import files
from faro_table.decks import deck_file
from faro_table.decks.deck_store import LABELS
from faro_table.decks.labels import SHEETS, label_sheet
from faro_table.decks.reader_tasks import Check, CodeRouter, Enrolment, Kind, ReaderTask, Replacement
from faro_table.errors import quote
from faro_table.game.cards import DECK, Card
from faro_table.web.routes import (
    Body,
    Routes,
    Upload,
    Who,
)
from faro_table.web.site import site


class DeckAction(Body):
    type: Literal["enrol", "replace", "swap", "check", "back", "finish", "cancel", "resume", "remove"]
    deck: str = ""
    card: str = Field("", description="To replace or swap. With `back`: the newest card on your screen.")
    other: str = Field("", description="The other card of a swap.")


routes = Routes("decks")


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
    task: ReaderTaskView | None


class DeckActionView(DecksView):
    message: str
    """What was done, where nothing else shows it."""


class ImportView(DecksView):
    imported: str
    left_out: str


@routes.get("/decks", Who.DEALER)
def page() -> str:
    return render_decks()


def render_decks(*, guided: bool = False) -> str:
    """A guided page is a step of First start."""
    router = _router()
    return render_template(
        "decks.html",
        guided=guided,
        cards=DECK,
        sheets=SHEETS,
        has_reader=router.has_reader,
        knows_labels=router.store.is_fixed(LABELS),
    )


@routes.get("/api/decks", Who.DEALER)
def state() -> DecksView:
    """The decks that the reader knows, and the progress of any enrolment, replacement or check."""
    return _state()


@routes.post("/api/decks", Who.DEALER)
def act(body: DeckAction) -> DeckActionView:
    """Begin or steer a deck task, swap two cards, or remove a deck."""
    message = _act(_router(), body)
    return {**_state(), "message": message}


@routes.post("/api/decks/import", Who.DEALER, upload=Upload(files.MIB, "1 MiB for a deck file"))
def import_deck(deck: str = "", file: str = "") -> ImportView:
    """Add a deck. The body is its CSV file. With no name in `deck`, the deck is named after `file`."""
    label = quote(file) if file else "The file"
    codes = deck_file.parse(files.decode(request.get_data(), label), label)
    store = _router().store
    name = store.add(deck.strip() or store.name_after(file), codes)
    return {**_state(), "imported": name, "left_out": deck_file.left_out(codes).strip()}


@routes.get("/decks/export", Who.DEALER)
def export(deck: str = "") -> Response:
    store = _router().store
    name = store.find(deck)
    csv = io.BytesIO(deck_file.to_csv(store.decks[name]).encode())
    return send_file(csv, "text/csv", as_attachment=True, download_name=f"{name.removesuffix('.csv')}.csv")


@routes.get("/decks/labels-<paper>.pdf", Who.DEALER)
def labels(paper: str) -> Response:
    return Response(label_sheet(SHEETS.get(paper) or abort(404)), mimetype="application/pdf")


def _router() -> CodeRouter:
    return site().devices.shoe.router


def _act(router: CodeRouter, action: DeckAction) -> str:
    match action.type:
        case "enrol":
            router.begin(Enrolment(router.store, action.deck))
        case "replace":
            router.begin(Replacement(router.store, action.deck, Card.parse(action.card)))
        case "swap":
            site().devices.shoe.tasks.check_between_deals()
            return router.swap(action.deck, Card.parse(action.card), Card.parse(action.other))
        case "check":
            router.begin(Check(router.store, action.deck))
        case "resume":
            router.tasks.resume()
        case "back":
            router.tasks.tap_step_back(Card.parse(action.card) if action.card else None)
        case "finish":
            router.finish()
        case "cancel":
            router.tasks.cancel()
        case "remove":
            site().devices.shoe.tasks.check_between_deals()
            router.store.remove(action.deck)
    return ""


def _state() -> DecksView:
    router = _router()
    store, tasks = router.store, router.tasks
    with tasks.lock:
        task = _task(tasks.task, interrupted=tasks.interrupted is not None) if tasks.task else None
    return {
        "between_deals": not site().table.state.dealing,
        "decks": [{"name": name, "fixed": store.is_fixed(name)} for name in store.decks],
        "problems": [*tasks.problems, *store.problems],
        "task": task,
    }


def _task(task: ReaderTask, interrupted: bool) -> ReaderTaskView:
    progress = task.progress()
    return {
        "kind": progress.kind,
        "title": progress.title,
        "deck": progress.deck,
        "cards": [str(card) for card in progress.cards],
        "wanted": str(progress.wanted) if progress.wanted else None,
        "newest": str(task.taken[-1]) if task.taken else None,
        "prompt": progress.prompt,
        "remark": progress.remark,
        "warning": progress.warning,
        "note": "" if progress.done else task.note,
        "foreign": list(progress.foreign),
        "done": progress.done,
        "interrupted": interrupted,
    }
