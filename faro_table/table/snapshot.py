"""One moment of the table, frozen. Any thread may keep it, and it is serialised once for each language."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from functools import cached_property

from faro_table.casekeeper.frame import LampFrame
from faro_table.game.history import Pictures
from faro_table.game.state import State
from faro_table.language.catalogue import ENGLISH, Language
from faro_table.table.dealer_view import Desk
from faro_table.table.lists import Lists
from faro_table.table.view import lamp_frame, public_view
from faro_table.table.view_types import DealerView, StateView


@dataclass(frozen=True)
class _Serialised(ABC):
    _by_language: dict[Language, bytes] = field(default_factory=dict, init=False, compare=False, repr=False)

    @property
    def json(self) -> bytes:
        return self.json_in(ENGLISH)

    def json_in(self, language: Language) -> bytes:
        if language not in self._by_language:
            self._by_language[language] = self._serialise(language)
        return self._by_language[language]

    @abstractmethod
    def _serialise(self, language: Language) -> bytes: ...


@dataclass(frozen=True)
class Public(_Serialised):
    """What anyone may see. A change that concerns only the dealer keeps the same object."""

    state: State
    seq: int
    held: bool
    seal: str | None
    phones: bool
    lists: Lists
    in_doubt: bool
    """Whether a hold or a question about the cards is open. No chip is to be moved until it is answered."""

    @cached_property
    def frame(self) -> LampFrame:
        return lamp_frame(self.state, held=self.held)

    @cached_property
    def view(self) -> StateView:
        return public_view(
            self.state,
            self.seq,
            self.frame,
            self.lists,
            seal=self.seal,
            phones=self.phones,
            in_doubt=self.in_doubt,
        )

    def _serialise(self, language: Language) -> bytes:
        return language.to_json(self.view)


@dataclass(frozen=True)
class Snapshot(_Serialised):
    public: Public
    dealer: Desk

    @cached_property
    def desk(self) -> DealerView:
        """For the dealer alone: the hold, notices, devices and phones."""
        return self.dealer.view()

    @property
    def pictures(self) -> Pictures:
        """These are for devices alone, because they include the picture of a hidden soda."""
        return self.dealer.pictures

    def _serialise(self, language: Language) -> bytes:
        """The public state with one more key, `desk`."""
        return b'%s,"desk":%s}' % (self.public.json_in(language)[:-1], language.to_json(self.desk))
