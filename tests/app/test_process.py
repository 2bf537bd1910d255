"""How the process is told to stop."""

import subprocess
import sys

SIGNALLED_WHILE_WAITING = """
import signal, sys
from faro_table.app.process import until_signalled

def at_each_line(frame, event, argument):
    signal.raise_signal(signal.SIGTERM)
    return at_each_line

stop = until_signalled()
sys.settrace(at_each_line)
stop.wait(0)
sys.settrace(None)
print(stop.wait(30))
"""


def test_a_signal_stops_it_at_whatever_line_of_its_wait_the_main_loop_is():
    command = [sys.executable, "-c", SIGNALLED_WHILE_WAITING]
    assert subprocess.run(command, capture_output=True, text=True, timeout=60, check=True).stdout == "True\n"
