"""Settings, rules and typed arguments, as people write them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crofter.core.address import Address
from crofter.core.env_file import with_values
from crofter.core.errors import UsageError
from crofter.core.pairs import parse_pairs, split_pairs
from crofter.core.rules import load_rules
from crofter.core.settings import NAMES, load_settings
from crofter.core.shipped import STARTING_RULES, shipped
from tests.support.cases import cases

quick = settings(derandomize=True, deadline=None, database=None, max_examples=150)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Serves every example of a property."""
    return tmp_path_factory.mktemp("documents")


def read_env(tmp_path, content, **environment):
    (tmp_path / ".env").write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_settings(tmp_path / ".env", environment)


@cases(
    "content",
    {
        "plain": "MC_HOST=play.example.org\nMC_PORT=25570\n",
        "byte-order mark and CRLF": "\ufeffMC_HOST=play.example.org\r\nMC_PORT=25570\r\n",
        "shell style": "export mc_host = 'Play.Example.org'  # ours\nMC_PORT=\"25570\"\nMODEL= # none yet\n",
        "port in the host": "MC_HOST=play.example.org:25570\nMC_PORT=\n",
        "CR, tabs and a late mark": "MC_PORT=25565\r\ufeffMC_HOST\t=\tplay.example.org:25570\t# ours\r",
        "UTF-16": "MC_HOST=play.example.org:25570".encode("utf-16"),
        "big-endian UTF-16": "\ufeffMC_HOST=play.example.org:25570\r\n".encode("utf-16-be"),
    },
)
def test_every_way_of_saving_the_settings_reads_alike(tmp_path, content):
    read, warnings = read_env(tmp_path, content)
    assert (read.mc_host, read.mc_port, read.model, warnings) == ("play.example.org", 25570, None, [])


def test_the_environment_wins_unless_it_is_empty(tmp_path):
    read, _ = read_env(tmp_path, "MC_USERNAME=Hob\nMAX_TRAVEL_BLOCKS=40\n", MC_USERNAME="", MAX_TRAVEL_BLOCKS="60")
    assert (read.mc_username, read.max_travel_blocks, read.server_key) == ("Hob", 60, "practice")


@cases(
    "content, words",
    {
        "path as host": ("MC_HOST=../elsewhere", "line 1: MC_HOST"),
        "port too high": ("# note\n\nMC_PORT=70000", "line 3: MC_PORT"),
        "colon": ("MC_HOST: example.org", "line 1: this is not a setting"),
        "speed on a real server": ("MC_HOST=example.org\nPRACTICE_SPEED=4", "real server"),
        "broken address": ("OPENAI_BASE_URL=http://127.0.0.1:11434v1", "a whole address"),
        "misspelt": ("MAX_TRAVEL_BLOCK=20", "did you mean MAX_TRAVEL_BLOCKS"),
        "Latin-1": (b"\nMC_USERNAME=\xe9", "line 2: this is not UTF-8"),
        "UTF-16 without a mark": ("MC_USERNAME=Hob".encode("utf-16-le"), "line 1: this is not UTF-8"),
        "UTF-32": ("MC_USERNAME=Hob".encode("utf-32"), "line 1: this is not UTF-8"),
        "UTF-16 cut short": ("# ours\r\nMC_USERNAME=Hob".encode("utf-16")[:-1], "line 2: this is not UTF-8"),
        "shortened name": ("MAX_TRAVEL=20", "line 1: .*did you mean MAX_TRAVEL_BLOCKS"),
        "name like a flag": ("daily-cost=1", "line 1: .*did you mean DAILY_MODEL_COST"),
        "given twice": (
            "MAX_TRAVEL_BLOCKS=50\nmax_travel_blocks=900",
            "line 2: MAX_TRAVEL_BLOCKS has another value in .env, line 1",
        ),
        "open quote": (
            'THEIRS="a\nMAX_TRAVEL_BLOCKS=5\nMC_USERNAME=Hob"',
            "line 1: this value runs on into MAX_TRAVEL_BLOCKS",
        ),
        "two on a line": ("MODEL=small DAILY_MODEL_CALLS=5", "line 1: this value runs on into DAILY_MODEL_CALLS"),
        "curly quotes": ("OPENAI_API_KEY=\u201ckey\u201d", "line 1: .*curly quotes"),
        "invisible character": ("OPENAI_API_KEY=key\u200b", "line 1: .*invisible"),
        "variable": ("OPENAI_API_KEY=${KEY}", "line 1: .*not looked up"),
        "dotted calls": ("DAILY_MODEL_CALLS=2.000", "line 1: DAILY_MODEL_CALLS: .*digits alone"),
        "dotted seconds": ("IDLE_AFTER_SECONDS=3.600", "line 1: IDLE_AFTER_SECONDS: .*digits alone"),
        "dotted rate": ("CHAT_RATE_LIMIT_PER_MIN=1.000", "line 1: CHAT_RATE_LIMIT_PER_MIN: .*digits alone"),
        "JSON list": ('OPERATOR_USERNAMES=["Alex","Sam"]', "line 1: OPERATOR_USERNAMES: .*Alex,Sam"),
        "hour 24": ("TELEGRAM_DIGEST_HOUR=24", "line 1: TELEGRAM_DIGEST_HOUR: .*0 to 23, or off"),
        "two ports": ("MC_HOST=example.org:25570\nMC_PORT=25571", "line 2: MC_PORT differs"),
    },
)
def test_a_bad_setting_is_named_with_its_line(tmp_path, content, words):
    with pytest.raises(UsageError, match=words):
        read_env(tmp_path, content)


