"""The list of chips to move, as JSON."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import islice

from faro_table.game.history import Action
from faro_table.game.transfers import Pile
from faro_table.table.view_types import MAX_GROUPS, GroupView, LineView, PileView
from faro_table.wording.moves import MoveLine, heading_of, lines_of, on_the_list


def moves_view(listed: Sequence[Action]) -> list[GroupView]:
    groups = filter(None, map(_group, filter(on_the_list, reversed(listed))))
    return list(islice(groups, MAX_GROUPS))[::-1]


def lines_view(action: Action) -> list[LineView]:
    players = {**action.before.players, **action.after.players}
    return [_line(line, players[line.player].seat) for line in lines_of(action)]


@lru_cache(maxsize=2 * MAX_GROUPS)
def _group(action: Action) -> GroupView | None:
    if not (lines := lines_view(action)):
        return None
    title, note = heading_of(action)
    return {"number": action.number, "title": title, "note": note, "lines": lines}


def _line(line: MoveLine, seat: int) -> LineView:
    return {
        "player": line.player,
        "seat": seat,
        "kind": line.kind,
        "words": line.words,
        "detail": line.detail,
        "transfers": [
            {"chips": each.chips, "from": _pile(each.source), "to": _pile(each.target)}
            for each in line.transfers
        ],
    }


def _pile(pile: Pile) -> PileView:
    at, player, place = pile
    if at == "bank" or at == "cashier":
        return {"at": at}
    assert player is not None
    if place:
        return {"at": "layout", "player": player, "spot": str(place.spot), "copper": place.copper}
    return {"at": "rack", "player": player}
