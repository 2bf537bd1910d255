"""The dealer's school, and the crib that goes with it."""

from typing import Annotated

from flask import redirect, render_template
from pydantic import Field
from werkzeug import Response

from faro_table.errors import Refused
from faro_table.game.rules import Rules
from faro_table.language.text import Text
from faro_table.web import school
from faro_table.web.language import language
from faro_table.web.routes import FromOne, Routes, Who
from faro_table.web.site import site

routes = Routes("school")


@routes.get("/school", Who.DEALER, translated=True)
def school_page() -> str:
    rules = _house_rules()
    return render_template(
        "school.html", titles=[lesson.title for lesson in school.course(rules)], rules=rules
    )


@routes.get("/practice", Who.DEALER)
def practice() -> Response:
    return redirect("/school")


@routes.get("/api/school/drill", Who.DEALER)
def school_drill(number: FromOne, seed: Annotated[int, Field(ge=0, lt=2**32)]) -> school.DrillView:
    """One drill of the dealer's school. The same seed gives the same cards."""
    rules = _house_rules()
    if number > len(course := school.course(rules)):
        raise Refused(Text("There is no such drill. Open the school again."), "no_such_drill")
    return language().translate(school.drill(course[number - 1], rules, seed))


@routes.get("/crib", Who.ANYONE, translated=True)
def crib() -> str:
    rules = _house_rules()
    lessons = school.lessons(rules)
    example = school.drill(lessons[0], rules, seed=5)["cloth"]
    return render_template("crib.html", lessons=lessons, rules=rules, cloth=language().translate(example))


def _house_rules() -> Rules:
    return site().table.state.rules_in_force.with_chips(site().config.table.chip_sizes)
