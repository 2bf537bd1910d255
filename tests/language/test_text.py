import copy
import json

import pytest

from faro_table.game.card_words import the
from faro_table.game.cards import Card
from faro_table.game.deal import Phase
from faro_table.language.catalogue import find
from faro_table.language.text import Text, joined, plural

GERMAN, FRENCH = find("de"), find("fr")
LOSES = Text("{card} loses. Bets are closed", card=the(Card.parse("KH")))


def test_a_text_is_its_english():
    assert LOSES == "The king of hearts loses. Bets are closed"
    assert json.dumps(LOSES) == '"The king of hearts loses. Bets are closed"'


def test_a_noun_gets_a_capital_only_where_it_begins_a_sentence():
    assert GERMAN.translate(LOSES) == "Der Herz-König verliert. Nichts geht mehr"
    assert find("es").translate(LOSES) == "Pierde el rey de corazones. No va más"


@pytest.mark.parametrize("name", ["Place your bets", "{chips}", "%s {0} {name.__class__}", "ann"])
def test_a_players_name_is_never_translated_or_filled(name):
    told = Text("{name} buys in for {chips}.", name=name, chips=5)
    assert GERMAN.translate({"name": name, "told": [told]}) == {
        "name": name,
        "told": [f"{name} kauft sich mit 5 ein."],
    }


@pytest.mark.parametrize(
    ("count", "english", "french"),
    [(0, "0 chips", "0 jeton"), (1, "1 chip", "1 jeton"), (2000, "2,000 chips", "2\u202f000 jetons")],
)
def test_plurals_and_numbers_follow_the_language(count, english, french):
    text = plural("You are cashed out with {count:,} chip", "You are cashed out with {count:,} chips", count)
    assert text == f"You are cashed out with {english}"
    assert FRENCH.translate(text) == f"Vous partez avec {french}"


@pytest.mark.parametrize(
    "again", [copy.deepcopy, lambda text: Text.from_json(json.loads(json.dumps(text.to_json())))]
)
def test_a_copy_or_a_stored_text_keeps_its_facts(again):
    text = joined([LOSES, plural("And {count} more.", "And {count} more.", 2), "Menu"])
    assert again(text) == text
    assert GERMAN.translate(again(text)) == "Der Herz-König verliert. Nichts geht mehr Und 2 weitere. Menu"


@pytest.mark.parametrize("name", ["Zoë", "a name that is not UTF-8: \udce9"])
def test_json_has_its_texts_translated_and_its_names_as_they_are(name):
    data = {"call": [Text("Place your bets")], "player": name, "phase": Phase.SODA}
    assert json.loads(find("en").to_json(data)) == data
    assert json.loads(GERMAN.to_json(data)) == data | {"call": [GERMAN.gettext("Place your bets")]}
    assert b"Place your bets" not in GERMAN.to_json(data)
