"""What is built for the Pi, into the folder that it can read. Each is built when it is first needed."""

import subprocess
import tarfile
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from faro_table.appliance.package import update_file
from tools.constraints import PROJECT
from tools.package import tree
from tools.package.build import build, commit_time
from tools.pi.machine import Pi

PIP_HOME = Path("/opt/faro-table")
FIRST_RELEASE = "295f76a"
ONLY_IN_THE_FIRST_RELEASE = ("httptools",)
"""The libraries that it needed, and that today's code does not."""


def edition(pi: Pi, later: int = 0) -> tree.Edition:
    """A later edition is the same code, dated that many seconds later."""
    return tree.Edition(pi.system, commit_time() + later)


def deb(pi: Pi, later: int = 0) -> Path:
    wanted = edition(pi, later)
    return found if (found := pi.share / wanted.file_name).exists() else build(wanted, pi.share)


def key(pi: Pi, maker: str = "maker") -> Path:
    """The secret half. The Pi cannot read it."""
    if not (secret := pi.folder / f"{maker}-key").exists():
        update_file.make_key(secret)
    return secret


def update(pi: Pi, maker: str = "maker") -> Path:
    return update_file.sign(deb(pi, 1), key(pi, maker), edition(pi, 1).version, pi.system.name.lower())


def first_release(pi: Pi) -> Path:
    """A .tar of the virtual environment that the first release's manual made."""
    git = ["git", "archive", "--format=zip", FIRST_RELEASE]
    with TemporaryDirectory(dir=pi.folder) as scratch:
        source, environment = Path(scratch, "source"), Path(scratch, "environment")
        ZipFile(BytesIO(subprocess.check_output(git, cwd=PROJECT.parent))).extractall(source)
        libraries = tree.libraries_in(environment, pi.system)
        tree.add_environment(environment, pi.system)
        tree.add_dependencies(libraries, pi.system, *ONLY_IN_THE_FIRST_RELEASE)
        tree.add_faro_table(libraries, source)
        tree.compile_bytecode(libraries, tree.libraries_in(PIP_HOME, pi.system), tree.Edition(pi.system, 0))
        with tarfile.open(archive := pi.share / "first-release.tar", "w") as tar:
            tar.add(environment, PIP_HOME)
    return archive
