"""What the dealer has to do on the real cloth, as JSON and as the call."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from faro_table.game.cloth import Change, Cloth, change_between, cloth_of
from faro_table.game.commands import Correction
from faro_table.game.deal import TURNS, Deal
from faro_table.game.history import Action
from faro_table.language.text import Text
from faro_table.table.view_types import ClothChangeView, ClothView
from faro_table.wording import calls

MAX_LINES_CALLED = 8
"""A longer change is only shown, since nobody could follow it by ear."""


class Work(NamedTuple):
    """The state's keys for the cloth."""

    call: list[str]
    cloth: ClothView | None = None
    last_cloth: ClothView | None = None
    change: ClothChangeView | None = None


def work_on_the_cloth(deal: Deal | None, listed: Sequence[Action], *, corrected: bool) -> Work:
    """`listed` holds the actions whose chips the dealer has yet to move."""
    if deal is None:
        return Work([calls.between_turns(None)])
    paid = _as_paid(deal, listed)
    last_cloth = _last_turn_before(deal, listed)
    turn, change = len(deal.turns), change_between(paid, deal)
    due = len(paid.turns) + 1 == turn and not change.put_back and len(change.settle) == 1
    cloth = None
    if turn:
        cloth = cloth_view(change.settle[0] if due else cloth_of(deal, turn), due=due, all_back=deal.over)
    if cloth and due and not deal.voided and not deal.locked:
        return Work(cloth["words"], cloth, last_cloth)
    call = [calls.between_turns(deal, corrected=corrected)]
    change_view = None if due else _change_view(change, paid, deal)
    if to_do := cloth["words"] if cloth and due else change_view and change_view["words"]:
        call = [*call, *to_do] if len(to_do) <= MAX_LINES_CALLED else [*call, calls.SEE_THE_LIST]
    return Work(call, cloth, last_cloth, change_view)


def cloth_view(cloth: Cloth, *, due: bool = True, all_back: bool = False) -> ClothView:
    all_back = all_back or cloth.turn == TURNS
    dead = [] if all_back else list(map(str, cloth.dead_spots))
    claimed = cloth.rules.dead_bet == "claim"
    return {
        "deal": cloth.deal,
        "turn": cloth.turn,
        "loser": str(cloth.loser),
        "winner": str(cloth.winner),
        "spots": {
            str(spot): {"plain": plain, "copper": copper} for spot, (plain, copper) in cloth.spots.items()
        },
        "call": str(cloth.call) if cloth.call else None,
        "call_pays": cloth.call_pays,
        "calls": list(map(str, cloth.calls)),
        "hand_back": [] if claimed else dead,
        "claim": dead if claimed else [],
        "all_back": all_back,
        "stakes_stay": cloth.rules.stakes_stay,
        "words": calls.whole_call(cloth),
        "due": due,
    }


def _as_paid(deal: Deal, listed: Sequence[Action]) -> Deal:
    """This deal as it stood when the real chips were last moved."""
    paid = listed[0].before.deal if listed else deal
    if paid is None or paid.number < deal.number:
        paid = Deal(deal.number, deal.rules)
    elif paid.number > deal.number:
        return deal  # New deal was undone, which moves no chips.
    for action in listed:
        command, before, after = (action.undone or action).command, action.before.deal, action.after.deal
        if isinstance(command, Correction) and not command.settle and before and after:
            # The dealer has fixed the record alone, so the chips count as moved for the corrected cards.
            unpaid = len(before.turns) - len(paid.turns)
            paid = after.after_turn(max(0, len(after.turns) - unpaid)) if unpaid > 0 else after
    if deal.soda_hidden and paid.cards:  # An undo may have hidden the soda again.
        paid = replace(paid, cards=(None, *paid.cards[1:]))
    return paid


def _last_turn_before(deal: Deal, listed: Sequence[Action]) -> ClothView | None:
    """The last turn of the deal before this one, if New deal was tapped before that turn was paid."""
    for index, action in reversed(list(enumerate(listed))):
        if (ended := action.before.deal) and ended.number == deal.number - 1:
            unpaid = len(ended.turns) > len(_as_paid(ended, listed[:index]).turns)
            return cloth_view(cloth_of(ended, len(ended.turns)), all_back=True) if unpaid else None
    return None


def _change_view(change: Change, paid: Deal, deal: Deal) -> ClothChangeView | None:
    if not (words := calls.change_in_words(change, paid, deal)):
        return None

    def step(cloth: Cloth, *, back: bool) -> ClothView:
        view = cloth_view(cloth)
        view["words"] = calls.step_of_change(cloth, back=back)
        if back:
            view["hand_back"], view["claim"], view["all_back"] = [], [], False
        return view

    only_late = not change.put_back and len(deal.turns) > len(paid.turns)
    return {
        "title": Text("Turns to settle, in order") if only_late else Text("Put the cloth right"),
        "words": words,
        "put_back": [step(cloth, back=True) for cloth in change.put_back],
        "settle": [step(cloth, back=False) for cloth in change.settle],
    }
