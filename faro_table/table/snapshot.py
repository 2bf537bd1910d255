"""One moment of the table, frozen. Any thread may keep it, and it is serialised once for each language."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

from faro_table.casekeeper.frame import LampFrame
from faro_table.game.history import Pictures
from faro_table.game.state import State
from faro_table.language.catalogue import ENGLISH, Language
from faro_table.table.dealer_view import Desk
from faro_table.table.lists import Lists
from faro_table.table.view import lamp_frame, public_view
from faro_table.table.view_types import ChipAlertView, ChipCameraView, DealerView, StateView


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
    card_age: float | None
    """Seconds since the shoe saw the card that holds the table, or else the latest. None if it was tapped."""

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


class ChipAdvice(Protocol):
    """What a chip camera knows. Its view is made from the cards on show, so it cannot lag behind them."""

    def view(self, public: Public, on_phones: Collection[str]) -> ChipCameraView: ...


ShowChips = Callable[[ChipAdvice | None, list[ChipAlertView]], None]


@dataclass(frozen=True)
class WithChips(_Serialised):
    """The public state with what a chip camera sees. That changes often, so only screens that ask get it."""

    public: Public
    advice: ChipAdvice | None = None
    on_phones: Collection[str] = ()

    @cached_property
    def view(self) -> ChipCameraView | None:
        return self.advice.view(self.public, self.on_phones) if self.advice else None

    def _serialise(self, language: Language) -> bytes:
        public = self.public.json_in(language)
        return b'%s,"chip_camera":%s}' % (public[:-1], language.to_json(self.view)) if self.view else public


@dataclass(frozen=True)
class Snapshot(_Serialised):
    with_chips: WithChips
    dealer: Desk

    @property
    def public(self) -> Public:
        return self.with_chips.public

    @cached_property
    def desk(self) -> DealerView:
        """For the dealer alone: the hold, notices, devices and phones."""
        return self.dealer.view()

    @property
    def pictures(self) -> Pictures:
        """These are for devices alone, because they include the picture of a hidden soda."""
        return self.dealer.pictures

    def _serialise(self, language: Language) -> bytes:
        """The state with one more key, `desk`."""
        return b'%s,"desk":%s}' % (self.with_chips.json_in(language)[:-1], language.to_json(self.desk))
