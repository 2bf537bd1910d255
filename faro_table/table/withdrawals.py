"""Orders that their sender has given up on. A copy that was delayed on its way must not count later."""

from collections import deque

from faro_table.errors import Refused
from faro_table.language.text import Text
from faro_table.table.orders import Order, Sender, Withdraw

MOST_WITHDRAWN = 4096


class Withdrawals:
    """Kept in memory only: a restart closes every connection, so no delayed copy outlives it."""

    def __init__(self) -> None:
        self._ids: deque[tuple[str, str]] = deque(maxlen=MOST_WITHDRAWN)

    def check(self, order: Order, sender: Sender) -> None:
        """Refuse a withdrawn order. Call it only if the order's id is not in the journal."""
        if isinstance(order, Withdraw) and sender.id is not None:
            self._ids.append((sender.who, sender.id))
        if isinstance(order, Withdraw) or (sender.who, sender.id) in self._ids:
            raise Refused(Text("That did not reach the table in time, so nothing was changed."), "withdrawn")
