"""A new player needs a name of their own, or their chips would go to another's rack."""

from collections.abc import Callable
from itertools import count

from faro_table.errors import Refused
from faro_table.game.commands import MAX_NAME, BuyIn
from faro_table.game.names import name_key
from faro_table.game.state import State
from faro_table.language.catalogue import languages
from faro_table.language.text import Text
from faro_table.table.guests import Guests
from faro_table.table.orders import Seat
from faro_table.table.view import COLOURS, colour_name


def next_name(state: State, guests: Guests) -> str:
    """What a seat is called if the dealer gives it no name: its colour."""
    return free_name(
        state, guests, next(name for name in map(colour_name, state.free_seats()) if not state.find(name))
    )


def free_name(state: State, guests: Guests, name: str) -> str:
    """A name that no guest of this event has had, here or at another table."""
    return numbered(name, lambda other: state.find(other) or guests.know(state, other))


def numbered(name: str, taken: Callable[[str], object]) -> str:
    """The name itself if it is not taken. Otherwise "Ann 2", "Ann 3" and so on."""
    free, numbers = name, count(2)
    while taken(free):
        ending = f" {next(numbers)}"
        free = name[: MAX_NAME - len(ending)].rstrip() + ending
    return free


def first_buy_in(state: State, guests: Guests, order: Seat) -> BuyIn:
    if seated := state.find(order.player):
        raise Refused(
            Text("{name} is seated already. Give another name, or top up from their rack.", name=seated.name),
            "name_taken",
        )
    name = free_name(state, guests, order.player) if order.rename else order.player
    return BuyIn(
        name, order.chips, nameless=_is_a_colour(name) if order.rename else name == next_name(state, guests)
    )


def _is_a_colour(name: str) -> bool:
    """Whether the name is one that `next_name` gives, in any language."""
    colours = {name_key(language.translate(colour)) for language in languages() for colour in COLOURS}
    return name_key(name.rstrip("0123456789 ")) in colours
