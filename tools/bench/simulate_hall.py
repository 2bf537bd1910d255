"""The simulation of a hall, at length: every core plays evenings, each from its own seed."""

import gc
import os
import sys
from collections import Counter
from collections.abc import Iterator
from multiprocessing import Pool
from pathlib import Path

from tools.bench.figures import Figure
from tools.simulation.hall.evening import play_evening

TARGET = 10_000


def measure(_: Path) -> Iterator[Figure]:
    """The environment's EVENINGS and FIRST_SEED choose other evenings, and WORKERS uses fewer cores."""
    evenings, first = int(os.environ.get("EVENINGS", TARGET)), int(os.environ.get("FIRST_SEED", 0))
    counts: Counter[str] = Counter()
    workers = int(os.environ.get("WORKERS", 0)) or None
    with Pool(workers, initializer=gc.set_threshold, initargs=(50_000,)) as pool:
        outcomes = pool.imap_unordered(play_evening, range(first, first + evenings), chunksize=10)
        for played, outcome in enumerate(outcomes, 1):
            counts += outcome.counts
            if outcome.violation:
                counts["violations"] += 1
                print(outcome.violation, flush=True)
            if played % 1000 == 0:
                print(f"{played:,} of {evenings:,} evenings", file=sys.stderr, flush=True)
    yield Figure("Simulated evenings in a hall", evenings, "", at_least=TARGET)
    yield Figure("Violations", counts.pop("violations", 0), "", at_most=0)
    for what, count in sorted(counts.items()):
        yield Figure(what.capitalize(), count, "")
