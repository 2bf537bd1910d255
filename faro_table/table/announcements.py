"""What the room has just seen, as named events: a card, a turn, a deal's end, or a correction.

They are the difference between two public states, so they hold nothing that the room may not know.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from faro_table.game.cloth import cloth_of
from faro_table.game.deal import FATES, Deal
from faro_table.language.text import joined
from faro_table.table.snapshot import Public
from faro_table.table.view import Json, card_text
from faro_table.wording.calls import whole_call

Name = Literal["card", "turn", "deal_end", "correction"]

_ROLES = {"S": "soda", "L": "loser", "W": "winner", "H": "hock"}


class Announcement(NamedTuple):
    name: Name
    facts: Json


def announcements(before: Public, after: Public) -> list[Announcement]:
    was, deal = before.state.deal, after.state.deal
    if deal is None or deal is was:
        return []
    if was is None or was.number < deal.number:
        was = Deal(deal.number, deal.rules)
    found = [*_dealt(was, deal)] if _only_goes_on(was, deal) else [_correction(deal)]
    if deal.over and not was.over and was.number == deal.number:
        ending = {"voided": deal.voided, "hock": card_text(deal.hock), "seal": after.seal}
        found.append(Announcement("deal_end", ending))
    return [Announcement(name, {"seq": after.seq, "deal": deal.number, **facts}) for name, facts in found]


def _only_goes_on(was: Deal, deal: Deal) -> bool:
    """Whether everything that has been announced of this deal is still true."""
    kept = len(deal.shown) >= len(was.shown) and all(
        old in (None, new) for old, new in zip(was.shown, deal.shown, strict=False)
    )
    reopened = was.voided and not deal.voided
    return kept and not reopened and (was.number, was.corrections) == (deal.number, deal.corrections)


def _dealt(was: Deal, deal: Deal) -> Iterator[Announcement]:
    for index in range(len(was.cards), len(deal.cards)):
        yield _card(deal, index)
        if FATES[index] == "W":
            yield _turn(deal, index // 2)
    if was.shown[:1] == (None,) != deal.shown[:1]:  # a hidden soda has been turned up
        yield _card(deal, 0)


def _card(deal: Deal, index: int) -> Announcement:
    facts = {"position": index + 1, "role": _ROLES[FATES[index]], "card": card_text(deal.shown[index])}
    return Announcement("card", facts)


def _turn(deal: Deal, number: int) -> Announcement:
    loser, winner = deal.pair(number)
    gains: dict[str, int] = {}
    for outcome in deal.turns[number - 1].outcomes:
        gains[outcome.bet.player] = gains.get(outcome.bet.player, 0) + outcome.gain
    facts = {
        "turn": number,
        "loser": str(loser),
        "winner": str(winner),
        "split": loser.rank is winner.rank,
        "call": joined(whole_call(cloth_of(deal, number)), ". "),
        "gains": [{"player": player, "gain": gain} for player, gain in gains.items()],
    }
    return Announcement("turn", facts)


def _correction(deal: Deal) -> Announcement:
    return Announcement("correction", {"cards": list(map(card_text, deal.shown)), "over": deal.over})
