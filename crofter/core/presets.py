"""The providers that `init` offers, their usual models, and what those cost."""

import re
from typing import NamedTuple

OPENAI_URL = "https://api.openai.com/v1"
# Dollars for a million tokens in and for a million out, in December 2026.
_PRICES = {"gpt-6-luna": (0.10, 0.50), "gpt-6.1-terra": (1.0, 5.0)}


class Preset(NamedTuple):
    url: str
    model: str


PRESETS = {
    "openai": Preset(OPENAI_URL, "gpt-6-luna"),
    "openrouter": Preset("https://openrouter.ai/api/v1", "openai/gpt-6-luna"),
    "ollama": Preset("http://127.0.0.1:11434/v1", "qwen3:8b"),
    # Its server answers with the one model that it has loaded, whatever the name.
    "llama.cpp": Preset("http://127.0.0.1:8080/v1", "local"),
}


def preset_at(url: str) -> Preset | None:
    return next((each for each in PRESETS.values() if each.url == url.rstrip("/")), None)


def usual_model(url: str | None) -> str:
    return (preset_at(url or OPENAI_URL) or PRESETS["openai"]).model


def known_prices(model: str) -> tuple[float, float] | None:
    """Also under a gateway's prefix, and with a snapshot's date."""
    return _PRICES.get(re.sub(r"^openai/|-\d{4}-\d\d-\d\d$", "", model))
