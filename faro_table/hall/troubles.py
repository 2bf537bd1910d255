"""What is wrong with the hall that someone can put right, in words."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations

from faro_table.hall.members import Members
from faro_table.hall.messages import Summary
from faro_table.hall.racks import forgotten
from faro_table.language.text import Text, joined


def troubles(members: Members) -> list[str]:
    return [
        *(_at_another_event(members.own.summary, other) for other in members.elsewhere),
        *_namesakes(members),
        *_copies(members),
    ]


def racks_held_twice(members: Members, seated: set[str]) -> Iterator[str]:
    """A restored record may seat a player again whose rack has since gone to another table."""
    moved_since = {handover.player for handover in members.own.summary.handovers}
    for handover, table in forgotten(members):
        if handover.player in seated - moved_since:
            yield Text(
                "{name} took the rack to {table} after this table’s backup was made. "
                "Cash {name} out here, and hand over no chips.",
                name=handover.player,
                table=table,
            )


def _at_another_event(own: Summary, other: Summary) -> str:
    if own.record in other.ended or other.record in own.ended:
        behind = own if own.record in other.ended else other
        return Text(
            "{table} still has the earlier event. Begin the new one there, under Close up.", table=behind.name
        )
    where = (
        Text("{table} is at the event “{event}”, so it is not counted here.", table=other.name, event=event)
        if (event := other.event[-1])
        else Text("{table} is at an event with no name, so it is not counted here.", table=other.name)
    )
    remedy = Text("Under Close up, begin the same event at both tables, or give both events one name.")
    return joined([where, remedy])


def _namesakes(members: Members) -> Iterator[str]:
    playing = Counter(each.summary.name for each in members.counted if members.is_playing(each))
    for name, tables in playing.items():
        if tables > 1:
            yield Text(
                "{number} tables are called {name}. Each is counted. Give each its own name in Settings.",
                number=tables,
                name=name,
            )


def _copies(members: Members) -> Iterator[str]:
    for one, other in combinations((each.summary for each in members.counted), 2):
        if one.is_copy_of(other):
            yield (
                Text(
                    "{one} and {other} began as copies of one record, so its play counts twice. "
                    "Begin a new event, or remove the one that is gone under Close up.",
                    one=one.name,
                    other=other.name,
                )
            )
