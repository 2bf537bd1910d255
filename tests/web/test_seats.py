"""A phone's seat through cash-outs, undos and restarts, and orders that are sent twice."""

import pytest

from faro_table.table import phones, seats
from faro_table.table.orders import Admit


def standing(phone):
    return phone.get("/api/seat").json()


def why(phone):
    assert standing(phone)["player"] is None
    return standing(phone)["left"]["why"]


def asking(served, name, phone=None):
    phone = phone or served.caller()
    return phone, phone.post("/api/seat", json={"name": name}).json()["request"]


def restart(served):
    served.stop()
    served.start()


def racks(served):
    return {player["name"]: player["rack"] for player in served.stranger.state()["players"]}


def code_of(response):
    return response.status_code, response.json()["error"]["code"]


def test_the_cash_out_and_its_count_outlive_a_restart(served):
    ann = served.phone("Ann")
    served.play("new; deal 3H; bet Ann 25 9; deal QS 9D 2C 9S; cashout Ann 140; void; new")
    restart(served)
    left = standing(ann)["left"]
    assert (why(ann), left["chips"], left["counted"]) == ("cashed_out", 150, 140)
    assert standing(served.stranger) == {"player": None, "request": None, "name": None, "left": None}


def test_each_undone_cash_out_gives_the_seat_back(served):
    served.play("new")
    ann = served.phone("Ann")
    for _ in range(3):
        served.play("cashout Ann")
        restart(served)
        assert ann.send_command("bet", player="Ann", chips=1, spot="9").status_code == 401
        served.play("undo")
        restart(served)
        ann.do("bet", player="ann", chips=1, spot="9")


def test_an_old_phone_never_plays_for_a_later_guest_of_the_same_name(served):
    first = served.phone("Ann")
    served.play("cashout Ann; buyin Ann 7; cashout Ann; undo")
    assert standing(first)["left"]["chips"] == 100
    served.play("undo")
    second = served.phone("Ann", 30)
    served.play("cashout Ann; undo")
    assert (why(first), standing(second)["player"]) == ("cashed_out", "Ann")
    served.play("undo")
    assert (why(first), why(second)) == ("cashed_out", "undone")
    served.play("undo")
    assert (standing(first)["player"], why(second)) == ("Ann", "undone")


def test_an_undo_gives_no_seat_to_a_phone_that_had_lost_it(served):
    old, revoked = served.phone("Ann"), served.phone("Bo")
    new, request = asking(served, "Ann")
    served.dealer.do("admit", request=request, chips=1, player="Ann")
    served.dealer.do("revoke", player="Bo")
    served.play("cashout Ann; cashout Bo; undo; undo")
    assert (why(old), why(revoked), standing(new)["player"]) == ("replaced", "revoked", "Ann")


def test_a_phone_that_asked_again_gets_its_seat_back_unless_it_has_another(served):
    served.play("buyin Bo 5")
    ann = served.phone("Ann")
    served.play("cashout Ann")
    asking(served, "Ann", ann)
    served.play("undo")
    assert (standing(ann)["player"], served.table.snapshot.desk["asking"]) == ("Ann", [])

    served.play("cashout Ann")
    served.dealer.do("admit", request=asking(served, "Bo", ann)[1], chips=1, player="Bo")
    served.play("undo")
    assert (standing(ann)["player"], served.table.snapshot.desk["on_phones"]) == ("Bo", ["Bo"])


@pytest.mark.parametrize(("name", "stem"), [("Ann", "Ann"), ("W" * 40, "W" * 38)])
def test_each_namesake_gets_another_name_and_their_own_chips(served, name, stem):
    waiting = [asking(served, name) for _ in range(3)]
    for chips, (_, request) in enumerate(waiting, 1):
        served.dealer.do("admit", request=request, chips=chips, rename=True)
    assert racks(served) == {name: 1, f"{stem} 2": 2, f"{stem} 3": 3}
    assert [standing(phone)["player"] for phone, _ in waiting] == list(racks(served))


def test_seating_a_newcomer_never_tops_up_a_namesake(served):
    served.dealer.do("seat", player="Strauß", chips=5)
    assert code_of(served.dealer.send_command("seat", player="STRAUSS", chips=9)) == (409, "name_taken")
    assert racks(served) == {"Strauß": 5}


def test_every_order_about_phones_can_be_repeated_also_after_a_restart(served):
    served.play("new")
    ann = served.phone("Ann")
    sent = [
        (ann, {"type": "bet", "player": "Ann", "chips": 5, "spot": "9"}),
        (served.dealer, {"type": "decline", "request": asking(served, "Eve")[1]}),
        (served.dealer, {"type": "admit", "request": asking(served, "Bo")[1], "chips": 9}),
        (served.dealer, {"type": "admit", "request": asking(served, "Bo")[1], "chips": 9, "player": "Bo"}),
        (served.dealer, {"type": "revoke", "player": "Bo"}),
        (served.dealer, {"type": "phones", "allowed": False}),
    ]

    def send_all():
        for id, (caller, body) in enumerate(sent):
            assert caller.post("/api/commands", json={"id": str(id), **body}).status_code == 200, body
        return served.stranger.state()

    once = send_all()
    assert send_all() == once
    restart(served)
    assert [send_all()[key] for key in ("seq", "players", "phones")] == [once["seq"], once["players"], False]


def test_withdrawing_tells_whether_an_order_was_done_and_stops_a_late_copy(served):
    served.play("new")
    bet = {"type": "bet", "player": "Ann", "chips": 5, "spot": "9"}
    for caller in (served.phone("Ann"), served.dealer):
        caller.post("/api/commands", json={"id": "a", **bet})
        assert caller.post("/api/commands", json={"id": "a", "type": "withdraw"}).status_code == 200
        for body in ({"type": "withdraw"}, {"type": "withdraw"}, bet):
            assert code_of(caller.post("/api/commands", json={"id": "b", **body})) == (409, "withdrawn")
    assert racks(served) == {"Ann": 90}


def test_a_waiting_phone_can_cancel_and_keeps_its_number_only_if_that_is_free(served):
    ann, request = asking(served, "Ann")
    bo = served.caller()
    assert bo.post("/api/seat", json={"name": "Bo", "request": request}).json()["request"] != request
    assert ann.post("/api/seat/cancel").json()["left"]["why"] == "cancelled"
    assert code_of(served.dealer.send_command("admit", request=request, chips=1)) == (409, "no_request")
    assert ann.post("/api/seat", json={"name": "Ann", "request": request}).json()["request"] == request


def test_a_request_that_waits_too_long_is_told_so(table):
    token = table.ask_for_seat("Ann", "")
    table.clock.advance(phones.REQUEST_LAPSE_SECONDS)
    table.tick()
    assert (table.seat_of(token)["left"]["why"], table.desk["asking"]) == ("lapsed", [])


def test_only_the_latest_phones_to_leave_are_remembered(table):
    tokens = []
    for _ in range(seats.MAX_LEFT + 1):
        tokens.append(table.ask_for_seat("Ann", ""))
        table.submit(Admit(table.seat_of(tokens[-1])["request"], 1))
        table.play("cashout Ann")
    assert [bool(table.seat_of(token)["left"]) for token in tokens] == [False] + [True] * seats.MAX_LEFT
