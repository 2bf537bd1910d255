"""The chip camera in a running table, with its twin and the real reader."""

import shutil
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest

from faro_table import config
from faro_table.chip_camera import pictures
from faro_table.chip_camera.calibration import reader_for
from faro_table.chip_camera.device import IN_USE, ChipCamera
from faro_table.chip_camera.reader import ChipReader
from faro_table.chip_camera.settings import CHIP_CAMERA, ChipCameraSettings
from faro_table.chip_camera.setup import NOT_SET_UP, Colour, setup_file
from faro_table.chip_camera.tracker import KNOCKED
from faro_table.devices.contract import Witness
from faro_table.devices.factory import Rig
from faro_table.errors import Malformed
from faro_table.game.spots import parse_spot
from faro_table.journal import portable
from faro_table.shoe.camera import feeds, webcams
from faro_table.sim.chip_camera import SimulatedCloth
from faro_table.sim.chip_scene import Pile, middle_of
from faro_table.vision.pictures import decode_picture
from tests.shoe.camera.test_devices import Webcams
from tests.tables import wait_until
from tools.simulation.chip_camera import play_filmed_evening

FIXTURE = Path(__file__).parents[1] / "fixtures/chip-camera-format-1.json"
ON = '[chip_camera]\ntype = "usb"'

pytestmark = pytest.mark.slow


def pile(spot, chips=2, colour="red"):
    return Pile(*middle_of(parse_spot(spot)), colour, chips)


@pytest.fixture
def cloth(tmp_path):
    cloth = SimulatedCloth()
    cloth.set_up(tmp_path / "data", [Colour(name="red", value=5, player="Annie")])
    return cloth


def seen(served):
    return served.stranger.get("/api/state?chip_camera=true").json().get("chip_camera")


def sees(served, count):
    return wait_until(lambda: (now := seen(served)) and now["fresh"] and len(now["stacks"]) == count)


def health(served):
    return served.table.snapshot.desk["devices"].get(CHIP_CAMERA, {})


def test_a_filmed_evening_shows_no_wrong_amount_and_tells_of_each_trouble():
    counts, violation = play_filmed_evening(1, turns=5)
    assert violation is None
    assert counts["turns advised"] == 4  # In the other, a hand was in the way.
    assert counts["marked with an amount"] >= 0.5 * counts["stacks decided in those"]
    assert counts["late changes told"] == counts["late changes"] == 2
    assert counts["forgotten stacks told"] == counts["stacks forgotten"] == 1
    assert counts["false alarms"] == counts["decided but not marked"] == 0


def test_it_reads_only_a_cloth_that_has_changed_and_is_still(tmp_path, cloth, table, monkeypatch):
    camera = ChipCamera(
        ChipCameraSettings(type="usb"), tmp_path / "data", table.show_chips, None, cloth.source
    )
    readings, read, frames = [], ChipReader.read, iter(range(100))
    monkeypatch.setattr(ChipReader, "read", lambda *given: readings.append(1) or read(*given))

    def film(*pictures):
        for picture in pictures:
            camera.take(picture, 0.2 * next(frames), table)
        return len(readings)

    empty = cloth.picture()
    assert film(*[empty] * 4) == 1
    assert film(np.uint8(empty * 0.85), empty, cloth.scene.picture([Pile(420, -90, "red", 9)])) == 1
    assert film(*(cloth.scene.picture([], [(x, 200)]) for x in (100, 200, 300, 400))) == 1
    assert film(*[cloth.scene.picture([pile("9")])] * 6) == 2
    assert film(*[cloth.scene.picture([pile("9", 3)])] * 6) == 3


def test_a_turn_s_picture_is_the_dealer_s_alone_and_goes_with_the_event(serve, cloth):
    served = serve(ON, rig=Rig(chip_camera=cloth.source))
    cloth.lay([pile("9"), Pile(420, -90, "blue", 9)])
    served.play("new; deal 2")
    sees(served, 1)
    served.play("deal Q 9")
    wait_until(lambda: seen(served)["decides"])
    assert served.table.snapshot.public.seq == 4

    (kept,) = served.dealer.get("/api/history").json()["cloth_pictures"]
    assert (kept["turn"], kept["words"]) == (1, "When the loser showed")
    picture = decode_picture(served.dealer.get(address := f"/chip-camera/pictures/{kept['name']}").content)
    assert picture.shape[1] == 1280 and picture.shape[0] < 720 and picture[0, 0].max() < 10
    for private in (address, "/chip-camera/live.jpg", "/chip-camera/empty.jpg", "/webcams/0.jpg"):
        assert served.stranger.get(private).status_code == 401
    assert ".jpg" not in served.stranger.get("/api/state?chip_camera=true").text

    served.play("void")
    (backup := served.folder.path.with_name("backup")).write_bytes(served.dealer.get("/api/backup").content)
    assert (
        dict(portable.files_of(backup))["chip-camera.json"]
        == setup_file(served.folder.path).path.read_bytes()
    )
    file = served.dealer.get("/api/put-away").content
    served.dealer.post("/api/put-away?id=next&name=Next", content=file).raise_for_status()
    wait_until(lambda: served.running.site.restarts.due)
    served.finish_restart()
    assert not (served.folder.path / pictures.FOLDER).exists()
    assert setup_file(served.folder.path).load().colours == (Colour(name="red", value=5),)


