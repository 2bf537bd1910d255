"""A folder that stands in for a Pi's disk. No command of an install is ever run."""

import configparser
import stat
from pathlib import Path

from click.testing import CliRunner

from faro_table.appliance import boot_config
from faro_table.appliance.steps import Machine
from faro_table.cli import main

BOOT = b"dtparam=audio=on\n#dtparam=spi=on\n\n[cm4]\notg_mode=1\n"
HOTSPOT = ("--hotspot", "--country", "us")


class Pi:
    def __init__(self, root):
        self.root, self.commands = root, []
        self.machine = Machine(root, self.commands.append)
        self.file = self.machine.file
        self.file(boot_config.CONFIG).parent.mkdir(parents=True)
        self.file(boot_config.CONFIG).write_bytes(BOOT)

    def try_to_install(self, *options, answer="y\n"):
        arguments = ["install", "--root", self.root, *options]
        return CliRunner().invoke(main, list(map(str, arguments)), input=answer, catch_exceptions=False)

    def install(self, *options):
        result = self.try_to_install(*options)
        assert result.exit_code == 0, result.output
        return result.output

    @property
    def disk(self):
        files = (path for path in self.root.rglob("*") if path.is_file())
        return {Path("/", path.relative_to(self.root)): path.read_bytes() for path in files}

    def ini(self, path):
        parser = configparser.ConfigParser(interpolation=None)
        parser.read(self.file(path))
        return parser

    def mode(self, path):
        return stat.S_IMODE(self.file(path).stat().st_mode)
