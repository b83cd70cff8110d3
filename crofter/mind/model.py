"""The language model: any OpenAI-compatible endpoint."""

import asyncio
import base64
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pydantic import SecretStr

from crofter.core.errors import CrofterError
from crofter.core.secrets import Secrets
from crofter.core.settings import Settings
from crofter.core.values import Call, Json
from crofter.store.journal import Journal

if TYPE_CHECKING:
    from langchain_openai import ChatOpenAI

DEFAULT_MODEL = "gpt-5-mini"
TIMEOUT_SECONDS = 120

Message = tuple[str, str]
"""A role and its text."""


class ModelUnavailable(CrofterError):
    pass


@dataclass(frozen=True)
class Reply:
    text: str
    calls: tuple[Call, ...] = ()
    garbled: bool = False
    """A tool call came with arguments that are not JSON."""


class Model:
    def __init__(self, settings: Settings, journal: Journal, secrets: Secrets) -> None:
        self.name = settings.model or DEFAULT_MODEL
        self.problem: str | None = None
        """Why the last request failed, as a sentence for the operator."""
        self._settings = settings
        self._journal = journal
        self._secrets = secrets
        self._client: ChatOpenAI | None = None

    @staticmethod
    def is_set_up(settings: Settings) -> bool:
        return bool(settings.openai_api_key or settings.openai_base_url)

    async def warm_up(self) -> "ChatOpenAI":
        """The import takes seconds, so it happens off the event loop and only for a bot that has a model."""
        self._client = self._client or await asyncio.to_thread(self._connect)
        return self._client

    async def reply(
        self,
        purpose: str,
        messages: Sequence[Message],
        tools: Sequence[Json] = (),
        *,
        who: str | None = None,
        images: Sequence[bytes] = (),
    ) -> Reply:
        """`who` is the player whose share pays. `images` are PNG files, shown with the last message."""
        client = await self.warm_up()
        hidden: list[Json] = [{"role": role, "content": self._secrets.hide(text)} for role, text in messages]
        if images:
            urls = (f"data:image/png;base64,{base64.b64encode(png).decode()}" for png in images)
            shown = [{"type": "image_url", "image_url": {"url": url}} for url in urls]
            hidden[-1]["content"] = [{"type": "text", "text": hidden[-1]["content"]}, *shown]
        try:
            answer = await (client.bind_tools(tools) if tools else client).ainvoke(hidden)
        except Exception as error:
            # Whatever a provider sends can surface as any exception of the client library.
            cause = " ".join(self._secrets.hide(str(error)).split())[:300] or type(error).__name__
            self.problem = f"The model did not answer ({cause}); check OPENAI_BASE_URL, OPENAI_API_KEY and MODEL."
            self._journal.note("model_failed", purpose=purpose, problem=self.problem)
            raise ModelUnavailable(self.problem) from None
        self.problem = None
        usage = answer.usage_metadata
        tokens = {"input_tokens": usage["input_tokens"], "output_tokens": usage["output_tokens"]} if usage else {}
        self._journal.note("model_usage", purpose=purpose, model=self.name, who=who, **tokens)
        text = re.sub(r"<think>.*?(</think>|$)|^.*?</think>", "", answer.text, flags=re.DOTALL).strip()
        calls = tuple(Call(*self._secrets.hide_within([call["name"], call["args"]])) for call in answer.tool_calls)
        return Reply(self._secrets.hide(text), calls, garbled=bool(answer.invalid_tool_calls))

    def _connect(self) -> "ChatOpenAI":
        from langchain_openai import ChatOpenAI

        return ChatOpenAI(
            model=self.name,
            base_url=self._settings.openai_base_url,
            # Local servers need no key, but the client refuses an empty one.
            api_key=self._settings.openai_api_key or SecretStr("none"),
            timeout=TIMEOUT_SECONDS,
            max_retries=1,
            # Some model names would switch it to an API that only OpenAI serves.
            use_responses_api=False,
        )
