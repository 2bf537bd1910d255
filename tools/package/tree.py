"""The files of the package: a virtual environment for the Pi's own Python, made from Arm wheels."""

import gzip
import os
import shutil
import subprocess
import sys
import tomllib
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import format_datetime
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory

from hatchling.builders.wheel import WheelBuilder

from faro_table.appliance.package import releases
from tools.check_wheels import PiOS
from tools.constraints import PROJECT
from tools.package.deb import CONTROL

TEMPLATES = Path(__file__).with_name("debian")
MAINTAINER = "The Faro Table contributors <faro-table@example.invalid>"
RECOMMENDS = (
    "network-manager",
    "dnsmasq-base",
    "avahi-daemon",
    "raspi-config",
    "fontconfig",
    "fonts-noto-core",
    "fonts-noto-cjk",
    "libfribidi0",
    "mosquitto",
    "ntfs-3g",
)
SUGGESTS = (
    "rpicam-apps-lite",
    *("cage", "chromium", "xwayland", "libpam-systemd"),
    *("speech-dispatcher", "speech-dispatcher-espeak-ng"),
)
"""For a ribbon camera, the TV, and the TV's voice."""
UV = (sys.executable, "-m", "uv", "--quiet", "--system-certs")


@dataclass(frozen=True)
class Edition:
    """What a package is built for, and from."""

    system: PiOS
    time: int
    """Of the commit. It is part of the version, so that apt takes a later commit for an upgrade."""

    @property
    def version(self) -> str:
        project = tomllib.loads(PROJECT.read_text())["project"]["version"]
        return f"{project}+{datetime.fromtimestamp(self.time, UTC):%Y%m%d.%H%M%S}~deb{self.system.debian}"

    @property
    def file_name(self) -> str:
        return f"faro-table_{self.version.partition('~')[0]}_{self.system.name.lower()}_arm64.deb"


def recommends(system: PiOS) -> list[str]:
    return [*RECOMMENDS, *(["python3-lgpio"] if system.lgpio_from_apt else [])]


def libraries_in(environment: Path, system: PiOS) -> Path:
    return environment / f"lib/python{system.python}/site-packages"


def add_dependencies(libraries: Path, system: PiOS, *others: str) -> None:
    _install(libraries, *system.uv_options, *system.requirements().splitlines(), *others)
    for tests in list((libraries / "numpy").glob("**/tests")):  # a third of its files
        shutil.rmtree(tests)


def add_faro_table(libraries: Path, source: Path = PROJECT.parent) -> None:
    with TemporaryDirectory() as scratch:
        _install(libraries, "--offline", *WheelBuilder(str(source)).build(directory=scratch))


def compile_bytecode(libraries: Path, final: Path, edition: Edition) -> None:
    """The service cannot write bytecode for itself. uv fetches the Pi's version of Python if need be."""
    for source in libraries.rglob("*.py"):
        os.utime(source, (edition.time, edition.time))  # the bytecode holds it, and dpkg keeps it
    python = [*UV, "run", "--no-project", "--isolated", f"--python={edition.system.python}", "python", "-I"]
    subprocess.run([*python, "-m", "compileall", "-q", "-j0", f"-d{final}", str(libraries)], check=True)


def add_environment(environment: Path, system: PiOS) -> None:
    (environment / "bin").mkdir(parents=True)
    (environment / "bin/python").symlink_to(f"/usr/bin/python{system.python}")
    _copy_script("faro-table", environment / "bin")
    # Trixie's lgpio is among the system's packages. Those in the environment come first.
    (environment / "pyvenv.cfg").write_text("home = /usr/bin\ninclude-system-site-packages = true\n")


def add_debian_files(tree: Path, edition: Edition) -> None:
    system, docs = edition.system, tree / "usr/share/doc/faro-table"
    for folder in (tree / CONTROL, tree / "usr/bin", docs):
        folder.mkdir(parents=True)
    (tree / "usr/bin/faro-table").symlink_to(f"../lib/{releases.FOLDER.name}/bin/faro-table")
    (tree / releases.VERSION.relative_to("/")).write_text(f"{edition.version}\n")
    shutil.copytree(PROJECT.with_name("examples"), docs / "examples")
    (docs / "copyright").write_text(
        f"{PROJECT.with_name('LICENSE').read_text()}\n"
        f"Each library's own licence is in its .dist-info folder, under {releases.FOLDER}.\n"
        "The pages' fonts are under the SIL Open Font License: see OFL.txt beside them.\n"
    )
    for script in ("prerm", "postinst", "postrm"):
        _copy_script(script, tree / CONTROL)
    values = system._asdict() | {
        "version": edition.version,
        "maintainer": MAINTAINER,
        "date": format_datetime(datetime.fromtimestamp(edition.time, UTC)),
        "recommends": ", ".join(recommends(system)),
        "suggests": ", ".join(SUGGESTS),
        "kilobytes": sum(path.lstat().st_size // 1024 + 1 for path in tree.rglob("*")),
    }
    control, changelog = (Template((TEMPLATES / name).read_text()) for name in ("control", "changelog"))
    (tree / CONTROL / "control").write_text(control.substitute(values))
    (docs / "changelog.gz").write_bytes(gzip.compress(changelog.substitute(values).encode(), mtime=0))


def _install(libraries: Path, *arguments: str) -> None:
    options = ("--no-deps", "--link-mode=copy", "--no-installer-metadata", f"--python={sys.executable}")
    subprocess.run([*UV, "pip", "install", *options, f"--target={libraries}", *arguments], check=True)
    shutil.rmtree(libraries / "bin", ignore_errors=True)  # these scripts name this machine's Python
    (libraries / ".lock").unlink(missing_ok=True)


def _copy_script(name: str, folder: Path) -> None:
    Path(shutil.copy(TEMPLATES / name, folder)).chmod(0o755)
