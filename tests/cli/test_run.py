"""The table as a process."""

import re
import subprocess
from contextlib import closing

import pytest
from click.testing import CliRunner

from faro_table.cli import main
from tests.processes import FARO_TABLE, started
from tests.tables import DEALS, wait_until
from tools.bench.harness import Screens
from tools.bench.kills import kill


def run(data, *arguments):
    return started("run", "--host", "127.0.0.1", "--data", data, *arguments)


def faro_table(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_a_first_run_makes_its_pin_and_a_restart_resumes(tmp_path):
    with run(tmp_path / "data") as table:
        pin = re.search(r"PIN is (\d{6})", table.printed)[1]
        assert "█" in table.printed
        table.caller.log_in(pin).do("new")
        with closing(Screens.watching(table.port, 20)) as screens:
            screens.wait_for(1)
            table.process.terminate()
            assert table.process.wait(30) == 0
    with run(tmp_path / "data") as table:
        assert table.caller.log_in(pin).do("deal", card="3H")["seq"] == 2
        assert "2 rows" in faro_table("verify", "--data", tmp_path / "data").stdout


def test_a_second_table_on_the_same_folder_or_port_is_refused(served, tmp_path):
    for data, port, says in (
        (served.folder.path, 0, "already running"),
        (tmp_path / "b", served.port, "in use"),
    ):
        command = [*FARO_TABLE, "run", "--host", "127.0.0.1", "--data", str(data), "--port", str(port)]
        result = subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)
        assert (result.returncode, says in result.stderr, result.stderr.count("\n")) == (1, True, 1)


def test_kill_9_loses_nothing_and_doubles_nothing(tmp_path):
    tally = kill(tmp_path, times=20)
    assert tally["stored"] + tally["not stored"] == 20
    assert tally["acknowledged"] > 0


def test_the_mock_shoe_deals_a_scripts_cards(serve):
    served = serve(f'[shoe]\ntype = "mock"\nscript = "{DEALS / "foster-1914.faro"}"\npace = 0.01')
    served.dealer.do("new")
    wait_until(lambda: served.stranger.state()["phase"] == "over")
    assert served.stranger.state()["tab"]["Q"] == "SLWL"


@pytest.mark.parametrize("shoe", ["mock", "barcode", "rfid", "camera"])
def test_the_demo_deals_and_bets_by_itself(shoe):
    with started("demo", "--shoe", shoe, "--betting", "entered", "--seed", 1) as demo:
        wait_until(lambda: demo.caller.state()["turn"], 90)
        state = demo.caller.state()
        assert state["cards"][:3] == ["6D", "8S", "AC"]
        assert any(player["staked"] for player in state["players"])
        assert demo.caller.send_command("void").status_code == 401
        demo.caller.log_in(re.search(r"PIN is (\d+)", demo.printed)[1])
        assert demo.caller.get("/api/setup").json()["notices"] == []
        assert "To try it, deal a card" in demo.caller.get("/settings/shoe").text


@pytest.fixture
def damaged(served):
    """A data folder with a good backup, and a journal that is no longer one."""
    served.play("buyin Ann 100")
    assert faro_table("backup", "--data", served.folder.path).exit_code == 0
    served.stop()
    served.folder.journal.write_bytes(b"x" * 8192)
    return served.folder


def test_at_a_terminal_a_damaged_journal_is_kept_and_a_backup_offered(damaged):
    command = [*FARO_TABLE, "run", "--host", "127.0.0.1", "--port", "0", "--data", str(damaged.path)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)
    assert (result.returncode, damaged.journal.read_bytes()) == (1, b"x" * 8192)
    assert "is kept in" in faro_table(*result.stderr.split("faro-table ")[-1].split()).stdout
    assert "100 bought" in faro_table("verify", "--data", damaged.path).stdout
