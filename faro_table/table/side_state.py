"""What the table keeps beside the game. It is saved with every entry, so it outlives a restart."""

import json
from dataclasses import dataclass
from typing import Any

from faro_table.journal.codec import Codec
from faro_table.table.handovers import Handovers
from faro_table.table.reconcile.log import ShoeLog
from faro_table.table.seats import LeftSeat, Seats


@dataclass(frozen=True, slots=True)
class SideState:
    format: int = 2
    shoe: ShoeLog = ShoeLog()  # noqa: RUF009
    last_shoe: ShoeLog | None = None
    """The previous deal's log, kept while New deal can still be undone."""
    moved: int = 0
    """The `seq` at which the cards last changed. An order from an older screen is refused."""
    done: int = 0
    """The dealer has moved the chips of every row up to this `seq`."""
    times: tuple[float, ...] = ()
    """When the latest rows were written, on the ledger's clock."""
    clock_offset: float = 0
    phones: bool = True
    seats: Seats = ()
    left: tuple[LeftSeat, ...] = ()
    configured: str = "rules classic"
    """The config's rules when they were last applied. Rules chosen by the dealer last until these change."""
    record: str = ""
    """A random id for this table's play in this event, by which the hall knows it. Empty until it has any."""
    past_records: tuple[str, ...] = ()
    handovers: Handovers = ()
    followed: str = ""
    """The hall's event that this table has joined. It counts only while the table's own has no name."""


SIDE_STATE: Codec[SideState] = Codec(SideState)


def load_side_state(text: str) -> SideState:
    """Reads any released format. Raises ValueError if it cannot be read."""
    try:
        stored = json.loads(text)
        return SIDE_STATE.loads(text if "format" in stored else json.dumps(_from_format_1(stored)))
    except (AttributeError, TypeError) as error:
        raise ValueError(error) from error


def _from_format_1(side_state: dict[str, Any]) -> dict[str, Any]:
    waiting = [
        {
            "card": each.get("card"),
            "certain": each.get("certain", False),
            "doubt": each.get("reason", ""),
            "guesses": [each["card"]] if each.get("is") == "Echo" else each.get("guesses", []),
            "picture": each.get("picture"),
        }
        for each in side_state.pop("waiting", [])
    ]
    return side_state | {"shoe": {"waiting": waiting}, "done": max(0, side_state.get("moved", 0) - 1)}
