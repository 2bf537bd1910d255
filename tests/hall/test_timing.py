"""Messages that are lost or late, on a virtual network and clock."""

import random

import pytest

from faro_table.errors import FaroError
from faro_table.game.book.commands import CloseRaffle, Count, DrawWinner, Sell, SetRate
from faro_table.game.book.play import Life
from faro_table.game.commands import NewEvening
from faro_table.hall.exchange import Exchange
from faro_table.journal.writer import Journal
from faro_table.table.orders import Sender
from faro_table.table.table import Table
from tests.table.halls import WINS_50
from tests.tables import play
from tools.simulation.hall.network import Link, Network

STEP_SECONDS = 0.1


class Pi:
    def __init__(self, network, folder):
        folder.mkdir()
        self.table = Table(Journal.in_memory())
        self.exchange = Exchange(self.table, folder, lambda: folder.name, lambda: network.now)
        self.link = Link(network, self.exchange.will)

    @property
    def chips(self):
        return {guest.name: guest.chips for guest in self.table.standings.guests}


class Room:
    """Three tables. The first is the head."""

    def __init__(self, folder):
        self.network = Network()
        self.pis = [Pi(self.network, folder / name) for name in "ABC"]
        self.do(self.pis[0], NewEvening("Gala"))
        self.wait(1)

    def wait(self, seconds):
        for _ in range(round(seconds / STEP_SECONDS)):
            self.network.now += STEP_SECONDS
            for pi in self.pis:
                self.network.carry()
                pi.exchange.step(pi.link)

    def do(self, pi, order, id=None):
        """The code of the refusal, if there is one."""
        done = pi.exchange.send(order, Sender(id=id))
        while not done.done():
            self.wait(STEP_SECONDS)
        error = done.exception()
        return error.code if isinstance(error, FaroError) else error


@pytest.fixture
def room(tmp_path):
    return Room(tmp_path)


def test_a_command_that_was_given_up_is_not_carried_out_when_it_arrives(room):
    head, other, _ = room.pis
    other.link.cut = True
    assert room.do(other, Sell("Ann", 100)) == "no_answer"
    other.link.cut = False
    room.wait(3)
    with pytest.raises(FaroError, match="nothing was changed"):
        other.exchange.withdraw(Sender(id="slow"))
    assert (room.do(other, Sell("Bo", 5), "slow"), head.chips) == ("withdrawn", {})


def test_a_command_whose_answer_was_lost_is_carried_out_once_even_by_the_next_head(room):
    head, other, third = room.pis
    done = other.exchange.send(Sell("Ann", 100), Sender(id="sale"))
    other.exchange.step(other.link)
    room.network.carry()
    other.link.cut = True
    room.wait(10)
    assert (done.exception().code, head.chips) == ("no_answer", {"Ann": 100})
    assert room.do(other, Sell("Ann", 100), "sale") == "no_answer"
    with pytest.raises(FaroError, match="not known"):
        other.exchange.withdraw(Sender(id="sale"))
    head.link.unplugged = head.link.cut = True
    other.link.cut = False
    third.exchange.take_head()
    room.wait(10)
    assert room.do(other, Sell("Ann", 100), "sale") is None
    assert other.chips == third.chips == {"Ann": 100}


def test_a_list_that_closes_just_after_a_table_goes_silent_has_the_warning(room):
    head, other, third = room.pis
    room.do(head, SetRate(10))
    play(other.table, "buyin Ann 100; cashout Ann")
    third.link.cut = True
    assert room.do(head, CloseRaffle()) is None
    assert head.table.standings.raffles[0].entrants[0][:2] == ("Ann", 10)
    assert "C is out of touch" in head.table.standings.warnings[0]


@pytest.mark.parametrize(
    ("script", "order", "chips"),
    [(f"buyin Ann 500; {WINS_50}", Count("Ann", 550), 550), ("buyin Ann 500", Sell("Ann", 500), 1000)],
)
def test_an_entry_waits_for_the_play_that_is_on_its_way_to_the_head(room, script, order, chips):
    head, other, _ = room.pis
    play(other.table, script)
    assert room.do(head, order) is None
    room.wait(1)
    assert (other.chips, other.table.standings.warnings) == ({"Ann": chips}, [])


