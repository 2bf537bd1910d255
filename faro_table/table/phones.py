"""Players' phones: who is asking for a seat, and who has one."""

import hashlib
import secrets
from collections.abc import Callable
from dataclasses import dataclass, replace

from faro_table.errors import Forbidden, Refused, TooMany, quote
from faro_table.game import commands as do
from faro_table.language.text import Text
from faro_table.table import moving, orders
from faro_table.table.leaving import left_view
from faro_table.table.ledger import Ledger
from faro_table.table.newcomers import free_name
from faro_table.table.seats import MOST_LEFT, LeftSeat, Why, unseat
from faro_table.table.side_state import SideState
from faro_table.table.travellers import Travellers
from faro_table.table.view_types import AskingView, PhonesView, SeatView

MOST_ASKING = 32
MOST_FROM_ONE_ADDRESS = 8
REQUEST_LAPSE_SECONDS = 600.0
"""Seconds after which a request that the dealer has not answered lapses."""

_NUMBERS = frozenset(map(str, range(100, 1000)))


@dataclass(frozen=True, slots=True)
class Request:
    id: str
    """Short enough to read off the phone, so that the dealer can tell two Anns apart."""
    name: str
    address: str
    made: float


class Phones:
    def __init__(self, ledger: Ledger, clock: Callable[[], float]) -> None:
        self._ledger = ledger
        self._clock = clock
        self._asking: dict[str, Request] = {}
        """By the hash of the phone's token. Replaced, never changed, so any thread may read it."""
        self._turned_away: tuple[LeftSeat, ...] = ()
        """Requests that were declined, cancelled or timed out. Like `_asking`, these are not stored."""
        self.travellers: Travellers | None = None
        """None unless the table is in a hall."""

    def player_of(self, token: str) -> str | None:
        return dict(self._ledger.side_state.seats).get(_hashed(token))

    def seat_of(self, token: str) -> SeatView:
        """Any thread may call. It reads the request before the seats, so it cannot miss both at once."""
        key = _hashed(token)
        request, side_state = self._asking.get(key), self._ledger.side_state
        if player := dict(side_state.seats).get(key):
            return {"player": player, "request": None, "name": None, "left": None}
        endings = [each for each in (*side_state.left, *self._turned_away) if each.key == key]
        left = max(reversed(endings), key=lambda each: each.seq, default=None)
        return {
            "player": None,
            "request": request.id if request else None,
            "name": request.name if request else None,
            "left": left_view(left, self._ledger) if left else None,
        }

    def for_dealer(self) -> PhonesView:
        return {
            "asking": [self._for_dealer(each) for each in self._waiting().values()],
            "on_phones": [player for _, player in self._ledger.side_state.seats],
        }

    def _for_dealer(self, request: Request) -> AskingView:
        state, name = self._ledger.state, request.name
        view: AskingView = {
            "request": request.id,
            "name": name,
            "seated": seated.name if (seated := state.find(name)) else None,
            "free_name": free_name(self._ledger, name),
        }
        if self.travellers and (arrival := self.travellers.arrival(name)):
            view["arrival"] = arrival
        return view

    def ask(self, name: str, address: str, token: str = "", number: str | None = None) -> str:
        """Join the line for a seat, under `number` if that is free. Gives the phone's token."""
        if self.player_of(token):
            return token
        self._check_allowed()
        name, earlier = do.check_name(name), _hashed(token)
        others = {key: each for key, each in self._waiting().items() if key != earlier}
        same_address = sum(each.address == address for each in others.values())
        if len(others) >= MOST_ASKING or same_address >= MOST_FROM_ONE_ADDRESS:
            raise TooMany(Text("Too many phones are waiting for a seat. Ask the dealer, then try again."))
        free = sorted(_NUMBERS - {each.id for each in others.values()})
        request = Request(number if number in free else secrets.choice(free), name, address, self._clock())
        # A phone that has cashed out keeps its token, so that an undo can still give it its seat back.
        if not any(
            each.key == earlier and each.why is Why.CASHED_OUT for each in self._ledger.side_state.left
        ):
            token = secrets.token_urlsafe(24)
        self._asking = others | {_hashed(token): request}
        self._turned_away = tuple(each for each in self._turned_away if each.key != earlier)
        return token

    def cancel(self, token: str) -> None:
        if (key := _hashed(token)) in self._waiting():
            self._turn_away(key, Why.CANCELLED)

    def lapse(self) -> bool:
        """Drop the requests that have waited too long, and say whether there were any."""
        self._asking = self._waiting()
        lapsed = [
            key for key, each in self._asking.items() if self._clock() - each.made >= REQUEST_LAPSE_SECONDS
        ]
        for key in lapsed:
            self._turn_away(key, Why.LAPSED)
        return bool(lapsed)

    def authorise(self, order: orders.Order, token: str, id: str | None) -> str:
        """The phone's `who` for the journal. Raises if the phone may not give this order."""
        if (player := self.player_of(token)) is None:
            raise Forbidden(Text("This phone has no seat. Ask the dealer for one."))
        who = f"phone:{player}"
        if isinstance(order, orders.Withdraw):
            return who
        if id is None or not self._ledger.journal.has(who, id):  # a retry succeeds even with phones off
            self._check_allowed()
        if not isinstance(order, do.Wager | orders.Leave):
            raise Forbidden(Text("Only the dealer can do that."))
        if self._ledger.state.find(order.player) is not self._ledger.state.player(player):
            raise Forbidden(Text("This phone plays for {player} alone.", player=player))
        return who

    def obey(self, order: orders.PhoneOrder, sender: orders.Sender) -> None:
        """Each order writes a row, which is how a repeat of its id is known."""
        side_state = self._ledger.side_state
        match order:
            case orders.Admit():
                self._admit(order, sender)
            case orders.Leave(name):
                self._hall()
                moving.leave(self._ledger, name, sender)
            case orders.Decline(request):
                key = self._find(request)
                self._ledger.note(f"Phone {request} is declined a seat.", sender.who, sender.id, side_state)
                self._turn_away(key, Why.DECLINED)
            case orders.Revoke(name):
                player = self._ledger.state.player(name).name
                side_state = self._without_phone(player, Why.REVOKED)
                self._ledger.note(f"{player}'s phone loses its seat.", sender.who, sender.id, side_state)
            case orders.AllowPhones(allowed):
                words = Text("Phones are turned on.") if allowed else Text("Phones are turned off.")
                self._ledger.note(words, sender.who, sender.id, replace(side_state, phones=allowed))
                if not allowed:
                    for key in self._waiting():
                        self._turn_away(key, Why.DECLINED)

    def _admit(self, order: orders.Admit, sender: orders.Sender) -> None:
        key, state = self._find(order.request), self._ledger.state
        name = do.check_name(order.player or self._asking[key].name)
        rack = self._hall().held_here(order.handover) if order.handover else None
        if rack:
            name = rack.player  # under any other name, the standings would count the chips twice
        elif order.rename and state.find(name):
            name = free_name(self._ledger, name)
        seated = state.find(name)
        if seated and order.player is None:
            raise Refused(
                Text(
                    "{name} is seated already. Give this phone that seat, or admit it by another name.",
                    name=seated.name,
                ),
                "name_taken",
            )
        name = seated.name if seated else name
        side_state = self._without_phone(name, Why.REPLACED)
        side_state = replace(side_state, seats=(*side_state.seats, (key, name)))
        if rack:
            side_state = moving.given_back(rack, self._ledger.seq + 1, side_state)
            self._ledger.act(do.BuyIn(name, rack.chips), sender.who, sender.id, side_state)
        elif seated:
            self._ledger.note(f"A phone is given {name}'s seat.", sender.who, sender.id, side_state)
        else:
            self._ledger.act(do.BuyIn(name, order.chips), sender.who, sender.id, side_state)
        self._asking = self._waiting()

    def _without_phone(self, player: str, why: Why) -> SideState:
        side_state = self._ledger.side_state
        for key, name in side_state.seats:
            if name == player:
                seats, left = unseat(
                    LeftSeat(key, why, self._ledger.seq + 1), side_state.seats, side_state.left
                )
                return replace(side_state, seats=seats, left=left)
        return side_state

    def _waiting(self) -> dict[str, Request]:
        """A phone stops waiting as soon as it has a seat, which an undo can give it too."""
        seated = dict(self._ledger.side_state.seats)
        return {key: each for key, each in self._asking.items() if key not in seated}

    def _find(self, request: str) -> str:
        for key, each in self._waiting().items():
            if each.id == request:
                return key
        raise Refused(
            Text("No phone is waiting as {request}. Ask the player to join again.", request=quote(request)),
            "no_request",
        )

    def _turn_away(self, key: str, why: Why) -> None:
        self._turned_away = (*self._turned_away, LeftSeat(key, why, self._ledger.seq))[-MOST_LEFT:]
        self._asking = {other: each for other, each in self._asking.items() if other != key}

    def _hall(self) -> Travellers:
        if self.travellers is None:
            raise Refused(
                Text("This table is not in a hall, so there is no other table to move to."), "no_hall"
            )
        return self.travellers

    def _check_allowed(self) -> None:
        if not self._ledger.side_state.phones:
            raise Forbidden(
                Text("The dealer has turned phones off. Give your bets to the dealer."), "phones_off"
            )


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()[:32]
