"""What a table with no devices loads on the way to its first page. `make bench ARGS=startup` times it."""

import subprocess
import sys

LIBRARIES = {
    *("flask", "blinker", "click", "itsdangerous", "jinja2", "markupsafe", "werkzeug"),
    *("uvicorn", "a2wsgi", "httptools", "uvloop"),
    *("pydantic", "annotated_types", "pydantic_core", "typing_extensions", "typing_inspection"),
    *("faro_table", "ifaddr", "orjson", "platformdirs", "segno", "serial"),
}
"""Import any other where it is first used."""
NOT_YET = ("faro_table.sim", "faro_table.vision", "faro_table.shoe.camera.shoe")

FIRST_PAGE = """
import sys
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

already = set(sys.modules)
import faro_table.cli.run
from faro_table.app.running import running_table
from faro_table.config import Config
from faro_table.journal.folder import DataFolder

with running_table(Config().listening_on("127.0.0.1", 0), DataFolder(Path(sys.argv[1]))) as app:
    request = Request(f"http://127.0.0.1:{app.port}/", headers={"Accept": "text/html"})
    assert b"</html>" in build_opener(ProxyHandler({})).open(request).read()
for name, module in list(sys.modules.items()):
    installed = "-packages" in str(getattr(module, "__file__", ""))
    if name not in already and (installed or name.startswith("faro_table")):
        print(name)
"""


def test_the_first_page_waits_for_no_heavy_module(tmp_path):
    loaded = subprocess.check_output([sys.executable, "-c", FIRST_PAGE, tmp_path], text=True).split()
    assert {"flask", "faro_table.table.table"} <= set(loaded)
    assert {name.partition(".")[0] for name in loaded} - LIBRARIES == set()
    assert [name for name in loaded if name.startswith(NOT_YET)] == []
