"""Which language a request is answered in, and what the templates and scripts get of it."""

from functools import cache
from typing import Any

from flask import Flask, g, request
from flask.json.provider import DefaultJSONProvider
from markupsafe import Markup, escape

from faro_table.game.bets import BET_NAMES
from faro_table.game.card_words import SUITS, bare, the
from faro_table.game.cards import DECK, Card, Rank
from faro_table.language.catalogue import ENGLISH, Language, find, languages
from faro_table.language.text import Text, plural
from faro_table.web.site import site
from faro_table.wording.calls import position_in_words

LANGUAGE_COOKIE = "faro_language"
"""Set by a page's language picker, and read only by pages."""
_CARDS = (*map(Card, Rank), *DECK)
_PLURAL_COUNTS = 200
"""From 100 up, a plural's form depends only on the last two digits."""


def language() -> Language:
    """A translated page's language. For anything else it is English, unless `?lang=` asks."""
    chosen: Language | None = g.get("language")
    return chosen or ("/api/" in request.path and find(request.args.get("lang"))) or ENGLISH


def choose_language() -> None:
    """For a page: the address, then this browser's own choice, the table's setting, and Accept-Language."""
    accepted = (code for code, quality in request.accept_languages if quality > 0)
    wishes = (request.args.get("lang"), request.cookies.get(LANGUAGE_COOKIE), site().config.table.language)
    g.language = next(filter(None, map(find, (*wishes, *accepted))), ENGLISH)


def speak_languages(app: Flask) -> None:
    app.json = _TranslatingJson(app)
    app.jinja_env.finalize = lambda value: language().translate(value) if isinstance(value, Text) else value
    app.jinja_env.filters["bold"] = _bold
    app.jinja_env.globals.update(
        _=Text,
        plural=plural,
        language=language,
        languages=languages,
        asked_language=lambda: asked.code if (asked := find(request.args.get("lang"))) else None,
        words_for_scripts=lambda: _for_scripts(language()),
    )


class _TranslatingJson(DefaultJSONProvider):
    def response(self, *args: Any, **kwargs: Any) -> Any:
        return super().response(*language().translate(args), **language().translate(kwargs))


def _bold(text: Text) -> Markup:
    """Words between asterisks, in bold. So a catalogue holds no HTML."""
    pieces = map(escape, language().translate(text).split("*"))
    return Markup().join(Markup("<b>%s</b>") % piece if at % 2 else piece for at, piece in enumerate(pieces))


@cache
def _for_scripts(spoken: Language) -> dict[str, object]:
    """What a page must be able to say without asking the table. `js/language.js` reads it."""
    names = {
        "bets": BET_NAMES,
        "suits": {suit.name.lower(): name for suit, name in SUITS.items()},
        "cards": {str(card): bare(card) for card in _CARDS},
        "definite": {str(card): the(card) for card in _CARDS},
        "positions": [position_in_words(index + 1) for index in range(len(DECK))],
    }
    return {
        "names": spoken.translate(names),
        "messages": spoken.for_scripts,
        "forms": "".join(str(spoken.plural_form(count)) for count in range(_PLURAL_COUNTS)),
    }
