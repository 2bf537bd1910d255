"""How each step of first start stands. It is read from the table as it is, and never stored."""

from typing import Literal

from typing_extensions import TypedDict

from faro_table.config import Config
from faro_table.decks.deck_store import LABELS
from faro_table.game.state import State
from faro_table.settings.keys import all_values
from faro_table.settings.live import FIXED
from faro_table.shoe.source import SHOE
from faro_table.web.pages.first_start.progress import StepName
from faro_table.web.site import Site

Way = Literal["manual", "reader", "camera", "other"]

TITLES = dict(zip(StepName, ("PIN", "Names", "Shoe", "Lamps", "Deck", "Ready"), strict=True))
LAMP_TYPES = {
    "none": "None: on screen only",
    "apa102": "A colour strip",
    "shift-register": "Plain LEDs",
    "wled": "A WLED strip",
}


class StandingView(TypedDict):
    step: StepName
    title: str
    done: bool
    words: str


def is_new(site: Site) -> bool:
    """Nothing has been played, and nothing set but the address."""
    usual = all_values(Config())
    changed = {key for key, value in all_values(site.config).items() if value != usual[key]}
    return site.table.snapshot.public.seq == 0 and changed <= set(FIXED)


def has_had_play(state: State) -> bool:
    """Naming an event opens fresh books, so only one with empty books can be named."""
    return bool(state.deal or state.players or state.bought or state.entries.length)


def way_of_reading(site: Site) -> Way:
    shoe = site.devices.shoe
    if shoe.kind.reads_codes:
        return "reader"
    return "camera" if shoe.extras.camera else "other" if shoe.fitted else "manual"


def standings(site: Site) -> list[StandingView]:
    steps = {
        StepName.PIN: _pin,
        StepName.NAMES: _names,
        StepName.SHOE: _shoe,
        StepName.LAMPS: _lamps,
        StepName.DECK: _deck,
    }
    return [
        StandingView(step=step, title=TITLES[step], done=done, words=words)
        for step, standing in steps.items()
        for done, words in [standing(site)]
    ]


def _pin(site: Site) -> tuple[bool, str]:
    web = site.config.web
    dealer = "The dealer's PIN is chosen." if web.pin else "The first PIN is still in use."
    return bool(web.pin), f"{dealer} The organiser has one apart." if web.organiser_pin else dealer


def _names(site: Site) -> tuple[bool, str]:
    name = site.config.table.name
    named = name != Config().table.name
    return named, f"The table is “{name}”." if named else "The table has no name of its own."


def _shoe(site: Site) -> tuple[bool, str]:
    if not site.devices.shoe.fitted:
        return False, "Cards are entered by hand."
    health = site.table.snapshot.desk["devices"].get(SHOE)
    return (health["ok"], health["message"]) if health else (False, "It is starting.")


def _lamps(site: Site) -> tuple[bool, str]:
    device, kind = site.devices.lamps, site.config.casekeeper.type
    if not device.fitted:
        return False, "The casekeeper is on the screens."
    return not device.lamps.fault, device.lamps.fault or f"{LAMP_TYPES.get(kind, kind)}."


def _deck(site: Site) -> tuple[bool, str]:
    way = way_of_reading(site)
    if way == "camera":
        return True, "The camera reads any deck with an index in the corner. One with none must be taught."
    if way != "reader":
        return True, "Any deck will do."
    if decks := [name for name in site.devices.shoe.router.store.decks if name != LABELS]:
        return True, f"Enrolled: {', '.join(decks)}."
    return False, "None is enrolled, so only a deck with the table's own barcode labels can be dealt."
