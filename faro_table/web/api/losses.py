"""Telling the dealer of lost journal rows and of unusable state files, until the dealer taps OK."""

from pydantic import Field

from faro_table.journal import losses
from faro_table.language.text import Text, joined
from faro_table.table.view_types import LossView
from faro_table.web.routes import Body, Nothing, Routes, Who
from faro_table.web.site import Site, site

MAX_SENTENCES = 10

routes = Routes("losses")


class SeenLoss(Body):
    id: str = Field(max_length=64)


def show_losses(on: Site) -> None:
    rows = [_view(loss) for loss in losses.recorded(on.folder) if not loss.seen]
    files = [LossView(id=name, words=words) for name, words in on.folder.unusable_files().items()]
    on.table.show_dealer(losses=rows + files)


@routes.post("/api/losses/seen", Who.DEALER)
def loss_seen(body: SeenLoss) -> Nothing:
    """Take one of `desk.losses` off the dealer's screens. It stays in /api/setup."""
    seen = body.id
    for loss in losses.recorded(site().folder):
        if loss.id == seen:
            losses.record(site().folder, loss.model_copy(update={"seen": True}))
    if seen in site().folder.unusable_files():
        site().folder.set_aside(seen)
    show_losses(site())
    return {}


def _view(loss: losses.Loss) -> LossView:
    sentences = [loss.headline, *loss.missing[:MAX_SENTENCES]]
    if len(loss.missing) > MAX_SENTENCES:
        sentences.append(Text("The Settings page has the whole list."))
    sentences.append(Text("Enter what is missing again, and check each player’s chips."))
    return {"id": loss.id, "words": joined(sentences)}
