"""Every name that the journal stores. A journal written with one of them must open in every later release.

If this fails because you renamed or removed something, change it back, or write a migration. If you added
something, add it here. A new field needs a default, since older rows lack it.
"""

from dataclasses import MISSING, fields, is_dataclass
from enum import Enum
from typing import get_args, get_type_hints

from faro_table.game.bets import Place
from faro_table.game.cards import Card
from faro_table.game.events import Events
from faro_table.table.side_state import SideState

STORED = {
    "EveningBegun": "head? id? name rules",
    "Rules": "bets? call_pays? case_max_bet? cathop_pays? chip_sizes? dead_bet? high_card_pair? max_bet? "
    "min_bet? odd_chip? preset? soda? split? stakes_stay?",
    "RulesChosen": "rules",
    "Seated": "player seat",
    "BoughtIn": "after? chips guest? known? nameless? phone? player seen? sitting?",
    "CashedOut": "after? chips counted? gone? known? moving? phone? player proof? seen?",
    "GoodwillPaid": "chips player reason",
    "DealBegun": "bank bought cashed habits? number players rules",
    "Habit": "opening? player stake",
    "Player": "bets? bought? name rack? seat",
    "Bet": "barred? chips place player",
    "CardShown": "card",
    "SodaNamed": "card",
    "TurnSettled": "outcomes",
    "Outcome": "bet gain left result",
    "Result": "dead lost push returned split wash won",
    "HandedBack": "outcomes",
    "Voided": "",
    "Staked": "bet",
    "Claimed": "chips owner place player",
    "Corrected": "cards claims? differences reopened? settled turns",
    "Turn": "outcomes paid_on? stood",
    "Undone": "opening?",
    "Written": "lines",
    "Line": "entries id number script term writer",
    "CheckedIn": "arrived guest name",
    "Removed": "guest name",
    "Sold": "chips guest known? name",
    "CountsWithdrawn": "guest name sittings",
    "CarriedOver": "bought counted deeds guest in_hand name",
    "HeadChosen": "table",
    "TableRetired": "table version",
    "DoubtChecked": "words",
    "Joined": "head id name? with_play?",
    "Restore": "gains life row whole?",
    "Identity": "earlier_evenings? life? restore?",
    "Life": "copied? id? key? rank? replaces? table?",
    "Counted": "chips gains? guest known? name",
    "TicketsHanded": "guest more name",
    "Merged": "guest into into_name? name",
    "RateSet": "chips_per_ticket starting_chips",
    "EveningNamed": "name",
    "FaceSet": "part value",
    "FacePart": "accent logo thanks",
    "SettingShared": "key value",
    "ClosingCalled": "closing",
    "PrizesShown": "shown",
    "PrizesOffered": "best? one_ticket_each? raffle?",
    "BestRevealed": "shown warnings? winners",
    "BestPlayer": "guest name prize result tied?",
    "RaffleClosed": "entrants ids? salt? seal? warnings?",
    "WinnerDrawn": "again guest left_out? out_of prize? ticket words",
    "Closing": "closed last_deal open stopped",
    "PutAway": "journals",
    "HeldJournal": "hash? life name row? table",
    "SideState": "format? house? identity? last_shoe? progress? seating? shoe? timeline?",
    "Timeline": "moved? offset? times?",
    "Progress": "listed?",
    "Listed": "done_by? row shown? unsure_by?",
    "House": "configured? waiting? restores?",
    "Seating": "left? phones? seats?",
    "ShoeLog": "began? burnt? heard? last? loose? question? seen? taps? waiting?",
    "Draw": "at? bets_ruled_on? card? cards? certain? doubt? guesses? id? late? named? picture? was_there?",
    "Tap": "at at_hold?",
    "Loose": "corrected? draw lying?",
    "Question": "reasons since",
    "LeftSeat": "chips? counted? key? player? seq? why?",
    "Why": "cancelled cashed_out declined lapsed replaced revoked undone",
}
"""A class's fields, with `?` after each that a row may lack; or an enum's values."""
STORED_AS_TEXT = (Card, Place)


def names_in(kind):
    """Follows the annotations as the codec does."""
    if kind in STORED_AS_TEXT:
        return
    if is_dataclass(kind):
        yield kind.__name__, {field.name + "?" * has_default(field) for field in fields(kind)}
        hints = get_type_hints(kind)
        for field in fields(kind):
            yield from names_in(hints[field.name])
    elif isinstance(kind, type) and issubclass(kind, Enum):
        yield kind.__name__, {member.value for member in kind}
    for inner in get_args(kind):
        yield from names_in(inner)


def has_default(field):
    return field.default is not MISSING or field.default_factory is not MISSING


def test_no_stored_name_has_changed():
    found = dict([*names_in(Events), *names_in(SideState)])
    assert found == {name: set(words.split()) for name, words in STORED.items()}
