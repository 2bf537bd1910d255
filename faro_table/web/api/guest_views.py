"""The standings as JSON, for the cashier, Close up and the board."""

from typing_extensions import TypedDict

from faro_table.game.guests.raffle import Raffle
from faro_table.game.guests.standings import Guest


class LeaderView(TypedDict):
    name: str
    number: int | None
    place: int
    chips: int
    result: int


class GuestView(LeaderView):
    names: list[str]
    """Their own, then each name or number that was merged into it."""
    recorded: int | None
    """Null for a guest who never sat down."""
    over_count: int | None
    counted: bool
    seated: bool
    player: str | None
    """Their name at this table, if they are seated here."""
    tickets: int | None
    handed: int


class GuestsQuery(TypedDict, total=False):
    find: str


class GuestsView(TypedDict):
    guests: list[GuestView]
    """Those that match `find`, or else all, by name."""
    more: int
    """How many were left off."""
    exact: GuestView | None
    free_name: str | None
    """For another person with the name of `exact`."""
    total: int
    counted: int
    seated: int
    """And not counted."""
    tickets_owed: int
    chips_per_ticket: int | None
    starting_chips: int
    needs_starting_chips: bool
    """Guests who never sat down are counted, and all their chips are taken for winnings."""
    warnings: list[str]
    """Why a figure from the hall's other tables may be wrong."""


class DrawView(TypedDict):
    words: str
    ticket: int
    out_of: int
    guest: str
    absent: bool


class RaffleView(TypedDict):
    fingerprint: str
    guests: int
    tickets: int
    outdated: bool
    """Tickets have changed since the list was closed."""
    draws: list[DrawView]


class PrizesView(TypedDict):
    shown: bool
    """Whether the board gives its whole screen to the winners."""
    leaders: list[LeaderView]
    raffle: RaffleView | None
    out_of_touch: list[str]
    """The hall's tables whose results may be old."""


def leader_view(guest: Guest) -> LeaderView:
    return {
        "name": guest.name,
        "number": guest.number,
        "place": guest.place,
        "chips": guest.chips,
        "result": guest.result,
    }


def guest_view(guest: Guest, player: str | None) -> GuestView:
    return {
        **leader_view(guest),
        "names": list(guest.names),
        "recorded": guest.recorded if guest.moves else None,
        "over_count": guest.over_count,
        "counted": guest.counted,
        "seated": guest.seated,
        "player": player,
        "tickets": guest.tickets,
        "handed": guest.handed,
    }


def raffle_view(raffle: Raffle, *, outdated: bool) -> RaffleView:
    return {
        "fingerprint": raffle.fingerprint,
        "guests": len(raffle.entrants),
        "tickets": sum(tickets for _, tickets in raffle.entrants),
        "outdated": outdated,
        "draws": [
            {
                "words": each.words,
                "ticket": each.ticket,
                "out_of": each.out_of,
                "guest": each.guest,
                "absent": raffle.absent(index),
            }
            for index, each in enumerate(raffle.draws)
        ],
    }
