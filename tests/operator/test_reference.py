"""The manual keeps up with the code."""

import re

from crofter.core.settings import NAMES
from crofter.operator.reference import page
from crofter.operator.service import VERBS
from tests.support.home import CHECKOUT


def test_the_page_of_actions_is_what_the_registry_makes():
    assert (CHECKOUT / "docs/actions.md").read_text() == page() + "\n"


def test_the_page_of_the_api_names_every_verb():
    reference = (CHECKOUT / "docs/api.md").read_text()
    assert [verb for verb in VERBS if f"`{verb}`" not in reference] == []


def test_every_setting_is_in_the_example_file():
    assert sorted(re.findall(r"(?m)^(\w+)=$", (CHECKOUT / ".env.example").read_text())) == sorted(NAMES)
