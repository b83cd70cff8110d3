"""Where models are served, and which model the settings name for which work."""

import re
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from crofter.core.errors import UsageError
from crofter.core.presets import OPENAI_URL, PRESETS, known_prices, preset_at, usual_model
from crofter.core.settings import Effort, Prices, Settings

USUAL_DAILY_COST = 1.0
CHAT_EFFORT: Effort = "low"
DRAFT_EFFORT: Effort = "medium"
# Earlier releases wrote the first into `.env`. Once a model is gone, the provider no longer says what became of it.
_SHUT_DOWN = re.compile(r"(openai/)?gpt-5-(mini|nano)(-2025-08-07)?")

Role = Literal["main", "draft", "fallback"]


def preset_settings(name: str) -> dict[str, str]:
    if not (preset := PRESETS.get(name.lower())):
        raise UsageError(f"There is no preset for {name[:40]}; choose from {', '.join(PRESETS)}.")
    # OpenAI is the default address, and with none written a home that has no key yet runs without a model.
    return {"OPENAI_BASE_URL": "" if preset.url == OPENAI_URL else preset.url, "MODEL": preset.model}


class Names(NamedTuple):
    """Of the settings that make up a provider."""

    url: str
    key: str
    model: str


@dataclass(frozen=True)
class Provider:
    model: str
    url: str
    key: str | None = field(repr=False)
    prices: Prices | None
    output: Literal["auto", "tools", "json"]
    timeout: float
    names: Names

    @property
    def is_openai(self) -> bool:
        return bool(re.match(r"https://(\w+\.)?api\.openai\.com(:443)?(/|$)", self.url, re.IGNORECASE))

    @property
    def is_local(self) -> bool:
        """No hosted provider is reached without TLS."""
        return self.url.startswith("http://")

    @property
    def another_model(self) -> str:
        """The remedy for a model that is gone."""
        preset = preset_at(self.url)
        if preset is PRESETS["ollama"]:
            return f"run `ollama pull {self.model}`, or set {self.names.model} to one that `ollama list` shows"
        example = f", such as {preset.model}" if preset and preset.model != self.model else ""
        return f"set {self.names.model} in .env to a current model{example}, and start the bot again"

    @property
    def shutdown_notice(self) -> str | None:
        """For a model that is known to be gone from OpenAI. Another provider may still serve it."""
        if not (gone := _SHUT_DOWN.fullmatch(self.model)):
            return None
        current = f"{gone[1] or ''}{PRESETS['openai'].model}"
        remedy = f"set {self.names.model}={current} in .env, and start the bot again"
        return f"OpenAI shut down {self.model} on 11 December 2026; {remedy}."


def efforts(settings: Settings) -> tuple[Effort | None, Effort | None]:
    """For chat and for drafting. None leaves it to the provider."""
    chat = settings.model_reasoning or CHAT_EFFORT
    draft = settings.draft_reasoning or settings.model_reasoning or DRAFT_EFFORT
    return None if chat == "default" else chat, None if draft == "default" else draft


def providers(settings: Settings) -> dict[Role, Provider]:
    """Those that are set."""
    main_url = settings.openai_base_url or OPENAI_URL
    model = settings.model or usual_model(main_url)
    main_key = settings.openai_api_key.get_secret_value() if settings.openai_api_key else None
    output, timeout = settings.model_output, settings.model_timeout_seconds
    names = Names("OPENAI_BASE_URL", "OPENAI_API_KEY", "MODEL")
    main = Provider(model, main_url, main_key, settings.model_prices or known_prices(model), output, timeout, names)
    found: dict[Role, Provider] = {"main": main}
    for role in ("draft", "fallback"):
        model, url, key, prices = (
            getattr(settings, f"{role}_{name}") for name in ("model", "base_url", "api_key", "model_prices")
        )
        # A key goes only to the address that it was set for.
        elsewhere = bool(url) and url.rstrip("/") != main_url.rstrip("/")
        key = key.get_secret_value() if key else None if elsewhere else main_key
        names = Names(*(f"{role.upper()}_{name}" for name in ("BASE_URL", "API_KEY", "MODEL")))
        if model:
            prices = prices or known_prices(model)
            found[role] = Provider(model, url or main_url, key, prices, "auto" if elsewhere else output, timeout, names)
    return found


def cost_limit(settings: Settings) -> float | None:
    """The most money for a day. With no price known, there is none to count."""
    if (limit := settings.daily_model_cost) is None:
        return USUAL_DAILY_COST if any(each.prices for each in providers(settings).values()) else None
    return None if limit == "none" else limit
