"""What a shoe may offer beyond `Shoe`. One that offers anything keeps it in an attribute, `extras`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from faro_table.decks.reader_tasks import CodeRouter
from faro_table.decks.tasks import TaskSlot
from faro_table.game.deal import Deal
from faro_table.game.pictures import Pictures
from faro_table.game.state import State

if TYPE_CHECKING:  # it loads OpenCV
    from faro_table.shoe.camera.shoe import CameraShoe


@dataclass(frozen=True)
class Extras:
    """`follow`, `follow_record` and `take_back_deal` run under the table's lock, so they must not wait."""

    no_card_remedy: str = "Check the shoe, and its settings."
    """What `doctor` advises when the shoe is there but names no card."""
    tasks: TaskSlot[Any] = field(default_factory=TaskSlot)
    router: CodeRouter | None = None
    """For the Decks page, if cards come as codes."""
    camera: "CameraShoe | None" = None
    """For the Camera page."""
    follow: Callable[[State, bool], None] = lambda state, held: None
    """Given the game after every change, and whether the table is held."""
    follow_record: Callable[[Deal | None, Pictures], None] = lambda deal, pictures: None
    """Given the deal and its cards' pictures, at the start and whenever the deal changes."""
    take_back_deal: Callable[[], None] = lambda: None
    """The dealer has undone New deal."""
    try_port: Callable[[], None] = lambda: None
    """Raises `Unavailable` if the reader cannot be opened, so that a `deck` command can stop at once."""
