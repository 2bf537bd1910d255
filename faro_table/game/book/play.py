"""A table's play: who sat there, and what they brought and took away. Only that table writes it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from faro_table.game.book.book import START, Mark
from faro_table.game.book.entries import Gains, GuestId
from faro_table.game.chain import Chain
from faro_table.game.names import name_key


@dataclass(frozen=True, slots=True)
class Move:
    """A buy-in or a cash-out, with what the table knew when it happened."""

    chips: int = 0
    """What was brought. A cash-out brings nothing."""
    phone: bool = False
    seen: Mark = START
    """The end of the book. The move certainly came after that line."""
    step: int = 0
    """It is higher than the step of every move that certainly came before."""
    known: int | None = None
    """How many of the guest's entered moves the table knew of. None at a table that is in no hall."""


@dataclass(frozen=True, slots=True)
class Sitting:
    """One guest's time in one seat."""

    id: str
    guest: GuestId
    name: str
    buy_ins: tuple[Move, ...]
    cash_out: Move | None = None
    held: int = 0
    """By the record, the chips in the rack and on the layout now, or at the cash-out."""
    counted: int | None = None
    """The chips that the dealer counted at the cash-out."""
    phone: bool = False
    """Whether the chips are phone chips, which exist only on record."""
    nameless: bool = False
    """The seat goes by its colour. Whoever sat there is no guest, until a merge names them."""
    moving: bool = False
    """The guest left in order to take the rack to another table."""
    proof: str = ""
    """The hash of the secret that the guest's phone carries."""

    @property
    def moves(self) -> tuple[Move, ...]:
        return (*self.buy_ins, self.cash_out) if self.cash_out else self.buy_ins

    @property
    def entered_moves(self) -> tuple[Move, ...]:
        """Without the cash-out that `_ended` makes up, which tables learn of at different times."""
        return self.buy_ins if self.cash_out and self.cash_out.step == self.buy_ins[-1].step else self.moves

    @property
    def began(self) -> tuple[Mark, int]:
        """It puts sittings in order."""
        return self.buy_ins[0].seen, self.buy_ins[0].step

    @property
    def brought(self) -> int:
        return sum(move.chips for move in self.buy_ins)

    @property
    def taken(self) -> int:
        """What the guest really has from this sitting, as far as anybody knows."""
        return self.held if self.counted is None else self.counted

    @property
    def gain(self) -> int:
        """What was won by the record."""
        return self.held - self.brought

    @property
    def won(self) -> int:
        """What was won, by the dealer's count if there is one."""
        return self.taken - self.brought

    @property
    def had_a_phone(self) -> bool:
        return self.phone or self.buy_ins[0].phone

    @property
    def in_hall(self) -> bool:
        return self.buy_ins[0].known is not None


@dataclass(frozen=True, slots=True)
class Sittings:
    """A table's sittings, as a part of the game's state. Each version shares most of the one before."""

    open: Mapping[str, Sitting] = field(default_factory=dict)
    """By the player's name. Their `held` is not kept up to date, because the state has the racks."""
    ended: Chain[Sitting] = field(default_factory=Chain)
    step: int = 0
    """The step of the newest move."""
    in_hall: bool = False
    """Whether other tables took part in the evening."""

    def with_sitting(self, sitting: Sitting) -> "Sittings":
        others = {name: other for name, other in self.open.items() if name != sitting.name}
        step = sitting.moves[-1].step
        if sitting.cash_out:
            return replace(self, open=others, ended=self.ended.plus(sitting), step=step)
        return replace(self, open=others | {sitting.name: sitting}, step=step)

    def last_of(self, name: str) -> Sitting | None:
        return next((sitting for sitting in reversed(self.past) if sitting.name == name), None)

    @property
    def past(self) -> tuple[Sitting, ...]:
        return _items(self.ended)


@lru_cache(maxsize=32)
def _items(chain: Chain[Sitting]) -> tuple[Sitting, ...]:
    return chain.items()


@dataclass(frozen=True, slots=True)
class Life:
    """A table keeps its id for good, and begins a new life at each restore."""

    table: str = ""
    id: str = ""
    rank: int = 0
    """Of one table's lives, the one with the highest rank is in use."""
    key: str = ""
    """The id of the key that signs its messages."""
    copied: bool = False
    """It began because the table's SD card was moved or copied, so nothing was lost."""
    replaces: tuple[str, ...] = ()
    """The ids of the table's other lives that this one knew of when it took its rank."""

    def in_place_of(self, *others: "Life") -> "Life":
        """This life, with a rank above those lives."""
        ids = {*self.replaces, *(id for other in others for id in (other.id, *other.replaces))} - {self.id}
        rank = 1 + max(life.rank for life in (self, *others))
        return replace(self, rank=rank, replaces=tuple(sorted(ids)))


def age_order(life: Life) -> tuple[int, str]:
    """It sorts lives with the oldest first."""
    return life.rank, life.id


