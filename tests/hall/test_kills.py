"""Real processes, killed at random in mid-play and mid-move. `make bench ARGS=hall-kills` goes on longer."""

import pytest

from faro_table.hall.broker import find_mosquitto
from faro_table.journal.verify import verify
from tests import needs
from tools.bench.hall_kills import NAMES, play


@pytest.mark.slow
def test_every_table_agrees_and_no_chip_is_lost_or_doubled(tmp_path):
    if not find_mosquitto():
        needs.missing("mosquitto", "mosquitto")
    evening, faults = play(tmp_path, seed=4, rounds=8)
    assert (evening.kills, faults) == (8, [])
    states = [verify(tmp_path / name / "data/journal.sqlite3").state for name in NAMES]
    assert sum(state.bought - state.cashed for state in states) == len(evening.chips) * 10_000
