"""Where models are served: the presets of `init`, and which model the settings name for which work."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from crofter.core.errors import UsageError
from crofter.core.settings import Prices, Settings

OPENAI_URL = "https://api.openai.com/v1"

Role = Literal["main", "draft", "fallback"]


class Preset(NamedTuple):
    url: str
    model: str


PRESETS = {
    "openai": Preset(OPENAI_URL, "gpt-5-mini"),
    "openrouter": Preset("https://openrouter.ai/api/v1", "openai/gpt-5-mini"),
    "ollama": Preset("http://127.0.0.1:11434/v1", "qwen3:8b"),
    # Its server answers with the one model that it has loaded, whatever the name.
    "llama.cpp": Preset("http://127.0.0.1:8080/v1", "local"),
}


def preset_settings(name: str) -> dict[str, str]:
    if not (preset := PRESETS.get(name.lower())):
        raise UsageError(f"There is no preset for {name[:40]}; choose from {', '.join(PRESETS)}.")
    # OpenAI is the default address, and with none written a home that has no key yet runs without a model.
    return {"OPENAI_BASE_URL": "" if preset.url == OPENAI_URL else preset.url, "MODEL": preset.model}


@dataclass(frozen=True)
class Provider:
    model: str
    url: str
    key: str | None = field(repr=False)
    prices: Prices | None
    output: Literal["auto", "tools", "json"]
    timeout: float
    remedy: str
    """The settings to check when it fails."""


def providers(settings: Settings) -> dict[Role, Provider]:
    """Those that are set."""
    main_url = settings.openai_base_url or OPENAI_URL
    preset = next((each for each in PRESETS.values() if each.url == main_url.rstrip("/")), PRESETS["openai"])
    main_key = settings.openai_api_key.get_secret_value() if settings.openai_api_key else None
    output, timeout = settings.model_output, settings.model_timeout_seconds
    remedy = "OPENAI_BASE_URL, OPENAI_API_KEY and MODEL"
    main = Provider(settings.model or preset.model, main_url, main_key, settings.model_prices, output, timeout, remedy)
    found: dict[Role, Provider] = {"main": main}
    for role in ("draft", "fallback"):
        model, url, key, prices = (
            getattr(settings, f"{role}_{name}") for name in ("model", "base_url", "api_key", "model_prices")
        )
        # A key goes only to the address that it was set for.
        elsewhere = bool(url) and url.rstrip("/") != main_url.rstrip("/")
        key = key.get_secret_value() if key else None if elsewhere else main_key
        remedy = "{0}_BASE_URL, {0}_API_KEY and {0}_MODEL".format(role.upper())
        if model:
            found[role] = Provider(
                model, url or main_url, key, prices, "auto" if elsewhere else output, timeout, remedy
            )
    return found
