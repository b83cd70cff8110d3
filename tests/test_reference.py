"""The manual keeps up with the code."""

import re

from crofter.core.settings import NAMES
from crofter.operator.verbs import COMMANDS, VERBS
from crofter.reference import FOLDER, pages
from tests.support.home import CHECKOUT


def test_the_reference_is_what_the_code_makes():
    stale = [name for name, text in pages().items() if (FOLDER / name).read_text() != text]
    assert not stale, "run `python -m crofter.reference`"


def test_every_setting_verb_and_command_is_explained():
    assert re.findall(r"(?m)^\| `([A-Z_]+)` .*\|  \|$", pages()["settings.md"]) == []
    assert [name for name, verb in VERBS.items() if not verb.description] == []
    assert [words for words, command in COMMANDS.items() if not command.help] == []


def test_every_setting_is_in_the_example_file():
    assert sorted(re.findall(r"(?m)^(\w+)=$", (CHECKOUT / ".env.example").read_text())) == sorted(NAMES)
