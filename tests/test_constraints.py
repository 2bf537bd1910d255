"""constraints.txt is in step with pyproject.toml, and holds the versions that these tests run with."""

import re
import tomllib
from importlib import metadata

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tools.constraints import CONSTRAINTS, PROJECT, UNPINNED, pinned

PINS = pinned(CONSTRAINTS.read_text())
DECLARED = tomllib.loads(PROJECT.read_text())["project"]
RUNTIME = [Requirement(line) for line in DECLARED["dependencies"]]
PI = [Requirement(line) for line in DECLARED["optional-dependencies"]["pi"]]


def installed(requirements):
    """The version of each, and of all that it needs in turn."""
    versions = {}
    for each in requirements:
        if each.name != UNPINNED and (each.marker is None or each.marker.evaluate({"extra": ""})):
            versions[canonicalize_name(each.name)] = metadata.version(each.name)
            versions |= installed(map(Requirement, metadata.requires(each.name) or ()))
    return versions


def test_every_dependency_is_pinned_within_its_bounds():
    for each in RUNTIME + PI:
        assert PINS[canonicalize_name(each.name)] in each.specifier, each


def test_the_pins_are_what_is_installed_and_nothing_more():
    only_on_a_pi = {each.name for each in PI}
    assert installed(RUNTIME) == {name: pin for name, pin in PINS.items() if name not in only_on_a_pi}


def test_it_holds_versions_and_no_addresses():
    for line in CONSTRAINTS.read_text().splitlines():
        assert re.fullmatch(r"# [^/]*|[\w-]+==[\w.]+( ; [^/]+)?", line)


def test_the_manual_installs_a_pi_with_it():
    installs = re.findall(
        r"(?m)^sudo .*pip install .*", (PROJECT.parent / "docs/builder/install.md").read_text()
    )
    assert installs and all(f"--constraint {CONSTRAINTS.name}" in line for line in installs)
