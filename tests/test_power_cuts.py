"""A short run of `make bench ARGS=power`, and proof that it can fail."""

from pathlib import PurePath
from random import Random

import pytest

from tests import needs
from tools.bench.power.cuts import Recording, is_log
from tools.bench.power.disk import Disk
from tools.bench.power.trace import Create, Rename, Sync, Write


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    needs.tool("strace", "strace")
    return Recording(tmp_path_factory.mktemp("power"), deals=1)


def test_the_table_starts_after_each_cut_with_all_that_it_acknowledged(recording):
    assert list(recording.cut(20)) == [None] * 20


def test_with_the_log_never_synced_the_cuts_lose_rows(recording):
    faults = filter(None, recording.cut(20, skip_sync=is_log))
    assert any("had acknowledged" in fault or "did not start" in fault for fault in faults)


def test_the_disk_keeps_what_is_synced_and_may_drop_or_tear_the_rest():
    draft, name, text = PurePath("draft"), PurePath("name"), b"x" * 2000
    disk = Disk()

    def outcomes():
        return {disk.files(Random(seed)).get(name) for seed in range(200)}

    for at, operation in enumerate([Create(draft), Write(draft, 0, text), Rename(draft, name)]):
        disk.do(at, operation)
    assert outcomes() > {None, b"", text}
    disk.do(5, Sync(name, began=4))
    assert outcomes() == {None, text}
    disk.do(7, Sync(PurePath(), began=6))
    assert outcomes() == {text}
