"""One package, from start to end."""

import subprocess
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from faro_table.appliance.package import releases
from tools.constraints import PROJECT
from tools.package import deb, tree


def commit_time() -> int:
    """Outside a git repository, it is now."""
    with suppress(OSError, subprocess.CalledProcessError):
        return int(subprocess.check_output(["git", "log", "-1", "--format=%ct"], cwd=PROJECT.parent))
    return int(time.time())


def build(edition: tree.Edition, folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder) as scratch:
        top, draft = Path(scratch, "tree"), Path(scratch, "draft")
        environment = top / releases.FOLDER.relative_to("/")
        libraries = tree.libraries_in(environment, edition.system)
        tree.add_environment(environment, edition.system)
        tree.add_dependencies(libraries, edition.system)
        tree.add_faro_table(libraries)
        tree.compile_bytecode(libraries, tree.libraries_in(releases.FOLDER, edition.system), edition)
        tree.add_debian_files(top, edition)
        deb.pack(top, draft, edition.time)
        return draft.replace(folder / edition.file_name)
