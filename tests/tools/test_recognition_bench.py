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
        [int(n) for n in line.split()[-7:-2]]
        for line in result.stdout.splitlines()[1:]
        if "of the time" not in line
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


def test_another_tree_reads_the_same_pictures_with_its_own_code(tmp_path):
    blind = tmp_path / "blind/faro_table/vision"
    blind.mkdir(parents=True)
    (blind.parent / "__init__.py").touch()
    (blind / "recognizer.py").write_text(
        "class Recognizer:\n    card, where = None, ()\n    def read(self, *_): return self"
    )
    ours, theirs = [1, 0, 0, 0, 0], [0, 0, 0, 1, 0]
    rows = bench(tmp_path, ["five.jpg,5,S,card"], "--beside", str(tmp_path / "blind"))
    assert rows == (0, [ours, theirs, ours, theirs, ours])
