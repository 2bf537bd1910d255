"""First start: the steps from a new table to its first card. Every choice is stored as a setting."""

from contextlib import suppress
from enum import StrEnum
from threading import Lock
from typing import Annotated, Literal

from flask import render_template
from pydantic import BaseModel, ConfigDict, Field
from typing_extensions import TypedDict

from faro_table.casekeeper.by_sight import COLOURS, MAX_ANSWERS, Question, work_out
from faro_table.casekeeper.colours import WALK_WORDS
from faro_table.casekeeper.settings import BACKWARDS, UNUSED
from faro_table.config import Config, whole_config
from faro_table.decks.deck_store import LABELS
from faro_table.errors import FaroError, Refused, Unavailable
from faro_table.game.cards import RANKS
from faro_table.game.commands import MAX_NAME, NewEvening, check_name
from faro_table.game.state import State
from faro_table.journal.folder import DataFolder
from faro_table.journal.reader import read
from faro_table.language.text import Text
from faro_table.reports.evenings import UNNAMED, find_evening
from faro_table.settings.keys import all_values
from faro_table.settings.live import FIXED
from faro_table.shoe.source import SHOE
from faro_table.state_file import StateFile
from faro_table.web.routes import (
    Body,
    Routes,
    Who,
)
from faro_table.web.site import Site, site

routes = Routes("first_start")


_writing = Lock()


Way = Literal["manual", "reader", "camera", "other"]


LAMP_TYPES = {
    "none": "None: on screen only",
    "apa102": "A colour strip",
    "shift-register": "Plain LEDs",
    "wled": "A WLED strip",
}


class StepName(StrEnum):
    PIN = "pin"
    NAMES = "names"
    SHOE = "shoe"
    LAMPS = "lamps"
    DECK = "deck"
    READY = "ready"


TITLES = dict(zip(StepName, ("PIN", "Names", "Shoe", "Lamps", "Deck", "Ready"), strict=True))


class Progress(BaseModel):
    """`first-start.json`: how far first start has come. It holds no setting."""

    model_config = ConfigDict(frozen=True)

    format: Literal[1] = 1
    stage: Literal["new", "begun", "finished"] = "new"
    step: StepName = StepName.PIN
    lamp_answers: tuple[str, ...] | None = None
    """While the lamps' order is being set: what has been seen so far."""


def progress_file(folder: DataFolder) -> StateFile[Progress]:
    return StateFile(folder.path / "first-start.json", Progress)


def read_progress() -> Progress:
    return progress_file(site().folder).load() or Progress()


def save_progress(**changes: object) -> None:
    with _writing:
        progress_file(site().folder).save(read_progress().model_copy(update=changes))


class StandingView(TypedDict):
    step: StepName
    title: str
    done: bool
    words: str


class StepToShow(Body):
    step: StepName


class EventName(Body):
    name: str


class FirstStartView(TypedDict):
    offered: bool
    """Whether the dealer's screen offers first start."""
    step: StepName
    steps: list[StandingView]
    can_name_event: bool
    shoe: Way
    camera: str
    lamps: str
    lamp_address: str | None


@routes.blueprint.app_template_global()
def first_start_offer() -> str | None:
    """The words with which the dealer's screen offers first start, if it does."""
    match read_progress().stage:
        case "begun":
            return Text("Carry on setting up")
        case "new" if is_new(site()):
            return Text("Set up this table")
    return None


@routes.get("/first-start", Who.ORGANISER)
def page() -> str:
    event, table = _event_name(), site().config.table.name
    return render_template(
        "first_start.html",
        steps=TITLES,
        event_name="" if event == UNNAMED else event,
        table_name="" if table == Config().table.name else table,
        longest_name=MAX_NAME,
        lamp_types=LAMP_TYPES,
        walk_words=WALK_WORDS,
        ranks=RANKS,
        colours=COLOURS,
        backwards=BACKWARDS,
        unused=UNUSED,
    )


@routes.get("/api/first-start", Who.ORGANISER)
def state() -> FirstStartView:
    """The step that first start is on, and how each step stands."""
    return _view()


@routes.post("/api/first-start", Who.ORGANISER)
def go_to(body: StepToShow) -> FirstStartView:
    """Go to a step. First start is then offered until it is finished."""
    _leave_step()
    save_progress(stage="begun", step=body.step)
    return _view()


@routes.post("/api/first-start/finish", Who.ORGANISER)
def finish() -> FirstStartView:
    """Stop offering first start. It can still be run again."""
    _leave_step()
    save_progress(stage="finished", step=StepName.PIN)
    return _view()


@routes.post("/api/first-start/event", Who.ORGANISER)
def name_event(body: EventName) -> FirstStartView:
    """Name the event, if it has had no play."""
    name = check_name(body.name)
    if name != _event_name():
        if has_had_play(site().table.state):
            raise Refused("This event has had play, so rename it in Close up.")
        site().table.submit(NewEvening(name))
    return _view()


def _leave_step() -> None:
    """Give the reader and the lamps back to the table."""
    site().reader_search.stop()
    stop_asking()


def _event_name() -> str:
    with read(site().folder.journal) as reader:
        return find_evening(reader).name


def _view() -> FirstStartView:
    return FirstStartView(
        offered=first_start_offer() is not None,
        step=read_progress().step,
        steps=standings(site()),
        can_name_event=not has_had_play(site().table.state),
        shoe=way_of_reading(site()),
        camera=site().config.camera.type,
        lamps=site().config.casekeeper.type,
        lamp_address=site().config.casekeeper.address,
    )


