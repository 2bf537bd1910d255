import json
from functools import cache

import cv2
import pytest
from click.testing import CliRunner
from PIL import Image

from faro_table.cli import main
from faro_table.game.spots import parse_spot
from faro_table.sim.chip_scene import ChipScene, Pile, middle_of, sample

SCENE = ChipScene(elevation=45, turn=175)
BETS = [("9-10", "red", 3, False), ("high", "blue", 1, True), ("6-7-8", "white", 5, False)]
PILES = [Pile(*middle_of(parse_spot(spot)), *rest) for spot, *rest in BETS]
RACK = Pile(500, -45, "blue", 6)
SET_UP = "--empty empty.jpg --sample chips.jpg --colours red,blue,white"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("chips")
    play = SCENE.picture([*PILES, RACK])
    x, y = middle_of(parse_spot("3"))
    pictures = {
        "empty.jpg": SCENE.picture(),
        "chips.jpg": SCENE.picture(sample(["red", "blue", "white"])),
        "play.jpg": play,
        "hand.jpg": SCENE.picture(PILES, hands=[(200, 150)]),
        "border.jpg": SCENE.picture([Pile(x + 28, y, "red", 2)]),
        "knocked.jpg": ChipScene(elevation=45, turn=175, aim=(430, 205)).picture(PILES),
        "moved.jpg": ChipScene(elevation=45, turn=160).picture(PILES),
        "large.png": cv2.resize(play, (2560, 1440), interpolation=cv2.INTER_CUBIC),
        "grey.png": cv2.cvtColor(play, cv2.COLOR_BGR2GRAY),
        "cropped.jpg": play[:, :1500],
    }
    for name, picture in pictures.items():
        cv2.imwrite(str(folder / name), picture)
    (exif := Image.Exif())[0x0112] = 6  # A phone stores the picture on its side, and says so.
    Image.fromarray(play[..., ::-1]).rotate(90, expand=True).save(folder / "phone.jpg", exif=exif, quality=95)
    return folder


@pytest.fixture(autouse=True)
def _in_folder(folder, monkeypatch):
    monkeypatch.chdir(folder)


def run(words):
    return CliRunner().invoke(main, ["chips", *words.split()], catch_exceptions=False)


@cache
def lines(words):
    return {line["file"]: line for line in map(json.loads, run(f"--json {words}").stdout.splitlines())}


def read(name):
    return lines(f"{SET_UP} play.jpg hand.jpg knocked.jpg moved.jpg large.png grey.png phone.jpg")[name]


def bets(line):
    return {(stack["spot"], stack["colour"], stack["chips"], stack["copper"]) for stack in line["stacks"]}


def test_the_pictures_on_court_cards_are_not_taken_for_chips_on_the_empty_layout():
    cv2.imwrite("courts.png", ChipScene(elevation=53.2, turn=-3.72).picture())
    assert json.loads(run("--json --empty courts.png courts.png").stdout)["stacks"] == []


def test_json_lists_the_bets_and_leaves_out_a_rack():
    line = read("play.jpg")
    assert list(line) == ["file", "clear", "ms", "stacks"]
    assert line["clear"] is True and bets(line) == set(BETS)
    [red] = [stack for stack in line["stacks"] if stack["colour"] == "red"]
    assert list(red) == ["spot", "colour", "chips", "copper", "x", "y"]
    assert (red["x"], red["y"]) == pytest.approx(SCENE.pose.pixel((PILES[0].x, PILES[0].y), 10), abs=4)


def test_a_hand_or_a_moved_camera_is_not_clear():
    assert read("hand.jpg")["clear"] is False
    assert (read("moved.jpg")["clear"], read("moved.jpg")["stacks"]) == (False, [])


@pytest.mark.parametrize("name", ["knocked.jpg", "large.png", "phone.jpg"])
def test_a_small_knock_or_another_way_of_saving_changes_no_bet(name):
    assert read(name)["clear"] and bets(read(name)) == set(BETS)


def test_pixels_are_those_of_the_picture_that_was_given():
    small, large = (
        sorted(stack["x"] for stack in read(name)["stacks"]) for name in ("play.jpg", "large.png")
    )
    assert large == pytest.approx([x * 4 / 3 for x in small], abs=3)


def test_a_grey_picture_names_no_colour():
    assert {stack["colour"] for stack in read("grey.png")["stacks"]} == {None}


@pytest.mark.parametrize(
    "options", ["", "--colours Red,blue,white", "--sample chips.jpg --colours red,blue,white"]
)
def test_with_no_empty_layout_every_stack_is_listed_with_no_spot(options):
    stacks = lines(f"{options} play.jpg")["play.jpg"]["stacks"]
    assert sorted(stack["colour"] for stack in stacks) == ["blue", "blue", "red", "white"]
    assert {stack["spot"] for stack in stacks} == {None}


def test_with_no_sample_colours_go_by_their_plain_names():
    line = lines("--empty empty.jpg play.jpg")["play.jpg"]
    assert {bet[:2] for bet in bets(line)} == {bet[:2] for bet in BETS}


def test_words_say_what_is_seen_and_a_bad_picture_does_not_stop_the_others():
    result = run(f"{SET_UP} missing.jpg cropped.jpg play.jpg border.jpg moved.jpg")
    assert result.exit_code == 1
    assert "Cannot read missing.jpg" in result.stderr
    assert "cropped.jpg: A picture of 1500x1080 pixels has another shape" in result.stderr
    assert set(result.stdout.splitlines()) == {
        "play.jpg: 3 stacks",
        "  3 red chips on 9-10",
        "  1 blue chip on high, coppered",
        "  5 white chips on 6-7-8",
        "border.jpg: 1 stack",
        "  2 red chips perhaps on 3 or 3-4",
        "moved.jpg: the layout is hidden, or the camera has moved since it saw the empty layout",
    }


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ("--sample chips.jpg", "The sample's colours are not named."),
        ("--colours red,gray", 'The colour "gray" needs a sample. Did you mean "grey"?'),
        ("--colours red,blue,red", 'The colour "red" is named twice.'),
        ("--colours red,,blue", '"" cannot name a colour.'),
        ("--colours " + ",".join("abcdefghijklm"), "There are 13 colours. Use at most 12."),
        ("--empty empty.jpg --sample moved.jpg --colours red", "The camera has moved"),
        ("--empty play.jpg", "The empty layout has chips on it."),
    ],
)
def test_a_wrong_set_up_is_refused_with_its_cause(options, error):
    result = run(f"{options} play.jpg")
    assert (result.exit_code, result.stdout) == (1, "")
    assert error in result.stderr
