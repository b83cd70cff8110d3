"""Settings: the environment first, then the home's `.env`. An empty value means unset."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SecretStr,
    ValidationError,
    ValidationInfo,
    field_validator,
)

from crofter.core.address import DEFAULT_PORT, Address, check_host, split_port
from crofter.core.documents import explain, read_text, refuse_misnamed
from crofter.core.env_file import assignments, is_near_miss, problem_with, setting_inside
from crofter.core.environment import TRACING
from crofter.core.errors import UsageError, did_you_mean
from crofter.core.presets import known_prices, usual_model

PRACTICE = "practice"
DEFAULT_PROFILE = "default"
_PROFILE_PASSWORD = "MC_AUTHME_PASSWORD_"
_FROM_THE_ENVIRONMENT = "The environment"
# Left at its default through a slip, one of these would let the bot do or spend more than its owner meant.
_RAILS = (
    *("MAX_TRAVEL_BLOCKS", "CHAT_RATE_LIMIT_PER_MIN", "IDLE_AFTER_SECONDS", "IDLE_DRAFTS_PER_DAY", "LOOKS_PER_HOUR"),
    *("DAILY_MODEL_CALLS", "DAILY_MODEL_TOKENS", "DAILY_MODEL_COST", "PLAYER_SHARE_PERCENT"),
)


def _check_username(name: str) -> str:
    if not re.fullmatch(r"\w{3,16}|[^@\s]+@[^@\s]+", name, re.ASCII):
        raise ValueError("a name has 3 to 16 letters, digits or underscores")
    return name


def _none_for_never(seconds: object) -> object:
    return None if str(seconds).lower() == "never" else seconds


def _check_players(names: tuple[str, ...]) -> tuple[str, ...]:
    if re.search(r"""[][#"'@]""", "".join(names)):
        raise ValueError("write game names between commas, such as Alex,Sam")
    return names


def _refuse_separators(number: object) -> object:
    # Pydantic would take 2.000 for 2.
    if re.search(r"[1-9]\d*[., ]\d{3}(?!\d)", str(number)):
        raise ValueError("write thousands with digits alone, such as 2500")
    return number


def _read_hour(hour: object) -> object:
    if not re.fullmatch(r"off|[01]?[0-9]|2[0-3]", text := str(hour).lower()):
        raise ValueError("write an hour from 0 to 23, or off")
    return text


def _read_cost(cost: object) -> object:
    if not re.fullmatch(r"none|\d*\.?\d+", text := str(_refuse_separators(cost)).lower()):
        raise ValueError("write an amount, such as 0.50, or none for no limit")
    return text


def _read_prices(text: object) -> object:
    if not (prices := re.fullmatch(r"(\d*\.?\d+) */ *(\d*\.?\d+)", str(text))):
        raise ValueError("write the price of a million tokens in and of a million out, such as 0.10/0.50")
    return prices.groups()


Effort = Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"]
Reasoning = Annotated[Literal[Effort, "default"], BeforeValidator(str.lower)]
Integer = Annotated[int, BeforeValidator(_refuse_separators)]
Amount = Annotated[float, BeforeValidator(_refuse_separators)]
Prices = Annotated[tuple[float, float], BeforeValidator(_read_prices)]
Username = Annotated[str, AfterValidator(_check_username)]
AuthMode = Annotated[Literal["offline", "microsoft"], BeforeValidator(lambda mode: str(mode).lower())]
Names = Annotated[tuple[str, ...], BeforeValidator(lambda text: tuple(filter(None, re.split(r"[,;\s]+", text))))]


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, alias_generator=str.upper, allow_inf_nan=False)

    mc_host: Annotated[str, AfterValidator(check_host)] | None = None
    """The server, as `host` or `host:port`. Unset, the bot starts its own practice world."""
    mc_port: Integer | None = Field(None, ge=1, le=65535)
    """The server's port, by default 25565."""
    mc_username: Username = "Crofter"
    """The bot's name."""
    mc_version: Annotated[str, BeforeValidator(str.lower)] = "auto"
    """The game's version. `auto` asks the server."""
    mc_auth_mode: AuthMode = "offline"
    """`offline` or `microsoft`; see docs/server.md#accounts."""
    mc_authme_password: SecretStr | None = None
    """For login plugins. A profile of `rules.yaml` has its own, such as `MC_AUTHME_PASSWORD_FRIENDS`."""
    openai_api_key: SecretStr | None = None
    """The key of the model's provider. With neither a key nor an address, the bot has no model; see docs/model.md."""
    openai_base_url: str | None = None
    """The address of any OpenAI-compatible endpoint, by default OpenAI's."""
    model: str | None = None
    """The model's name, by default the provider's usual one."""
    model_output: Annotated[Literal["auto", "tools", "json"], BeforeValidator(str.lower)] = "auto"
    """`auto`, `tools`, or `json` for a model that cannot call tools."""
    model_reasoning: Reasoning | None = None
    """The reasoning effort in chat, by default `low`; see docs/model.md#tune-it.

    It is `none`, `minimal`, `low`, `medium`, `high`, `xhigh`, `max`, or `default` to leave it to the provider.
    """
    draft_reasoning: Reasoning | None = None
    """The reasoning effort for drafting skills, by default that of `MODEL_REASONING` if it is set, else `medium`."""
    model_timeout_seconds: Amount = Field(120, gt=0)
    """The longest wait for a reply."""
    model_prices: Prices | None = None
    """The price of a million tokens in and of a million out, such as `0.10/0.50`."""
    draft_model: str | None = None
    """Another model, for drafting skills."""
    draft_base_url: str | None = None
    """Its address. With none, it uses the address and key of `MODEL`."""
    draft_api_key: SecretStr | None = None
    """Its key."""
    draft_model_prices: Prices | None = None
    """Its prices."""
    fallback_model: str | None = None
    """Another model, for when `MODEL` is down."""
    fallback_base_url: str | None = None
    """Its address. With none, it uses the address and key of `MODEL`."""
    fallback_api_key: SecretStr | None = None
    """Its key."""
    fallback_model_prices: Prices | None = None
    """Its prices."""
    daily_model_calls: Integer = Field(1000, ge=0)
    """The most calls of the model in a day; see docs/model.md#the-budget."""
    daily_model_tokens: Integer = Field(2_500_000, ge=0)
    """The most tokens in a day."""
    daily_model_cost: Annotated[float | Literal["none"] | None, BeforeValidator(_read_cost)] = None
    """The most money in a day, by default 1 where prices are known. `none` lifts this limit."""
    player_share_percent: float = Field(25, gt=0, le=100)
    """How much of the day's limits one player may use."""
    chat_language: Annotated[str, BeforeValidator(str.lower)] = Field("en", pattern=r"^[a-z_-]{2,12}$")
    """The language of stock phrases until a speaker shows theirs, and of the diary."""
    operator_usernames: Annotated[Names, AfterValidator(_check_players)] = ()
    """Players whose requests come first, by name or UUID, between commas; see docs/server.md#operators."""
    max_travel_blocks: Integer = Field(500, ge=1)
    """The farthest that a job goes from where it began."""
    see_hidden_ore: bool = False
    """Lets `obtain`, `mine` and `find_blocks` see ore through rock, which most servers ban as X-ray."""
    chat_rate_limit_per_min: Integer = Field(15, ge=1)
    """Chat lines and commands a minute."""
    idle_after_seconds: Annotated[Amount | None, BeforeValidator(_none_for_never)] = Field(600, ge=0)
    """How long nobody must have wanted it before it lives its own life, or `never`; see docs/alone.md."""
    leave_for_the_night: bool = False
    """Whether it logs out until dawn when others sleep and it cannot."""
    narration: Annotated[Literal["off", "low", "normal", "high"], BeforeValidator(str.lower)] = "normal"
    """How eager it is to tell you its news: `off`, `low`, `normal` or `high`."""
    looks_per_hour: Integer = Field(20, ge=0, le=3600)
    """How many pictures the mind may take in an hour."""
    look_cooldown_seconds: Amount = Field(10, ge=0)
    """The wait between two of the mind's pictures."""
    idle_drafts_per_day: Integer = Field(2, ge=0)
    """How many skills it may draft in a day unasked; 0 for none."""
    practice_speed: float = Field(1, ge=1, le=20)
    """How many times as fast a practice world on this machine runs."""
    # The Telegram surface checks these four itself, so that a mistake in them stops only Telegram.
    telegram_bot_token: SecretStr | None = None
    """The token from @BotFather. Unset, Telegram is off; see docs/reaching.md#telegram."""
    telegram_operator_chat_id: Names = ()
    """The chats that it obeys and writes to, between commas."""
    telegram_operator_user_id: Names = ()
    """Whom it obeys in a listed group, besides those whose own chat is listed."""
    telegram_api_url: str = "https://api.telegram.org"
    """The address of another Bot API server."""
    telegram_digest_hour: Annotated[int | Literal["off"], BeforeValidator(_read_hour)] = 8
    """The hour of the daily digest, from 0 to 23, or `off`."""
    skills_remote: str | None = None
    """Where pull requests go. Unset, review stays local; see docs/review.md#pull-requests."""
    skills_remote_token: SecretStr | None = None
    """A token that may write that repository's contents and pull requests."""
    skills_remote_api: str | None = None
    """The address of the forge's API, where it is not the usual one."""
    skills_reviewers: Names = ()
    """The forge accounts whose comments it answers, between commas."""
    skills_auto_merge: bool = False
    """Whether proven, safe skills merge by themselves."""
    skills_poll_seconds: Amount = Field(30, ge=0.1)
    """How often it looks for merges and comments."""
    api_port: Integer | None = Field(None, ge=1, le=65535)
    """The HTTP API's port on loopback, by default a free one at each start."""
    api_hosts: Names = ()
    """The host names of your proxy for that port, between commas."""

    # No line of `.env` has these names; they come with a profile.
    profile: str = Field(DEFAULT_PROFILE, exclude=True)
    profile_passwords: dict[str, SecretStr] = Field({}, exclude=True)
    may_transfer_to: tuple[Address, ...] = Field((), exclude=True)
    tracing: dict[str, str] = Field({}, exclude=True, repr=False)
    """LangSmith's own variables, as `.env` has them. The environment's never count."""

    @field_validator("openai_base_url", "draft_base_url", "fallback_base_url", "skills_remote_api")
    @classmethod
    def _check_url(cls, url: str) -> str:
        if not re.fullmatch(r"https?://([^\s/@]+@)?([\w.-]+|\[[\da-fA-F:]+\])(:\d{1,5})?([/?]\S*)?", url):
            raise ValueError("write a whole address, such as http://127.0.0.1:11434/v1")
        return url

    @field_validator("daily_model_cost")
    @classmethod
    def _check_prices(cls, cost: float | str, info: ValidationInfo) -> float | str:
        given = {**info.data, "model": info.data.get("model") or usual_model(info.data.get("openai_base_url"))}
        unpriced = [
            f"{name.upper()}_PRICES"
            for name in ("model", "draft_model", "fallback_model")
            if given.get(name) and not (given.get(f"{name}_prices") or known_prices(given[name]))
        ]
        if unpriced and cost != "none":
            raise ValueError(f"money can be counted only with prices; set {' and '.join(unpriced)}, such as 0.10/0.50")
        return cost

    @field_validator("practice_speed")
    @classmethod
    def _check_speed(cls, speed: float, info: ValidationInfo) -> float:
        if speed != 1 and info.data.get("mc_host") not in (None, "127.0.0.1", "localhost", "::1"):
            raise ValueError("only a practice world on this machine can run faster; unset it for a real server")
        return speed

    @property
    def address(self) -> Address | None:
        """None for the bot's own practice world."""
        return Address(self.mc_host, self.mc_port or DEFAULT_PORT) if self.mc_host else None

    @property
    def server_key(self) -> str:
        """The name of this server's folder under `state/`."""
        if not self.mc_host:
            return PRACTICE
        host = self.mc_host.replace(":", "-")
        return host if self.mc_port in (None, DEFAULT_PORT) else f"{host}_{self.mc_port}"

    @property
    def secrets(self) -> list[str]:
        values = [*(value for _, value in self), *self.profile_passwords.values()]
        return [value.get_secret_value() for value in values if isinstance(value, SecretStr)]


