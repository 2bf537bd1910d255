import cv2
from click.testing import CliRunner

from faro_table.game.cards import Card
from tests.vision.snapshots import face, on_baize
from tools.bench.recognition import main, outcome


def bench(folder, rows, *options):
    cv2.imwrite(str(folder / "five.jpg"), on_baize(face("5S")))
    cv2.imwrite(str(folder / "baize.jpg"), on_baize())
    (folder / "labels.csv").write_text("\n".join(["file,rank,suit,kind", *rows]))
    result = CliRunner().invoke(main, [str(folder), *options], catch_exceptions=False)
    return result.exit_code, [
        [int(n) for n in line.split()[-7:-2]] for line in result.stdout.splitlines()[1:]
    ]


def test_each_outcome_is_counted_and_a_wrong_answer_fails_the_run(tmp_path):
    right = ["five.jpg,5,S,card", "five.jpg,5,,card"]
    wrong = ["five.jpg,5,C,card", "five.jpg,6,,card", "five.jpg,,,none"]
    rows = [*right, *wrong, "baize.jpg,5,S,card", "baize.jpg,,,none"]
    assert bench(tmp_path, rows, "--sheets", str(tmp_path / "sheets")) == (1, [[2, 0, 3, 1, 1]])
    (sheet,) = (tmp_path / "sheets").iterdir()
    assert cv2.imread(str(sheet)).any()


def test_every_copy_and_the_fixed_rig_get_a_row(tmp_path):
    assert bench(tmp_path, ["five.jpg,5,S,card"], "--copies", "--rig") == (
        0,
        [[1, 0, 0, 0, 0]] * 9 + [[0, 0, 0, 1, 0]],
    )


def test_a_rank_alone_is_counted_apart_unless_the_label_has_no_suit():
    answers = [outcome(Card.parse(truth), Card.parse("5")) for truth in ("5S", "5", "6S")]
    assert answers == ["rank only", "right", "wrong"]


def test_pairs_of_different_cards_get_a_row(tmp_path):
    cv2.imwrite(str(tmp_path / "nine.jpg"), on_baize(face("9D")))
    rows = ["five.jpg,5,S,card", "nine.jpg,9,D,card"]
    assert bench(tmp_path, rows, "--pairs", "2") == (0, [[2, 0, 0, 0, 0], [0, 0, 0, 0, 2]])
