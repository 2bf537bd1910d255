"""The visitor's controls over the demo's simulated dealer."""

from collections.abc import Callable
from typing import Literal

from flask import Blueprint
from typing_extensions import TypedDict

from faro_table.table.view_types import DemoView
from faro_table.web.api.bodies import Body
from faro_table.web.api.described import described
from faro_table.web.site import body_as, dealer_only

Cards = Literal["next", "rest", "wrong"]


class Pause(Body):
    paused: bool


class Wait(Body):
    void: bool = False


class PassCards(Body):
    cards: Cards


class Nothing(TypedDict):
    pass


def demo_blueprint(
    pause: Callable[[bool], None],
    draw: Callable[[], None],
    wait_for_visitor: Callable[[bool], None],
    ask_for_cards: Callable[[Cards], None],
) -> Blueprint:
    demo = Blueprint("demo", __name__, url_prefix="/api/demo")

    @demo.post("/pause")
    @described("Stop the demo's dealer, or let it go on.", body=Pause)
    @dealer_only
    def set_paused() -> DemoView:
        paused = body_as(Pause).paused
        pause(paused)
        return {"paused": paused}

    @demo.post("/draw")
    @described("Draw the next card of the demo's deal.")
    @dealer_only
    def draw_card() -> Nothing:
        draw()
        return {}

    @demo.post("/wait")
    @described("Have the demo's dealer begin no deal for a while. `void` also ends the live one.", body=Wait)
    @dealer_only
    def wait() -> Nothing:
        wait_for_visitor(body_as(Wait).void)
        return {}

    @demo.post("/pass")
    @described("Pass cards to the open deck task. It answers before they are read.", body=PassCards)
    @dealer_only
    def pass_cards() -> Nothing:
        ask_for_cards(body_as(PassCards).cards)
        return {}

    return demo
