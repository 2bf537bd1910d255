"""Which picture goes with each card of a deal. A picture is only a name here, given by the camera."""

from faro_table.game import commands as do
from faro_table.game.deal import Deal

Pictures = tuple[str | None, ...]
"""One for each card on record, in order. None for a card that no camera saw."""


def pictures_after(
    pictures: Pictures, command: do.Command, picture: str | None, deal: Deal | None
) -> Pictures:
    """`deal` is as the command left it. A picture stays with its card, whatever that is then named."""
    by_card, count = list(pictures), len(deal.cards) if deal else 0
    match command:
        case do.DealCard() if count == len(by_card):  # the burnt soda is turned up
            by_card[0] = by_card[0] or picture
        case do.DealCard() | do.BurnSoda():
            by_card.append(picture)
        case do.InsertCard(position):
            by_card.insert(position - 1, picture)
        case do.RemoveCard(position):
            del by_card[position - 1]
        case do.SwapCards(position):
            by_card[position - 1], by_card[position] = by_card[position], by_card[position - 1]
    return (*by_card, *[None] * (count - len(by_card)))[:count]
