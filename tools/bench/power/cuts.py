"""Cut the power at many points of a recorded evening, and start the real table on what each cut leaves."""

import multiprocessing
import os
import re
import shutil
import sys
from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from multiprocessing.connection import Connection, wait
from pathlib import Path, PurePath
from random import Random
from tempfile import mkdtemp
from threading import Lock

from faro_table.cli.run import run
from faro_table.errors import FaroError
from faro_table.game.commands import BuyIn
from faro_table.journal.folder import DataFolder
from faro_table.journal.opening import audit
from faro_table.journal.verify import verify
from tools.bench.figures import Figure
from tools.bench.harness import Dealer
from tools.bench.power.disk import Disk
from tools.bench.power.evening import Evening, Standing, arguments_for, standing_of
from tools.bench.power.trace import Operation, Sync, operations

CUTS, DEALS, CONTROL_CUTS = 1000, 6, 20

_forks = multiprocessing.get_context("forkserver")  # each table starts with its imports already made
_forks.set_forkserver_preload([__name__])
_forking = Lock()
"""Starting a process also collects those that have ended, which two threads must not do at once."""


class Recording:
    def __init__(self, folder: Path, deals: int) -> None:
        self._folder = folder
        evening = Evening(folder / "evening")
        evening.record(deals)
        self.acknowledged = evening.acknowledged
        self.operations = list(operations(evening.trace, evening.disk))
        evening.trace.unlink()
        self._check_against(evening.disk)

    def cut(
        self, times: int, seed: int = 1, skip_sync: Callable[[PurePath], bool] = lambda path: False
    ) -> Iterator[str | None]:
        """What went wrong after each cut, or None. `skip_sync` names files whose syncs do nothing."""
        random, disk = Random(seed), Disk()
        points, cores = self._points(times, random), os.cpu_count() or 1
        starting: deque[Future[str | None]] = deque()
        with ThreadPoolExecutor(cores) as pool:
            for index, (at, operation) in enumerate(self.operations):
                if not (isinstance(operation, Sync) and skip_sync(operation.path)):
                    disk.do(at, operation)
                for _ in range(points.count(index)):
                    disk.cut(left := Path(mkdtemp(dir=self._folder)) / "disk", random)
                    starting.append(pool.submit(self._try, left, index))
                    if len(starting) > cores:
                        yield starting.popleft().result()
            yield from (each.result() for each in starting)

    def _try(self, left: Path, index: int) -> str | None:
        fault = _fault_on(left, self._allowed(index))
        shutil.rmtree(left.parent)
        return fault and f"After {_kind(self.operations[index][1])}, number {index}: {fault}"

    def _points(self, times: int, random: Random) -> list[int]:
        """Nearly all operations are commits, so half the cuts are shared evenly among the kinds."""
        kinds = defaultdict(list)
        for index, (_, operation) in enumerate(self.operations):
            kinds[_kind(operation)].append(index)
        order = random.sample(list(kinds.values()), len(kinds))
        by_kind = [random.choice(order[turn % len(order)]) for turn in range(times // 2)]
        return by_kind + random.choices(range(len(self.operations)), k=times - len(by_kind))

    def _allowed(self, index: int) -> list[Standing]:
        """All that was acknowledged before the next operation ended, and perhaps the step in flight."""
        following = self.operations[index + 1 : index + 2]
        until = following[0][0] - 1 if following else sys.maxsize
        done = bisect_right(self.acknowledged, until, key=lambda each: each[0])
        return [standing for _, standing in self.acknowledged[done - 1 : done + 1]]

    def _check_against(self, real: Path) -> None:
        """A write that the trace missed would make every cut meaningless."""
        disk = Disk()
        for at, operation in self.operations:
            disk.do(at, operation)
        rebuilt = disk.files()
        there: dict[PurePath, bytes | None] = {
            path.relative_to(real): None if path.is_dir() else path.read_bytes() for path in real.rglob("*")
        }
        wrong = [path for path in {*rebuilt, *there} if rebuilt.get(path, ...) != there.get(path, ...)]
        if wrong := [path for path in wrong if not path.name.endswith("-shm")]:
            raise RuntimeError(f"The trace does not account for {wrong}.")


def _kind(operation: Operation) -> str:
    name = re.sub(r"(?<=\.)[a-z0-9_]{8}$|\d+", "N", str(operation.path))
    return f"{type(operation).__name__} {name}"


def _fault_on(disk: Path, allowed: list[Standing]) -> str | None:
    ours, theirs = _forks.Pipe(duplex=False)
    table = _forks.Process(target=_run, args=(arguments_for(disk), theirs, disk / "errors"))
    with _forking:
        table.start()
    theirs.close()
    try:
        printed = os.read(ours.fileno(), 4096).decode(errors="replace")
        if not (port := re.search(r"http://127\.0\.0\.1:(\d+)/", printed)):
            wait([table.sentinel], 10)
            return f"The table did not start. {(disk / 'errors').read_text()[-400:]}"
        with closing(Dealer(int(port[1]))) as dealer:
            if (standing := standing_of(dealer)) not in allowed:
                found, wanted = ((each.game["seq"], each.table_name) for each in (standing, allowed[0]))
                return f"The table has {found}, but had acknowledged {wanted}."
            if losses := dealer.call("/api/setup")["losses"]:
                return f"A false alarm: {losses}"
            dealer.do(BuyIn("Player 1", 1))
    finally:
        with _forking:
            table.kill()
            table.join()
        ours.close()
    try:
        audit(DataFolder(disk / "data"))
        for place in ("data/backups", "stick"):
            for newest in sorted((disk / place).glob("backup-*.sqlite3"))[-1:]:
                verify(newest)
    except FaroError as error:
        return error.message
    return None


def _run(arguments: list[str], output: Connection, errors: Path) -> None:
    os.dup2(os.open(errors, os.O_WRONLY | os.O_CREAT), sys.stderr.fileno())
    os.dup2(output.fileno(), sys.stdout.fileno())
    run(arguments)


def is_log(path: PurePath) -> bool:
    return path.name.endswith("-wal")


def measure(folder: Path) -> Iterator[Figure]:
    if not shutil.which("strace"):
        raise SystemExit("The power cuts need strace: install the Debian package strace.")
    recording = Recording(folder, DEALS)
    yield Figure("steps acknowledged in the recorded evening", len(recording.acknowledged) - 1, "")
    yield Figure("its writes, syncs and changes of name", len(recording.operations), "")
    faults = 0
    for fault in filter(None, recording.cut(CUTS)):
        faults += 1
        print(fault, file=sys.stderr)
    yield Figure("cuts with a start, nothing lost and no alarm", CUTS - faults, "cuts", at_least=CUTS)
    caught = list(filter(None, recording.cut(CONTROL_CUTS, skip_sync=is_log)))
    yield Figure(
        f"failures in {CONTROL_CUTS} cuts with the log never synced", len(caught), "cuts", at_least=1
    )
