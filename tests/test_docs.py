"""The manual's links lead to headings, and the code that it names exists."""

import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("headgen_plugin/builtin/*/README.md")]


def anchors(page):
    prose = re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in re.findall(r"(?m)^#+ (.*)", prose)}


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_headings(page):
    links = re.findall(r"\]\((?!http)([^)#]*)#([^)]+)\)", page.read_text(encoding="utf-8"))
    assert [link for link in links if link[1] not in anchors(page.parent / (link[0] or page.name))] == []


def test_the_thesis_s_equations_are_where_the_manual_says():
    manual = (ROOT / "docs" / "models.md").read_text(encoding="utf-8")
    table = manual.partition("## From the thesis to the code")[2].split("\n\n")[1]
    places = re.findall(r"`(\w+)\.([\w.]+)`", table)
    assert len(places) > 10
    for module, path in places:
        node = ast.parse((ROOT / "headgen_plugin" / "lab" / "nn" / f"{module}.py").read_text(encoding="utf-8"))
        for name in path.split("."):
            node = next((each for each in node.body if getattr(each, "name", "") == name), None)
            assert node, f"{module}.{path}"
