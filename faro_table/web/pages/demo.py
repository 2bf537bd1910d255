"""The visitor's controls over the demo's simulated dealer."""

from collections.abc import Callable
from typing import Literal

from faro_table.table.view_types import DemoView
from faro_table.web.routes import (
    Body,
    Nothing,
    Routes,
    Who,
)

Cards = Literal["next", "rest", "wrong"]


class Pause(Body):
    paused: bool


class Wait(Body):
    void: bool = False


class PassCards(Body):
    cards: Cards


def demo_routes(
    pause: Callable[[bool], None],
    draw: Callable[[], None],
    wait_for_visitor: Callable[[bool], None],
    ask_for_cards: Callable[[Cards], None],
) -> Routes:
    routes = Routes("demo")

    @routes.post("/api/demo/pause", Who.DEALER)
    def set_paused(body: Pause) -> DemoView:
        """Stop the demo's dealer, or let it go on."""
        pause(body.paused)
        return {"paused": body.paused}

    @routes.post("/api/demo/draw", Who.DEALER)
    def draw_card() -> Nothing:
        """Draw the next card of the demo's deal."""
        draw()
        return {}

    @routes.post("/api/demo/wait", Who.DEALER)
    def wait(body: Wait) -> Nothing:
        """Have the demo's dealer begin no deal for a while. `void` also ends the live one."""
        wait_for_visitor(body.void)
        return {}

    @routes.post("/api/demo/pass", Who.DEALER)
    def pass_cards(body: PassCards) -> Nothing:
        """Pass cards to the open deck task. It answers before they are read."""
        ask_for_cards(body.cards)
        return {}

    return routes
