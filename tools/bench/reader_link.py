"""Time the serial link against simulated readers on a pty: `python -m tools.bench.reader_link`."""

import statistics
import tempfile
import threading
import time
from pathlib import Path
from queue import SimpleQueue

from faro_table.devices.supervisor import keep_trying
from faro_table.game.cards import DECK
from faro_table.shoe.protocols import PROTOCOLS
from faro_table.shoe.source import Doubt, Read, Verdict
from faro_table.sim.readers.shoe import SimulatedShoe

IDLE_SECONDS = 5


class Stopwatch:
    """A lookout that notes when it is called."""

    def __init__(self) -> None:
        self.reads: SimpleQueue[float] = SimpleQueue()
        self.healths: SimpleQueue[bool] = SimpleQueue()

    def see(self, seen: Read | Doubt) -> Verdict:
        self.reads.put(time.monotonic())
        return Verdict.DEALT

    def notice(self, message: str) -> None:
        pass

    def health(self, device: str, ok: bool, message: str) -> None:
        self.healths.put(ok)

    def seconds_until(self, ok: bool) -> float:
        began = time.monotonic()
        while self.healths.get(timeout=20) != ok:
            pass
        return time.monotonic() - began


def measure(protocol: str, folder: Path) -> str:
    box, watch, stop = SimulatedShoe(protocol, folder), Stopwatch(), threading.Event()
    thread = threading.Thread(target=keep_trying, args=("shoe", box.shoe, watch, stop), daemon=True)
    thread.start()
    watch.seconds_until(ok=True)

    delays = []
    for number, card in enumerate(DECK):
        time.sleep(0.02 + number / 1000)  # out of step with any polling
        began = time.monotonic()
        box.reader.present(box.deck.codes[card])
        delays.append(watch.reads.get(timeout=20) - began)
    box.reader.remove()

    cpu = time.pthread_getcpuclockid(thread.ident or 0)
    before = time.clock_gettime(cpu)
    time.sleep(IDLE_SECONDS)
    idle = (time.clock_gettime(cpu) - before) / IDLE_SECONDS

    silence = "cannot tell"
    if PROTOCOLS[protocol].reports_health:
        box.reader.mute()
        silence = f"{watch.seconds_until(ok=False):.1f} s"
        box.reader.mute(False)
        watch.seconds_until(ok=True)
    box.reader.unplug()
    unplug = watch.seconds_until(ok=False)

    stop.set()
    thread.join()
    box.close()
    delay = statistics.median(delays) * 1000
    return f"| `{protocol}` | {delay:.1f} ms | {idle:.2%} | {unplug * 1000:.1f} ms | {silence} |"


def main() -> None:
    print(
        "| Protocol | Card to table, median of 52 | Idle CPU | Unplugging shown after | Silence shown after |"
    )
    print("|---|---|---|---|---|")
    for protocol in PROTOCOLS:
        with tempfile.TemporaryDirectory() as folder:
            print(measure(protocol, Path(folder)), flush=True)


if __name__ == "__main__":
    main()
