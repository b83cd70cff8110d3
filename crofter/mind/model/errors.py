"""Why a request to a model failed, and the remedy. Providers' statuses disagree, so their words decide."""

import json
import re
import time
from email.utils import parsedate_to_datetime
from enum import Enum, auto
from typing import Any

from crofter.core.providers import Provider
from crofter.core.proxies import UnusableProxy, via_proxy

DAILY_LIMIT_REST_SECONDS = 900


class Kind(Enum):
    KEY = auto()
    NO_CREDIT = auto()
    RATE_LIMIT = auto()
    NO_MODEL = auto()
    OVERFLOW = auto()
    PICTURE = auto()
    NEEDS_RESPONSES_API = auto()
    NEEDS_REASONING_CONTENT = auto()
    NEEDS_NEW_LENGTH_KEY = auto()
    EFFORT = auto()
    NO_TOOLS = auto()
    SCHEMA = auto()
    TIMEOUT = auto()
    PROMPT_CUT = auto()
    PROXY = auto()
    PASSING = auto()
    OTHER = auto()


_TOOLS = r"(?:tools?(?:[ _](?:use|calls?|calling))?|functions|function[ _]call(?:s|ing)?)"


# The first that matches counts.
_COMPLAINTS = {
    Kind.NO_CREDIT: r"insufficient[_ ](?:quota|balance|credits)|credit balance|billing_(?:hard_limit|not_active)",
    Kind.KEY: r"invalid_api_key|API.key.(?:not valid|invalid|expired)|valid API key",
    Kind.NO_MODEL: (
        r"model_not_found|model_decommissioned|not a valid model|no endpoints found for|model not exist"
        r"|not_found_error.*model:|\bmodels?[ /]\S+ (?:is |was )?(?:not found|does not exist|no longer available)"
        r"|\bmodel \S+ (?:has been|was) (?:deprecated|shut down|retired)"
    ),
    Kind.OVERFLOW: (
        r"context.(?:length|size|window)|(?:prompt|input) is too long|too many tokens|too large|token count.*exceeds"
    ),
    Kind.NEEDS_RESPONSES_API: r"(?:use|only supported in) /?v1/responses",
    Kind.NEEDS_REASONING_CONTENT: r"reasoning_content",
    Kind.NEEDS_NEW_LENGTH_KEY: r"'max_completion_tokens' instead",
    Kind.EFFORT: (
        r"reasoning[_. ]?effort|\b(?:support|in|with) (?:thinking|reasoning)|think(?:ing)?[ _](?:value|level|budget)"
        r'|reasoning (?:value|is)|"param": "reasoning'
    ),
    Kind.SCHEMA: r"response_format|json_schema|text\.format|JSON mode",
    Kind.NO_TOOLS: (
        rf"(?:not|n't|that) support {_TOOLS}\b|tools param requires|--enable-auto-tool-choice"
        rf"|\b{_TOOLS}[`'\"]? (?:is |are )?(?:currently )?(?:not supported|not enabled|unsupported)"
        r"|(?:parameter|supplied|field): [`'\"]?tools(?![\w\[]|\.\w)"
    ),
}
_PICTURE = re.compile(r"image|vision|multi-?modal|mmproj", re.IGNORECASE)


class ModelError(Exception):
    """The message is the provider's own, and may hold anything."""

    def __init__(self, kind: Kind, cause: str, status: int | None = None, wait: float | None = None) -> None:
        super().__init__(cause)
        self.kind = kind
        self.status = status
        self.wait = wait
        """How long it should be left alone."""

    @property
    def is_rejection(self) -> bool:
        """Whether the endpoint is up, and it was this request that it would not take."""
        return self.status in (400, 413, 415, 422)

    @property
    def is_unbilled(self) -> bool:
        """Whether the request was plainly turned away. Behind any other error, the model may have done the work."""
        if self.status == 500:
            # llama.cpp refuses tools and pictures so.
            return self.kind is not Kind.PASSING
        return self.status in (501, 503, 529) or (self.status in range(400, 499) and self.status != 408)


