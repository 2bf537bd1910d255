"""The queries and answers of the routes that ask about a table. The state's types are in `table`."""

from typing import Annotated, Literal, NotRequired

from typing_extensions import TypedDict

from faro_table.reports.export import Format
from faro_table.reports.history import HistoryRow
from faro_table.table.view_types import HealthView, Limits, LineView

FromOne = Annotated[int, Limits(minimum=1)]


class LoginView(TypedDict):
    dealer: bool
    organiser: bool
    """Whether this login may change settings, close up and shut down."""


class PortView(TypedDict):
    path: str
    words: str


class SettingsPageView(TypedDict):
    values: dict[str, bool | float | str | list[int] | list[str] | None]
    """By keys such as `shoe.port`."""
    sources: dict[str, Literal["default", "file", "tablet"]]
    waiting: list[str]
    waiting_words: str
    found: dict[str, list[PortView]]
    """What is plugged in, by key, and where it matters, by the kind of device."""
    devices: dict[str, HealthView]
    two_pins: bool


class DifferenceView(TypedDict):
    player: str
    chips: int


class PreviewView(TypedDict):
    differences: list[DifferenceView]
    lines: list[LineView]


class HistoryQuery(TypedDict, total=False):
    deal: FromOne


class HistoryView(TypedDict):
    deal: int
    entries: list[HistoryRow]


class ChancesQuery(TypedDict):
    spot: Annotated[str, Limits(examples=["9", "high"])]
    copper: NotRequired[bool]


class ChancesView(TypedDict):
    """Each chance, and the bank's edge, is an exact fraction such as `3/50`."""

    win: str
    lose: str
    split: str
    stand: str
    edge: str
    pays: int


class AuditView(TypedDict):
    deal: int
    ending: str
    cards: int
    splits: int
    corrections: list[str]
    cards_undone: int
    hash: str


class NoAuditView(TypedDict):
    deal: None


class JoinView(TypedDict):
    address: str | None
    problem: str | None


class ResultView(TypedDict):
    turn: int
    result: str
    what: str
    gain: int
    why: str


class ResultsView(TypedDict):
    results: list[ResultView]


class SlipView(TypedDict):
    """What may go on a spot: the `least` and `most` new chips, or the `hindrance` to any."""

    least: int
    most: int
    hindrance: str | None
    chip_sizes: list[int]
    """To offer: none is outside the house's limits."""


class ExportQuery(TypedDict, total=False):
    format: Format
    event: FromOne
    chips_per_ticket: FromOne
