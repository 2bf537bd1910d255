import json

import cv2
import pytest
from click.testing import CliRunner

from faro_table.cli import main
from tests.vision.snapshots import face, on_baize


@pytest.fixture(autouse=True)
def _pictures(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cv2.imwrite("ten.jpg", on_baize(face("10H")))
    cv2.imwrite("two.png", on_baize(face("KH"), face("5S")))
    cv2.imwrite("baize.jpg", on_baize())


def run(*words):
    return CliRunner().invoke(main, words, catch_exceptions=False)


def test_json_is_a_line_for_each_picture_named_as_it_was_given():
    result = run("recognize", "./ten.jpg", "baize.jpg", "--json")
    ten, baize = map(json.loads, result.stdout.splitlines())
    assert result.exit_code == 0
    assert list(ten) == list(baize) == ["file", "card", "rank", "confidence", "ms"]
    assert (ten["file"], ten["card"], baize["card"]) == ("./ten.jpg", "10H", None)
    assert (ten["rank"], baize["rank"]) == ("10", None)
    assert baize["confidence"] < 0.5 < ten["confidence"] <= 1 and ten["ms"] > 0


def test_words_name_the_card_or_say_why_not():
    ten, two, baize = run("recognize", "ten.jpg", "two.png", "baize.jpg").stdout.splitlines()
    assert ten.startswith("ten.jpg: 10H (ten of hearts), confidence ")
    assert two == "two.png: no answer (more than one card is in view)"
    assert baize == "baize.jpg: no answer"


def test_a_letter_that_the_named_deck_lacks_gets_no_answer():
    cv2.imwrite("queen.png", on_baize(face("QS")))
    queen, ten = run("recognize", "queen.png", "ten.jpg", "--indices", "nl").stdout.splitlines()
    assert "no answer" in queen and "--indices" in queen and "10H" in ten
    assert run("recognize", "ten.jpg", "--indices", "xx").exit_code == 2


def test_bad_files_are_each_reported_and_the_rest_are_still_read(tmp_path):
    (tmp_path / "cut.jpg").write_bytes((tmp_path / "ten.jpg").read_bytes()[:4000])
    (tmp_path / "empty.jpg").touch()
    (tmp_path / "notes.jpg").write_text("not a picture")
    bad = ["cut.jpg", "empty.jpg", "notes.jpg", "gone.jpg"]
    result = run("recognize", *bad, "ten.jpg", "--json")
    assert result.exit_code == 1
    assert json.loads(result.stdout)["card"] == "10H"
    assert all(name in line for name, line in zip(bad, result.stderr.splitlines(), strict=True))


def test_a_taught_deck_is_used(tmp_path):
    rows = ["file,rank,suit"]
    for rank, suit in ("2S", "5H", "8C"):
        plain = face(rank + suit)
        for index in plain.corners:
            for point in index.rank_ink.tolist() + index.pip_ink.tolist():
                cv2.circle(
                    plain.picture, (int(point.real), int(point.imag)), 4, plain.picture[0, 0].tolist(), -1
                )
        cv2.imwrite(f"{rank}.png", on_baize(plain))
        rows.append(f"{rank}.png,{rank},{suit}")
    (tmp_path / "labels.csv").write_text("\n".join(rows))
    assert run("deck", "teach", "--photos", "labels.csv", "--out", "period.deck").exit_code == 0
    assert "no answer" in run("recognize", "5.png").stdout
    assert "5H" in run("recognize", "5.png", "--deck", "period.deck").stdout


def test_a_missing_deck_is_refused_and_no_picture_is_a_wrong_call():
    refused = run("recognize", "ten.jpg", "--deck", "gone.deck")
    assert (refused.exit_code, refused.stdout) == (1, "") and "gone.deck" in refused.stderr
    assert run("recognize").exit_code == 2
