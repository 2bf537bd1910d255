"""A new player needs a name of their own, or their chips would go to another's rack."""

from collections.abc import Callable
from itertools import count

from faro_table.errors import Refused
from faro_table.game.commands import MAX_NAME, BuyIn
from faro_table.language.text import Text
from faro_table.table.ledger import Ledger
from faro_table.table.orders import Seat


def free_name(ledger: Ledger, name: str) -> str:
    """A name that no guest of this event has had, here or at another table."""
    state = ledger.state
    return numbered(name, lambda each: state.find(each) or ledger.guests.know(state, each))


def numbered(name: str, taken: Callable[[str], object]) -> str:
    """The name itself if it is not taken. Otherwise "Ann 2", "Ann 3" and so on."""
    free, numbers = name, count(2)
    while taken(free):
        ending = f" {next(numbers)}"
        free = name[: MAX_NAME - len(ending)].rstrip() + ending
    return free


def first_buy_in(ledger: Ledger, order: Seat) -> BuyIn:
    if seated := ledger.state.find(order.player):
        raise Refused(
            Text("{name} is seated already. Give another name, or top up from their rack.", name=seated.name),
            "name_taken",
        )
    return BuyIn(free_name(ledger, order.player) if order.rename else order.player, order.chips)
