"""What a phone is told when it has no seat."""

from faro_table.language.text import Text, joined, plural, sentence
from faro_table.table.ledger import Ledger
from faro_table.table.seats import LeftSeat, Why
from faro_table.table.view_types import LeftView

_WORDS = {
    Why.UNDONE: Text("This phone no longer has a seat: the dealer undid your buy-in."),
    Why.REVOKED: Text("This phone no longer has a seat. Give your bets to the dealer."),
    Why.REPLACED: Text("This phone no longer has a seat: the dealer gave it to another phone."),
    Why.DECLINED: Text("The dealer has not seated you."),
    Why.LAPSED: Text("The dealer did not answer in time. Ask again."),
    Why.CANCELLED: "",
}


def left_view(left: LeftSeat, ledger: Ledger) -> LeftView:
    words = _after_cash_out(left, ledger) if left.why is Why.CASHED_OUT else _WORDS[left.why]
    return {"why": left.why, "seq": left.seq, "chips": left.chips, "counted": left.counted, "words": words}


def _after_cash_out(left: LeftSeat, ledger: Ledger) -> str:
    """A guest is told their figure as it stands now: the cashier may have counted since."""
    if any(each.left == left.seq for each in ledger.side_state.handovers):
        return plural(
            "Your {count:,} chip goes with you. At the next table, ask for a seat under the same name.",
            "Your {count:,} chips go with you. At the next table, ask for a seat under the same name.",
            left.chips or 0,
        )
    if guest := ledger.guests.standings(ledger.state).find(left.player):
        return _cashed_out(guest.recorded, guest.chips)
    return _cashed_out(left.chips or 0, left.counted)


def _cashed_out(recorded: int, counted: int | None) -> str:
    paid = recorded if counted is None else counted
    if paid < 0:
        figure = plural(
            "You are cashed out owing {count:,} chip", "You are cashed out owing {count:,} chips", -paid
        )
    else:
        figure = plural(
            "You are cashed out with {count:,} chip", "You are cashed out with {count:,} chips", paid
        )
    if paid != recorded:
        figure = Text("{cashed_out}, as counted. The record had {chips:,}", cashed_out=figure, chips=recorded)
    return joined([sentence(figure), Text("Thank you for playing.")])
