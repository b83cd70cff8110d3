"""Reads a Mindcraft folder. Its `settings.js` is read as data, and never run."""

import re
import textwrap
from pathlib import Path
from typing import Any

import json5

from crofter.core.errors import UsageError
from crofter.operator.importing.haul import Haul, json_object, read_file
from crofter.store.memory import LONGEST_NOTE

BOT = "Mindcraft"
_SETTINGS = {"host": "MC_HOST", "port": "MC_PORT", "auth": "MC_AUTH_MODE", "minecraft_version": "MC_VERSION"}
# For each of its providers that speaks OpenAI's protocol: the address, and the name of its key in keys.json.
_PROVIDERS = {
    "openai": ("", "OPENAI_API_KEY"),
    "openrouter": ("https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
    "ollama": ("http://127.0.0.1:11434/v1", ""),
}
_OVERRIDE = re.compile(
    r"""process\.env\.\w+\s*\|\|\s*|\(\s*process\.env\.\w+\s*&&\s*JSON\.parse\([\w.]+\)\s*\)\s*\|\|"""
)


def is_here(folder: Path) -> bool:
    return (folder / "settings.js").is_file()


def read(folder: Path) -> Haul:
    haul, profiles = Haul(BOT, folder), []
    with haul.trying("settings.js"):
        settings = _settings(read_file(folder / "settings.js"))
        listed = settings.pop("profiles", [])
        profiles = [str(each) for each in listed] if isinstance(listed, list) else []
        haul.settings = {ours: str(settings.pop(theirs)) for theirs, ours in _SETTINGS.items() if theirs in settings}
        if settings:
            haul.skip(f"settings.js: {', '.join(settings)}", "Crofter has no such settings")
    for other in profiles[1:]:
        haul.skip(other, "a home has one bot; only the first profile is brought")
    for first in profiles[:1]:
        with haul.trying(first):
            _read_profile(haul, first, json_object(read_file(folder / first)))
    name = haul.settings.get("MC_USERNAME")
    for path in sorted(folder.glob("bots/*/*")):
        with haul.trying(haul.name_of(path)):
            if path.name != "memory.json":
                raise UsageError("Crofter has no use for it")
            if name and path.parent.name != name:
                raise UsageError("it is another bot's")
            _read_memory(haul, haul.name_of(path), json_object(read_file(path)))
    return haul


def _settings(text: str) -> dict[str, Any]:
    if not (start := re.search(r"(?:settings\s*=|export\s+default)\s*(?=\{)", text)):
        raise UsageError("it has no `settings = {…}`")
    literal = _OVERRIDE.sub("", text[start.end() :])
    settings, problem, _ = json5.parse(literal, consume_trailing=False)
    if problem or not isinstance(settings, dict):
        raise UsageError(f"its settings are not plain values ({str(problem).partition(' ')[2]})")
    return settings


def _read_profile(haul: Haul, where: str, profile: dict[str, Any]) -> None:
    if name := profile.pop("name", None):
        haul.settings["MC_USERNAME"] = str(name)
    model = profile.pop("model", None)
    if profile:
        haul.skip(
            f"{where}: {', '.join(profile)}", "Crofter has prompts and settings of its own; see prompts/persona.md"
        )
    if model:
        with haul.trying(f"{where}: model"):
            haul.settings |= _model(haul, model if isinstance(model, dict) else {"model": model})


def _model(haul: Haul, model: dict[str, Any]) -> dict[str, str]:
    name = str(model.get("model", ""))
    provider = str(model.get("api") or ("openai" if re.match(r"gpt|o\d", name) else name.partition("/")[0]))
    if provider not in _PROVIDERS:
        raise UsageError(f"set OPENAI_BASE_URL, OPENAI_API_KEY and MODEL to an OpenAI-compatible endpoint for {name}")
    address, key_name = _PROVIDERS[provider]
    if own := str(model.get("url", "")).rstrip("/"):
        address = f"{own.removesuffix('/v1')}/v1" if provider == "ollama" else own
    keys = haul.folder / "keys.json"
    key = json_object(read_file(keys)).get(key_name) if key_name and keys.exists() else None
    if key_name and not key:
        raise UsageError(f"keys.json has no {key_name}")
    values = {"MODEL": name.removeprefix(f"{provider}/"), "OPENAI_BASE_URL": address, "OPENAI_API_KEY": key}
    return {setting: str(value) for setting, value in values.items() if value}


def _read_memory(haul: Haul, where: str, memory: dict[str, Any]) -> None:
    for sentence in re.split(r"(?<=[.!?])\s+|\n", str(memory.get("memory") or "")):
        haul.server(None).facts += textwrap.wrap(sentence, LONGEST_NOTE)
    if memory.get("turns"):
        haul.skip(f"{where}: turns", "the last conversation is not memory")
    if memory.get("self_prompt"):
        haul.skip(f"{where}: self_prompt", "Crofter's goal is in prompts/life-goal.md")
