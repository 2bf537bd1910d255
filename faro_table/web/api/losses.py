"""Telling the dealer of lost journal rows and of unusable state files, until the dealer taps OK."""

from flask import Blueprint
from pydantic import Field

from faro_table.journal import losses
from faro_table.language.text import Text, joined
from faro_table.table.view import Json
from faro_table.table.view_types import LossView
from faro_table.web.api.bodies import Body
from faro_table.web.api.described import described
from faro_table.web.site import Site, body_as, dealer_only, site

MOST_SENTENCES = 10

loss_routes = Blueprint("losses", __name__)


class SeenLoss(Body):
    id: str = Field(max_length=64)


def show_losses(on: Site) -> None:
    rows = [_view(loss) for loss in losses.recorded(on.folder) if not loss.seen]
    files = [LossView(id=name, words=words) for name, words in on.folder.unusable_files().items()]
    on.table.show_dealer(losses=rows + files)


@loss_routes.post("/api/losses/seen")
@described("Take one of `desk.losses` off the dealer's screens. It stays in /api/setup.", body=SeenLoss)
@dealer_only
def loss_seen() -> Json:
    seen = body_as(SeenLoss).id
    for loss in losses.recorded(site().folder):
        if loss.id == seen:
            losses.record(site().folder, loss.model_copy(update={"seen": True}))
    if seen in site().folder.unusable_files():
        site().folder.set_aside(seen)
    show_losses(site())
    return {}


def _view(loss: losses.Loss) -> LossView:
    sentences = [loss.headline, *loss.missing[:MOST_SENTENCES]]
    if len(loss.missing) > MOST_SENTENCES:
        sentences.append(Text("The Setup page has the whole list."))
    sentences.append(Text("Enter what is missing again, and check each player’s chips."))
    return {"id": loss.id, "words": joined(sentences)}
