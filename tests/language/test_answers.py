"""Which language a page or the API answers in."""

import json
import re

import pytest

from faro_table.game.cards import Card
from faro_table.shoe.source import Read

TURN = "buyin Ann 100; new; deal 3H; bet Ann 10 9; deal QS 9D"


def language_of(caller, path, accept=None):
    page = caller.get(path, headers={"Accept": "text/html", "Accept-Language": accept or ""})
    return re.search(r'<html lang="([\w-]+)"', page.text)[1]


@pytest.mark.parametrize(
    ("accept", "language"),
    [
        ("de", "de"),
        ("es-MX,es;q=0.9,en;q=0.8", "es"),
        ("ja, FR-ca;q=0.5, en;q=0.3", "fr"),
        ("de;q=0.2, en-GB", "en"),
        ("de;q=0", "en"),
        ("ja, *", "en"),
        (";;q=,", "en"),
        (None, "en"),
    ],
)
def test_pages_follow_the_browser(served, accept, language):
    for path in ("/board", "/join", "/rules", "/", "/school", "/crib", "/house", "/nowhere"):
        assert language_of(served.dealer, path, accept) == language, path
    assert language_of(served.stranger, "/login", accept) == language
    assert language_of(served.dealer, "/setup", accept) == "en"


def test_the_address_outranks_the_setting_which_outranks_the_browser(served):
    assert served.dealer.post("/api/settings", json={"table": {"language": "fr"}}).status_code == 200
    served.restart()
    assert language_of(served.stranger, "/board", "de") == "fr"
    assert language_of(served.stranger, "/board?lang=es", "de") == "es"
    assert language_of(served.stranger, "/board?lang=../de", "de") == "fr"
    assert served.stranger.state()["call"] == "Waiting for the first deal"
    refused = served.dealer.post("/api/settings", json={"table": {"language": "klingon"}})
    assert refused.status_code == 400 and "de, es, fr" in refused.text


def test_the_table_card_speaks_to_the_guests_in_the_tables_language(serve):
    card = serve('table.language = "de"').dealer.get("/setup/table-card.svg").text
    assert "Dem Spiel folgen" in card and "play money" not in card


def test_the_api_is_english_unless_it_is_asked(served):
    served.play(TURN)
    served.dealer.headers["Accept-Language"] = "de"
    english, german = served.dealer.state(), served.dealer.get("/api/state?lang=de").json()
    assert (english["call_lines"][0], english["settle"][0]["words"]) == (
        "Take the queens, pay the nines",
        "pay 10, leave 10",
    )
    assert (german["call_lines"][0], german["settle"][0]["words"]) == (
        "Damen einziehen, Neunen zahlen",
        "10 zahlen, 10 lassen",
    )
    assert {key for key in english if english[key] != german[key]} == {
        "call",
        "call_lines",
        "cloth",
        "settle",
        "moves",
    }

    too_much = {"id": "x", "type": "bet", "player": "Ann", "chips": 500, "spot": "4"}
    english, spanish = (
        served.dealer.post(f"/api/commands{ask}", json=too_much).json()["error"] for ask in ("", "?lang=es")
    )
    assert english["message"].startswith("Ann has 100 in the rack")
    assert spanish == {
        "code": english["code"],
        "message": "Ann tiene 100 en la reserva, no 500. Apuesta menos o recarga.",
    }
    history = served.dealer.get("/api/history?lang=fr").json()["entries"]
    assert history[-1]["lines"][0].endswith("le neuf de carreau gagne. Prenez les dames, payez les neuf.")


def test_streams_in_two_languages_follow_one_table(served):
    served.play("new; deal 3H")
    with (
        served.caller().stream("GET", "/api/stream") as english,
        served.caller().stream("GET", "/api/stream?lang=fr") as french,
    ):
        served.play("deal AS")
        calls = [
            next(state["call"] for state in states if state["phase"] == "winner")
            for stream in (english, french)
            for states in [(json.loads(line[5:]) for line in stream.iter_lines() if line.startswith("data:"))]
        ]
    assert calls == ["The ace loses. Bets are closed", "L’as perd. Rien ne va plus"]


def test_a_question_about_a_card_is_still_translated_after_a_restart(served):
    served.play("new")
    for card in ("3H", "KS", "9D", "KS"):
        served.table.see(Read(Card.parse(card)))
    served.restart()
    question = served.dealer.get("/api/dealer/state?lang=de").json()["desk"]["question"]
    assert question["reasons"] == [
        "Der Pik-König wurde erneut gelesen und nicht gezählt.",
        "Der Tisch hat neu gestartet.",
    ]


def test_a_seat_that_is_named_by_its_colour_is_no_guest_in_any_language(served):
    for _ in range(2):
        colour = served.dealer.get("/api/dealer/state?lang=de").json()["desk"]["next_name"]
        (player,) = served.dealer.do("seat", player=colour, chips=100, rename=True)["players"]
        assert player["name"].startswith("Rot")
        served.dealer.do("cashout", player=player["name"])
    assert served.stranger.get("/api/hall").json()["guests"] == []
