"""A Mosquitto of one's own on this computer, for the demo, the tests and the benchmarks."""

import os
import shutil
import socket
import subprocess
import time
from pathlib import Path

from faro_table.errors import Unavailable

START_SECONDS = 30.0


def find_mosquitto() -> str | None:
    """It is often in an sbin folder, which an ordinary user's PATH leaves out."""
    places = (os.environ.get("PATH", ""), "/usr/sbin", "/usr/local/sbin", "/opt/homebrew/sbin")
    return shutil.which("mosquitto", path=os.pathsep.join(places))


class Broker:
    """It listens on loopback alone. `config` is the rest of its mosquitto.conf."""

    def __init__(self, folder: Path, config: str = "allow_anonymous true") -> None:
        if (program := find_mosquitto()) is None:
            raise Unavailable("Several tables need a broker. Install one: sudo apt install mosquitto")
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port: int = free.getsockname()[1]
        self.address = f"127.0.0.1:{self.port}"
        file = folder / "mosquitto.conf"
        file.write_text(f"listener {self.port} 127.0.0.1\n{config}\n")
        self._command = [program, "-c", str(file)]
        self._process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> "Broker":
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    def start(self) -> None:
        """After `kill`, on the same port."""
        self._process = subprocess.Popen(self._command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        deadline = time.monotonic() + START_SECONDS
        while self._process.poll() is None and time.monotonic() < deadline:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return
            time.sleep(0.02)
        self.kill()
        raise Unavailable(f"Mosquitto did not start. To see why, run: {' '.join(self._command)}")

    def kill(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()
            self._process = None
