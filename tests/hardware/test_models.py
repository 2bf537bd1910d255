import math
import tomllib
from itertools import pairwise

import numpy as np
import pytest
import trimesh

from faro_table.casekeeper.settings import CasekeeperSettings
from faro_table.shoe.camera.settings import CameraSettings
from hardware.export import BUILDS, export
from hardware.openscad import MODELS, ModelError
from tests.hardware.solids import assembly, overlap, print_faults

CAMERA_BOXES = ["camera-box-poker", "camera-box-bridge"]
RFID_SHOES = ["rfid-shoe-poker", "rfid-shoe-bridge"]
SHOES = CAMERA_BOXES + RFID_SHOES


@pytest.mark.parametrize("build", BUILDS)
def test_every_piece_is_watertight_and_prints_on_the_bed_without_supports(build):
    model = assembly(build)
    assert model.printed
    assert {name: faults for name in model.printed if (faults := print_faults(model.mesh(name)))} == {}


def block(size, z=0, x=0):
    return trimesh.creation.box(size).apply_translation((x, 0, z + size[2] / 2))


@pytest.mark.parametrize(
    ("mesh", "fault"),
    [
        (block((9, 9, 9)).submesh([range(11)], append=True, repair=False), "not watertight"),
        (block((9, 9, 9)) + block((9, 9, 9), x=20), "in several parts"),
        (block((221, 9, 9)), "too big for the bed"),
        (block((9, 9, 9), z=1), "not on the bed"),
        (block((9, 9, 9)).union(block((60, 60, 2), z=8)), "needs supports"),
    ],
)
def test_a_piece_that_would_not_print_is_caught(mesh, fault):
    assert print_faults(mesh) == {fault}


@pytest.mark.parametrize("build", BUILDS)
def test_nothing_overlaps_when_assembled(build):
    """Boards, screws, plugs, the card's way out and the camera's view are all among the pieces."""
    assert assembly(build).clashes() == set()


@pytest.mark.parametrize(
    ("build", "change", "pair"),
    [
        ("camera-box-poker", {"slot": 0.25}, ("card-path", "gate")),
        ("camera-box-poker", {"knee": 60}, ("mast", "sight")),
        ("camera-box-poker", {"rail_thickness": 0.5}, ("M3x10", "body")),
        ("rfid-shoe-bridge", {"drop": -0.2}, ("card-path", "runway")),
        ("rfid-shoe-bridge", {"antenna_gap": 35}, ("antenna", "board")),
    ],
)
def test_a_clash_is_caught(build, change, pair):
    assert assembly(build, **change).clashes(*pair) == {pair}


@pytest.mark.parametrize("build", SHOES)
def test_the_box_is_made_for_its_cards(build):
    low, high = assembly(build).bounds("deck")
    assert (high - low)[:2] == pytest.approx((57.2 if "bridge" in build else 63.5, 88.9), abs=0.01)


def stops_the_second_card(box):
    (path,), (gate,) = box.copies("card-path"), box.copies("gate")
    low, high = box.bounds("card-path")
    return overlap(path.translate((0, 0, low[2] - high[2])), gate)


@pytest.mark.parametrize("build", SHOES)
def test_the_gate_stops_the_second_card(build):
    assert stops_the_second_card(assembly(build))


def test_a_slot_set_too_wide_lets_two_cards_out():
    assert not stops_the_second_card(assembly("camera-box-poker", slot=0.7))


@pytest.mark.parametrize("build", SHOES)
def test_the_gate_slides_on_its_screws_from_shut_to_three_cards_wide(build):
    box = assembly(build)
    (gate,) = box.copies("gate")
    fixed = [copy for name in ("M3x10", "body", "rail") for copy in box.copies(name)]

    def free(rise):
        return not any(overlap(gate.translate((0, 0, rise)), piece) for piece in fixed)

    assert free(0.42) and free(-0.6)
    assert not free(0.5) and not free(-2.5)


@pytest.mark.parametrize("build", SHOES)
def test_the_follower_sinks_for_loading_and_rises_to_the_last_card_but_cannot_slide_out(build):
    box = assembly(build)
    (follower,) = box.copies("follower")
    fixed = [copy for name in ("M3x10", "body", "gate", "rail") for copy in box.copies(name)]
    low, high = box.bounds("deck")

    def free(forward, rise):
        return not any(overlap(follower.translate((forward, 0, rise)), piece) for piece in fixed)

    assert all(free(0, rise) for rise in np.linspace(-3.5, high[2] - low[2], 8))
    assert not free(-1, 0)


