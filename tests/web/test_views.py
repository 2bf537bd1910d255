"""The views are types. Real answers must fit the description, and the pages' types, that are made of them."""

import time

import jsonschema_rs
import pytest

from faro_table.game.bets import Place, place_in_words
from faro_table.game.cards import Card
from faro_table.game.spots import parse_spot
from faro_table.shoe.source import Doubt, Gap, Read
from tests.served import PIN
from tools import page_sources


def closed(schema):
    """The description lets later releases add keys. Today's answers may have none that it lacks."""
    if isinstance(schema, list):
        return list(map(closed, schema))
    if not isinstance(schema, dict):
        return schema
    return {key: closed(value) for key, value in schema.items()} | (
        {"additionalProperties": False} if "properties" in schema else {}
    )


class Described:
    """Calls a table, and checks each answer against its description."""

    def __init__(self, served):
        self.served = served
        self.description = closed(served.stranger.get("/api/openapi.json").json())

    def check(self, response):
        request = response.request
        responses = self.description["paths"][request.url.path][request.method.lower()]["responses"]
        schema = responses["200" if response.is_success else "4XX"]["content"]["application/json"]["schema"]
        jsonschema_rs.validate({**schema, "components": self.description["components"]}, response.json())
        return response.json()

    def get(self, route, caller=None):
        return self.check((caller or self.served.dealer).get(f"/api/{route}"))

    def post(self, route, caller=None, **body):
        return self.check((caller or self.served.dealer).post(f"/api/{route}", json=body))

    def look(self):
        """Check all that can be asked at any moment, and give the dealer's state."""
        for route in ("state", "history", "audit", "chances?spot=high"):
            self.get(route)
        return self.get("dealer/state")

    def do(self, type, **fields):
        assert "error" not in self.check(self.served.dealer.send_command(type, **fields))
        return self.look()

    def see(self, seen):
        self.served.table.see(seen)
        return self.look()["desk"]


@pytest.fixture
def api(served):
    return Described(served)


def test_every_answer_of_a_troubled_deal_fits_the_description(api, served):
    api.look()
    phone = served.caller()
    request = api.post("seat", phone, name="Ann")["request"]
    assert api.look()["desk"]["asking"]
    api.do("admit", request=request, chips=100)
    assert api.get("seat", phone)["player"] == "Ann"

    api.do("buyin", player="Bo", chips=100)
    api.do("new")
    api.see(Read(Card.parse("3H")))
    api.do("bet", player="Bo", chips=10, spot="9")
    api.do("bet", player="Ann", chips=10, spot="9")
    api.do("bet", player="Ann", chips=5, spot="Q/K", copper=True)
    assert api.see(Doubt("Smudged.", (Card.parse("QS"),)))["hold"]["guesses"] == ["QS"]
    api.do("deal", card="QS")
    api.see(Read(Card.parse("9D")))
    assert api.look()["settle"]
    assert api.see(Gap("The link dropped."))["question"]
    api.do("confirm")

    assert api.post("preview", id="p", type="fix", position=3, card="8D", settle=True)["differences"]
    assert api.do("fix", position=3, card="8D", settle=True)["moves"]
    assert any(entry["corrected"] for entry in api.get("history")["entries"])
    drawn = time.monotonic()
    api.do("deal", card="K")
    assert api.see(Read(Card.parse("JS"), age=time.monotonic() - drawn))["hold"]["accounts"]
    api.do("dismiss")
    api.do("undo")

    api.do("void")
    assert api.get("audit")["corrections"]
    api.do("cashout", player="Ann", counted=60)
    assert api.get("seat", phone)["left"]["words"].startswith("You are cashed out with 60 chips, as counted.")


def test_every_state_of_a_whole_deal_with_a_burnt_soda_fits_the_description(api, served):
    served.play("rules parlour soda=hidden; buyin Ann 100; new; burn; bet Ann 5 A")
    soda, *cards = [rank + suit for rank in "A23456789TJQK" for suit in "SHDC"]
    cards[-4], cards[-5] = cards[-5], cards[-4]
    for card in cards[:48]:
        state = api.do("deal", card=card)
    assert state["cards"][0] is None and state["desk"]["hold"]["keys"] is False
    assert api.do("deal", card=soda)["last_turn"]["calls"] == []
    for card in cards[48:50]:
        state = api.do("deal", card=card)
    assert state["hock"] and state["seal"]


def test_logins_requests_and_refusals_fit_the_description(api, served):
    caller = served.caller()
    api.post("seat", caller, name="Bo")
    assert api.post("seat/cancel", caller)["left"]["why"] == "cancelled"
    assert api.post("login", caller, pin=PIN) == {"dealer": True, "organiser": True}
    assert api.post("logout", caller) == {"dealer": False, "organiser": False}
    assert api.get("history", caller)["error"]


def test_a_key_that_the_description_lacks_is_noticed(api, served):
    served.table.show_dealer(surprise=1)
    with pytest.raises(jsonschema_rs.ValidationError, match="surprise"):
        api.look()


def test_the_description_says_truly_who_needs_a_cookie(api, served):
    for path, operations in api.description["paths"].items():
        for method, operation in operations.items():
            with served.stranger.stream(method, path, json={} if method == "post" else None) as response:
                assert (response.status_code == 401) == bool(operation["security"]), (method, path)


def test_the_pages_types_and_words_are_not_stale():
    for path, text in page_sources.sources().items():
        assert path.read_text() == text, "Run: python -m tools.page_sources"


def test_a_page_names_every_kind_of_bet_as_the_table_does(served, browser):
    spots = ("9", "6-7-8", "10/5", "10-J/2-5", "high", "K>2")
    places = [{"spot": spot, "copper": copper} for spot in spots for copper in (False, True)]
    named = browser.open(served, "/rules").evaluate(
        "async (places) => places.map((await import('/static/js/draw/words.js')).placeInWords)", places
    )
    assert named == [place_in_words(Place(parse_spot(each["spot"]), each["copper"])) for each in places]
