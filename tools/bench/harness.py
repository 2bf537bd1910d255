"""A table in a process of its own, and a dealer and screens to drive it from outside."""

import json
import os
import re
import socket
import struct
import subprocess
import sys
import time
import tty
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from http.client import HTTPConnection
from itertools import cycle
from pathlib import Path
from typing import Any
from uuid import uuid4

from faro_table import FaroError, Game, MockShoe
from faro_table.game import commands as do
from faro_table.sim.players import Crowd

CHECKOUT = Path(__file__).resolve().parents[2]

PIN = "482913"
PLAYERS = [f"Player {number}" for number in range(1, 13)]
_SO_TIMESTAMPNS = 35


class Shoe:
    """A pty on which cards arrive as lines of text."""

    def __init__(self) -> None:
        self._ours, self._theirs = os.openpty()
        tty.setraw(self._theirs)
        self.config = f'[shoe]\ntype = "serial"\nport = "{os.ttyname(self._theirs)}"\nlinger = 0\n'

    def send(self, card: object) -> None:
        os.write(self._ours, f"{card}\r".encode())

    def close(self) -> None:
        os.close(self._ours)
        os.close(self._theirs)


class Dealer:
    def __init__(self, port: int) -> None:
        self._http, self._cookie = HTTPConnection("127.0.0.1", port, timeout=30), ""
        self.call("/api/login", {"pin": PIN})

    def call(self, path: str, body: object = None) -> Any:
        headers = {"Content-Type": "application/json", "Cookie": self._cookie}
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self._http.request("POST" if body else "GET", path, data if body else None, headers)
        response = self._http.getresponse()
        self._cookie = response.getheader("Set-Cookie", self._cookie).partition(";")[0]
        answer = json.loads(response.read())
        if response.status != 200:
            raise RuntimeError(f"{path} answered {response.status}: {answer}")
        return answer

    def ms_to_do(self, command: do.Command) -> float:
        start = time.perf_counter()
        self.do(command)
        return 1000 * (time.perf_counter() - start)

    def do(self, command: do.Command, id: str | None = None) -> Any:
        return self.call("/api/commands", {"id": id or uuid4().hex, **_as_json(command)})

    def wait_for_shoe(self) -> None:
        while not self.call("/api/dealer/state")["desk"]["devices"].get("shoe", {}).get("ok"):
            time.sleep(0.002)

    def close(self) -> None:
        self._http.close()


def _as_json(command: do.Command) -> dict[str, object]:
    match command:
        case do.NewDeal():
            return {"type": "new"}
        case do.DealCard(card):
            return {"type": "deal", "card": str(card)}
        case do.BuyIn(player, chips):
            return {"type": "buyin", "player": player, "chips": chips}
        case do.PlaceBet(player, chips, (spot, copper)):
            return {"type": "bet", "player": player, "chips": chips, "spot": str(spot), "copper": copper}
        case do.TakeBet(player, (spot, copper)):
            return {"type": "take", "player": player, "spot": str(spot), "copper": copper}
    raise ValueError(command)


def play(game: Game, seed: int = 1) -> Iterator[do.Command]:
    """Twelve players, deal after deal. Each action has been played on `game` when it is given out."""
    crowd = Crowd(PLAYERS, seed)
    shoe = MockShoe(seed)

    def legal(commands: list[do.Command]) -> Iterator[do.Command]:
        for command in commands:
            with suppress(FaroError):
                game.act(command)
                yield command

    while True:
        yield from legal([do.NewDeal()])
        for card in list(shoe)[:51]:
            yield from legal([*crowd.moves(game.state), do.DealCard(card)])


class Screens:
    """Open streams. The kernel notes when each packet arrives, so nobody need be awake to time it."""

    def __init__(self, sockets: list[socket.socket]) -> None:
        self._sockets = sockets
        for each in sockets:
            each.settimeout(30)
            each.setsockopt(socket.SOL_SOCKET, _SO_TIMESTAMPNS, 1)

    @staticmethod
    def watching(port: int, count: int, languages: Sequence[str] = ("en",)) -> "Screens":
        sockets = [socket.create_connection(("127.0.0.1", port)) for _ in range(count)]
        for each, language in zip(sockets, cycle(languages)):
            each.sendall(f"GET /api/stream?lang={language} HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n".encode())
        return Screens(sockets)

    def wait_for(self, seq: int) -> tuple[float, int]:
        """The `time()` at which the last screen had the whole state `seq`, and that state's size."""
        mark, latest, size = b'data: {"seq":%d,' % seq, 0.0, 0
        for each in self._sockets:
            data = b""
            while (start := data.find(mark)) < 0 or (end := data.find(b"\n\n", start)) < 0:
                more, notes, *_ = each.recvmsg(1 << 18, 64)
                if not more:
                    raise ConnectionError("A stream was closed.")
                data += more
                for _, _, stamp in notes:
                    seconds, nanoseconds = struct.unpack("ll", stamp)
                    latest = max(latest, seconds + nanoseconds / 1e9)
            size = end + 2 - start
        return latest, size

    def close(self) -> None:
        for each in self._sockets:
            each.close()


class TableProcess:
    def __init__(self, process: "subprocess.Popen[str]") -> None:
        assert process.stdout is not None
        found = re.search(r":(\d+)/", process.stdout.readline())
        if not found:
            raise RuntimeError("The table did not start.")
        self.process, self.port = process, int(found[1])

    @property
    def megabytes(self) -> float:
        return (
            int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1])
            * os.sysconf("SC_PAGESIZE")
            / 1e6
        )

    @property
    def cpu_seconds(self) -> float:
        threads = Path(f"/proc/{self.process.pid}/task").glob("*/schedstat")
        return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


def write_config(folder: Path, config: str = "") -> list[str]:
    """The arguments of `run` for a table that lives in `folder`."""
    folder.mkdir(exist_ok=True)
    (folder / "table.toml").write_text(f'{config}\n[web]\npin = "{PIN}"\nhost = "127.0.0.1"\nport = 0\n')
    return ["--config", str(folder / "table.toml"), "--data", str(folder / "data")]


@contextmanager
def table_process(
    folder: Path, config: str = "", program: tuple[str, ...] = ("faro_table", "run")
) -> Iterator[TableProcess]:
    command = [sys.executable, "-m", *program, *write_config(folder, config)]
    with ExitStack() as stack:
        process = stack.enter_context(
            subprocess.Popen(command, cwd=CHECKOUT, stdout=subprocess.PIPE, text=True)
        )
        stack.callback(process.terminate)
        yield TableProcess(process)