def in_view_and_in_focus(box):
    """For a Camera Module 3 at its narrowest: the middle 1728 of 2592 sensor rows."""
    picture = CameraSettings()
    low, high = box.bounds("deck")
    distance = box.bounds("camera")[0, 2] - high[2]
    across = 2 * distance * math.tan(math.radians(41 / 2)) * 1728 / 2592
    along = across * picture.width / picture.height
    width, length, _ = high - low
    return distance >= 100 and across >= width + 10 and along >= length + 10


@pytest.mark.parametrize("build", CAMERA_BOXES)
def test_the_camera_sees_the_whole_card(build):
    assert in_view_and_in_focus(assembly(build))


@pytest.mark.parametrize("version", [2, 3])
def test_either_camera_module_fits_the_same_head_with_its_lens_over_the_middle_of_the_card(version):
    box = assembly("camera-box-poker")
    (camera,) = assembly("camera-box-poker", camera_module=version).copies("camera")
    assert not any(
        overlap(camera, copy) for name in ("head", "mast", "M2x6", "light") for copy in box.copies(name)
    )
    front = camera.bounding_box()[2]
    left, near, right, far = camera.slice(front + 0.1).bounds()
    assert (left + right, near + far) == pytest.approx((0, 0), abs=0.1)
    assert right - left == pytest.approx({2: 8.5, 3: 10.8}[version], abs=0.01)


def test_a_module_2_sees_the_whole_card_with_its_whole_sensor():
    low, high = assembly("camera-box-poker").bounds("deck")
    distance = assembly("camera-box-poker", camera_module=2).bounds("camera")[0, 2] - high[2]
    seen = 2 * distance * np.tan(np.radians([48.8, 62.2]) / 2)
    assert all(seen >= (high - low)[:2] + 10)


def test_the_example_config_focuses_on_the_top_card():
    example = tomllib.loads((MODELS.parents[1] / "examples" / "camera-box.toml").read_text(encoding="utf-8"))
    for box in map(assembly, CAMERA_BOXES):
        distance = box.bounds("camera")[0, 2] - box.bounds("deck")[1, 2]
        assert example["camera"]["focus_mm"] == pytest.approx(distance, abs=3)


def test_a_mast_that_ignores_the_sensor_crop_is_caught():
    assert not in_view_and_in_focus(assembly("camera-box-poker", sensor_crop=1))


@pytest.mark.parametrize("build", RFID_SHOES)
def test_the_antenna_is_far_from_the_deck_behind_the_shield_and_close_under_the_card(build):
    shoe = assembly(build)
    deck, shield, antenna, reader = map(shoe.bounds, ("deck", "shield", "antenna", "reader"))
    assert antenna[0, 0] - deck[1, 0] >= 60
    assert deck[1, 0] < shield[0, 0] < antenna[0, 0] - 40
    assert deck[1, 2] - reader[1, 2] < 8


def lamps_lie_like_the_layout(settings):
    leds = assembly("casekeeper").points("led")
    lamps = [leds[position] for position in settings.positions]
    ranks = [lamps[first : first + 4] for first in range(0, 52, 4)]
    far = [lamp for rank in ranks[:7] for lamp in rank]  # ace to seven
    near = [lamp for rank in ranks[:5:-1] for lamp in rank]  # king to seven
    left_to_right = all(a[0] < b[0] for row in (far, near) for a, b in pairwise(row))
    return left_to_right and far[0][1] > far[-1][1] > near[0][1]


def test_the_default_strip_order_lights_the_lamps_of_the_frame():
    assert len(assembly("casekeeper").points("led")) == CasekeeperSettings().length
    assert lamps_lie_like_the_layout(CasekeeperSettings())
    assert not lamps_lie_like_the_layout(CasekeeperSettings(serpentine=False))


def test_each_window_has_one_led_behind_it():
    casekeeper = assembly("casekeeper")
    leds = casekeeper.points("led")
    for window in casekeeper.points("beam"):
        assert sum(math.dist(led[:2], window[:2]) < 3 for led in leds) == 1


def test_files_are_named_for_the_number_to_print(tmp_path):
    export(assembly("camera-box-bridge").model, tmp_path)
    names = {"body-x1", "follower-x1", "gate-x1", "rail-x2", "mast-x1", "head-x1", "base-x1", "cover-x1"}
    assert {path.stem for path in tmp_path.glob("*.stl")} == names


def test_an_unknown_card_size_is_refused():
    with pytest.raises(ModelError, match='cards must be "poker" or "bridge"'):
        assembly("camera-box-poker", cards='"tarot"')
