"""The routes that set the lamps' order and colours by what is seen."""

from contextlib import suppress
from typing import Annotated, Literal

from flask import Blueprint
from pydantic import Field
from typing_extensions import TypedDict

from faro_table.casekeeper.by_sight import MOST_ANSWERS, Question, work_out
from faro_table.errors import FaroError, Refused, Unavailable
from faro_table.web.api.bodies import Body
from faro_table.web.api.described import described
from faro_table.web.pages.first_start.progress import read_progress, save_progress
from faro_table.web.site import body_as, organiser_only, site

lamp_order_pages = Blueprint("lamp_order", __name__)


class LampAnswers(Body):
    answers: list[Annotated[str, Field(max_length=8)]] = Field(
        max_length=MOST_ANSWERS + 1, description="Every answer so far, each one of its question's choices."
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


@lamp_order_pages.get("/api/lamps/order")
@described("The question about the lamps' wiring that waits for an answer, if any does.")
@organiser_only
def order() -> LampOrderView:
    return _view()


@lamp_order_pages.post("/api/lamps/order")
@described("Light the question that follows these answers. The last answer sets the order.", body=LampAnswers)
@organiser_only
def answer() -> LampOrderView:
    answers = tuple(body_as(LampAnswers).answers)
    _check_lamps()
    outcome = work_out(site().config.casekeeper, answers)
    if isinstance(outcome, Question):
        save_progress(site().folder, lamp_answers=answers)
        site().devices.lamps.lamps.ask(outcome)
    else:
        site().settings.change({"casekeeper": outcome.as_settings()})
        stop_asking()
    return _view()


@lamp_order_pages.post("/api/lamps/order/stop")
@described("Forget the answers, and leave the lamps' order as it was.")
@organiser_only
def stop() -> LampOrderView:
    stop_asking()
    return _view()


def stop_asking() -> None:
    site().devices.lamps.lamps.ask(None)
    save_progress(site().folder, lamp_answers=None)


def _check_lamps() -> None:
    site().table.state.check_between_deals()
    device = site().devices.lamps
    if not device.fitted:
        raise Refused("This table has no lamps. Choose their kind first.")
    if device.lamps.fault:
        raise Unavailable(device.lamps.fault)


def _view() -> LampOrderView:
    answers = read_progress(site().folder).lamp_answers
    question = None if answers is None else _question_after(answers)
    return LampOrderView(
        answers=list(answers or ()), question=question, lit=site().devices.lamps.lamps.question is not None
    )


def _question_after(answers: tuple[str, ...]) -> LampQuestionView | None:
    """None while it cannot be lit, or if the kind of lamps has changed and the answers no longer fit."""
    with suppress(FaroError):
        _check_lamps()
        if isinstance(asked := work_out(site().config.casekeeper, answers), Question):
            return LampQuestionView(about=asked.about, words=asked.words, choices=list(asked.choices))
    return None