NAMES = tuple(name.upper() for name, field in Settings.model_fields.items() if not field.exclude)


def password_suffix(profile: str) -> str:
    """What follows `MC_AUTHME_PASSWORD_` in the name of the profile's password."""
    return profile.upper().replace("-", "_")


def _is_setting(name: str) -> bool:
    return name in NAMES or name.startswith(_PROFILE_PASSWORD)


def load_settings(env_file: Path, environment: Mapping[str, str] = os.environ) -> tuple[Settings, list[str]]:
    """The settings, and a warning for each line that looks like a mistake but stops nothing."""
    values, sources, warnings = _read_env_file(env_file)
    tracing = {name: values.pop(name) for name in filter(TRACING.fullmatch, list(values))}
    if any(re.search("_TRACING(_V2)?$", name) and value == "true" for name, value in tracing.items()):
        warnings.append(f"{env_file.name} turns tracing on, so each turn is uploaded, whispers included.")
    for name, value in environment.items():
        if _is_setting(name) and value.strip():
            # Other projects export these two as well.
            if name.startswith("OPENAI_") and values.get(name, value.strip()) != value.strip():
                warnings.append(f"The environment's {name} wins over {sources[name]}; unset it if it is not meant.")
            values[name], sources[name] = value.strip(), _FROM_THE_ENVIRONMENT
        elif name not in NAMES and is_near_miss(name.upper(), _RAILS, 0.9):
            raise _mistyped(_FROM_THE_ENVIRONMENT, name)
    _take_port_from_host(values, sources)
    values["PROFILE_PASSWORDS"] = {
        name.removeprefix(_PROFILE_PASSWORD): value for name, value in values.items() if name not in NAMES
    }
    try:
        settings = Settings.model_validate({**values, "TRACING": tracing})
    except ValidationError as error:
        raise UsageError(f"{sources[str(error.errors()[0]['loc'][0])]}: {explain(error)}.") from None
    if settings.model and not (settings.openai_api_key or settings.openai_base_url):
        warnings.append("MODEL is set but has no endpoint; set OPENAI_API_KEY, or OPENAI_BASE_URL for a local model.")
    for role in ("DRAFT", "FALLBACK"):
        if f"{role}_BASE_URL" in values and f"{role}_MODEL" not in values:
            warnings.append(f"{role}_BASE_URL is set but not used; name a model in {role}_MODEL.")
    return settings, warnings


