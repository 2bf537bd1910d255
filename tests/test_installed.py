"""Installed outside the checkout, the demo has its pages and assets, and pytest has the fixture."""

import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests import needs
from tests.processes import started
from tests.tables import wait_until

ROOT = Path(__file__).parents[1]


def call(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def wheel(tmp_path):
    call(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=ROOT)
    return next(tmp_path.glob("*.whl"))


def git_url(tmp_path):
    """A repository of the working tree, so that whatever git ignores is missing as it would be for a user."""
    git, clone = needs.tool("git", "git"), tmp_path / "faro-table"
    shutil.copytree(ROOT / "faro_table", clone / "faro_table")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore", "pytest_faro_table.py"):
        shutil.copy(ROOT / name, clone)
    for step in ("init -q", "add .", "-c user.name=test -c user.email=test@localhost commit -qm test"):
        call(git, *step.split(), cwd=clone)
    return f"git+{clone.as_uri()}"


def install(source, folder):
    """Gives the folder that it is in, and an environment in which `python -S` finds it.

    -S leaves out the link to the checkout that the development install made.
    """
    site, offline = folder / "site", ("--no-deps", "--no-index", "--no-build-isolation")
    call(sys.executable, "-m", "pip", "install", "-q", *offline, "--target", site, source(folder))
    return site, {"PYTHONPATH": f"{site}:{sysconfig.get_path('purelib')}"}


@pytest.fixture(scope="module")
def their_pytest(tmp_path_factory):
    """Runs pytest in another project, which has the wheel and one file of tests."""
    _, path = install(wheel, tmp_path_factory.mktemp("wheel"))

    def run(tests):
        project = tmp_path_factory.mktemp("project")
        (project / "test_theirs.py").write_text(tests)
        command = [sys.executable, "-S", "-m", "pytest", "-q", "-p", "no:schemathesis"]
        done = subprocess.run(command, cwd=project, env=path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


def test_the_manuals_recipes_pass_in_another_project(their_pytest):
    recipes = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/developer/testing.md").read_text())
    for recipe in recipes:
        assert "def test_" in recipe
    tests = "\n".join(recipes)
    assert f"{tests.count('def test_')} passed" in their_pytest(tests)


def test_the_plugin_imports_nothing_until_its_fixture_is_used(their_pytest):
    assert "2 passed" in their_pytest(
        """
import sys

def test_before():
    assert "pytest_faro_table" in sys.modules and "faro_table" not in sys.modules

def test_using_it(faro_table):
    assert "faro_table" in sys.modules and "cv2" not in sys.modules
"""
    )


@pytest.mark.parametrize("source", [wheel, git_url])
def test_the_installed_demo_serves_every_page_and_asset(tmp_path, source):
    site, path = install(source, tmp_path)
    files = {path.relative_to(ROOT) for path in (ROOT / "faro_table").rglob("*.*") if path.suffix != ".pyc"}
    assert [str(path) for path in files if not (site / path).exists()] == []

    with started(
        "demo", program=[sys.executable, "-S", site / "bin/faro-table"], cwd=tmp_path, env=path
    ) as demo:
        for page in ("/", "/board", "/join", "/rules", "/closing", "/setup", "/decks"):
            response = demo.caller.get(page, headers={"Accept": "text/html"}, follow_redirects=True)
            assets = re.findall(r'"(/static/[^"]+)"', response.raise_for_status().text)
            assert {demo.caller.get(asset).status_code for asset in assets} == {200}
        assert wait_until(lambda: demo.caller.state()["cards"])