def test_when_two_tables_were_the_head_no_entry_is_lost_and_every_table_says_so(room):
    old, new, _ = room.pis
    for order in SetRate(10), Sell("Ann", 100), CloseRaffle():
        room.do(old, order)
    room.wait(1)
    old.link.cut = True
    room.wait(10)
    new.exchange.take_head()
    assert [room.do(old, DrawWinner("7")), room.do(new, Sell("Bo", 5))] == [None, None]
    old.link.cut = False
    room.wait(5)
    for pi in room.pis:
        assert (pi.chips, pi.table.is_head) == ({"Ann": 100, "Bo": 5}, pi is new)
        assert "the draw of Ann" in pi.table.standings.warnings[0]
    new.exchange.mark_as_checked(*new.exchange.doubts_to_check)
    room.wait(1)
    assert old.table.standings.warnings == []


def test_tables_agree_though_a_third_of_the_messages_are_lost(room):
    luck = random.Random(1)
    for number in range(150):
        pi = luck.choice(room.pis)
        play(pi.table, luck.choice([f"buyin G{number} 10; cashout G{number}", f"buyin G{number} 10; undo"]))
        pi.exchange.send(Sell(f"S{number}", 1), Sender())
        room.wait(STEP_SECONDS)
        for link in room.network.links:
            kept = [message for message in link.incoming if luck.random() > 1 / 3]
            link.incoming.clear()
            link.incoming.extend(kept)
    room.wait(8)
    first, *others = room.pis
    assert len(first.chips) > 200 and all(pi.chips == first.chips for pi in others)
    assert all(pi.table.state.book.lines == first.table.state.book.lines for pi in others)


@pytest.mark.parametrize("script", ["sell Ann 100", "buyin Ann 100"])
def test_a_table_that_has_come_back_is_doubted_until_its_news_has_arrived(room, script):
    head, other, _ = room.pis
    head.link.cut = True
    room.wait(10)
    play(head.table, script)
    room.wait(1)
    head.link.cut, head.link.lag = False, 0.5
    for _ in range(80):
        room.wait(STEP_SECONDS)
        assert other.chips or other.table.standings.warnings
    assert (other.chips, other.table.standings.warnings) == ({"Ann": 100}, [])


def test_a_table_that_is_gone_for_good_still_counts_and_is_not_waited_for(room):
    head, other, gone = room.pis
    room.do(head, SetRate(10))
    play(gone.table, "buyin Ann 100")
    room.wait(1)
    gone.link.cut = True
    room.wait(10)
    with pytest.raises(FaroError, match="Only the head"):
        other.exchange.retire(gone.table.life.table)
    head.exchange.retire(gone.table.life.table)
    room.wait(1)
    assert (other.table.standings.find("Ann").tickets, other.table.standings.warnings) == (10, [])
    gone.link.cut = False
    room.wait(3)
    assert other.table.standings.find("Ann").seated


@pytest.mark.parametrize("rank", [1, 2, 5])
def test_a_spare_does_not_stand_down_for_a_dead_spare_that_it_never_knew_of(room, rank):
    head, dead, live = room.pis
    dead.table.become(Life("south", "z", rank, dead.exchange.key))
    room.wait(1)
    dead.link.cut = True
    room.wait(10)
    live.table.become(Life("south", "a", 1, live.exchange.key))
    room.wait(3)
    assert not live.exchange.outlook.stood_down
    dead.link.cut = False
    room.wait(3)
    assert [bool(pi.exchange.outlook.stood_down) for pi in (head, dead, live)] == [False, True, False]


@pytest.mark.parametrize("newer_is_in_touch", [True, False])
def test_a_spare_that_was_replaced_stands_down_whatever_other_lives_it_learns_of(room, newer_is_in_touch):
    head, older, newer = room.pis
    older.table.become(Life("south", "z", 1, older.exchange.key))
    room.wait(1)
    older.link.cut = True
    room.wait(10)
    for life in Life("south", "b", 1, newer.exchange.key), Life("south", "a", 1):
        newer.table.become(life)
        room.wait(3)
    newer.link.cut = not newer_is_in_touch
    room.wait(10)
    older.link.cut = False
    room.wait(3)
    assert [bool(pi.exchange.outlook.stood_down) for pi in (head, older, newer)] == [False, True, False]


def test_guests_at_an_event_of_the_same_name_that_began_apart_are_said_to_be_missing(room, tmp_path):
    late = Pi(room.network, tmp_path / "D")
    play(room.pis[0].table, "buyin Ann 5")
    play(late.table, "event gala; buyin Bo 5")
    room.pis.append(late)
    room.wait(3)
    assert [words[:23] for words in room.pis[1].table.standings.warnings] == ["D began its event apart"]