def is_new(site: Site) -> bool:
    """Nothing has been played, and nothing set but the address."""
    usual = all_values(whole_config()())
    changed = {key for key, value in all_values(site.config).items() if value != usual[key]}
    pins = site.access.pins
    only_first_pin = pins.first is not None and len(pins.roles) == 1
    return site.table.snapshot.public.seq == 0 and changed <= set(FIXED) and only_first_pin


def has_had_play(state: State) -> bool:
    """Naming an event opens fresh books, so only one with empty books can be named."""
    return bool(state.deal or state.players or state.bought or state.entries.length)


def way_of_reading(site: Site) -> Way:
    shoe = site.devices.shoe
    if site.config.shoe_kind.reads_codes:
        return "reader"
    return "camera" if shoe.has_camera else "other" if shoe.fitted else "manual"


def standings(site: Site) -> list[StandingView]:
    steps = {
        StepName.PIN: _pin,
        StepName.NAMES: _names,
        StepName.SHOE: _shoe,
        StepName.LAMPS: _lamps,
        StepName.DECK: _deck,
    }
    return [
        StandingView(step=step, title=TITLES[step], done=done, words=words)
        for step, standing in steps.items()
        for done, words in [standing(site)]
    ]


def _pin(site: Site) -> tuple[bool, str]:
    pins = site.access.pins
    dealer = "The first PIN is still in use." if pins.first else "The dealer's PIN is chosen."
    return not pins.first, f"{dealer} The organiser has a separate one." if len(pins.roles) > 1 else dealer


def _names(site: Site) -> tuple[bool, str]:
    name = site.config.table.name
    named = name != Config().table.name
    return named, f"The table is “{name}”." if named else "The table has no name of its own."


def _shoe(site: Site) -> tuple[bool, str]:
    if not site.devices.shoe.fitted:
        return False, "Cards are entered by hand."
    health = site.table.snapshot.desk["devices"].get(SHOE)
    return (health["ok"], health["message"]) if health else (False, "It is starting.")


def _lamps(site: Site) -> tuple[bool, str]:
    device, kind = site.devices.lamps, site.config.casekeeper.type
    if not device.fitted:
        return False, "The casekeeper is on the screens."
    return not device.fault, device.fault or f"{LAMP_TYPES.get(kind, kind)}."


def _deck(site: Site) -> tuple[bool, str]:
    way = way_of_reading(site)
    if way == "camera":
        return True, "The camera reads any deck with an index in the corner. One with none must be taught."
    if way != "reader":
        return True, "Any deck will do."
    if decks := [name for name in site.devices.shoe.router.store.decks if name != LABELS]:
        return True, f"Enrolled: {', '.join(decks)}."
    return False, "None is enrolled, so only a deck with the table's own barcode labels can be dealt."


class LampAnswers(Body):
    answers: list[Annotated[str, Field(max_length=8)]] = Field(
        max_length=MAX_ANSWERS + 1, description="Every answer so far, each one of its question's choices."
    )


class LampQuestionView(TypedDict):
    about: Literal["place", "colour"]
    words: str
    choices: list[str]


class LampOrderView(TypedDict):
    answers: list[str]
    question: LampQuestionView | None
    lit: bool
    """Whether the lamps show the question. If not, as after a restart, send the answers again."""


@routes.get("/api/lamps/order", Who.ORGANISER)
def lamp_order() -> LampOrderView:
    """The question about the lamps' wiring that waits for an answer, if any does."""
    return _lamp_order()


@routes.post("/api/lamps/order", Who.ORGANISER)
def answer_about_lamps(body: LampAnswers) -> LampOrderView:
    """Light the question that follows these answers. The last answer sets the order."""
    answers = tuple(body.answers)
    _check_lamps()
    outcome = work_out(site().config.casekeeper, answers)
    if isinstance(outcome, Question):
        save_progress(lamp_answers=answers)
        site().devices.lamps.ask(outcome)
    else:
        site().settings.change({"casekeeper": outcome.as_settings()})
        stop_asking()
    return _lamp_order()


@routes.post("/api/lamps/order/stop", Who.ORGANISER)
def stop_lamp_order() -> LampOrderView:
    """Forget the answers, and leave the lamps' order as it was."""
    stop_asking()
    return _lamp_order()


def stop_asking() -> None:
    site().devices.lamps.ask(None)
    save_progress(lamp_answers=None)


def _check_lamps() -> None:
    site().table.state.check_between_deals()
    device = site().devices.lamps
    if not device.fitted:
        raise Refused("This table has no lamps. Choose their kind first.")
    if device.fault:
        raise Unavailable(device.fault)


def _lamp_order() -> LampOrderView:
    answers = read_progress().lamp_answers
    question = None if answers is None else _question_after(answers)
    return LampOrderView(
        answers=list(answers or ()), question=question, lit=site().devices.lamps.question is not None
    )


def _question_after(answers: tuple[str, ...]) -> LampQuestionView | None:
    """None while it cannot be lit, or if the kind of lamps has changed and the answers no longer fit."""
    with suppress(FaroError):
        _check_lamps()
        if isinstance(asked := work_out(site().config.casekeeper, answers), Question):
            return LampQuestionView(about=asked.about, words=asked.words, choices=list(asked.choices))
    return None