def _take_port_from_host(values: dict[str, Any], sources: dict[str, str]) -> None:
    host, port = split_port(values.get("MC_HOST", ""))
    values |= {"MC_HOST": host} if host else {}
    if not port:
        return
    host_wins, port_wins = (sources.get(name) == _FROM_THE_ENVIRONMENT for name in ("MC_HOST", "MC_PORT"))
    if host_wins == port_wins and values.get("MC_PORT", port) not in (port, str(DEFAULT_PORT)):
        raise UsageError(f"{sources['MC_PORT']}: MC_PORT differs from the port in MC_HOST; give the port once.")
    if host_wins or not port_wins:
        values["MC_PORT"], sources["MC_PORT"] = port, sources["MC_HOST"]


def _mistyped(source: str, name: str) -> UsageError:
    hint = did_you_mean(name.replace("-", "_"), NAMES)
    return UsageError(f"{source}: {name} is not a setting{hint}; fix or remove it.")


def _read_env_file(path: Path) -> tuple[dict[str, Any], dict[str, str], list[str]]:
    values: dict[str, Any] = {}
    sources: dict[str, str] = {}
    unknown: dict[str, str] = {}
    refuse_misnamed(path, r"\.env|\.?env\.txt")
    for each in assignments(read_text(path)):
        name, value, source = each.name, each.value, f"{path.name}, line {each.line}"
        if not name:
            raise UsageError(f"{source}: this is not a setting; write NAME=value, and close any quote.")
        if lost := setting_inside(value, NAMES):
            raise UsageError(f"{source}: this value runs on into {lost}; close its quote, or break the line.")
        if not (_is_setting(name) or TRACING.fullmatch(name)):
            unknown.setdefault(name, source)
        elif value:
            if fault := problem_with(value):
                raise UsageError(f"{source}: the value of {name} {fault}.")
            if values.setdefault(name, value) != value:
                raise UsageError(f"{source}: {name} has another value in {sources[name]}; keep one of the two.")
            sources[name] = source
    return values, sources, [warning for name, source in unknown.items() if (warning := _warning_for(source, name))]


def _warning_for(source: str, name: str) -> str | None:
    """Other programs may share the file, so only a near miss stops the start."""
    if is_near_miss(name, NAMES, 0.9) or is_near_miss(name, _RAILS, 0.7):
        raise _mistyped(source, name)
    hint = did_you_mean(name, NAMES)
    # What is no plain name may be a pasted secret, and a key or a token is plainly another program's.
    if not hint and (name.endswith(("_KEY", "_TOKEN")) or not re.fullmatch(r"[A-Z_-]{1,40}", name)):
        return None
    return f"{source}: {name} is not a setting{hint}."
