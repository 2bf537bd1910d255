"""A pickup sits between a shoe and its hardware, and puts all that the hardware gives on the table's tape."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from threading import current_thread
from typing import cast

from faro_table.devices.settings import DeviceSettings
from faro_table.devices.shoe import Shoe
from faro_table.errors import Unavailable
from faro_table.recorder.recording import CONFIGURED_DECK, FILES, Failed, Input, Opened, Received, Setup
from faro_table.recorder.tape import RecordedTable
from faro_table.shoe.ports import Port
from faro_table.shoe.reader import ReaderShoe

MAX_FILES_BYTES = 8 * 1024 * 1024
"""Of the decks and of what the shoe has learnt. A file that does not fit is left out."""
_SECRET = {"seed": None, "script": None}
"""These settings would give a mock shoe's hidden soda away."""


def record(table: RecordedTable, shoe: Shoe, settings: DeviceSettings, data: Path) -> None:
    """Call this before a new shoe runs."""
    setup = Setup(table.clock(), settings.shoe.model_copy(update=_SECRET), settings.camera, new=True)
    if isinstance(shoe, ReaderShoe):
        setup = ReaderPickup(table, shoe, setup, data).setup()
    elif shoe.has_camera:
        from faro_table.recorder.frames import CameraPickup, CameraShoe  # only a camera needs OpenCV's memory

        setup = CameraPickup(table, shoe, setup, data).setup() if isinstance(shoe, CameraShoe) else setup
    table.begin_stretch(replace(setup, new=True), changed=True)


class Pickup:
    """Everything but `__init__` is called on the shoe's thread."""

    def __init__(self, table: RecordedTable, shoe: Shoe, first: Setup, data: Path) -> None:
        self._table, self._tasks, self._first, self._data = table, shoe.tasks, first, data
        self._files: dict[tuple[str, int, int], bytes] = {}
        """By name, time and size, so that a file which has not changed is read and kept only once."""
        self._given = self.given()

    def given(self) -> tuple[object, ...]:
        """What people can change in a running shoe. The tape needs a new `Setup` when this changes."""
        return (self._tasks.active is not None,)

    def setup(self) -> Setup:
        in_task = self._tasks.active is not None
        return replace(self._first, at=self._table.clock(), new=False, files=self._read(), in_task=in_task)

    def put(self, entry_at: Callable[[float], Input], size: int = 0, idle: bool = True) -> None:
        """A new stretch takes a few milliseconds, so it waits for a moment that is `idle`, if one comes."""
        table, given = self._table, self.given()
        table.shoe_thread = current_thread()
        if given != self._given or table.is_full(1 if idle else 2):
            table.begin_stretch(self.setup(), changed=given != self._given)
            self._given = given
        table.shoe_time = now = table.clock()
        table.add(entry_at(now), size)

    @contextmanager
    def noting_faults(self) -> Iterator[None]:
        try:
            yield
        except Unavailable as fault:
            message = str(fault.message)
            self.put(lambda now: Failed(now, message), len(message))
            raise

    def _read(self) -> dict[str, bytes]:
        paths = {CONFIGURED_DECK: self._first.shoe.deck} if self._first.shoe.deck else {}
        for pattern in FILES:
            found = (path for path in sorted(self._data.glob(pattern)) if not path.name.startswith("."))
            paths |= {path.relative_to(self._data).as_posix(): path for path in found}
        known, self._files, room = self._files, {}, MAX_FILES_BYTES
        for name, path in paths.items():
            with suppress(OSError):
                status = path.stat()
                if status.st_size <= room:
                    key, room = (name, status.st_mtime_ns, status.st_size), room - status.st_size
                    self._files[key] = known.get(key) or path.read_bytes()
        self._table.grow(
            sum(len(content) for key, content in self._files.items() if known and key not in known)
        )
        return {name: content for (name, *_), content in self._files.items()}


class ReaderPickup(Pickup):
    port: Port | None = None

    def __init__(self, table: RecordedTable, shoe: ReaderShoe, first: Setup, data: Path) -> None:
        self._shoe, self._opener = shoe, shoe.opener
        super().__init__(table, shoe, first, data)
        shoe.opener, shoe.clock = self._open, lambda: table.shoe_time

    def given(self) -> tuple[object, ...]:
        return *super().given(), self._shoe.router.store.decks

    def setup(self) -> Setup:
        settings = self._shoe.settings.model_copy(update=_SECRET)
        port = self.port.path if self.port else None
        return replace(super().setup(), shoe=settings, raw="bytes", port=port, sure=self._shoe.sure)

    def _open(self, baud: int) -> Port:
        with self.noting_faults():
            port = self._opener(baud)
        self.put(lambda now: Opened(now, port.path))
        self.port = port
        return cast(Port, _RecordedPort(self, port))


class _RecordedPort:
    def __init__(self, pickup: ReaderPickup, port: Port) -> None:
        self.path, self._pickup, self._port = port.path, pickup, port

    def read(self, timeout: float) -> bytes:
        with self._pickup.noting_faults():
            data = self._port.read(timeout)
        self._pickup.put(lambda now: Received(now, data), len(data), idle=not data)
        return data

    def write(self, data: bytes) -> None:
        with self._pickup.noting_faults():
            self._port.write(data)

    def retune(self, baud: int) -> None:
        with self._pickup.noting_faults():
            self._port.retune(baud)

    def close(self) -> None:
        self._pickup.port = None
        self._port.close()
