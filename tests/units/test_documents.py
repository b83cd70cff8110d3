"""Settings, rules and typed arguments, as people write them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crofter.core.errors import UsageError
from crofter.core.pairs import parse_pairs, split_pairs
from crofter.core.rules import load_rules
from crofter.core.settings import NAMES, load_settings
from crofter.core.shipped import shipped

quick = settings(derandomize=True, deadline=None, database=None, max_examples=150)


def read_env(tmp_path, content, **environment):
    (tmp_path / ".env").write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_settings(tmp_path / ".env", environment)


@pytest.mark.parametrize(
    "content",
    [
        "MC_HOST=play.example.org\nMC_PORT=25570\n",
        "\ufeffMC_HOST=play.example.org\r\nMC_PORT=25570\r\n",
        "export mc_host = 'Play.Example.org'  # ours\nMC_PORT=\"25570\"\nMODEL= # none yet\n",
        "MC_HOST=play.example.org:25570\nMC_PORT=\n",
        "MC_HOST=play.example.org:25570".encode("utf-16"),
    ],
)
def test_every_way_of_saving_the_settings_reads_alike(tmp_path, content):
    read, warnings = read_env(tmp_path, content)
    assert (read.mc_host, read.mc_port, read.model, warnings) == ("play.example.org", 25570, None, [])


def test_the_environment_wins_unless_it_is_empty(tmp_path):
    read, _ = read_env(tmp_path, "MC_USERNAME=Hob\nMAX_TRAVEL_BLOCKS=40\n", MC_USERNAME="", MAX_TRAVEL_BLOCKS="60")
    assert (read.mc_username, read.max_travel_blocks, read.server_key) == ("Hob", 60, "practice")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("MC_HOST=../elsewhere", "line 1: MC_HOST"),
        ("# note\n\nMC_PORT=70000", "line 3: MC_PORT"),
        ("MC_HOST: example.org", "line 1: this is not a setting"),
        ("MC_HOST=example.org\nPRACTICE_SPEED=4", "real server"),
        ("OPENAI_BASE_URL=http://127.0.0.1:11434v1", "a whole address"),
        ("MAX_TRAVEL_BLOCK=20", "did you mean MAX_TRAVEL_BLOCKS"),
        (b"MC_USERNAME=\xe9", "UTF-8"),
    ],
)
def test_a_bad_setting_is_named_with_its_line(tmp_path, content, words):
    with pytest.raises(UsageError, match=words):
        read_env(tmp_path, content)


def test_the_example_names_every_setting_and_changes_none(tmp_path):
    example = shipped(".env.example").read_text()
    assert {line.partition("=")[0] for line in example.splitlines() if line[:1].isalpha()} == set(NAMES)
    assert read_env(tmp_path, example) == read_env(tmp_path, "")
    assert load_rules(shipped("rules.yaml")) == load_rules(tmp_path / "absent.yaml")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("may_give:\n\t- bread\n", "line 2: a tab"),
        ("may_give: [bread]\nmay_give: []\n", "line 2: 'may_give' appears twice"),
        ("\nmay_give: bread\n", "line 2: may_give should be a list"),
        ("# mine\nmay_giv: [bread]\n", "line 2: unknown key 'may_giv'"),
        ("a: &a [x]\nmay_give: *a\n", "aliases"),
        ("[" * 5000, "rules.yaml"),
    ],
)
def test_a_bad_rule_is_named_with_its_line(tmp_path, text, words):
    (tmp_path / "rules.yaml").write_text(text)
    with pytest.raises(UsageError, match=words):
        load_rules(tmp_path / "rules.yaml")


@quick
@given(
    st.dictionaries(
        st.from_regex(r"[a-z_]{1,6}", fullmatch=True), st.text(st.characters(exclude_characters='"')), max_size=4
    )
)
def test_quoted_arguments_come_back_as_they_were(arguments):
    line = " ".join(f'{key}="{value}"' for key, value in arguments.items())
    assert parse_pairs(split_pairs(line)) == arguments


def test_a_bare_value_runs_to_the_next_key():
    assert parse_pairs(split_pairs("text=it's 2+2=4 ok x=-3")) == {"text": "it's 2+2=4 ok", "x": "-3"}
