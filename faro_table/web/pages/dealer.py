"""The dealer's screen, its practice twin, and the house rules with the card that tells them to the room."""

from flask import Blueprint, Response, make_response, render_template, request

from faro_table.game import odds
from faro_table.game.rules import MAX_CHIPS, PRESETS, Option, Rules
from faro_table.web.language import translated_page
from faro_table.web.pages.practice import PRACTICE_COOKIE
from faro_table.web.site import dealer_only, set_cookie, site
from faro_table.wording.narrator import PRESET_NAMES

dealer_pages = Blueprint("dealer", __name__)


@dealer_pages.get("/")
@dealer_only
@translated_page
def table() -> str:
    return _screen("/api")


@dealer_pages.get("/practice")
@dealer_only
@translated_page
def practice() -> Response:
    rules, chips = site().table.state.rules, site().config.table
    lesson = site().practices.begin(request.cookies.get(PRACTICE_COOKIE), rules, chips)
    return set_cookie(make_response(_screen(lesson.api)), PRACTICE_COOKIE, lesson.tablet or "")


@dealer_pages.get("/house")
@dealer_only
@translated_page
def house() -> str:
    state = site().table.state
    rules = state.rules_in_force
    return render_template(
        "house.html",
        rules=rules,
        presets=_set_by_presets(),
        dealing=state.dealing,
        figures=odds.figures(rules),
        overpaid=odds.overpaid(rules),
    )


@dealer_pages.get("/rules")
@translated_page
def rules_card() -> str:
    rules = site().table.state.rules_in_force
    return render_template(
        "rules_card.html", rules=rules, preset=PRESET_NAMES[rules.preset], figures=odds.figures(rules)
    )


def _screen(api: str) -> str:
    return render_template(
        "dealer/screen.html",
        name=site().config.table.name,
        api=api,
        practice=api != "/api",
        most_chips=MAX_CHIPS,
    )


def _set_by_presets() -> dict[str, dict[str, Option]]:
    """Only the options in which presets differ. The limits and the rest stay as the house has them."""
    telling = {
        name
        for preset in PRESETS.values()
        for name, value in preset.options.items()
        if value != Rules().options[name]
    }
    return {
        name: {option: value for option, value in preset.options.items() if option in telling}
        for name, preset in PRESETS.items()
    }