def test_the_environment_has_the_last_word_on_the_port_and_may_not_mistype_a_rail(tmp_path):
    assert read_env(tmp_path, "MC_HOST=[::1]:25570", MC_PORT="25571")[0].address == Address("::1", 25571)
    assert read_env(tmp_path, "MC_PORT=25570", MC_HOST="localhost:25571")[0].mc_port == 25571
    with pytest.raises(UsageError, match=r"The environment: .*did you mean MAX_TRAVEL_BLOCKS"):
        read_env(tmp_path, "", MAX_TRAVEL_BLOCK="20")


def test_an_unknown_name_is_told_unless_it_may_be_a_secret(tmp_path):
    _, warnings = read_env(tmp_path, "ANTHROPIC_API_KEY=theirs\nBUDGET=5\nc2VjcmV0MQ==\n")
    assert [warning for warning in warnings if "ANTHROPIC" not in warning] == [".env, line 2: BUDGET is not a setting."]


@quick
@given(st.data(), st.sampled_from(["MAX_TRAVEL_BLOCKS", "DAILY_MODEL_CALLS", "IDLE_DRAFTS_PER_DAY", "LOOKS_PER_HOUR"]))
def test_no_slip_in_the_name_of_a_rail_goes_unnoticed(folder, data, name):
    at, cut = data.draw(st.integers(0, len(name) - 1)), data.draw(st.integers(0, 2))
    typed = name[:at] + data.draw(st.text("AESaes_- .", max_size=2)) + name[at + cut :]
    try:
        assert getattr(read_env(folder, f"MC_USERNAME=Hob\n{typed}=7\n")[0], name.lower()) == 7
    except UsageError as error:
        assert str(error).startswith(".env, line 2: ")


@quick
@given(
    st.text("ab1 #'\"\\$=é", min_size=1), st.sampled_from(["", "MC_AUTHME_PASSWORD=\n", "mc_authme_password= # none"])
)
def test_a_value_that_is_written_is_read_back(folder, password, before):
    read, _ = read_env(folder, with_values(before, {"MC_AUTHME_PASSWORD": password}))
    assert read.secrets == ([password.strip()] if password.strip() else [])


def test_the_example_names_every_setting_and_changes_none(tmp_path):
    example = shipped(".env.example").read_text()
    assert {line.partition("=")[0] for line in example.splitlines() if line[:1].isalpha()} == set(NAMES)
    assert read_env(tmp_path, example) == read_env(tmp_path, "")
    assert load_rules(STARTING_RULES) == load_rules(tmp_path / "absent.yaml")


@cases(
    "text, words",
    {
        "tab": ("may_give:\n\t- bread\n", "line 2: a tab"),
        "key twice": ("may_give: [bread]\nmay_give: []\n", "line 2: 'may_give' appears twice"),
        "not a list": ("\nmay_give: bread\n", "line 2: may_give should be a list"),
        "misspelt key": ("# mine\nmay_giv: [bread]\n", "line 2: unknown key 'may_giv'"),
        "alias": ("a: &a [x]\nmay_give: *a\n", "aliases"),
        "bare star": ("may_give:\n  - *_sapling\n", "line 2: .*put quotes round"),
        "uneven items": ("may_give:\n  - bread\n   - apple\n", "line 2: may_give: write each item by itself"),
        "no-break indent": ("may_give:\n\xa0\xa0- bread\n", "line 2: .*no-break spaces"),
        "no-break space": ("build_margin:\xa08\nareas: []\n", "line 1: .*a no-break space"),
        "code fence": ("```yaml\nmay_give: [bread]\n```\n", "line 1: .*code fence"),
        "second document": ("may_give: [bread]\n---\nareas: []\n", "line 2: `---` begins a second document"),
        "no colon": ("may_give: []\nbuild_margin 8\n\nareas: []\n", "line 2: could not find expected ':'"),
        "list commented out": ("\nmay_discard:\n  # - dirt\n", "line 2: may_discard has no value"),
        "no value": ("\nbuild_margin:\n", "line 2: build_margin has no value"),
        "truth as a number": ("build_margin: true", "line 1: build_margin: write a number"),
        "tag": ("build_margin: !!bool x", "line 1: tags"),
        "clock time": ("base_radius: 1:30", "line 1: base_radius should be a valid integer"),
        "merge key": ("<<: {build_margin: 8}", "line 1: unknown key '<<'"),
        "control character": ("\nmay_give: [\x07]", "line 2: there is a control character"),
        "rule among players": ("address_book:\n  build_margin: 8\n", "line 2: .*a rule and not a player"),
        "rule within chat": ("chat:\n  formats:\n  areas:\n", "line 3: .*unknown key 'areas'.*indentation"),
        "empty field": (
            "areas:\n- name: a\n  from: [0, 0]\n  to: [1, 1]\n  forbid:\n",
            "line 5: .*forbid has no value",
        ),
        "misspelt value": (
            "areas:\n- {name: a, from: [0, 0], to: [1, 1], forbid: enter}",
            "line 2: .*did you mean entry",
        ),
        "commas in numbers": (
            "areas:\n- {name: a, from: [1,200, -40], to: [1,250, 8]}",
            "line 2: .*can be read in two ways",
        ),
        "dots in numbers": (
            "areas:\n- {name: a, from: [1.200, -40], to: [1.250, 8]}",
            "line 2: .*can be read in two ways",
        ),
        "dot in a listed number": (
            "chests:\n- at:\n  - -1.200\n  - 64\n  - 8\n",
            "line 3: -1.200 can be read in two ways",
        ),
    },
)
def test_a_bad_rule_is_named_with_its_line(tmp_path, text, words):
    (tmp_path / "rules.yaml").write_text(text)
    with pytest.raises(UsageError, match=words):
        load_rules(tmp_path / "rules.yaml")


