"""Frames written by rank, and a device's thread with someone listening to its health."""

from contextlib import contextmanager
from threading import Condition, Event, Thread

from faro_table.casekeeper.colours import DARK
from faro_table.casekeeper.frame import LampFrame
from faro_table.casekeeper.lamps import Lamps
from faro_table.devices.registry import kinds
from faro_table.devices.supervisor import keep_trying
from faro_table.game.cards import RANKS


def frame(tab, **marks):
    return LampFrame("".join(tab.get(str(rank), "").ljust(4, ".") for rank in RANKS), **marks)


def what_is_seen(strip, about):
    """How a person who looks at simulated lamps answers a question about their wiring."""
    leds = strip.leds
    lit = [lamp for lamp, led in enumerate(strip.settings.positions) if leds[led] != DARK]
    if about == "colour":
        assert len(lit) == 52
        colour = leds[strip.settings.positions[0]]
        return colour._fields[colour.index(max(colour))]
    if not lit:
        return "-"
    ((rank, place),) = (divmod(lamp, 4) for lamp in lit)
    return str(RANKS[rank]) + {0: "", 3: "<"}[place]


class Listener:
    def __init__(self):
        self.ok = self.message = None
        self._told = Condition()

    def health(self, device, ok, message):
        with self._told:
            self.device, self.ok, self.message = device, ok, message
            self._told.notify_all()

    def until(self, condition):
        with self._told:
            assert self._told.wait_for(condition, 20), self.message

    def hears(self, ok):
        with self._told:
            self.until(lambda: self.ok is ok)
            return self.message


def lamps_on(settings, header):
    kind = kinds()["casekeeper"][settings.type]
    return Lamps(settings, kind.make and (lambda wiring: kind.make(wiring, header)), kind.coloured)


@contextmanager
def running(device):
    health, stop = Listener(), Event()
    thread = Thread(target=keep_trying, args=("device", device, health, stop), daemon=True)
    thread.start()
    try:
        yield health
    finally:
        stop.set()
        thread.join(20)
        assert not thread.is_alive()