@dataclass(frozen=True, slots=True)
class Restore:
    """Where one life of a table went on from the record of an earlier life."""

    life: str
    """The id of the earlier life."""
    row: int
    """The last row of the journal that both lives have."""
    gains: Gains
    whole: bool = False
    """Whether it is certain that the earlier life did no more."""


@dataclass(frozen=True)
class Play:
    """What one life of a table adds to one evening."""

    life: Life = field(default_factory=Life)
    name: str = ""
    evening: str = ""
    version: int = 0
    """The row of the journal in which the play last changed."""
    sittings: tuple[Sitting, ...] = ()
    deals: int = 0
    restores: tuple[Restore, ...] = ()
    lost: int = 0
    """How many of the evening's rows the table's journal has lost."""
    in_hall: bool = False
    """Whether any of it was played while the table was in a hall."""

    def with_seats_ended(self) -> "Play":
        return replace(self, sittings=tuple(map(_ended, self.sittings))) if self.seated else self

    @property
    def bought(self) -> int:
        return sum(sitting.brought for sitting in self.sittings)

    @property
    def cashed(self) -> int:
        return sum(sitting.held for sitting in self.sittings if sitting.cash_out)

    @property
    def bank(self) -> int:
        return -sum(sitting.gain for sitting in self.sittings)

    @property
    def seated(self) -> int:
        return sum(not sitting.cash_out for sitting in self.sittings)

    @cached_property
    def by_guest(self) -> dict[GuestId, list[Sitting]]:
        found: dict[GuestId, list[Sitting]] = {}
        for sitting in self.sittings:
            found.setdefault(sitting.guest, []).append(sitting)
        return found

    @cached_property
    def by_name(self) -> dict[str, list[GuestId]]:
        """By `name_key`."""
        found: dict[str, list[GuestId]] = {}
        for guest, sittings in self.by_guest.items():
            for key in {name_key(sitting.name) for sitting in sittings}:
                found.setdefault(key, []).append(guest)
        return found


def one_for_each_table(plays: Sequence[Play]) -> tuple[Play, ...]:
    """The play of each table's newest life, with all that its earlier lives did."""
    oldest_first = sorted(plays, key=lambda play: age_order(play.life))
    in_use = {play.life.table: play for play in oldest_first}
    if len(in_use) < len(plays) or any(play.restores for play in plays):
        accounts: dict[str, list[tuple[Play, Sitting]]] = {}
        for play in oldest_first:
            # A play from an older format of the hall has no version, and its sittings have ids of their own.
            for sitting in play.sittings if play.version or in_use[play.life.table] is play else ():
                accounts.setdefault(sitting.id, []).append((play, sitting))
        sittings: dict[str, list[Sitting]] = {table: [] for table in in_use}
        for told in accounts.values():
            newest = told[-1][0]
            whole = _as_one(told)
            sittings[newest.life.table].append(
                whole if in_use[newest.life.table] is newest else _ended(whole)
            )
        in_use = {table: replace(play, sittings=tuple(sittings[table])) for table, play in in_use.items()}
    return tuple(in_use[table] for table in sorted(in_use))


def _as_one(told: list[tuple[Play, Sitting]]) -> Sitting:
    """One sitting from the accounts of several lives, oldest first. What was won in each life counts once."""
    *earlier, (newest_play, newest) = told
    if all(sitting == newest for _, sitting in earlier):
        return newest
    gains: dict[str, tuple[int, int]] = {}
    for play, sitting in told:
        for life, row, gain in _gains_by_life(play, sitting):
            gains[life] = max(gains.get(life, (0, 0)), (row, gain))
    buy_ins = dict.fromkeys(move for _, sitting in earlier for move in sitting.buy_ins)
    played_on = gains[newest_play.life.id][1] or any(move not in buy_ins for move in newest.buy_ins)
    left = next((sitting for _, sitting in earlier if sitting.cash_out and not played_on), newest)
    whole = replace(left, buy_ins=tuple(buy_ins | dict.fromkeys(newest.buy_ins)))
    return replace(whole, held=whole.brought + sum(gain for _, gain in gains.values()))


def _gains_by_life(play: Play, sitting: Sitting) -> Iterator[tuple[str, int, int]]:
    """Each life that led to this play, the last row that is known of it, and what was won in it alone."""
    before = 0
    for restore in play.restores:
        gain = dict(restore.gains).get(sitting.id, 0)
        yield restore.life, restore.row, gain - before
        before = gain
    yield play.life.id, play.version, sitting.gain - before


def _ended(sitting: Sitting) -> Sitting:
    """The seat is gone with its table or its life. A phone's rack waits for its guest at any table."""
    if sitting.cash_out:
        return sitting
    return replace(sitting, cash_out=replace(sitting.buy_ins[-1], chips=0, known=None), moving=sitting.phone)
