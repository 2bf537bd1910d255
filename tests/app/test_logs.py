"""What a maintainer finds on the standard error of `faro-table run`."""

import logging
import os
import subprocess
import sys

import pytest

from faro_table.app.logs import QUIET_SECONDS, SAME_LINES, RepeatFilter
from tests.processes import started
from tests.served import PIN
from tests.tables import wait_until

WITH_BUGS = """
from faro_table.casekeeper.apa102 import Apa102
from faro_table.cli import main
from faro_table.web.pages import dealer
from faro_table.web.site import site

def leak(*_, **__):
    raise KeyError(f"{site().table.state.deal.cards[0]}")

dealer.render_template = leak
Apa102.write = lambda self, colours: self.no_such_thing
main()
"""


@pytest.mark.parametrize("soda", ["shown", "hidden"])
def test_bugs_are_logged_once_with_their_tracebacks_and_no_secret(tmp_path, soda):
    (toml := tmp_path / "table.toml").write_text(
        f'[web]\npin = "{PIN}"\n[rules]\nsoda = "{soda}"\n[casekeeper]\ntype = "apa102"'
    )
    with started(
        *("run", "--config", toml, "--data", tmp_path / "data", "--host", "127.0.0.1"),
        program=[sys.executable, "-c", WITH_BUGS],
        stderr=subprocess.PIPE,
        env=os.environ | {"GPIOZERO_PIN_FACTORY": "mock"},
    ) as table:
        dealer = table.caller.log_in()
        dealer.do("new")
        dealer.do("deal", card="QS")
        assert [dealer.get("/").status_code for _ in range(3)] == [500] * 3
        lamps = wait_until(lambda: dealer.get("/api/setup").json()["devices"].get("lamps"))
        table.process.terminate()
        log = table.process.stderr.read()
    assert "crashed" in lamps["message"]
    assert "lamps: failing. It crashed" in log
    assert (log.count("in _drive"), log.count("in leak")) == (1, 1)
    assert PIN not in log
    assert ("QS" in log) == ("no_such_thing'" in log) == (soda == "shown")


def test_a_loose_cable_does_not_flood_the_log(clock):
    repeats = RepeatFilter(clock)

    def written(message):
        record = logging.makeLogRecord({"msg": message, "levelno": logging.WARNING})
        return repeats.filter(record) and message + getattr(record, "repeats", "")

    lines = [written(message) for message in ["unplugged", "listening"] * 100]
    assert len(list(filter(None, lines))) == 2 * SAME_LINES
    assert written("something else")
    clock.advance(QUIET_SECONDS)
    assert written("unplugged") == "unplugged (95 more like this were left out.)"