def test_a_knocked_or_unplugged_camera_leaves_the_plain_map_and_says_why(serve, cloth, monkeypatch):
    monkeypatch.setattr(ChipCamera, "retry_seconds", 0.05)
    served, aimed = serve(ON, rig=Rig(chip_camera=cloth.source)), cloth.scene
    cloth.lay([pile("9")])
    served.play("new; deal 2")
    sees(served, 1)
    cloth.scene = replace(aimed, aim=(530, 210))
    wait_until(lambda: health(served) == {"ok": False, "message": KNOCKED})
    assert seen(served) is None
    cloth.scene = aimed
    sees(served, 1)

    served.play("deal Q")
    cloth.unplugged = True
    wait_until(lambda: not health(served)["ok"])
    served.play("deal 9")
    assert seen(served) is None and served.stranger.state()["cloth"]["due"]
    cloth.unplugged = False
    sees(served, 1)
    assert not seen(served)["decides"]

    served.reconfigure("")
    assert seen(served) is None and not health(served)


def test_a_webcam_is_chosen_by_its_picture_and_the_shoe_keeps_its_own(serve, tmp_path, monkeypatch):
    (dev := tmp_path / "dev").mkdir()
    plugged = Webcams(dev)
    plugged.plug("Box", 0, 1)
    plugged.plug("Mast", 2, 2)
    for module in (feeds, webcams):
        monkeypatch.setattr(module, "DEV", dev)
    monkeypatch.setattr(cv2, "VideoCapture", plugged.capture)
    monkeypatch.setattr(webcams, "EXPOSING_SECONDS", 0)
    monkeypatch.setenv("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", "1")
    served = serve(f'[shoe]\ntype = "camera"\n{ON}\ndevice = "{dev}/v4l/by-id/usb-Box-video-index0"')
    wait_until(lambda: health(served) == {"ok": False, "message": IN_USE})

    listed = served.dealer.get("/api/webcams").json()["webcams"]
    assert [webcam["used_by"] for webcam in listed] == ["camera", "chip_camera", None]
    assert "Mast" in listed[2]["device"] and served.dealer.get("/webcams/2.jpg").status_code == 200
    wait_until(
        lambda: served.dealer.get("/webcams/0.jpg").status_code == 200 and "video2" not in plugged.busy
    )
    served.dealer.post("/api/settings", json={"chip_camera": {"device": 2}}).raise_for_status()
    wait_until(lambda: health(served)["message"] == NOT_SET_UP)
    assert sorted(plugged.opened) == ["video0", "video2", "video2"]


def test_a_video_serves_as_the_camera_and_plays_again_at_its_end(tmp_path, table):
    video = cv2.VideoWriter(str(tmp_path / "cloth.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 10, (64, 36))
    video.write(np.zeros((36, 64, 3), np.uint8))
    video.release()
    shown, settings = [], ChipCameraSettings(type="file", file=tmp_path / "cloth.avi")
    camera = ChipCamera(settings, tmp_path, table.show_chips)
    with (witness := Witness()).watching(camera):
        witness.health = lambda device, ok, message: shown.append(message)
        wait_until(lambda: len(shown) >= 2)
    assert set(shown) == {NOT_SET_UP}


@pytest.mark.parametrize(
    ("colours", "words"),
    [
        ([], "colours"),
        ([{"name": "red"}] * 2, "names a colour twice"),
        ([{"name": "mauve"}], "one of red, blue"),
        ([{"name": "red", "value": 0}], "the least is 1"),
        ([{"name": "red", "player": "x" * 41}], "40"),
    ],
)
def test_bad_colours_are_refused_with_the_reason(served, colours, words):
    answer = served.dealer.post("/api/chip-camera/colours", json={"colours": colours})
    assert answer.status_code == 400 and words in answer.json()["error"]["message"]


def test_a_file_needs_its_type(tmp_path):
    with pytest.raises(Malformed, match="go together"):
        config.parse('[chip_camera]\nfile = "cloth.avi"', tmp_path / "table.toml")


def test_a_set_up_in_format_1_still_opens(tmp_path):
    shutil.copy(FIXTURE, setup_file(tmp_path).path)
    setup = setup_file(tmp_path).load()
    assert setup.colours == (Colour(name="red", value=5), Colour(name="blue", player="Ann"))
    stacks = reader_for(setup).read(decode_picture(setup.sample)).stacks
    assert {(str(stack.spot), stack.colour) for stack in stacks} == {
        ("A", "red"),
        ("2", "blue"),
        ("K", "red"),
    }
