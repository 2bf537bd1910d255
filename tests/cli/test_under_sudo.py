"""The deck commands on an installed Pi, from a home folder that only its owner may enter."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from faro_table.game.cards import DECK

pytestmark = pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as other users")

OWNER, SERVICE = 54321, 54322
ADVICE = "Run the command with plain `sudo`"
AS_USER = """
import os, pathlib, sys
import faro_table.journal.folder as folder
folder.SERVICE_DATA = pathlib.Path("DATA")
import encodings.cp1252, faro_table.cli.deck  # now, as Python itself may be out of that user's reach
os.setgroups([]), os.setgid(USER), os.setuid(USER)
faro_table.cli.main()
"""


@pytest.fixture
def pi():
    with tempfile.TemporaryDirectory() as name:
        (root := Path(name)).chmod(0o755)
        for folder, owner in ((root / "home", OWNER), (root / "data", SERVICE)):
            folder.mkdir(0o700)
            os.chown(folder, owner, owner)
        rows = (f"AB{number:06X},{card}\n" for number, card in enumerate(DECK, 4096))
        (root / "home/blue.csv").write_text("code,card\n" + "".join(rows))
        yield root


def deck(pi, user, *words):
    program = AS_USER.replace('DATA"', f'{pi}/data"').replace("USER", str(user))
    environment = os.environ | {"XDG_DATA_HOME": str(pi / "home")}
    command = [sys.executable, "-c", program, "deck", *words]
    return subprocess.run(command, cwd=pi / "home", env=environment, capture_output=True, text=True)


def owners(folder):
    return {path.stat().st_uid for path in folder.rglob("*")}


def test_plain_sudo_uses_the_home_folder_and_leaves_each_file_to_its_folder_s_owner(pi):
    for words in ("import blue.csv", "swap blue 2S 3S", "export blue --out copy.csv"):
        assert deck(pi, 0, *words.split()).returncode == 0
    assert deck(pi, SERVICE, "list").stdout == "blue\nprinted labels\n"
    assert deck(pi, 0, "remove", "blue").returncode == 0
    assert (owners(pi / "data"), (pi / "home/copy.csv").stat().st_uid) == ({SERVICE}, OWNER)


@pytest.mark.parametrize("words", ["import blue.csv", "check blue.csv", "export blue --out copy.csv"])
def test_the_service_s_user_is_told_how_to_reach_a_file_at_home(pi, words):
    deck(pi, 0, "import", "blue.csv")
    done = deck(pi, SERVICE, *words.split())
    assert (done.returncode, ADVICE in done.stderr) == (1, True), done.stderr


def test_with_no_sudo_it_says_that_this_is_not_the_table_s_data(pi):
    assert "For the installed table's data, run it with `sudo`." in deck(pi, OWNER, "list").stderr
