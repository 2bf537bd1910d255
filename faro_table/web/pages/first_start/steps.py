"""The first-start page, the way from step to step, and naming the first event."""

from flask import Blueprint, render_template
from typing_extensions import TypedDict

from faro_table.casekeeper.by_sight import COLOURS
from faro_table.casekeeper.colours import WALK_WORDS
from faro_table.casekeeper.settings import BACKWARDS, UNUSED
from faro_table.config import Config
from faro_table.errors import Refused
from faro_table.game.cards import RANKS
from faro_table.game.commands import MAX_NAME, NewEvening, check_name
from faro_table.journal.reader import read
from faro_table.language.text import Text
from faro_table.reports.evenings import UNNAMED, find_evening
from faro_table.web.api.bodies import Body
from faro_table.web.api.described import described
from faro_table.web.pages.first_start.lamps import stop_asking
from faro_table.web.pages.first_start.progress import StepName, read_progress, save_progress
from faro_table.web.pages.first_start.standing import (
    LAMP_TYPES,
    TITLES,
    StandingView,
    Way,
    has_had_play,
    is_new,
    standings,
    way_of_reading,
)
from faro_table.web.site import body_as, organiser_only, site

first_start_pages = Blueprint("first_start", __name__)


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


@first_start_pages.app_template_global()
def first_start_offer() -> str | None:
    """The words with which the dealer's screen offers first start, if it does."""
    match read_progress(site().folder).stage:
        case "begun":
            return Text("Carry on setting up")
        case "new" if is_new(site()):
            return Text("Set up this table")
    return None


@first_start_pages.get("/first-start")
@organiser_only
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


@first_start_pages.get("/api/first-start")
@described("The step that first start is on, and how each step stands.")
@organiser_only
def state() -> FirstStartView:
    return _view()


@first_start_pages.post("/api/first-start")
@described("Go to a step. First start is then offered until it is finished.", body=StepToShow)
@organiser_only
def go_to() -> FirstStartView:
    step = body_as(StepToShow).step
    _leave_step()
    save_progress(site().folder, stage="begun", step=step)
    return _view()


@first_start_pages.post("/api/first-start/finish")
@described("Stop offering first start. It can still be run again.")
@organiser_only
def finish() -> FirstStartView:
    _leave_step()
    save_progress(site().folder, stage="finished", step=StepName.PIN)
    return _view()


@first_start_pages.post("/api/first-start/event")
@described("Name the event, if it has had no play.", body=EventName)
@organiser_only
def name_event() -> FirstStartView:
    name = check_name(body_as(EventName).name)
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
        step=read_progress(site().folder).step,
        steps=standings(site()),
        can_name_event=not has_had_play(site().table.state),
        shoe=way_of_reading(site()),
        camera=site().config.camera.type,
        lamps=site().config.casekeeper.type,
        lamp_address=site().config.casekeeper.address,
    )
