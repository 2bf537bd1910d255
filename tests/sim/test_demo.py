"""The demo's dealer and its cards between deals, through each simulated shoe."""

from contextlib import ExitStack, closing

import pytest

from faro_table.app.demo import DEMOS
from faro_table.devices.contract import Job
from faro_table.devices.factory import Rig
from faro_table.errors import Refused
from faro_table.game.cards import DECK
from faro_table.shoe.mock import MockShoe
from faro_table.shoe.source import Doubt, Gap
from faro_table.sim.demo import VISITOR_SECONDS, Demo
from faro_table.sim.hand import SimulatedHand
from faro_table.sim.passer import CardPasser
from tests.tables import wait_until

pytestmark = pytest.mark.slow

READERS = ("mock", "barcode", "rfid")
FIRST_DEAL = [str(card) for card in MockShoe(1).deck(1)]


class Visit:
    """The dealer takes a step only when the test says so, and never waits between two."""

    def __init__(self, box, served, clock):
        self.served, self.table, self.clock = served, served.table, clock
        hand = SimulatedHand(self.table, box, MockShoe(1))
        self.dealer = Demo(self.table, hand, box.tasks, 1, clock, names=["Ann", "Bo", "Cy"])
        self.passer = CardPasser(box)
        served.running.supervisor.start(passer=Job(self.passer.run))
        wait_until(lambda: self.table.snapshot.desk["devices"].get("shoe", {}).get("ok"))

    @property
    def cards(self):
        return self.table.snapshot.public.view["cards"]

    def play_until(self, cards):
        """Gives every hold, question and notice that came up."""
        doubts = []
        for _ in range(2 * len(DECK)):
            self.clock.advance(self.dealer.step())
            desk = self.table.snapshot.desk
            doubts += filter(None, (desk["hold"], desk["question"], desk["notices"]))
            if len(self.cards) >= cards:
                return doubts
        raise AssertionError(f"the dealer is stuck at {self.cards}")

    def act(self, type, **fields):
        self.served.dealer.post("/api/decks", json={"type": type, **fields}).raise_for_status()

    def offer(self, cards, words):
        self.passer.ask(cards)
        wait_until(lambda: words in self.served.dealer.get("/api/decks").text, 60)


@pytest.fixture
def visit(serve, tmp_path, clock):
    with ExitStack() as stack:

        def begin(shoe):
            box = stack.enter_context(closing(DEMOS[shoe][1](tmp_path / "data", 1)))
            return Visit(box, serve(rig=Rig(box.shoe)), clock)

        yield begin


@pytest.mark.parametrize("shoe", READERS)
def test_a_deck_is_enrolled_mended_checked_and_then_dealt_without_a_doubt(visit, shoe):
    demo = visit(shoe)
    with pytest.raises(Refused, match="Nothing is waiting"):
        demo.passer.ask("next")
    demo.act("enrol", deck="red")
    demo.offer("next", "Present the deuce")
    demo.offer("wrong", "Present the three")
    demo.offer("rest", "is saved")
    demo.act("swap", deck="red", card="2S", other="3S")
    demo.act("replace", deck="red", card=FIRST_DEAL[1])
    demo.offer("wrong", "already this deck")
    demo.offer("next", "Save this tag")
    demo.act("finish")
    demo.act("check", deck="red")
    demo.offer("wrong", "Foreign")
    demo.offer("rest", "All 52 are here")
    demo.act("finish")
    if shoe != "barcode":
        demo.act("remove", deck="simulated tags")
    assert demo.play_until(51) == []
    assert demo.cards == FIRST_DEAL[:51]
    assert "simulated tags" not in demo.served.dealer.get("/api/decks").text


def test_the_dealer_begins_no_deal_under_a_visitor(visit, clock):
    def deals_after(seconds):
        clock.advance(seconds)
        demo.dealer.step()
        return demo.table.state.dealing

    demo = visit("mock")
    demo.play_until(3)
    demo.dealer.wait_for_visitor(void=True)
    assert not deals_after(VISITOR_SECONDS - 1)
    demo.act("check")
    assert not deals_after(600)
    demo.act("cancel")
    assert not deals_after(1)
    assert deals_after(6)


@pytest.mark.parametrize("burn", [False, True])
@pytest.mark.parametrize("shoe", READERS)
def test_the_dealer_plays_through_a_hidden_soda(visit, shoe, burn):
    demo = visit(shoe)
    demo.served.play("rules classic soda=hidden; new" + "; burn" * burn)
    doubts = demo.play_until(51)
    assert demo.cards == FIRST_DEAL[:51]
    assert burn or doubts == []


def test_the_dealer_answers_holds_and_questions_and_plays_on(visit):
    demo = visit("rfid")
    for count, trouble in enumerate([Doubt("Smudged."), Gap("A blur."), Doubt("Two.", cards=2)], 1):
        demo.play_until(5 * count)
        demo.table.see(trouble)
        assert demo.table.snapshot.desk["hold"] or demo.table.snapshot.desk["question"]
    demo.play_until(25)
    assert demo.cards == FIRST_DEAL[:25]
    assert not (demo.table.snapshot.desk["hold"] or demo.table.snapshot.desk["question"])


def test_a_lesson_is_shown_its_cards_and_leaves_none_for_the_next_deal(visit):
    def teaching(step, **fields):
        demo.served.dealer.post("/api/camera/teaching", json={"step": step, **fields}).raise_for_status()

    def offer(cards, taken):
        demo.passer.ask(cards)
        lesson = demo.served.running.devices.shoe.tasks.active
        wait_until(lambda: " ".join(map(str, lesson.taken)) == taken, 90)

    demo = visit("camera")
    teaching("begin")
    offer("next", "AS")
    offer("wrong", "AS 2S")
    teaching("retake", card="2S")
    offer("next", "AS 2S")
    teaching("back")
    offer("next", "AS 2S")
    demo.dealer.step()
    teaching("cancel")
    demo.play_until(3)
    assert demo.cards == FIRST_DEAL[:3]
