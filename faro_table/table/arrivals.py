"""Who has come to the table: a new guest, who needs a name of their own, or one who brings a rack."""

from collections.abc import Iterator
from typing import NamedTuple

from faro_table.errors import Refused
from faro_table.game.book.directory import numbered
from faro_table.game.book.doubts import Kind
from faro_table.game.book.guest import Guest
from faro_table.game.book.play import Sitting
from faro_table.game.book.standings import Others, Standings
from faro_table.game.commands import BuyIn, check_name
from faro_table.game.names import name_key
from faro_table.game.rules import MAX_CHIPS
from faro_table.game.state import State
from faro_table.language.catalogue import languages
from faro_table.language.text import Text, plural
from faro_table.table.ledger import fresh_id
from faro_table.table.orders import Admit, Seat
from faro_table.table.view import COLOURS, colour_name
from faro_table.table.view_types import AskingView, RackView


class Request(NamedTuple):
    """A phone that asks for a seat."""

    id: str
    """Short enough to read off the phone, so that the dealer can tell two Anns apart."""
    name: str
    address: str
    made: float
    proof: str
    """The hash of the secret that the phone came with, which may be that of a seat at another table."""


class Rack(NamedTuple):
    """Chips that a guest has left a seat with. They wait until the guest buys in anywhere."""

    guest: Guest
    sitting: Sitting
    chips: int

    @staticmethod
    def of(guest: Guest | None) -> "Rack | None":
        if guest is None or guest.seated or not guest.sittings:
            return None
        if any(doubt.kind is Kind.SAME_NAME for doubt in guest.doubts):
            return None  # The namesake may be the same person, and may have bought in with these chips.
        last = max(guest.sittings, key=lambda sitting: sitting.moves[-1].step)
        chips = min(last.taken, guest.chips, MAX_CHIPS)
        return Rack(guest, last, chips) if last.moving and chips > 0 else None


def next_name(state: State, standings: Standings) -> str:
    """What a seat is called if the dealer gives it no name: its colour."""
    colour = next(name for name in map(colour_name, state.free_seats()) if not state.find(name))
    return numbered(colour, standings.knows)


def first_buy_in(state: State, standings: Standings, order: Seat) -> BuyIn:
    if seated := state.find(order.player):
        raise Refused(
            Text("{name} is seated already. Give another name, or top up from their rack.", name=seated.name),
            "name_taken",
        )
    if order.rename and not _is_a_colour(order.player):
        guest, name = standings.newcomer(order.player, fresh_id())
        return BuyIn(name, order.chips, guest=guest)
    name = numbered(order.player, standings.knows) if order.rename else order.player
    return BuyIn(name, order.chips, nameless=order.rename or name == next_name(state, standings))


def _is_a_colour(name: str) -> bool:
    """Whether the name is one that `next_name` gives, in any language."""
    colours = {name_key(language.translate(colour)) for language in languages() for colour in COLOURS}
    return name_key(name.rstrip("0123456789 ")) in colours


def asking_view(state: State, standings: Standings, request: Request) -> AskingView:
    proven = _owner_of(standings, request)
    name = proven.name if proven else request.name
    view: AskingView = {
        "request": request.id,
        "name": name,
        "seated": seated.name if (seated := state.find(name)) else None,
        "free_name": numbered(request.name, standings.knows),
    }
    if standings.others is None:
        return view
    guests = [proven] if proven else _who_may_be(standings, name)
    racks = [_rack_view(standings, rack) for rack in map(Rack.of, guests) if rack]
    if len(racks) > 1:
        words = Text("More than one guest of that name has a rack on the move. Ask which one this is.")
        view["arrival"] = {"words": words, "handover": None, "racks": racks}
    elif racks:
        view["arrival"] = {"words": racks[0]["words"], "handover": racks[0]["handover"], "racks": racks}
    elif elsewhere := _seat_elsewhere(standings, standings.find(name)):
        view["arrival"] = {"words": elsewhere, "handover": None, "racks": []}
    return view


def with_rack(standings: Standings, handover: str) -> BuyIn:
    """The buy-in of a phone that brings that rack."""
    guests = (standings.find(sitting.guest) for sitting in standings.sittings if sitting.id == handover)
    for rack in map(Rack.of, guests):
        if rack and rack.sitting.id == handover:
            return BuyIn(rack.guest.name, rack.chips, guest=rack.guest.id)
    raise Refused(Text("That rack is not waiting at this table. Look again."), "no_rack")


