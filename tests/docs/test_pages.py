"""Keeps links alive, and the Chinese pages in step with the English ones."""

import re
from pathlib import Path

import pytest
from pages import ROOT, blocks, prose, read

PAGES = sorted(path.relative_to(ROOT) for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
TRANSLATED = ["README", "docs/checks", "docs/tutorial-formula", "docs/tutorial-kernel"]


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links(page: str | Path) -> list[str]:
    text = re.sub(r"`[^`]*`", "", prose(page))
    return [link for link in re.findall(r"\]\(([^)]+)\)", text) if "://" not in link]


@pytest.mark.parametrize("page", PAGES, ids=str)
def test_links_lead_somewhere(page):
    for link in links(page):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert (ROOT / target).exists(), link
        assert not anchor or anchor in anchors(target), link


@pytest.mark.parametrize("readme", ["README.md", "README.zh-CN.md"])
def test_the_readme_lists_every_page(readme):
    listed = {link.replace(".zh-CN", "").partition("#")[0] for link in links(readme)}
    assert {str(page) for page in PAGES if page.parent.name and "zh-CN" not in page.name} <= listed


def code_without_comments(page: str) -> list[tuple[str, str]]:
    return [(language, re.sub(r"(//|  #) .*", "", text)) for language, text in blocks(page)]


def outline(page: str) -> list[str]:
    """The marks that start its headings, table rows and list items."""
    return re.findall(r"^(#+ |\||- )", prose(page), re.MULTILINE)


@pytest.mark.parametrize("name", TRANSLATED)
def test_a_translation_has_the_same_code_and_outline(name):
    english, chinese = f"{name}.md", f"{name}.zh-CN.md"
    assert code_without_comments(chinese) == code_without_comments(english)
    assert outline(chinese) == outline(english)


@pytest.mark.parametrize("page", ["docs/checks.md", "docs/checks.zh-CN.md"])
def test_each_check_has_a_section(page):
    table = re.search(r"kNames = \{(.*?)\}", read("sim/device/machine/finding.cpp"), re.DOTALL)
    sections = re.findall(r"^### (.*)", prose(page), re.MULTILINE)
    assert sorted(sections) == sorted(re.findall(r'"(.*?)"', table[1]))