RULES = """may_give: [bread, "*_sapling"]
build_margin: 6
areas:
  - name: hut
    from: [10, -40]
    to: [112, -28]
    forbid: entry
    dimension: the_nether
address_book:
  Alex: 12
base_radius: 64
may_transfer_to:
  - lobby.example.org:25570
"""


def read_rules(folder, text, encoding="utf-8"):
    (folder / "rules.yaml").write_bytes(text.encode(encoding))
    return load_rules(folder / "rules.yaml")


HABITS = [
    ("\n", "\r\n"),
    ("\n", "\t# a note\n"),
    ("\n", "  \n\n"),
    (": ", ":\t"),
    ("entry", "'Entry'"),
    ("the_nether", "minecraft:the_nether"),
    ("[10, -40]", "[010,-040]"),
    ("64", '"64"'),
    ("lobby.example.org:25570", '"Lobby.Example.org:25570"'),
]


@quick
@given(st.sets(st.sampled_from(HABITS)), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_every_way_of_saving_the_rules_reads_alike(folder, habits, encoding):
    text = RULES
    for habit in sorted(habits, key=HABITS.index, reverse=True):
        text = text.replace(*habit)
    rules = read_rules(folder, text, encoding)
    assert (rules.areas[0].corner, rules.areas[0].forbid, rules.base_radius) == ((10, -40), "entry", 64)
    assert rules == read_rules(folder, RULES)


def test_a_line_that_is_indented_wrongly_doubled_or_left_empty_changes_no_rail_in_silence(tmp_path):
    right, lines = read_rules(tmp_path, RULES), RULES.splitlines()
    for at, line in enumerate(lines):
        emptied = [] if line.startswith(("may_give", "  - lobby")) else [line.partition(":")[0] + ":"]
        for slip in (*(" " * depth + line.strip() for depth in range(7)), f"{line}\n{line}", *emptied):
            try:
                read = read_rules(tmp_path, "\n".join([*lines[:at], slip, *lines[at + 1 :]]))
            except UsageError as error:
                assert str(error).startswith("rules.yaml, line ")
            else:
                assert read.model_copy(update={"may_transfer_to": read.may_transfer_to[:1]}) == right, slip


@quick
@given(st.integers(0, len(RULES)), st.integers(0, 9), st.text(":-[]{}#'\"\n\t !&*?|>%@,.x0\x00\x85", max_size=4))
def test_any_damage_to_the_rules_is_read_or_named_with_a_line(folder, at, cut, inserted):
    try:
        assert 1 <= read_rules(folder, RULES[:at] + inserted + RULES[at + cut :]).build_margin <= 8
    except UsageError as error:
        assert str(error).startswith("rules.yaml, line ")


@pytest.mark.parametrize("name", ["rules.yml", "Rules.yaml", "rules.yaml.txt", "rule.yaml", ".env.txt", ".ENV"])
def test_a_misnamed_file_is_not_passed_over(tmp_path, name):
    (tmp_path / name).write_text("")
    with pytest.raises(UsageError, match=f"{name} is not read"):
        load_rules(tmp_path / "rules.yaml")
        load_settings(tmp_path / ".env", {})


def test_a_broken_link_is_not_taken_for_no_rules(tmp_path):
    (tmp_path / "rules.yaml").symlink_to("moved.yaml")
    with pytest.raises(UsageError, match="a link to a file that is gone"):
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
