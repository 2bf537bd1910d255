"""One moment of the table, frozen. Any thread may keep it, and it is serialised once for each language."""

import json
from dataclasses import dataclass, field
from functools import cached_property

from faro_table.casekeeper.frame import LampFrame
from faro_table.game.history import Action
from faro_table.game.pictures import Pictures
from faro_table.game.state import State
from faro_table.language.catalogue import ENGLISH, Language
from faro_table.table.view import public_view
from faro_table.table.view_types import DealerView, StateView

_to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


@dataclass(frozen=True)
class Public:
    """What anyone may see. A change that concerns only the dealer keeps the same object."""

    state: State
    seq: int
    frame: LampFrame
    seal: str | None
    phones: bool
    listed: tuple[Action, ...]
    """The actions whose chips are on the dealer's list, oldest first."""
    _serialised: dict[Language, bytes] = field(default_factory=dict, init=False, compare=False, repr=False)

    @cached_property
    def view(self) -> StateView:
        return public_view(self.state, self.seq, self.frame, self.listed, seal=self.seal, phones=self.phones)

    @property
    def json(self) -> bytes:
        return self.json_in(ENGLISH)

    def json_in(self, language: Language) -> bytes:
        if language not in self._serialised:
            self._serialised[language] = _to_json(language.translate(self.view)).encode()
        return self._serialised[language]


@dataclass(frozen=True)
class Snapshot:
    public: Public
    desk: DealerView
    """For the dealer alone: the hold, notices, devices and phones."""
    pictures: Pictures = ()
    """For devices alone: unlike the desk, it has a hidden soda's."""
    _serialised: dict[Language, bytes] = field(default_factory=dict, init=False, compare=False, repr=False)

    @property
    def json(self) -> bytes:
        return self.json_in(ENGLISH)

    def json_in(self, language: Language) -> bytes:
        """The public state with one more key, `desk`."""
        if language not in self._serialised:
            desk = _to_json(language.translate(self.desk)).encode()
            self._serialised[language] = b'%s,"desk":%s}' % (self.public.json_in(language)[:-1], desk)
        return self._serialised[language]
