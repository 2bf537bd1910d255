"""What a shoe is told of the deals."""

import pytest

from faro_table.devices.shoe import Shoe
from faro_table.game.commands import NewEvening
from tests.filming import Dealer


class Counter(Shoe):
    deals = 0

    def run(self, lookout, stop):
        stop.wait()

    def new_deal(self):
        self.deals += 1


@pytest.fixture
def attach(table):
    return lambda shoe: table.watch(shoe.on_snapshot)


def test_only_new_deal_is_a_new_deal(table, attach):
    table.play("new")
    attach(shoe := Counter())
    for script, deals in [("deal 3H; void; undo; void", 0), ("new", 1), ("undo; undo", 1), ("void; new", 2)]:
        table.play(script)
        assert shoe.deals == deals, script
    table.play("void")
    table.submit(NewEvening("Fair"))
    table.play("new")
    assert (table.state.deal.number, shoe.deals) == (1, 3)


def test_a_camera_goes_on_with_the_old_deal_when_new_deal_is_undone(table, attach, tmp_path):
    dealer = Dealer(table, tmp_path)
    attach(dealer.shoe)
    table.play("new")
    dealer.load("3H")
    dealer.slide("QS")
    table.play("void; new")
    dealer.wait(0.2)
    table.play("undo; undo")
    dealer.slide("9D 2C")
    assert (dealer.cards, dealer.hold) == ("3H QS 9D 2C", None)
