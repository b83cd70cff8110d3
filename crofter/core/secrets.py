"""Keeps passwords, keys and tokens out of whatever is written or said."""

import base64
import contextlib
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote, quote_plus, unquote

from crofter.core.documents import read_text
from crofter.core.env_file import assignments
from crofter.core.errors import UsageError

HIDDEN = "[secret]"
# Local model servers take any key, and hiding a placeholder such as "x" or "ollama" would garble ordinary words.
SHORTEST_SECRET = 5
_PLACEHOLDERS = ("ollama", "EMPTY", "lm-studio")
# Anything shorter is too like a word to be hidden in another case, or under a name that is not one of ours.
_DISTINCTIVE = 8

_OUR_NAME = re.compile(r"(MC|OPENAI|DRAFT|FALLBACK|SKILLS|TELEGRAM|LANGSMITH|LANGCHAIN|OTEL)_", re.IGNORECASE)
_SECRET_NAME = re.compile(r"PASSWORD|SECRET|(TOKEN|KEY)$", re.IGNORECASE)
_URL_USER = r"(?<=://)[^\s/?#]{1,512}(?=@)"
_URL_QUERY = re.compile(r"[?&][\w-]{0,32}(?:key|token|secret|password|sig)=([^\s&#]+)", re.IGNORECASE)
# Credentials that we were never told of are known by their shape.
_SHAPES = re.compile(
    "|".join(
        (
            _URL_USER,
            r"(?<!\d)\d{6,12}:[\w-]{35,}",  # Telegram
            r"(?<![\w-])(?:sk-|gh[pousr]_|github_pat_|glpat-)[\w-]{20,}",  # Model providers and forges
            r"(?<![\w-])eyJ[\w-]{10,}\.[\w-]{10,}\.[\w-]*",  # Microsoft's and Minecraft's sessions
            r"(?:(?<=Authorization: Basic )|(?<=Authorization: Bearer ))[\w+/=.-]{16,}",
        )
    ),
    re.ASCII,
)


class Secrets:
    def __init__(self, values: Iterable[str] = ()) -> None:
        self._forms: list[str] = []
        for value in values:
            self.add(value)

    def add(self, value: str) -> None:
        """For a secret that is learnt while running, such as a session's token."""
        if len(value) >= SHORTEST_SECRET and value not in _PLACEHOLDERS:
            self._forms = sorted({*self._forms, *_forms_of(value)}, key=len, reverse=True)

    def hide(self, text: str) -> str:
        """Hide before cutting text short: half a secret is not recognised."""
        # The marks are left alone, since a secret may be a part of one.
        parts = text.split(HIDDEN)
        for form in self._forms:
            if form in text:
                parts = [piece for part in parts for piece in part.split(form)]
        return _SHAPES.sub(HIDDEN, HIDDEN.join(parts))

    def hide_within(self, data: Any) -> Any:
        if isinstance(data, str):
            return self.hide(data)
        if isinstance(data, dict):
            return {self._hide_key(key): self.hide_within(value) for key, value in data.items()}
        if isinstance(data, list | tuple):
            return [self.hide_within(value) for value in data]
        return data

    def _hide_key(self, key: Any) -> Any:
        # A password such as "status" must not rename our own fields.
        return key if not isinstance(key, str) or re.fullmatch(r"[a-z_]{1,20}", key) else self.hide(key)


def _forms_of(value: str) -> Iterator[str]:
    """As it stands in plain text, in an address, in JSON, in an error's message and in a header."""
    raw = value.encode(errors="replace")
    yield from (value, quote(raw, safe=""), quote_plus(raw), json.dumps(value)[1:-1], repr(value)[1:-1])
    yield base64.b64encode(raw).decode().rstrip("=")
    if len(value) >= _DISTINCTIVE:
        yield from (value.lower(), value.upper())


def find_secrets(env_file: Path, environment: Mapping[str, str] = os.environ) -> Iterator[str]:
    """Every secret in both places, whether or not it is in use, and even when the settings are broken."""
    values = list(environment.items())
    with contextlib.suppress(UsageError):
        values += [(each.name, each.value) for each in assignments(read_text(env_file))]
    for name, value in values:
        found = [value.strip()] if _SECRET_NAME.search(name) and not value.startswith("# ") else []
        for user in re.findall(_URL_USER, value):
            # A lone name before the @ is a token, unless it is as short as "git".
            found += [unquote(user), *{form.split(":", 1)[-1] for form in (user, unquote(user))}]
        found += _URL_QUERY.findall(value)
        yield from (each for each in found if _OUR_NAME.match(name) or len(each) >= _DISTINCTIVE)


def without_secrets(environment: Mapping[str, str]) -> dict[str, str]:
    """For a tool that needs the user's environment, proxy and registry settings included, and none of ours."""
    return {name: value for name, value in environment.items() if not _OUR_NAME.match(name)}
