"""Enrolling and checking a deck with no table running, for the `deck` commands."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Thread

from faro_table.config import Config
from faro_table.decks.reader_tasks import ReaderTask
from faro_table.devices.factory import DeviceFactory
from faro_table.devices.shoe import Shoe
from faro_table.devices.supervisor import keep_trying
from faro_table.errors import Refused, quote
from faro_table.journal.folder import DataFolder
from faro_table.shoe.reader import ReaderShoe
from faro_table.shoe.source import SHOE, Lookout


def reader_of(config: Config, folder: DataFolder) -> Shoe:
    if not config.shoe_kind.reads_codes:
        raise Refused(
            f"There is no reader: shoe.type is {quote(config.shoe.type)}. "
            "Run faro-table doctor --detect for the lines to put in the config, and give that with --config."
        )
    return DeviceFactory(folder).make(config).shoe


@contextmanager
def reading(shoe: Shoe, task: ReaderTask, lookout: Lookout) -> Iterator[Callable[[], bool]]:
    """Give the reader's codes to a task. Yields a function that says whether the reader still runs."""
    if isinstance(shoe, ReaderShoe):
        shoe.open_port().close()  # a missing reader ends the command at once
    shoe.router.begin(task)
    stop = Event()
    thread = Thread(target=keep_trying, args=(SHOE, shoe, lookout, stop), daemon=True)
    thread.start()
    try:
        yield thread.is_alive
    finally:
        stop.set()
        thread.join()
