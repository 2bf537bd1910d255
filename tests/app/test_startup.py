"""OpenCV doubles a table's memory, so a table with no camera must not load it."""

import subprocess
import sys

SERVE_A_PAGE = """
import sys
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import faro_table.cli.run
from faro_table.app.running import running_table
from faro_table.config import Config
from faro_table.journal.folder import DataFolder

with running_table(Config().listening_on("127.0.0.1", 0), DataFolder(Path(sys.argv[1]))) as app:
    request = Request(f"http://127.0.0.1:{app.port}/", headers={"Accept": "text/html"})
    assert b"</html>" in build_opener(ProxyHandler({})).open(request).read()
print(*sys.modules)
"""


def test_a_table_with_no_camera_loads_no_opencv(tmp_path):
    loaded = set(subprocess.check_output([sys.executable, "-c", SERVE_A_PAGE, tmp_path], text=True).split())
    assert "faro_table.table.table" in loaded
    assert loaded.isdisjoint({"cv2", "numpy"})
