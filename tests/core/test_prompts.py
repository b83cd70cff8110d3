"""The files that an owner writes in the home's prompts/."""

import pytest

from crofter.core.errors import UsageError
from crofter.core.home import Home
from crofter.core.prompts import Prompts, check_prompts
from crofter.core.shipped import shipped


def home_with(root, files, encoding="utf-8"):
    (root / "prompts/phrases").mkdir(parents=True)
    for name, text in files.items():
        (root / "prompts" / name).write_text(text, encoding, newline="\r\n")
    return Home(root)


def test_the_shipped_prompts_pass():
    assert check_prompts(Home(shipped(""))) == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_prompts_that_were_saved_on_windows_are_used(tmp_path, encoding):
    files = {"persona.md": "You are $name.\nBread is $5.\n", "phrases/en.yaml": "started:\tYes\t# short\ngarbled: No\n"}
    home = home_with(tmp_path, files, encoding)
    assert check_prompts(home) == []
    assert Prompts(home).text("persona.md", name="Hob") == "You are Hob.\nBread is $5."
    assert [Prompts(home).phrase(key) for key in ("started", "garbled")] == ["Yes", "No"]


@pytest.mark.parametrize(
    ("file", "text", "words"),
    [
        (
            "persona.md",
            "Be kind.\nYou are $Name.",
            r"prompts/persona.md, line 2: \$Name is not a blank \(did you mean name",
        ),
        ("phrases/en.yaml", "\nsummons.com: [oi]", "en.yaml, line 2: .*did you mean summons.come"),
        ("phrases/en.yaml", "summons.stop: halt", "line 1: summons.stop should be a list"),
        ("phrases/de.yaml", "started:", "de.yaml, line 1: started should be text"),
        ("phrases/en.yaml", "verified: I $detial.", "line 1: .*did you mean detail"),
        ("phrases/en.yaml", "relay.opening: (say", "line 1: relay.opening is not a regular expression"),
        ("phrases/en.yaml", "- started", "line 1: this should be a mapping"),
    ],
)
def test_a_bad_prompt_is_named_with_its_line(tmp_path, file, text, words):
    with pytest.raises(UsageError, match=words):
        check_prompts(home_with(tmp_path, {file: text}))


def test_a_language_file_with_a_list_of_claims_still_opens(tmp_path):
    home = home_with(tmp_path, {"phrases/de.yaml": "claims.verbs: [gebaut]\nstarted: Mache ich."})
    assert check_prompts(home) == [
        "prompts/phrases/de.yaml has phrases under claims.*, which are not used; you can remove them."
    ]


def test_a_file_that_is_not_read_or_leaves_out_a_blank_is_told(tmp_path):
    files = {"Persona.md": "x", "persona.md~": "x", "phrases/en.yml": "", "untrusted.md": "Beware."}
    assert check_prompts(home_with(tmp_path, files)) == [
        "prompts/Persona.md is not a file that Crofter reads (did you mean persona.md?).",
        "prompts/phrases/en.yml is not a file that Crofter reads (did you mean en.yaml?).",
        "prompts/untrusted.md lacks $data, so the model is not told that.",
    ]
