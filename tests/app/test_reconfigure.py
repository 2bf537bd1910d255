"""Changing one part of a table while it is being served."""

import cv2
import pytest

from faro_table.casekeeper.colours import DARK
from faro_table.devices.factory import Rig
from faro_table.errors import FaroError
from faro_table.sim.camera_scene import SIZE
from faro_table.sim.lamps import SimulatedLamps
from faro_table.sim.readers.reader import SimulatedReader
from tests.filming import photo
from tests.tables import wait_until


@pytest.fixture
def reader():
    with SimulatedReader("line") as reader:
        yield reader


def serial(port):
    return f'[shoe]\ntype = "serial"\nport = "{port}"\n'


def says(served, device, words):
    return wait_until(
        lambda: words in served.table.snapshot.desk["devices"].get(device, {}).get("message", "")
    )


def dealt(served, *cards):
    wait_until(lambda: served.dealer.state()["cards"] == list(cards))


def test_from_a_reader_to_the_camera_and_back(serve, reader, tmp_path):
    film = cv2.VideoWriter(str(tmp_path / "box.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 10, SIZE)
    for picture in [photo("9D")] * 30:
        film.write(picture)
    film.release()
    served = serve(serial(reader.port))

    def deal_by_reader(card):
        says(served, "shoe", "Listening")
        assert served.dealer.get("/api/camera").status_code == 404
        assert 'href="/camera"' not in served.dealer.get("/").text
        served.play("new")
        reader.present(card)
        dealt(served, card)
        served.play("void")

    deal_by_reader("3H")
    served.reconfigure('[shoe]\ntype = "camera"\n[camera]\ntype = "file"\nfile = "box.avi"')
    assert 'href="/camera"' in served.dealer.get("/").text
    served.play("new")
    dealt(served, "9D")
    assert served.dealer.get("/api/camera").status_code == 200
    served.play("void")
    served.reconfigure(serial(reader.port))
    deal_by_reader("QS")


def test_a_port_passes_from_the_old_shoe_to_the_new(serve, reader):
    served = serve(serial(reader.port))
    says(served, "shoe", "Listening")
    faults = set()
    served.table.watch(lambda now: faults.add(now.desk["devices"]["shoe"]["message"]))
    served.reconfigure(serial(reader.port) + "baud = 19200")
    says(served, "shoe", "Listening")
    assert not any("in use" in fault for fault in faults)


def test_the_fault_of_a_shoe_that_is_taken_away_goes_with_it(serve, tmp_path):
    served = serve(serial(tmp_path / "gone"))
    says(served, "shoe", "Plug it in")
    served.reconfigure("")
    assert "shoe" not in served.table.snapshot.desk["devices"]


def test_lamps_and_buttons_come_change_and_go_in_mid_deal(serve):
    strip = SimulatedLamps()
    served = serve(rig=Rig(header=strip.header))
    shoe, pin = served.running.devices.shoe, strip.header.factory().pin
    served.play("new; deal 3H QS 9D")
    served.reconfigure('[casekeeper]\ntype = "apa102"\n[buttons]\nenabled = true')
    assert strip.wait_for(lambda: strip.letters.replace(".", "") == "SWL")
    assert served.dealer.post("/api/setup/walk", json={}).status_code == 200
    says(served, "buttons", "being watched")
    served.reconfigure("[buttons]\nenabled = true\nundo = 17\nnew_deal = 27")
    assert set(strip.leds) == {DARK}
    assert served.dealer.post("/api/setup/walk", json={}).status_code == 409
    says(served, "buttons", "being watched")
    pin(17).drive_low()
    dealt(served, "3H", "QS")
    assert served.running.devices.shoe is shoe


def test_backups_move_and_none_is_lost_on_the_way(served, tmp_path):
    (stick := tmp_path / "stick").mkdir()
    served.play("new; void")
    served.reconfigure('[backup]\nfolder = "stick"')
    wait_until(lambda: list(served.folder.backups.glob("backup-*")))
    served.play("new; void")
    wait_until(lambda: list(stick.glob("backup-0002-*")))


def test_a_new_pin_logs_the_dealer_out(served):
    served.reconfigure('[web]\npin = "7777"')
    assert served.dealer.get("/api/setup").status_code == 401
    assert served.dealer.log_in("7777").get("/api/setup").status_code == 200


def test_settings_that_cannot_be_used_change_nothing(serve, reader):
    served = serve(serial(reader.port))
    before = served.running.devices, served.running.site.config
    with pytest.raises(FaroError, match=r"shoe\.deck"):
        served.reconfigure(serial(reader.port) + 'deck = "blue.csv"\n[buttons]\nenabled = true')
    assert (served.running.devices, served.running.site.config) == before


def test_the_lamps_have_their_frame_before_the_screens_are_woken(serve, monkeypatch):
    order = []
    monkeypatch.setattr("faro_table.web.server.streams.Streams.changed", lambda *_: order.append("screens"))
    monkeypatch.setattr("faro_table.casekeeper.lamps.Lamps.show", lambda *_: order.append("lamps"))
    served = serve(rig=Rig(header=SimulatedLamps().header))
    served.reconfigure('[casekeeper]\ntype = "apa102"')
    says(served, "lamps", "being driven")
    says(served, "backup", "Each deal")
    order.clear()
    served.play("new")
    assert order[:2] == ["lamps", "screens"]
