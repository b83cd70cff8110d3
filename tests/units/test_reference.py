"""The manual keeps up with the code."""

import re

from crofter.operator.reference import page
from crofter.operator.service import VERBS
from tests.home import CHECKOUT


def test_the_page_of_actions_is_what_the_registry_makes():
    assert (CHECKOUT / "docs/actions.md").read_text() == page() + "\n"


def test_the_page_of_the_api_names_every_verb():
    reference = (CHECKOUT / "docs/api.md").read_text()
    assert [verb for verb in VERBS if f"`{verb}`" not in reference] == []


def test_every_link_between_pages_leads_somewhere():
    pages = [*CHECKOUT.glob("*.md"), *CHECKOUT.glob("docs/*.md")]
    links = [(path, link) for path in pages for link in re.findall(r"\]\((?!http)([^)#]+)", path.read_text())]
    assert links
    assert [(path.name, link) for path, link in links if not (path.parent / link).exists()] == []