def diagnose(error: Exception, *, has_images: bool) -> ModelError:
    """`error` is whatever the client library raised. An error that came with status 200 is its first argument."""
    if unusable := next((each for each in (error, error.__cause__) if isinstance(each, UnusableProxy)), None):
        return ModelError(Kind.PROXY, str(unusable))
    body = _unwrapped(getattr(error, "body", None) or next(iter(error.args), None))
    cause = _words(body) or str(error) or type(error).__name__
    # Codes and details tell more than the message: Gemini's rate limit has the words of OpenAI's empty account.
    whole = f"{json.dumps(body, default=str) if isinstance(body, dict) else ''} {cause}"
    code = body.get("code") if isinstance(body, dict) else None
    status = getattr(error, "status_code", None) or (code if isinstance(code, int) else None)
    kind = next((kind for kind, words in _COMPLAINTS.items() if re.search(words, whole, re.IGNORECASE)), None)
    if status in (401, 402):
        kind = Kind.KEY if status == 401 else Kind.NO_CREDIT
    elif status == 429 and kind not in (Kind.NO_CREDIT, Kind.OVERFLOW):
        kind = Kind.RATE_LIMIT
    elif has_images and not kind and (status in (400, 413, 415, 422) or _PICTURE.search(cause)):
        kind = Kind.PICTURE
    passing = status is None or status in (408, 409) or status >= 500
    headers = getattr(getattr(error, "response", None), "headers", {})
    wait = _retry_after(headers.get("Retry-After", "")) or _retry_delay(whole)
    return ModelError(kind or (Kind.PASSING if passing else Kind.OTHER), cause, status, wait)


def explain(failure: ModelError, provider: Provider, cause: str) -> str:
    """A sentence for the operator. `cause` is the failure's message, made fit to show."""
    names, slow = provider.names, "lower MODEL_REASONING or DRAFT_REASONING"
    if failure.kind is Kind.NO_MODEL and (notice := provider.shutdown_notice):
        return notice
    if failure.kind is Kind.PROXY:
        return f"The model {provider.model} cannot be reached: {cause}."
    if failure.kind in (Kind.PASSING, Kind.TIMEOUT, Kind.OTHER):
        cause += via_proxy(provider.url)
    fault, remedy = {
        Kind.KEY: ("does not take the key", f"check {names.url} and {names.key}"),
        Kind.NO_CREDIT: ("is out of credit", "add credit at the provider, or raise the account's spending limit there"),
        Kind.RATE_LIMIT: ("is over the provider's rate limit", "wait, or raise that limit at the provider"),
        Kind.NO_MODEL: ("is not served there, or no longer", provider.another_model),
        Kind.OVERFLOW: ("cannot take so long a prompt", "give it a context of 16384 tokens, or choose another"),
        Kind.PICTURE: ("takes no pictures", f"for `look`, set {names.model} to one that does"),
        Kind.NEEDS_RESPONSES_API: (
            "needs the Responses API",
            f"set {names.url} to an address that serves it, or {names.model} to another model",
        ),
        Kind.EFFORT: ("refused the request's reasoning", f"set MODEL_REASONING=default, or {names.model} to another"),
        Kind.NO_TOOLS: ("has no tool calls", f"set MODEL_OUTPUT=json, or {names.model} to one that has them"),
        Kind.TIMEOUT: ("did not answer", f"if it is up but slow, raise MODEL_TIMEOUT_SECONDS or {slow}"),
        Kind.PROMPT_CUT: (
            "was given only part of the prompt",
            "start Ollama with OLLAMA_CONTEXT_LENGTH=16384, or give another server a context of that size",
        ),
    }.get(failure.kind, ("did not answer", f"check {names.url}, {names.key} and {names.model}"))
    return f"The model {provider.model} {fault} ({cause}); {remedy}."


def _unwrapped(body: Any) -> Any:
    """Gemini wraps an error in a list."""
    if isinstance(body, list) and body:
        return _unwrapped(body[0])
    if isinstance(body, dict) and isinstance(body.get("error"), dict | list):
        return _unwrapped(body["error"])
    return body.model_dump() if hasattr(body, "model_dump") else body


def _words(body: Any) -> str:
    if not isinstance(body, dict):
        return body if isinstance(body, str) else ""
    # OpenRouter's message is "Provider returned error", with that provider's own beside it.
    raw = body["metadata"].get("raw") if isinstance(body.get("metadata"), dict) else None
    return ": ".join(str(each) for each in (body.get("message") or body.get("error"), raw) if each)


def _retry_after(value: str) -> float | None:
    """The header holds seconds or a date."""
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", value):
        return float(value)
    try:
        return max(parsedate_to_datetime(value).timestamp() - time.time(), 0)
    except (ValueError, OverflowError):
        return None


def _retry_delay(body: str) -> float | None:
    """Gemini puts the wait in the body, and names a few seconds even when the limit is the day's."""
    if re.search(r'"quotaId": "\w*PerDay', body):
        return DAILY_LIMIT_REST_SECONDS
    return float(delay[1]) if (delay := re.search(r'"retryDelay": "([0-9]+(?:\.[0-9]+)?)s"', body)) else None
