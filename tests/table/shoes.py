"""A twin behind the real link, into the real table, and what that table then shows."""

from faro_table.game.cards import Card
from faro_table.shoe.link import Link
from faro_table.shoe.protocols import PROTOCOLS
from tests.shoe.bench import Bench


class Shoe(Bench):
    """A bench whose time is the table's."""

    now = property(
        lambda self: self.table.clock.now, lambda self, now: setattr(self.table.clock, "now", now or 1000)
    )

    def __init__(self, table, folder, protocol="faro", twin=None):
        self.table, self.protocol = table, protocol
        super().__init__(protocol, folder, twin, lookout=table)
        self.wait(1)

    def draw(self, cards):
        for card in cards.split():
            self.swipe(Card.parse(card))
            self.wait(1.6)

    def suffer(self, fault):
        self.send(getattr(self.twin, fault)(self.now))

    def cut(self):
        self.spoil = lambda data: []

    def mend(self):
        self.spoil = lambda data: [data]
        self.wait(1.1)

    def restart(self):
        self.table.restart()
        self.link = Link(PROTOCOLS[self.protocol](), self.router, clock=self.table.clock)
        self.connect()

    def wait(self, seconds):
        for _ in range(int(seconds) + 1):  # the port is opened again after a long silence
            try:
                super().wait(seconds / (int(seconds) + 1))
            except Exception as error:
                assert "silent" in str(error)
                self.connect()


def cards(table):
    return " ".join(map(str, table.view["cards"]))


def asked(table):
    return " ".join(table.desk["question"]["reasons"]) if table.desk["question"] else ""
