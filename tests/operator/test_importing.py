"""The other bots' files here are model-written, in their formats."""

import json

from crofter.core.settings import load_settings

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
    places = {"Wheat_Farm": {"x": 1, "y": 64, "z": -2, "note": "by the river"}, "nowhere": {"x": "?"}}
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
    assert [result[kind] for kind in ("places", "diaries", "escalations", "notes")] == [1, 1, 1, 1]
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

    assert "Nothing new came from pepa-pi-bot" in (await home.cli("import", source)).out
    assert snapshot(source) == before


async def test_a_mindcraft_folder_gives_settings_and_memory_but_no_key_to_another_provider(home, tmp_path):
    files = {
        "settings.js": SETTINGS_JS,
        "andy.json": {"name": "andy", "model": "openrouter/qwen/qwen3-32b", "conversing": "You are…"},
        "keys.json": {"OPENAI_API_KEY": "the-wrong-key", "OPENROUTER_API_KEY": "the-right-key"},
        "bots/andy/memory.json": {"memory": "Sam likes cats. The base is at 4 64 9.", "turns": [{}]},
        "bots/jill/memory.json": {"memory": "Jill's own."},
    }
    source = folder_of(tmp_path / "mindcraft", files)
    home.write(".env", "OPENAI_BASE_URL=http://127.0.0.1:1/v1\n")
    result = (await home.cli("import", source, "--json")).json
    assert result["settings"] == ["MC_HOST", "MC_PORT", "MC_AUTH_MODE", "MC_VERSION", "MC_USERNAME"]
    assert {"what": "OPENAI_API_KEY", "why": "the home has its own OPENAI_BASE_URL"} in result["skipped"]
    notes = (home.root / "state/mc.example.org_55916/notes.jsonl").read_text().splitlines()
    assert [json.loads(note)["text"] for note in notes] == ["Sam likes cats.", "The base is at 4 64 9."]

    home.write(".env", "")
    await home.cli("import", source)
    settings, _ = load_settings(home.root / ".env", {})
    assert (settings.model, settings.openai_api_key.get_secret_value()) == ("qwen/qwen3-32b", "the-right-key")

    refused = await home.cli("import", source / "bots")
    assert refused.status == 2 and "neither Mindcraft's" in refused.err
