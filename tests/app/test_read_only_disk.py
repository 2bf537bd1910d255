"""A table that starts on a read-only disk carries on by itself when the disk can be written."""

import os
import shutil

import pytest

from tests import needs
from tests.processes import FARO_TABLE
from tests.served import Served
from tests.tables import wait_until


def set_writable(folder, writable):
    for path in (folder, *folder.rglob("*")):
        path.chmod((0o500 if path.is_dir() else 0o400) | (0o200 if writable else 0))


@pytest.mark.parametrize("killed", [False, True])
def test_it_takes_orders_again_with_no_restart(service, tmp_path, killed):
    with Served(tmp_path / "before") as served:
        served.play("buyin Ann 100")
        if not killed:
            served.stop()
        shutil.copytree(served.folder.path, service.folder.path)
    set_writable(service.folder.path, False)
    obeying_modes = [needs.tool("setpriv", "util-linux"), "--bounding-set=-dac_override"]
    dealer = service.start([*(obeying_modes if os.geteuid() == 0 else []), *FARO_TABLE]).dealer.log_in()
    assert (dealer.state()["seq"], dealer.send_command("new").status_code) == (1, 409)
    set_writable(service.folder.path, True)
    wait_until(lambda: dealer.send_command("new").status_code == 200)
    assert dealer.state()["seq"] == 2
