"""A new player needs a name of their own, or their chips would go to another's rack."""

from collections.abc import Callable
from itertools import count

from faro_table.errors import Refused
from faro_table.game.commands import MAX_NAME, BuyIn
from faro_table.game.names import name_key
from faro_table.language.catalogue import languages
from faro_table.language.text import Text
from faro_table.table.ledger import Ledger
from faro_table.table.orders import Seat
from faro_table.table.view import COLOURS, colour_name


def next_name(ledger: Ledger) -> str:
    """What a seat is called if the dealer gives it no name: its colour."""
    state = ledger.state
    return free_name(
        ledger, next(name for name in map(colour_name, state.free_seats()) if not state.find(name))
    )


def free_name(ledger: Ledger, name: str) -> str:
    """A name that no guest of this event has had, here or at another table."""
    state = ledger.state
    return numbered(name, lambda other: state.find(other) or ledger.guests.know(state, other))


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
    name = free_name(ledger, order.player) if order.rename else order.player
    return BuyIn(
        name, order.chips, nameless=_is_a_colour(name) if order.rename else name == next_name(ledger)
    )


def _is_a_colour(name: str) -> bool:
    """Whether the name is one that `next_name` gives, in any language."""
    colours = {name_key(language.translate(colour)) for language in languages() for colour in COLOURS}
    return name_key(name.rstrip("0123456789 ")) in colours
