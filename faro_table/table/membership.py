"""What a table writes as a member of a hall: its life, its evening, and its copy of the book."""

from collections.abc import Iterable
from dataclasses import replace

from faro_table.errors import Refused
from faro_table.game import events as ev
from faro_table.game.book.book import Line
from faro_table.game.book.entries import DoubtChecked, HeadChosen, TableRetired
from faro_table.game.book.play import Life, Play, Restore
from faro_table.game.book.standings import Others, Standings
from faro_table.game.history import Action
from faro_table.journal.guests import old_figures
from faro_table.language.text import Text
from faro_table.table.ledger import Ledger, fresh_id
from faro_table.table.orders import HOUSE
from faro_table.wording.guests import CARRIED_OVER, entries_in_words


def settle_in(ledger: Ledger) -> None:
    """Begin a new life if the journal has been restored, so that the hall can tell the two lives apart."""
    identity = ledger.side_state.identity
    if (note := ledger.newest_restore) and note.id and note.id != identity.restore:
        life = Life(identity.life.table, note.id).in_place_of(identity.life)
        _begin_life(ledger, life, note.seq - 1, note.id)


def become(ledger: Ledger, life: Life) -> None:
    identity = ledger.side_state.identity
    if life.id == identity.life.id:
        ledger.keep(identity=replace(identity, life=life))
    else:
        _begin_life(ledger, life, ledger.seq, identity.restore)


def _begin_life(ledger: Ledger, life: Life, last_shared_row: int, restore: str) -> None:
    gains = tuple((sitting.id, sitting.gain) for sitting in ledger.standings().own.sittings if sitting.gain)
    ledger.note(
        Text("The table goes on from this record."),
        HOUSE,
        Restore(ledger.life.id, last_shared_row, gains, whole=life.copied),
        progress=ledger.side_state.progress.interrupted(ledger.seq + 1),
        identity=replace(ledger.side_state.identity, life=life, restore=restore),
    )


def join(ledger: Ledger, evening: str, head: str, name: str) -> None:
    ledger.note(Text("The table joins the hall’s event."), HOUSE, ev.Joined(evening, head, name))


def note_company(ledger: Ledger) -> None:
    """Put it on record that guests play elsewhere too, so that this table says so if it leaves the hall."""
    book, others = ledger.state.book, ledger.guests.others
    if others and not ledger.state.sittings.in_hall and any(play.sittings for play in others.plays):
        words = Text("Guests are playing at the hall’s other tables.")
        ledger.note(words, HOUSE, ev.Joined(book.evening, book.begun_by, with_play=True))


def take_head(ledger: Ledger) -> None:
    _write(ledger, Text("This table becomes the head table."), HeadChosen(ledger.life.table))


def retire(ledger: Ledger, play: Play) -> None:
    _write(ledger, Text("The hall stops waiting for a table."), TableRetired(play.life.table, play.version))


def mark_as_checked(ledger: Ledger, entry: DoubtChecked) -> None:
    _write(ledger, entries_in_words([entry]), entry)


def _write(ledger: Ledger, words: str, entry: HeadChosen | TableRetired | DoubtChecked) -> None:
    line = ledger.state.book.next_line(fresh_id(), ledger.life.id, "", (entry,))
    ledger.note(words, HOUSE, ev.Written((line,)))


def copy_lines(ledger: Ledger, lines: Iterable[Line]) -> None:
    marks = ledger.state.book.ids
    if new := tuple(line for line in lines if line.id not in marks or line.mark < marks[line.id]):
        ledger.note(Text("The head table has written in the event’s book."), HOUSE, ev.Written(new))


def carry_over(ledger: Ledger, others: Others | None = None) -> None:
    """Put on record the figures of an evening that an earlier version began, before any more is played."""
    standings = Standings(ledger.state.book, ledger.standings().own, others)
    if lines := old_figures(ledger.journal, ledger.seq + 1, standings):
        ledger.note(CARRIED_OVER, HOUSE, ev.Written(lines))


def check_rack_has_not_moved(standings: Standings, action: Action) -> None:
    """Refuse to undo a move to another table once the guest has bought in again."""
    if not (isinstance(left := action.events[-1], ev.CashedOut) and left.moving):
        return
    guest = standings.find(action.before.sittings.open[left.player].guest)
    step = action.after.sittings.step
    if guest and any(move.step > step for sitting in guest.sittings for move in sitting.buy_ins):
        raise Refused(
            Text(
                "{name} has taken those chips to another table, so that cannot be undone. "
                "An earlier card can still be corrected.",
                name=left.player,
            ),
            "handed_over",
        )
