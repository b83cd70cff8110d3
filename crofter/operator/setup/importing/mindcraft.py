"""Reads a Mindcraft folder. Its `settings.js` is read as data, and never run."""

import re
import textwrap
from pathlib import Path
from typing import Any

from crofter.abilities.memory.records import LONGEST_NOTE
from crofter.core.documents import read_text
from crofter.core.errors import UsageError
from crofter.operator.setup.importing.data import ImportedData, json_object, read_file
from crofter.operator.setup.importing.javascript import read_object

BOT = "Mindcraft"
_SETTINGS = {"host": "MC_HOST", "port": "MC_PORT", "auth": "MC_AUTH_MODE", "minecraft_version": "MC_VERSION"}
# For each of its providers that speaks OpenAI's protocol: the address, and the name of its key in keys.json.
_PROVIDERS = {
    "openai": ("", "OPENAI_API_KEY"),
    "openrouter": ("https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
    "ollama": ("http://127.0.0.1:11434/v1", ""),
}


def is_here(folder: Path) -> bool:
    return (folder / "settings.js").is_file()


def read(folder: Path) -> ImportedData:
    imported, profiles = ImportedData(BOT, folder), []
    with imported.trying("settings.js"):
        settings, computed = _settings(read_text(folder / "settings.js"))
        if computed:
            imported.skip(f"settings.js: {', '.join(computed)}", "they are computed, and the file is not run")
        listed = settings.pop("profiles", [])
        profiles = [str(each) for each in listed] if isinstance(listed, list) else []
        imported.settings = {
            ours: str(settings.pop(theirs)) for theirs, ours in _SETTINGS.items() if theirs in settings
        }
        if settings:
            imported.skip(f"settings.js: {', '.join(settings)}", "Crofter has no such settings")
    keys = {}
    if (folder / "keys.json").exists():
        with imported.trying("keys.json"):
            keys = {name: str(key) for name, key in json_object(read_file(folder / "keys.json")).items() if key}
    imported.secrets += keys.values()
    for other in profiles[1:]:
        imported.skip(other, "a home has one bot; only the first profile is brought")
    for first in profiles[:1]:
        with imported.trying(first):
            _read_profile(imported, first, json_object(read_file(folder / first)), keys)
    if unused := [name for name, key in keys.items() if key != imported.settings.get("OPENAI_API_KEY")]:
        imported.skip(f"keys.json: {', '.join(unused)}", "only the key of the model that is brought is needed")
    name = imported.settings.get("MC_USERNAME")
    for path in sorted(folder.glob("bots/*/*")):
        with imported.trying(imported.name_of(path)):
            if path.name != "memory.json":
                raise UsageError("Crofter has no use for it")
            if name and path.parent.name != name:
                raise UsageError("it is another bot's")
            _read_memory(imported, imported.name_of(path), json_object(read_file(path)))
    return imported


def _settings(text: str) -> tuple[dict[str, Any], list[str]]:
    if not (start := re.search(r"(?:settings\s*=|export\s+default)\s*(?=\{)", text)):
        raise UsageError("it has no `settings = {…}`")
    return read_object(text[start.end() :])


def _read_profile(imported: ImportedData, where: str, profile: dict[str, Any], keys: dict[str, str]) -> None:
    if name := profile.pop("name", None):
        imported.settings["MC_USERNAME"] = str(name)
    model = profile.pop("model", None)
    if profile:
        imported.skip(
            f"{where}: {', '.join(profile)}", "Crofter has prompts and settings of its own; see prompts/persona.md"
        )
    if model:
        with imported.trying(f"{where}: model"):
            imported.settings |= _model(model if isinstance(model, dict) else {"model": model}, keys)


def _model(model: dict[str, Any], keys: dict[str, str]) -> dict[str, str]:
    name = str(model.get("model", ""))
    provider = str(model.get("api") or ("openai" if re.match(r"gpt|o\d", name) else name.partition("/")[0]))
    if provider not in _PROVIDERS:
        raise UsageError(f"set OPENAI_BASE_URL, OPENAI_API_KEY and MODEL to an OpenAI-compatible endpoint for {name}")
    address, key_name = _PROVIDERS[provider]
    if own := str(model.get("url", "")).rstrip("/"):
        address = f"{own.removesuffix('/v1')}/v1" if provider == "ollama" else own
    key = keys.get(key_name)
    if key_name and not key:
        raise UsageError(f"keys.json has no {key_name}")
    values = {"MODEL": name.removeprefix(f"{provider}/"), "OPENAI_BASE_URL": address, "OPENAI_API_KEY": key}
    return {setting: str(value) for setting, value in values.items() if value}


def _read_memory(imported: ImportedData, where: str, memory: dict[str, Any]) -> None:
    for sentence in re.split(r"(?<=[.!?])\s+|\n", str(memory.get("memory") or "")):
        imported.server(None).facts += textwrap.wrap(sentence, LONGEST_NOTE)
    if memory.get("turns"):
        imported.skip(f"{where}: turns", "the last conversation is not memory")
    if memory.get("self_prompt"):
        imported.skip(f"{where}: self_prompt", "Crofter's goal is in prompts/life-goal.md")
