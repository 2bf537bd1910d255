import pytest

from faro_table.errors import Malformed
from faro_table.vision.pictures import read_labels

CLEAN = "file,rank,suit,kind\na.jpg,10,H,card\nmore/b.jpg,Q,,corner\nc.jpg,,,none\n"


def labels(tmp_path, text, encoding="utf-8"):
    (tmp_path / "labels.csv").write_bytes(text.encode(encoding))
    return [(each.path, each.card and str(each.card)) for each in read_labels(tmp_path / "labels.csv")]


def test_files_are_beside_the_list_and_a_suit_or_a_card_may_be_missing(tmp_path):
    expected = [(tmp_path / "a.jpg", "10H"), (tmp_path / "more/b.jpg", "Q"), (tmp_path / "c.jpg", None)]
    assert labels(tmp_path, CLEAN) == expected


def test_a_list_from_a_spreadsheet_reads_the_same(tmp_path):
    saved = "My deck\r\nSuit;Rank;File\r\nhearts;t;a.jpg\r\n;;\r\n;q;more\\b.jpg\r\n;;c.jpg\r\n"
    assert labels(tmp_path, saved, "utf-16") == labels(tmp_path, CLEAN)


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (CLEAN + "d.jpg,11,H,card", 'row 5: "11H" is not a card'),
        (CLEAN + "d.jpg,,,card", 'row 5: "" is not a card'),
        (CLEAN + ",A,S,card", "row 5: no file is named"),
        ("file,rank,suit\n", "lists no pictures"),
        ("a.jpg,A,S\n", "no header row"),
    ],
)
def test_a_bad_list_is_refused_with_its_row(tmp_path, text, told):
    with pytest.raises(Malformed, match=told):
        labels(tmp_path, text)
