"""Which table this is, and which evening it is at. These are fixed rules, so tables agree without a vote."""

import secrets
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from faro_table.game.book.play import Life, age_order
from faro_table.game.names import name_key
from faro_table.hall.messages import Evening, Message
from faro_table.hall.upgrade import UPGRADED


def new_id() -> str:
    return secrets.token_hex(8)


def next_life(own: Message, key: str, others: Mapping[str, Message], *, has_listened: bool) -> Life:
    """The life that this table should have. `key` and the keys of `others` are the ids of signing keys."""
    return _life_of_a_copy(own.life, key, others) or _ranked_life(own, key, others.values(), has_listened)


def _life_of_a_copy(life: Life, key: str, others: Mapping[str, Message]) -> Life | None:
    """A new life if this table's SD card has been moved or copied. Its signing key has then changed.

    Such a card stays the same table. It becomes another table once the original card is in touch too.
    """
    for twin_key, twin in ((other_key, other.life) for other_key, other in others.items()):
        if twin.id == life.id and (not twin.key, twin_key) < (not life.key, key):
            return Life(new_id(), new_id(), key=key)
        is_its_source = twin.table == life.table and (life.rank - 1, "") <= age_order(twin) < age_order(life)
        if life.copied and is_its_source:
            return replace(life, table=new_id(), rank=life.rank + 1, copied=False)
    keys = (held.life.key for other in others.values() for held in other.holds if held.life.id == life.id)
    if (life.key or next(filter(None, keys), key)) != key:
        return Life(life.table, new_id(), key=key, copied=True).in_place_of(life)
    return None


def _ranked_life(own: Message, key: str, others: Collection[Message], has_listened: bool) -> Life:
    """A backup may not know of later restores, so a restored life takes its rank from what the hall knows.

    The first tables that it meets may not know of them either. So it takes a new rank whenever it learns of
    another life, unless that one is ahead of it, and has replaced it knowingly or is in touch.
    """
    life, in_touch = own.life, {other.life.id for other in others}
    known = (held.life for other in others for held in other.holds if held.life.key)
    rivals = [rival for rival in known if rival.table == life.table and rival.id != life.id]
    held_here = (held for other in others if other.evening.id == own.evening.id for held in other.holds)
    if any(
        (held.life.id, held.life.key) == (life.id, key) and held.version > own.play.version
        for held in held_here
    ):  # The data folder has been put back.
        return Life(life.table, new_id(), key=key).in_place_of(life, *rivals)
    if others and not life.key:
        return replace(life.in_place_of(*rivals) if life.rank else life, key=key)
    ahead = [rival for rival in rivals if age_order(rival) > age_order(life)]
    gives_way = any(life.id in rival.replaces or rival.id in in_touch for rival in ahead)
    is_outdated = ahead or any(rival.id not in life.replaces for rival in rivals)
    if life.rank and not life.copied and has_listened and is_outdated and not gives_way:
        return life.in_place_of(*rivals)
    return life


def is_replaced(life: Life, known: Iterable[Life]) -> bool:
    """Whether a spare has taken this table's place. A restored life is not ranked until it has a key."""
    return (bool(life.key) or not life.rank) and any(
        other.table == life.table and other.key and not other.copied and age_order(other) > age_order(life)
        for other in known
    )


def next_evening(own: Message, others: Iterable[Message]) -> Evening | None:
    """The evening that another table has begun after this table's."""
    later = (other.evening for other in others if own.evening.id and own.evening.id in other.evening.earlier)
    return max(later, key=lambda evening: (len(evening.earlier), evening.id), default=None)


def evening_to_join(own: Message, others: Collection[Message]) -> Evening | None:
    """The evening that this table's play belongs to, if that is not the one that it is at."""
    left_behind = {"", own.evening.id, *(id for table in (own, *others) for id in table.evening.earlier)}
    found = (
        other.evening for other in others if other.evening.id not in left_behind and _belongs(own, other)
    )
    return min(found, key=_precedence, default=None)


def begins_hall(own: Message, others: Iterable[Message]) -> bool:
    """Of new tables that have no evening to join, the one with the lowest id becomes the head."""
    return not own.evening.id and all(
        own.life.table <= other.life.table for other in others if not other.evening.id
    )


def _precedence(evening: Evening) -> tuple[bool, str]:
    return evening.is_blank, evening.id


def _belongs(own: Message, other: Message) -> bool:
    ours, theirs = own.evening, other.evening
    our_tables, their_tables = ({held.life.table for held in table.holds} for table in (own, other))
    same_name = name_key(ours.name) == name_key(theirs.name)
    if not ours.id:
        return True
    if ours.id.startswith(UPGRADED) and theirs.id.startswith(UPGRADED):
        return theirs.id < ours.id and not our_tables.isdisjoint(their_tables)
    is_unattached = len(our_tables) == 1 and not ours.earlier and (same_name or not ours.name)
    if is_unattached and any(
        own.life != held.life and own.life.table == held.life.table for held in other.holds
    ):
        return True  # This table has been restored from a backup that is older than the hall.
    from_one_evening = bool(ours.earlier) and ours.earlier[-1:] == theirs.earlier[-1:]
    begun_twice = same_name and (from_one_evening or not (ours.has_guests or theirs.has_guests))
    return (ours.is_blank or begun_twice) and _precedence(theirs) < _precedence(ours)
