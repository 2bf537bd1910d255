"""Announcements of what the room has just seen: a card, a turn, a deal's end, or a correction.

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


class Announcer:
    """A turn's announcement says what to take and pay, so it waits while the cards are in doubt."""

    def __init__(self, public: Public) -> None:
        self._deal = public.state.deal
        self._waiting: set[int] = set()
        """The turns of that deal whose announcements wait."""

    def follow(self, public: Public) -> list[Announcement]:
        was, deal = self._deal, public.state.deal
        self._deal = deal
        # New deal ends every doubt about the deal before, so none of that deal's turns is left unannounced.
        left_behind = self._release(was, public.seq) if was and was.number != (deal and deal.number) else []
        if deal is None:
            return left_behind
        found = [] if deal is was else _changes(was, deal, public.seal)
        new_turns = {facts["turn"] for name, facts in found if name == "turn"}
        if public.in_doubt:
            self._waiting |= new_turns
            released, found = [], [announcement for announcement in found if announcement.name != "turn"]
        else:
            self._waiting -= new_turns
            released = self._release(deal, public.seq)
        return [*left_behind, *released, *_stamped(found, deal, public.seq)]

    def _release(self, deal: Deal, seq: int) -> list[Announcement]:
        """The announcements that have waited, except those of turns that were taken back meanwhile."""
        turns, self._waiting = sorted(turn for turn in self._waiting if turn <= len(deal.turns)), set()
        return _stamped([_turn(deal, turn) for turn in turns], deal, seq)


def _stamped(found: list[Announcement], deal: Deal, seq: int) -> list[Announcement]:
    return [Announcement(name, {"seq": seq, "deal": deal.number, **facts}) for name, facts in found]


def _changes(was: Deal | None, deal: Deal, seal: str | None) -> list[Announcement]:
    if was is None or was.number < deal.number:
        was = Deal(deal.number, deal.rules)
    found = [*_dealt(was, deal)] if _only_goes_on(was, deal) else [_correction(deal)]
    if deal.over and not was.over and was.number == deal.number:
        ending = {"voided": deal.voided, "hock": card_text(deal.hock), "seal": seal}
        found.append(Announcement("deal_end", ending))
    return found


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
