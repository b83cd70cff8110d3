"""The other bots' files here are model-written, in their formats."""

import json

from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from crofter import app
from crofter.core.home import Home
from crofter.core.settings import load_settings
from crofter.operator.setup.importing import apply
from crofter.operator.setup.importing.data import LARGEST_FILE, ImportedData
from crofter.operator.setup.importing.javascript import read_object

ENV = """\ufeffMC_HOST=play.example.org\r
MC_PORT=25565\r
MC_VERSION=auto     # let it detect\r
MC_AUTHME_PASSWORD="it's #1 $HOME"\r
OPERATOR_USERNAMES=   # nobody yet\r
MAX_TRAVEL_BLOCKS=far\r
OPENAI_API_KEY=key-for-openai\r
ANTHROPIC_API_KEY=key-for-anthropic\r
PI_DEFAULT_MODEL=gpt-5-mini\r
"""
SETTINGS_JS = """const settings = {
    "minecraft_version": "1.21.1", // or "auto"
    "host": "mc.example.org", /* a } in a comment */
    "port": process.env.MINECRAFT_PORT || 55916,
    auth: 'microsoft',
    "open_ui": !isSmall && pick(1, [2, "}"]), // it's computed
    "profiles": ["./andy.json", "./jill.json",],
    "allow_insecure_coding": true,
}
export default settings;
"""


