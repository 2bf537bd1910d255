"""What the dealer alone may see: the `desk` key of the dealer's state."""

from faro_table.game.slip import chip_sizes
from faro_table.table.again import again_view, usual_stakes
from faro_table.table.ledger import Ledger
from faro_table.table.newcomers import free_name
from faro_table.table.notices import Notices
from faro_table.table.phones import Phones
from faro_table.table.questions import hold_view, question_view, safe_headline
from faro_table.table.reconcile.rulings import Hold
from faro_table.table.view import colour_name
from faro_table.table.view_types import DealerExtras, DealerView


def dealer_view(
    ledger: Ledger, hold: Hold | None, notices: Notices, phones: Phones, extras: DealerExtras
) -> DealerView:
    state, shoe = ledger.state, ledger.side_state.shoe
    question = None if hold else question_view(shoe.question, state.deal)
    colour = next(name for name in map(colour_name, state.free_seats()) if not state.find(name))
    return {
        "hold": hold_view(hold, shoe, state.deal),
        "question": question,
        "confirm": question is not None,
        "undo": safe_headline(standing[-1]) if (standing := ledger.history.standing) else None,
        "notices": list(notices.notices),
        "devices": notices.devices,
        "next_name": free_name(ledger, colour),
        "pictures": _pictures(ledger),
        "again": again_view(ledger),
        "usual_stakes": usual_stakes(state),
        **phones.for_dealer(),
        **extras,
        "chip_sizes": chip_sizes(extras.get("chip_sizes", ()), state.rules_in_force),
    }


def _pictures(ledger: Ledger) -> list[str | None]:
    pictures, deal = list(ledger.history.pictures), ledger.state.deal
    if pictures and deal and deal.soda_hidden:
        pictures[0] = None
    return pictures if any(pictures) else []
