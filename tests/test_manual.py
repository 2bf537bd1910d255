"""The README and docs/: every link leads somewhere, and every page is short and in the index."""

import re
from pathlib import Path

import pytest

README = Path(__file__).parents[1] / "README.md"
PAGES = sorted(README.with_name("docs").rglob("*.md"))
MAX_LINES = 200


def prose(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text(encoding="utf-8"))


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(link, page):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", [README, *PAGES], ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    links = re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', prose(page))
    assert [link for link in links if not leads_somewhere(link, page)] == []


def test_the_index_has_every_page():
    index = prose(README).partition("## Manual")[2]
    assert [page.name for page in PAGES if f"({page.relative_to(README.parent)})" not in index] == []


def test_every_page_is_short():
    assert [page.name for page in PAGES if page.read_bytes().count(b"\n") > MAX_LINES] == []
