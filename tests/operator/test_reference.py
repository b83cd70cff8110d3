"""The manual keeps up with the code."""

import re

from crofter.core.settings import NAMES
from crofter.operator.reference import page
from crofter.operator.service import VERBS
from tests.support.home import CHECKOUT

PAGES = [*CHECKOUT.glob("*.md"), *CHECKOUT.glob("docs/*.md")]


def test_the_page_of_actions_is_what_the_registry_makes():
    assert (CHECKOUT / "docs/actions.md").read_text() == page() + "\n"


def test_the_page_of_the_api_names_every_verb():
    reference = (CHECKOUT / "docs/api.md").read_text()
    assert [verb for verb in VERBS if f"`{verb}`" not in reference] == []


def test_every_setting_is_in_the_example_file():
    assert sorted(re.findall(r"(?m)^(\w+)=$", (CHECKOUT / ".env.example").read_text())) == sorted(NAMES)


def test_every_link_to_a_section_finds_its_heading():
    def anchors(path):
        headings = re.findall(r"(?m)^#+ (.*)", path.read_text())
        return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]

    links = [(path, *link) for path in PAGES for link in re.findall(r"\]\(([\w./-]*)#([^)]+)", path.read_text())]
    assert links
    assert [
        (path.name, file, anchor)
        for path, file, anchor in links
        if anchor not in anchors(path.parent / (file or path.name))
    ] == []


def test_every_link_between_pages_leads_somewhere():
    links = [(path, link) for path in PAGES for link in re.findall(r"\]\((?!http)([^)#]+)", path.read_text())]
    assert links
    assert [(path.name, link) for path, link in links if not (path.parent / link).exists()] == []
