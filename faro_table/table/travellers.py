"""Players who may come from the hall's other tables, and what the dealer is told when one asks for a seat."""

from collections.abc import Mapping
from dataclasses import dataclass

from faro_table.game.names import name_key
from faro_table.language.text import Text, plural
from faro_table.table.handovers import Handover, no_such_rack
from faro_table.table.view_types import ArrivalView


@dataclass(frozen=True, slots=True)
class Offer:
    """A rack that waits somewhere in the hall for its player."""

    handover: Handover
    here: bool
    """This table holds it."""
    table: str
    """The name of the table that it comes from."""
    in_touch: bool = True


@dataclass(frozen=True, slots=True)
class Travellers:
    offers: tuple[Offer, ...]
    seated: Mapping[str, str]
    """The name of the table that each player sits at, by `name_key`. Not this table's players."""

    def offer_for(self, name: str) -> Offer | None:
        theirs = (offer for offer in self.offers if name_key(offer.handover.player) == name_key(name))
        return max(theirs, key=lambda offer: offer.here, default=None)

    def held_here(self, id: str) -> Handover:
        for offer in self.offers:
            if offer.here and offer.handover.id == id:
                return offer.handover
        raise no_such_rack()

    def arrival(self, name: str) -> ArrivalView | None:
        if offer := self.offer_for(name):
            handover = offer.handover.id if offer.here else None
            return {"words": _in_words(offer), "handover": handover, "has_rack": True}
        if table := self.seated.get(name_key(name)):
            words = Text(
                "{name} still has a seat at {table}. To bring that rack, tap Move to another table there.",
                name=name,
                table=table,
            )
            return {"words": words, "handover": None, "has_rack": False}
        return None


def _in_words(offer: Offer) -> Text:
    if offer.here:
        return plural(
            "Their rack from {table} has {count:,} chip.",
            "Their rack from {table} has {count:,} chips.",
            offer.handover.chips,
            table=offer.table,
        )
    if offer.in_touch:
        return Text("Their rack is on its way from {table}.", table=offer.table)
    return Text(
        "{table} has the rack, and is out of touch. It comes when that table is back.", table=offer.table
    )
