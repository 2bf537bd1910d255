import os

import pytest

from faro_table.errors import Malformed
from faro_table.files import decode, read_table, write_atomically


@pytest.mark.parametrize(
    "saved",
    [
        "code,card\né1,AS\n".encode(),
        "\ufeffCode;CARD\r\n\r\n;\r\n é1 ;AS\r\n".encode(),
        "My deck\ncard\tcode\nAS\té1\ncard\tcode".encode("utf-16"),
        'sep=,\r"code", "card"\r"é1", "AS"'.encode("cp1252"),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(saved):
    rows = read_table(decode(saved, "deck"), "deck", ["code", "card"])
    assert [row.cells for row in rows] == [{"code": "é1", "card": "AS"}]


@pytest.mark.parametrize(
    ("saved", "says"), [(b"a,b\n1,2", "no header row"), (b"PK\3\4\0\0", "not a text file")]
)
def test_what_is_no_table_is_refused(saved, says):
    with pytest.raises(Malformed, match=says):
        read_table(decode(saved, "deck"), "deck", ["code", "card"])


def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path):
    write_atomically(tmp_path / "file", b"old")
    with pytest.raises(TypeError):
        write_atomically(tmp_path / "file", "not bytes")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_what_root_writes_in_a_users_folder_is_that_users(tmp_path):
    owner = os.geteuid() or 4321
    os.chown(tmp_path, owner, -1)
    write_atomically(tmp_path / "decks" / "blue.csv", b"")
    assert [path.stat().st_uid for path in tmp_path.rglob("*")] == [owner, owner]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize(
    "text", ["buyin Zoë 100\n", "buyin O’Neil 5\n", "new\n" * 60_000 + "buyin Søren 1\n"], ids=len
)
def test_a_name_survives_however_short_or_long_the_file(text, encoding):
    assert decode(text.encode(encoding), "script") == text
