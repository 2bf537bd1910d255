"""The manual's recipes for a new shoe and a new lamp driver, run as they are printed."""

import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from faro_table import config
from faro_table.casekeeper import colours, lamps
from faro_table.cli import main
from faro_table.cli.rig import Rig
from faro_table.decks import deck_file
from faro_table.devices import registry
from faro_table.errors import Malformed
from faro_table.game.cards import Card
from faro_table.shoe.source import Read
from faro_table.sim.readers.shoe import tagged_deck
from tests.tables import wait_until

MANUAL = (Path(__file__).parents[2] / "docs" / "developer" / "devices.md").read_text()
SHOE, SHOE_LINE, DRIVER, DRIVER_LINE, SIMULATED_READER = re.findall(r"```python\n(.*?)```", MANUAL, re.S)


@pytest.fixture
def added(tmp_path, monkeypatch):
    """Each file is saved where it can be imported, and each line is added to its registry."""
    (tmp_path / "folder_shoe.py").write_text(SHOE)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path)
    driver = {}
    exec(DRIVER, driver)
    for entries, line, names in (
        (registry.SHOES, SHOE_LINE.replace("faro_table.devices.", ""), vars(registry)),
        (lamps.KINDS, DRIVER_LINE, vars(colours) | driver),
    ):
        monkeypatch.setitem(entries, *eval(f"{{{line}}}", dict(names)).popitem())


def test_a_new_shoe_deals_and_a_new_driver_lights(added, serve, tmp_path):
    served = serve('[shoe]\ntype = "Folder"\n[casekeeper]\ntype = "text"')
    served.dealer.do("new")
    for card in ("AH", "AS", "2D"):
        (file := served.folder.path / f"{card}.card").touch()
        wait_until(lambda file=file: not file.exists())
    assert served.dealer.state()["cards"] == ["AH", "AS", "2D"]
    wait_until(lambda: (lit := tmp_path / "lamps.txt").exists() and lit.read_text().startswith("**..*..."))
    for page in ("/", "/setup", "/decks"):
        assert served.dealer.get(page).status_code == 200


def test_doctor_checks_them_and_a_misspelling_is_offered_them(added, tmp_path):
    (tmp_path / "table.toml").write_text('[shoe]\ntype = "folder"\n[casekeeper]\ntype = "text"')
    said = CliRunner().invoke(main, ["doctor", "--config", "table.toml", "--data", "data"]).output
    assert re.search(r"ok +Shoe +Watching.*ok +Lamps", said, re.S), said
    with pytest.raises(Malformed, match=r'shoe\.type "foldr" is not known\. Did you mean "folder"'):
        config.parse('[shoe]\ntype = "foldr"', tmp_path / "table.toml")


def test_a_shoe_written_for_the_first_release_still_deals(serve):
    class Released:
        begun = False

        def run(self, lookout, stop):
            wait_until(lambda: self.begun)
            lookout.see(Read(Card.parse("3H")))

        def new_deal(self):
            self.begun = True

    served = serve(rig=Rig(Released()))
    served.dealer.do("new")
    wait_until(lambda: served.dealer.state()["cards"] == ["3H"])


def test_the_deck_commands_use_a_new_kind_of_reader(tmp_path, monkeypatch):
    kind = registry.ShoeKind("faro_table.devices.makers:reader", reads_codes=True)
    monkeypatch.setitem(registry.SHOES, "wand", kind)
    monkeypatch.chdir(tmp_path)
    deck_file.write(tmp_path / "blue.csv", tagged_deck((5,)))
    Path("table.toml").write_text(f'[shoe]\ntype = "wand"\ndeck = "blue.csv"\nport = "{tmp_path}/unplugged"')

    def deck(*words):
        return CliRunner().invoke(main, ["deck", *words, "--config", "table.toml", "--data", "data"]).output

    assert deck("list") == "blue.csv\n"
    assert "unplugged" in deck("enrol", "red")


def test_the_simulated_reader_gives_a_port_and_takes_each_request(capsys):
    exec(SIMULATED_READER, {})
    assert capsys.readouterr().out.startswith("/")