def without_rack(state: State, standings: Standings, order: Admit, request: Request) -> BuyIn:
    """The dealer says that it is a new guest by `rename`, or by the free name that was offered."""
    proven = _owner_of(standings, request)
    name = check_name(order.player or (proven.name if proven else request.name))
    id, free_name = standings.newcomer((order.rename and order.player) or request.name, fresh_id())
    if order.player == free_name != request.name or (order.rename and state.find(name)):
        return BuyIn(free_name, order.chips, guest=id)
    guest = None if state.find(name) else standings.find(name)
    if guest and order.chips > guest.chips - guest.holding and (words := _seat_elsewhere(standings, guest)):
        raise Refused(words, "seated_elsewhere")
    return BuyIn(name, order.chips)


def words_on_buy_in(before: Guest | None, standings: Standings, seat: Sitting) -> Iterator[Text]:
    """What the dealer must know about the chips that a guest has just bought in with.

    Only the record knows a guest's phone chips. So the table decides how many are changed, and says so.
    """
    if (guest := standings.find(seat.guest)) is None:
        return
    if before and before.phone > 0 and not seat.buy_ins[-1].phone:
        yield Text(
            "Phone chips that {name} changes for real ones: {chips:,}. Hand over that many. "
            "The rest of this buy-in is the guest’s to put down.",
            name=seat.name,
            chips=max(0, before.phone - guest.phone),
        )
    doubts = {doubt.kind for doubt in guest.doubts}
    if Kind.TWO_RACKS in doubts:
        yield Text("{name} still has a seat at another table. Tell that table’s dealer.", name=seat.name)
    elif Kind.OVERDRAWN in doubts:
        yield Text(
            "{name} has more chips than the record gives them. Ask the cashier to enter a sale or a count.",
            name=seat.name,
        )


def proven_guest(standings: Standings, proof: str) -> Guest | None:
    """The guest who last played with the phone that has this secret, at any table."""
    sittings = (sitting for sitting in standings.sittings if sitting.proof == proof)
    latest = max(sittings, key=lambda sitting: sitting.began, default=None)
    return standings.find(latest.guest) if latest else None


def _owner_of(standings: Standings, request: Request) -> Guest | None:
    """A phone may have been lent to somebody else, so the name that it gives must fit too."""
    guest = proven_guest(standings, request.proof)
    names = (*guest.names, *(sitting.name for sitting in guest.sittings)) if guest else ()
    return guest if any(_may_be_called(name, request.name) for name in names) else None


def _who_may_be(standings: Standings, name: str) -> list[Guest]:
    """The guest of that name, and any namesakes who have moved."""
    ids = [one.guest for one in standings.sittings if one.moving and _may_be_called(one.name, name)]
    return list({guest.id: guest for guest in map(standings.find, (name, *ids)) if guest}.values())


def _may_be_called(name: str, given: str) -> bool:
    """The guest who was seated as "Ann 2" still calls herself Ann."""
    start, _, ending = name.rpartition(" ")
    return name_key(given) in (name_key(name), name_key(start) if ending.isdigit() else None)


def _seat_elsewhere(standings: Standings, guest: Guest | None) -> Text | None:
    """A table that is out of touch cannot say that the guest has left, so a seat there does not count."""
    passed_over = (standings.own.life.table, *(standings.others or Others()).out_of_touch)
    for seat in guest.seats if guest else ():
        if (play := standings.play_with(seat)).life.table not in passed_over:
            return Text(
                "{name} still has a seat at {table}. To bring that rack, tap Move to another table there.",
                name=seat.name,
                table=play.name,
            )
    return None


def _rack_view(standings: Standings, rack: Rack) -> RackView:
    words = plural(
        "{name} has left {table} with {count:,} chip.",
        "{name} has left {table} with {count:,} chips.",
        rack.chips,
        name=rack.guest.name,
        table=standings.play_with(rack.sitting).name,
    )
    return {"handover": rack.sitting.id, "name": rack.guest.name, "words": words}


def seats_left_since_the_backup(standings: Standings) -> list[str]:
    """The players whom a restored table still seats, though the hall saw them leave."""
    if not standings.own.restores:
        return []
    seats = {seat.id: seat.name for seat in standings.own.sittings if not seat.cash_out}
    ended = (sitting.id for sitting in standings.sittings if sitting.cash_out)
    return [seats[id] for id in ended if id in seats]
