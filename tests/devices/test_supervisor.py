"""The supervisor on a virtual clock, over a real table."""

import logging
from threading import Event

import pytest

from faro_table.devices.contract import Device
from faro_table.devices.supervisor import Supervisor
from faro_table.errors import Unavailable
from faro_table.game.cards import Card
from faro_table.shoe.source import Read
from tests.tables import wait_until


class Probe(Device):
    """Crashes as often as it is told to, and then runs until it is stopped."""

    def __init__(self, crashes=0, says=None):
        self.crashes, self.says, self.runs, self.running, self.seqs = crashes, says, 0, False, []

    def run(self, lookout, stop):
        self.runs += 1
        if self.runs <= self.crashes:
            raise ZeroDivisionError("a bug")
        if self.says:
            lookout.health("shoe", *self.says)
        self.running = True
        stop.wait()
        self.running = False

    def on_snapshot(self, now):
        self.seqs.append(now.public.seq)


@pytest.fixture
def supervisor(table, clock):
    supervisor = Supervisor(table, clock)
    yield supervisor
    supervisor.stop()


def health(table, name="shoe"):
    return table.desk["devices"].get(name)


def notice_the_crash(supervisor, table):
    def newest():
        return [notice["number"] for notice in table.desk["notices"]]

    before = newest()
    wait_until(lambda: supervisor.tick() or newest() != before)


def test_a_crashed_device_is_failing_until_it_has_run_again(supervisor, table, clock, caplog):
    shoe = Probe(crashes=2)
    supervisor.start(shoe=shoe)
    for runs, pause in ((1, 0.5), (2, 1.0)):
        notice_the_crash(supervisor, table)
        clock.advance(pause - 0.1)
        supervisor.tick()
        assert (shoe.runs, health(table)["ok"]) == (runs, False)
        clock.advance(0.11)
        supervisor.tick()
        assert not health(table)["ok"]
    wait_until(lambda: shoe.running)
    clock.advance(shoe.starting_seconds + 0.1)
    supervisor.tick()
    assert health(table)["ok"]
    assert "ZeroDivisionError: a bug" in caplog.text


def test_an_expected_fault_is_shown_in_its_own_words_and_tried_again_as_no_crash(supervisor, table, caplog):
    class Unplugged(Probe):
        retry_seconds, plugged = 0.01, False

        def run(self, lookout, stop):
            if not self.plugged:
                raise Unavailable("Plug it in.")
            super().run(lookout, stop)

    supervisor.start(shoe=(shoe := Unplugged(says=(True, "Ready."))))
    wait_until(lambda: health(table) == {"ok": False, "message": "Plug it in."})
    shoe.plugged = True
    wait_until(lambda: health(table)["ok"])
    assert (table.desk["notices"], "crashed" in caplog.text) == ([], False)


def test_a_restarted_device_s_own_fault_is_not_written_over(supervisor, table, clock):
    shoe = Probe(crashes=1, says=(False, "Plug it in."))
    supervisor.start(shoe=shoe)
    notice_the_crash(supervisor, table)
    clock.advance(1)
    supervisor.tick()
    wait_until(lambda: shoe.running)
    clock.advance(60)
    supervisor.tick()
    assert health(table) == {"ok": False, "message": "Plug it in."}


def test_one_device_is_replaced_restarted_and_stopped_while_another_runs_on(supervisor, table):
    lamps, old, new = Probe(), Probe(), Probe()
    supervisor.start(lamps=lamps, shoe=old)
    wait_until(lambda: old.running and lamps.running)
    supervisor.start(shoe=new)
    assert not old.running
    table.play("new")
    assert (table.snapshot.public.seq in old.seqs, table.snapshot.public.seq in new.seqs) == (False, True)
    supervisor.restart("shoe")
    wait_until(lambda: new.runs == 2)
    supervisor.stop("shoe")
    assert (new.running, lamps.running, lamps.runs) == (False, True, 1)


def test_a_shoe_that_hung_deals_nothing_when_it_wakes_after_its_stop(supervisor, table):
    wake, done = Event(), Event()

    class Hung(Device):
        def run(self, lookout, stop):
            wake.wait(20)
            lookout.see(Read(Card.parse("3H")))
            lookout.health("shoe", True, "Awake.")
            done.set()

    table.play("new")
    supervisor.start(shoe=Hung())
    supervisor.stop("shoe", seconds=0)
    wake.set()
    assert done.wait(20)
    assert (table.view["cards"], health(table)) == ([], None)


def test_a_device_that_raises_at_a_snapshot_is_restarted_and_the_others_get_theirs(supervisor, table, clock):
    class Brittle(Probe):
        def on_snapshot(self, now):
            if now.public.state.dealing:
                raise KeyError("a bug")

    lamps, shoe = Brittle(), Probe()
    supervisor.start(lamps=lamps, shoe=shoe)
    table.play("new")
    assert shoe.seqs[-1] == table.snapshot.public.seq
    supervisor.tick()
    assert not health(table, "lamps")["ok"]
    table.play("void")
    clock.advance(1)
    supervisor.tick()
    wait_until(lambda: lamps.runs == 2)


def test_each_change_of_health_is_logged_once(supervisor, table, caplog):
    caplog.set_level(logging.INFO)
    for report in [(False, "It is full."), (False, "It is full."), (True, "It has room.")]:
        table.health("disk", *report)
        table.play("buyin Ann 1")
    assert caplog.messages == ["disk: failing. It is full.", "disk: ok. It has room."]


@pytest.mark.parametrize("ok", [True, False])
def test_a_removed_shoe_is_forgotten_but_not_the_cards_that_it_may_have_missed(supervisor, table, ok):
    old, none = Probe(says=(ok, "As it is.")), Probe()
    none.fitted = False
    supervisor.start(shoe=old)
    wait_until(lambda: old.running)
    table.play("new; deal 3H")
    supervisor.start(shoe=none)
    assert (health(table), none.runs, table.desk["question"] is None) == (None, 0, ok)