def folder_of(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes((content if isinstance(content, str) else json.dumps(content)).encode())
    return root


def snapshot(root):
    return {path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in root.rglob("*")}


async def test_a_pepa_folder_is_brought_once_and_left_untouched(home, tmp_path):
    state = "state/play.example.org_25565"
    asked = {"ts": "2026-05-01T10:00:00Z", "from": "Sam", "request": "tnt?", "why_unsure": "risky", "would_have": "no"}
    places = {"Wheat_Farm": {"x": 1, "y": 64, "z": -2, "note": "by the river", "radius": 6}, "nowhere": {"x": "?"}}
    source = folder_of(
        tmp_path / "pepa",
        {
            ".env": ENV,
            f"{state}/locations.json": places,
            f"{state}/escalations.jsonl": json.dumps(asked) + '\n{"ts": "torn',
            f"{state}/diary/2026-05-01.md": "10:00 chopped wood; key-for-anthropic\n",
            f"{state}/joined-before.flag": "",
            "skills/greeting.md": "---\nname: Warm Hello\ndescription: Greet: warmly\nwhen_to_use: At a join\n---\nHi.",
            "skills/run.js": "",
        },
    )
    before = snapshot(source)
    result = (await home.cli("import", source, "--json")).json
    assert [result[kind] for kind in ("places", "diaries", "escalations", "notes")] == [1, 1, 1, 2]
    assert "wheat farm reaches 6 blocks from its middle" in [each["text"] for each in home.records("notes.jsonl")]
    assert {each["what"] for each in result["skipped"]} == {
        ".env: ANTHROPIC_API_KEY",
        "MAX_TRAVEL_BLOCKS",
        f"{state}/escalations.jsonl, line 2",
        f"{state}/joined-before.flag",
        f"{state}/locations.json: nowhere",
        "skills/run.js",
    }
    settings, _ = load_settings(home.root / ".env", {})
    assert (settings.server_key, settings.model, settings.operator_usernames) == ("play.example.org", "gpt-5-mini", ())
    assert settings.mc_authme_password.get_secret_value() == "it's #1 $HOME"
    assert (home.root / ".env").stat().st_mode & 0o077 == 0
    assert home.diary().startswith("10:00 chopped wood; [secret]\n")
    assert [(each["name"], each["position"]) for each in home.records("places.jsonl")] == [("wheat farm", [1, 64, -2])]
    assert [each["requester"] for each in (await home.cli("escalations", "--json")).json] == ["Sam"]
    assert "Greet: warmly At a join" in home.git("show", "skill/warm-hello:skills/warm-hello/SKILL.md")
    assert not (home.root / "skills/warm-hello").exists()

    again = (await home.cli("import", source)).out
    assert "Nothing new came from pepa-pi-bot" in again and "has its own" not in again
    assert snapshot(source) == before


async def test_a_mindcraft_folder_gives_settings_and_memory_but_no_key_to_another_provider(home, tmp_path):
    files = {
        "settings.js": SETTINGS_JS,
        "andy.json": {"name": "andy", "model": "openrouter/qwen/qwen3-32b", "conversing": "You are…"},
        "keys.json": {"OPENAI_API_KEY": "the-wrong-key", "OPENROUTER_API_KEY": "the-right-key"},
        "bots/andy/memory.json": {"memory": "Sam likes the-wrong-key. The base is at 4 64 9.", "turns": [{}]},
        "bots/jill/memory.json": {"memory": "Jill's own."},
    }
    source = folder_of(tmp_path / "mindcraft", files)
    home.write(".env", "OPENAI_BASE_URL=http://127.0.0.1:1/v1\n")
    result = (await home.cli("import", source, "--json")).json
    assert result["settings"] == ["MC_HOST", "MC_PORT", "MC_AUTH_MODE", "MC_VERSION", "MC_USERNAME"]
    assert {"what": "OPENAI_API_KEY", "why": "the home has its own OPENAI_BASE_URL"} in result["skipped"]
    assert {"settings.js: open_ui", "keys.json: OPENAI_API_KEY"} <= {each["what"] for each in result["skipped"]}
    notes = (home.root / "state/mc.example.org_55916/notes.jsonl").read_text().splitlines()
    assert [json.loads(note)["text"] for note in notes] == ["Sam likes [secret].", "The base is at 4 64 9."]

    home.write(".env", "")
    await home.cli("import", source)
    settings, _ = load_settings(home.root / ".env", {})
    assert (settings.model, settings.openai_api_key.get_secret_value()) == ("qwen/qwen3-32b", "the-right-key")

    refused = await home.cli("import", source / "bots")
    assert refused.status == 2 and "neither Mindcraft's" in refused.err


async def test_memory_goes_where_the_bot_will_look_and_the_rest_is_named(home, tmp_path):
    base = {"base": {"x": 1, "y": 64, "z": 2}}
    files = {
        ".env": "MC_HOST=play.example.org\nMC_PORT=25570\nMC_AUTHME_PASSWORD=hunter22\nnot a setting\n",
        "state/play.example.org/locations.json": base,
        "state/play.example.org/escalations.jsonl": "",
        "state/old.example.org_25565/locations.json": base,
        "state/_skills/locations.json": base,
        "skills/hello.md": "---\nname: Привет\ndescription: Greets.\n---\nHi.",
        "skills/tome.md": "word " * 60_000,
        "AGENTS.md": "You are…",
    }
    source = folder_of(tmp_path / "pepa", files)
    with (source / "state/play.example.org/escalations.jsonl").open("w") as file:
        file.truncate(LARGEST_FILE + 1)
    # As after `crofter init` with the same server, and an edit in Notepad.
    (home.root / ".env").write_text("MC_HOST=play.example.org # ours\n", "utf-16")
    result = await app.import_bot(Home(home.root), source)
    assert (result["settings"], result["skills"]) == (["MC_PORT", "MC_AUTHME_PASSWORD"], ["hello"])
    assert (home.root / "state" / load_settings(home.root / ".env", {})[0].server_key / "places.jsonl").exists()
    assert result["other_servers"] == ["old.example.org"]
    skipped = {each["what"]: each["why"] for each in result["skipped"]}
    assert "32 MB" in skipped.pop("state/play.example.org/escalations.jsonl")
    assert "256 KB" in skipped.pop("skills/tome.md")
    assert skipped.keys() == {".env, line 4", "state/_skills", "AGENTS.md"}


def test_no_key_comes_without_its_address_and_no_setting_that_would_stop_the_start(tmp_path):
    (tmp_path / ".env").write_text("PRACTICE_SPEED=4\n")
    theirs = {
        "OPENAI_API_KEY": "for-a-proxy",
        "OPENAI_BASE_URL": "proxy/v1",
        "MC_HOST": "example.org",
        "MC_USERNAME": "Hob",
    }
    assert apply.import_settings(ImportedData("Mindcraft", tmp_path, theirs), Home(tmp_path)) == ["MC_USERNAME"]
    assert (tmp_path / ".env").read_text() == "PRACTICE_SPEED=4\nMC_USERNAME=Hob\n"


async def test_nobody_is_trusted_and_nothing_is_known_on_another_bots_word_about_another_server(home, tmp_path):
    own = "MC_HOST=ours.example.org\nMC_AUTHME_PASSWORD=hunter22\nTELEGRAM_BOT_TOKEN=1:ours\n"
    home.write(".env", own)
    theirs = "MC_HOST=theirs.example.org\nMC_USERNAME=Pepa\nOPERATOR_USERNAMES=Eve\nMAX_TRAVEL_BLOKS=50\n"
    theirs += "TELEGRAM_BOT_TOKEN=2:theirs\nTELEGRAM_OPERATOR_USER_ID=5\n"
    fortress = {"fortress": {"x": 1, "y": 64, "z": 2, "dimension": "Nether"}}
    pepa = folder_of(tmp_path / "pepa", {".env": theirs, "state/theirs.example.org/locations.json": fortress})
    skipped = {each["what"]: each["why"] for each in (await app.import_bot(Home(home.root), pepa))["skipped"]}
    assert skipped["MC_HOST"] == skipped["OPERATOR_USERNAMES"] == "the home has its own MC_HOST"
    assert "did you mean MAX_TRAVEL_BLOCKS" in skipped[".env: MAX_TRAVEL_BLOKS"]
    assert [each["dimension"] for each in home.records("places.jsonl")] == ["the_nether"]

    files = {"settings.js": SETTINGS_JS, "andy.json": {"name": "andy"}, "bots/andy/memory.json": {"memory": "A base."}}
    result = await app.import_bot(Home(home.root), folder_of(tmp_path / "mindcraft", files))
    assert (result["notes"], result["other_servers"]) == (1, ["mc.example.org_55916"])
    assert not (home.root / "state/ours.example.org/notes.jsonl").exists()
    assert (home.root / ".env").read_text() == own


async def test_a_home_that_is_refused_keeps_its_settings(home, tmp_path):
    home.write("state/format.json", '{"v": 2}')
    before = (home.root / ".env").read_text()
    refused = await home.cli("import", folder_of(tmp_path / "mindcraft", {"settings.js": SETTINGS_JS}))
    assert "newer Crofter" in refused.err
    assert (home.root / ".env").read_text() == before


@hypothesis_settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(
    st.dictionaries(
        st.sampled_from("abc"), st.recursive(st.text("a,{}[]()/*'\"`\\\n", max_size=6), st.lists, max_leaves=4)
    )
)
def test_plain_values_are_read_whatever_is_computed_beside_them(values):
    entries = "".join(f"{key}: {json.dumps(value)}, // it's {{\n" for key, value in values.items())
    assert read_object(f"{{ size: pick(1, `)`) / 2, {entries} }}; run()") == (values, ["size"])
