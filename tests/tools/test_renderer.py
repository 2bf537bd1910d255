from dataclasses import replace

import numpy as np

from faro_table.vision.network import LETTERS, MIRROR_WRITING, MOVE_UNIT, WINDOWS
from faro_table.vision.places import Pyramid
from tests.vision.snapshots import BAIZE, face, kit
from tools.train import art
from tools.train.dice import Dice
from tools.train.examples import NOTHING, Example, batch, close_ups, decoys
from tools.train.scenes import Pose, Scene
from tools.train.textures import flat


def rendered(seed):
    drawn, dice = replace(kit(), drawn=True), Dice(seed)
    examples = [*close_ups(drawn, dice, 60), *decoys(drawn, dice, 4, None, None)]
    return batch(examples, "reader", 0.1, dice)


def test_a_seed_fixes_every_picture():
    first, again, other = rendered("a"), rendered("a"), rendered("b")
    assert all(map(np.array_equal, first, again))
    assert not np.array_equal(first.crops[:20], other.crops[:20])
    assert NOTHING in first.letters and len(set(first.letters)) > 10


def test_validation_shares_no_font_with_training():
    assert not set(art.TRAINING_FONTS) & set(art.VALIDATION_FONTS)


def test_the_truth_follows_the_ink_and_knows_when_it_is_covered():
    scene = Scene(flat(BAIZE, 400, 400), Dice(""))
    scene.lay(face("AD"), Pose(0.5 + 0.6j, 0.1).putting(125 + 175j, 200 + 200j))
    truth = scene.truths()[0]
    pip = truth.rank + truth.step
    _, green, red = scene.picture[round(pip.imag), round(pip.real)]
    assert truth.legible and red > 1.5 * green
    scene.obstruct(truth.rank + truth.step / 2, -truth.step / abs(truth.step), 2 * abs(truth.step))
    assert scene.truths()[0].illegible


def test_a_move_leads_from_a_misplaced_crop_back_to_the_index():
    picture = np.zeros((100, 100, 3), np.uint8)
    picture[49:52, 49:52] = 255
    window = WINDOWS["reader"]
    lesson = batch([Example(Pyramid(picture), 50 + 50j, 15 - 14j, 1, 0)] * 20, "reader", 0.1, Dice(""))
    assert {LETTERS[n] for n in lesson.letters} == {"2", MIRROR_WRITING}
    for crop, (down, left, *_) in zip(lesson.crops, lesson.moves * MOVE_UNIT, strict=True):
        dot = np.argwhere(crop[-1] > crop[-1].max() / 2).mean(axis=0)
        expected = np.array([23.5, 19.5]) + np.array([down - 0.45, -left * window.stretch]) * window.step
        assert np.abs(dot - expected).max() < 1
