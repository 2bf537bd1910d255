"""Which picture goes with each card of a deal. A picture is only a name here, given by the camera."""

from faro_table.game import commands as do
from faro_table.game.deal import Deal

Pictures = tuple[str | None, ...]
"""One for each card on record, in order. None for a card that no camera saw."""


def pictures_after(
    pictures: Pictures, command: do.Command, picture: str | None, deal: Deal | None
) -> Pictures:
    """`deal` is as the command left it. A picture stays with its card, whatever that is then named."""
    each, count = list(pictures), len(deal.cards) if deal else 0
    match command:
        case do.DealCard() if count == len(each):  # the burnt soda is turned up
            each[0] = each[0] or picture
        case do.DealCard() | do.BurnSoda():
            each.append(picture)
        case do.InsertCard(position):
            each.insert(position - 1, picture)
        case do.RemoveCard(position):
            del each[position - 1]
        case do.SwapCards(position):
            each[position - 1], each[position] = each[position], each[position - 1]
    return (*each, *[None] * (count - len(each)))[:count]
