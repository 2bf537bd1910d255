"""OpenCV and chardet each take much of a table's memory, so neither is loaded until it is needed."""

import subprocess
import sys

SERVE_A_PAGE = """
import sys
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import faro_table.cli.run
from faro_table.app.running import running_table
from faro_table import config
from faro_table.journal.folder import DataFolder

(file := Path(sys.argv[1], "table.toml")).write_text('[table]\\nname = "Zo\\u00eb"', encoding="utf-8")
with running_table(config.load(file).listening_on("127.0.0.1", 0), DataFolder(file.parent / "data")) as app:
    request = Request(f"http://127.0.0.1:{app.port}/", headers={"Accept": "text/html"})
    assert b"</html>" in build_opener(ProxyHandler({})).open(request).read()
print(*sys.modules)
"""


def test_a_plain_table_loads_no_large_library(tmp_path):
    loaded = set(subprocess.check_output([sys.executable, "-c", SERVE_A_PAGE, tmp_path], text=True).split())
    assert "faro_table.table.table" in loaded
    assert loaded.isdisjoint({"cv2", "numpy", "chardet"})
