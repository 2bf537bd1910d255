"""A phone player takes the rack to another table, exactly once."""

import shutil

from faro_table.journal.verify import verify
from tests.hall.halls import is_told, is_well, shows
from tests.tables import wait_until


def ann_leaves(table):
    """With 110 chips, 10 of them still on the layout."""
    phone = table.phone("Ann")
    table.play("new; bet Ann 10 9; deal 3H QS 9D")
    phone.do("leave", player="Ann")
    return phone


def asks(table, name="ann"):
    return table.caller().post("/api/seat", json={"name": name}).json()["request"]


def arrival(table, request):
    (asking,) = (each for each in table.table.snapshot.desk["asking"] if each["request"] == request)
    return asking.get("arrival", {"words": "", "handover": None})


def rack_for(table, request):
    return wait_until(lambda: arrival(table, request)["handover"])


def arrives(table):
    request = asks(table)
    table.dealer.do("admit", request=request, chips=1, handover=(handover := rack_for(table, request)))
    return handover


def racks(table):
    return {name: player.rack for name, player in table.table.state.players.items()}


def lines(table):
    return [entry.action for entry in table.table.entries()]


def test_the_rack_goes_along_and_both_journals_name_the_handover(hall):
    one, two = hall.tables("A", "B")
    phone = ann_leaves(one)
    assert "Your 110 chips go with you" in phone.get("/api/seat").json()["left"]["words"]
    handover = arrives(two)
    assert (racks(one), racks(two)) == ({}, {"Ann": 110})
    assert f"cashout Ann # handover {handover}" in lines(one)
    assert lines(two) == [f"buyin Ann 110 # handover {handover}"]
    for table in one, two:
        table.restart()
        verify(table.folder.journal)
        shows(table, guests=[("Ann", 10)])
        assert [(guest.bought, guest.chips) for guest in table.table.standings.guests] == [(100, 110)]


def test_a_rack_is_given_back_once(hall):
    one, two, three = hall.tables("A", "B", "C")
    ann_leaves(one)
    handover = arrives(two)
    two.play("cashout Ann")
    for table in one, two, three:
        answer = table.dealer.send_command("admit", request=asks(table), chips=1, handover=handover)
        assert answer.json()["error"]["code"] == "no_rack"


def test_leaving_can_be_undone_until_the_rack_has_gone(hall):
    one, two = hall.tables("A", "B")
    phone = ann_leaves(one)
    one.dealer.do("undo")
    assert phone.get("/api/seat").json()["player"] == "Ann"
    request = asks(two)
    wait_until(lambda: "still has a seat at A" in arrival(two, request)["words"])
    phone.do("leave", player="Ann")
    rack_for(two, request)
    one.restart()
    assert one.dealer.send_command("undo").json()["error"]["code"] == "handed_over"


def test_an_undone_arrival_waits_again_and_can_go_on_or_back(hall):
    one, two, three = hall.tables("A", "B", "C")
    ann_leaves(one)
    for table in two, three, one:
        arrives(table)
        assert racks(table) == {"Ann": 110}
        table.dealer.do("undo")
        table.restart()
    arrives(one)
    assert [racks(table) for table in (one, two, three)] == [{"Ann": 110}, {}, {}]


def test_a_rack_waits_while_its_table_is_out_of_touch(hall):
    one, two = hall.tables("A", "B")
    ann_leaves(one)
    one.stop()
    request = asks(two)
    wait_until(lambda: "A has the rack, and is out of touch" in arrival(two, request)["words"])
    one.start()
    rack_for(two, request)


def test_a_player_bought_in_again_by_hand_has_no_rack_to_take(hall):
    one, two = hall.tables("A", "B")
    ann_leaves(one)
    one.play("buyin ANN 110")
    request = asks(two)
    wait_until(lambda: "still has a seat at A" in arrival(two, request)["words"])
    one.play("undo")
    rack_for(two, request)


def test_a_restored_table_is_told_of_a_rack_that_has_left_since(hall):
    one, two = hall.tables("A", "B")
    phone = one.phone("Ann")
    one.stop()
    backup = shutil.copy(one.folder.journal, hall.folder / "backup")
    one.start()
    is_well(one)
    phone.do("leave", player="Ann")
    arrives(two)
    one.stop()
    shutil.copy(backup, one.folder.journal)
    one.start()
    is_told(one, "Ann took the rack to B")
    one.play("cashout Ann")
    is_well(one)


def test_who_may_leave_and_when(hall, served):
    (one,) = hall.tables("A")
    ann, _ = one.phone("Ann", 10), one.phone("Bo")
    assert ann.send_command("leave", player="Bo").status_code == 403
    one.play("new; bet Ann 10 Q; deal 3H QS")
    assert ann.send_command("leave", player="Ann").json()["error"]["code"] == "bets_closed"
    one.play("deal 9D")
    assert ann.send_command("leave", player="Ann").json()["error"]["code"] == "no_chips"
    assert served.phone("Cy").send_command("leave", player="Cy").json()["error"]["code"] == "no_hall"
